// Prints, as JSON, the nanoseconds that a turn of a loop takes, empty and publishing, while a
// sampler runs at 1 kHz.

#include <algorithm>
#include <chrono>
#include <cstdio>

#include "tickscope/sampler.h"

namespace {

// The fastest of several rounds: the others were disturbed.
template <typename Step>
double NanosecondsEach(const Step& step) {
  constexpr uint32_t kSteps = 20'000'000;
  double best = 1e9;
  for (int round = 0; round < 9; ++round) {
    const auto start = std::chrono::steady_clock::now();
    for (uint32_t i = 0; i < kSteps; ++i) {
      step(i % 64);
      asm volatile("" ::: "memory");
    }
    const std::chrono::duration<double, std::nano> took = std::chrono::steady_clock::now() - start;
    best = std::min(best, took.count() / kSteps);
  }
  return best;
}

}  // namespace

int main() {
  tickscope_sampler* sampler = tickscope_sampler_create("benchmark");
  if (sampler == nullptr || tickscope_sampler_start(sampler, "/dev/null", 1000) != 0) return 1;
  const tickscope_block_info info = {.name = "loop", .size = 64};
  const tickscope_block block = tickscope_add_block(sampler, &info);
  const double empty = NanosecondsEach([](uint32_t) {});
  const double at = NanosecondsEach([=](uint32_t offset) { tickscope_at(sampler, block, offset); });
  const double call = NanosecondsEach([=](uint32_t) {
    tickscope_enter(sampler);
    tickscope_leave(sampler);
  });
  tickscope_sampler_destroy(sampler);
  std::printf("{\"empty\": %f, \"position\": %f, \"call\": %f}\n", empty, at, call);
}
