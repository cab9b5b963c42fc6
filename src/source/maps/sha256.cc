#include "source/maps/sha256.h"

#include <fmt/format.h>

#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <vector>

#include "base/lists.h"

namespace tickscope::internal {
namespace {

constexpr size_t kShaBlockBytes = 64;
constexpr size_t kShaRounds = 64;
using ShaState = std::array<uint32_t, 8>;

// The standard defines its constants as the first 32 bits after the point of the roots of primes.
template <size_t kCount>
std::array<uint32_t, kCount> FractionsOfRoots(double (*root)(double)) {
  std::vector<int> primes;
  std::array<uint32_t, kCount> fractions{};
  for (int number = 2; primes.size() < kCount; ++number) {
    if (AnyOf(primes, [&](int prime) { return number % prime == 0; })) continue;
    fractions[primes.size()] = static_cast<uint32_t>(std::ldexp(std::fmod(root(number), 1), 32));
    primes.push_back(number);
  }
  return fractions;
}

std::array<uint32_t, kShaRounds> ShaSchedule(std::string_view block) {
  std::array<uint32_t, kShaRounds> words{};
  for (size_t i = 0; i < kShaBlockBytes; ++i)
    words[i / 4] = words[i / 4] << 8 | static_cast<uint8_t>(block[i]);
  for (size_t i = kShaBlockBytes / 4; i < kShaRounds; ++i) {
    const uint32_t early = words[i - 15];
    const uint32_t late = words[i - 2];
    words[i] = words[i - 16] + (std::rotr(early, 7) ^ std::rotr(early, 18) ^ early >> 3) +
               words[i - 7] + (std::rotr(late, 17) ^ std::rotr(late, 19) ^ late >> 10);
  }
  return words;
}

void AddShaBlock(std::string_view block, ShaState& state) {
  static const auto constants = FractionsOfRoots<kShaRounds>([](double x) { return std::cbrt(x); });
  const auto words = ShaSchedule(block);
  ShaState mixed = state;
  for (size_t i = 0; i < kShaRounds; ++i) {
    const auto [a, b, c, d, e, f, g, h] = mixed;
    const uint32_t first = h + (std::rotr(e, 6) ^ std::rotr(e, 11) ^ std::rotr(e, 25)) +
                           ((e & f) ^ (~e & g)) + constants[i] + words[i];
    const uint32_t second =
        (std::rotr(a, 2) ^ std::rotr(a, 13) ^ std::rotr(a, 22)) + ((a & b) ^ (a & c) ^ (b & c));
    mixed = {first + second, a, b, c, d + first, e, f, g};
  }
  for (size_t i = 0; i < state.size(); ++i) state[i] += mixed[i];
}

}  // namespace

std::string Sha256Hex(std::string_view text) {
  std::string padded = std::string(text) + '\x80';
  while (padded.size() % kShaBlockBytes != kShaBlockBytes - sizeof(uint64_t)) padded += '\0';
  for (int shift = 56; shift >= 0; shift -= 8)
    padded += static_cast<char>(uint64_t{text.size()} * 8 >> shift);
  ShaState state = FractionsOfRoots<8>([](double x) { return std::sqrt(x); });
  for (std::string_view rest = padded; !rest.empty(); rest.remove_prefix(kShaBlockBytes))
    AddShaBlock(rest, state);
  return fmt::format("{:08x}", fmt::join(state, ""));
}

}  // namespace tickscope::internal
