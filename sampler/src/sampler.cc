// The C interface. No exception crosses it.
#include "tickscope/sampler.h"

#include <cerrno>
#include <memory>
#include <mutex>
#include <new>
#include <string>
#include <system_error>

#include "block_registry.h"
#include "mailbox.h"
#include "sampling_thread.h"

namespace tickscope::sampling {
namespace {

// The whole state of a sampler. Its base, which the inline functions use, starts on a cache line.
struct alignas(64) Instance : tickscope_sampler {
  explicit Instance(const char* engine_name)
      : tickscope_sampler(), engine(engine_name != nullptr ? engine_name : "") {}

  std::string engine;
  BlockRegistry blocks;
  Mailbox mailbox{*this};
  std::mutex start_and_stop;
  std::unique_ptr<SamplingThread> thread;
};

Instance& InstanceOf(tickscope_sampler* sampler) { return *static_cast<Instance*>(sampler); }

// Runs `action`, and returns 0 or the errno value for the exception that it threw.
template <typename Action>
int ErrorOf(const Action& action) {
  try {
    action();
    return 0;
  } catch (const std::system_error& error) {
    return error.code().value();
  } catch (const std::exception&) {
    return ENOMEM;
  }
}

int Start(Instance& self, const char* path, uint32_t hertz, Mailbox* mailbox) {
  constexpr uint32_t kMaxHertz = 100'000;
  if (path == nullptr || hertz == 0 || hertz > kMaxHertz) return EINVAL;
  const std::lock_guard lock(self.start_and_stop);
  if (self.thread) return EBUSY;
  return ErrorOf([&] {
    self.thread = std::make_unique<SamplingThread>(
        SamplingThread::Sources{self, self.blocks, mailbox}, self.engine, path, hertz);
  });
}

}  // namespace
}  // namespace tickscope::sampling

using tickscope::sampling::ErrorOf;
using tickscope::sampling::Instance;
using tickscope::sampling::InstanceOf;

tickscope_sampler* tickscope_sampler_create(const char* engine) {
  Instance* instance = nullptr;
  ErrorOf([&] { instance = new Instance(engine); });
  return instance;
}

void tickscope_sampler_destroy(tickscope_sampler* sampler) {
  if (sampler == nullptr) return;
  tickscope_sampler_stop(sampler, nullptr);
  delete &InstanceOf(sampler);
}

int tickscope_add_opcode(tickscope_sampler* sampler, uint32_t opcode, const char* name) {
  if (name == nullptr || *name == '\0') return EINVAL;
  return ErrorOf([&] { InstanceOf(sampler).blocks.AddOpcode(opcode, name); });
}

tickscope_block tickscope_add_block(tickscope_sampler* sampler, const tickscope_block_info* info) {
  tickscope_block block = TICKSCOPE_NO_BLOCK;
  if (info != nullptr) ErrorOf([&] { block = InstanceOf(sampler).blocks.AddBlock(*info); });
  return block;
}

tickscope_block tickscope_add_host_function(tickscope_sampler* sampler, const char* name) {
  tickscope_block block = TICKSCOPE_NO_BLOCK;
  ErrorOf([&] { block = InstanceOf(sampler).blocks.AddHostFunction(name); });
  return block;
}

void tickscope_retire_block(tickscope_sampler* sampler, tickscope_block block) {
  ErrorOf([&] { InstanceOf(sampler).blocks.Retire(block); });
}

int tickscope_sampler_start(tickscope_sampler* sampler, const char* path, uint32_t hertz) {
  return Start(InstanceOf(sampler), path, hertz, nullptr);
}

int tickscope_sampler_start_polled(tickscope_sampler* sampler, const char* path, uint32_t hertz) {
  return Start(InstanceOf(sampler), path, hertz, &InstanceOf(sampler).mailbox);
}

int tickscope_sampler_stop(tickscope_sampler* sampler, tickscope_counts* counts) {
  Instance& self = InstanceOf(sampler);
  const std::lock_guard lock(self.start_and_stop);
  if (!self.thread) return EINVAL;
  tickscope_counts unwanted;
  const int error = self.thread->Stop(counts != nullptr ? *counts : unwanted);
  self.thread.reset();
  return error;
}

void tickscope_hand_over(tickscope_sampler* sampler, const tickscope_frame* frames, size_t count) {
  InstanceOf(sampler).mailbox.HandOver(frames, count);
}
