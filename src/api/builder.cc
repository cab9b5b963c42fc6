#include "tickscope/builder.h"

#include <fmt/core.h>

#include "api/added_symbols.h"
#include "api/boundary.h"
#include "base/limits.h"
#include "import/addresses/address_cache.h"
#include "import/addresses/code_map.h"
#include "import/addresses/native_modules.h"
#include "model/build/timing.h"

namespace tickscope {
namespace internal {
namespace {

void RequireAddressRange(uint64_t start, uint64_t size) {
  if (size > UINT64_MAX - start) {
    throw tickscope::Error(fmt::format(
        "{} bytes at {:#x} pass the last address; give a size, not an end", size, start));
  }
}

}  // namespace
}  // namespace internal

// The parts that replay a V8 log, driven by calls and not by records.
class ProfileBuilder::State {
 public:
  explicit State(internal::Micros interval) : thread{.has_times = true, .interval = interval} {}

  internal::FrameId FrameAt(uint64_t address, bool is_caller) {
    internal::FrameId frame = cache.Find(address, is_caller);
    if (frame != internal::kNo<internal::FrameId>) return frame;
    const internal::CodeMap::Object* object = code.Covering(address);
    frame = rows.profile().frames.Add(
        {.code = object != nullptr ? internal::CodeId{object->id} : modules.RowAt(address),
         .is_caller = is_caller,
         .offset = object != nullptr ? address - object->start : address});
    cache.Remember(address, is_caller, frame);
    return frame;
  }

  internal::ProfileBuilder rows;
  internal::NativeModules modules{rows};
  internal::AddedSymbols symbols;
  internal::AddressCache cache;
  internal::CodeMap code{[this](uint64_t start, uint64_t size) { cache.Forget(start, size); },
                         [](const internal::CodeMap::Object&) {}};
  internal::Thread thread;
};

ProfileBuilder::ProfileBuilder(std::chrono::microseconds interval)
    : state_(std::make_unique<State>(interval.count())) {
  if (interval.count() <= 0 || interval > std::chrono::minutes(1))
    throw Error("the sampling interval must be from a microsecond to a minute");
}
ProfileBuilder::ProfileBuilder(ProfileBuilder&&) noexcept = default;
ProfileBuilder& ProfileBuilder::operator=(ProfileBuilder&&) noexcept = default;
ProfileBuilder::~ProfileBuilder() = default;

void ProfileBuilder::AddLibrary(const std::string& path, uint64_t start, uint64_t size) {
  internal::RequireAddressRange(start, size);
  state_->modules.Add(path, {start, start + size}, 0, false);
  state_->cache.ForgetAll();
}

void ProfileBuilder::AddSymbol(const std::string& name, uint64_t start, uint64_t size) {
  internal::RequireAddressRange(start, size);
  state_->symbols.Add({start, size, name});
}

void ProfileBuilder::AddCode(const Function& function, uint64_t start, uint64_t size) {
  internal::RequireAddressRange(start, size);
  const internal::FunctionId id =
      state_->rows.InternFunction(internal::ToModel(function.kind),
                                  function.name.empty() ? internal::kAnonymousName : function.name,
                                  function.file, function.line, function.column);
  state_->code.Insert({start, size, internal::Index(state_->rows.InternCode(id))});
}

bool ProfileBuilder::MoveCode(uint64_t from, uint64_t to) {
  const internal::CodeMap::Object* found = state_->code.StartingAt(from);
  if (found == nullptr) return false;
  const internal::CodeMap::Object moved{to, found->size, found->id};
  internal::RequireAddressRange(to, moved.size);
  state_->code.Remove(from);
  state_->code.Insert(moved);
  return true;
}

bool ProfileBuilder::RemoveCode(uint64_t start) { return state_->code.Remove(start).has_value(); }

void ProfileBuilder::RecordStack(const std::vector<uint64_t>& addresses, VmState state,
                                 std::optional<std::chrono::microseconds> time) {
  constexpr internal::Micros kLatest = internal::Micros{1} << 52;
  if (addresses.empty() || addresses.size() > internal::kMaxStackDepth)
    throw Error(fmt::format("a stack must have from 1 to {} addresses", internal::kMaxStackDepth));
  internal::Thread& thread = state_->thread;
  internal::Sample sample{.time = time ? time->count() : thread.end + thread.interval,
                          .stack = internal::StackTree::kRoot,
                          .state = internal::ToModel(state)};
  if (sample.time < thread.end || sample.time > kLatest)
    throw Error("a stack's time must be from 0 to 2^52 us, and not before the last stack's");
  for (size_t i = addresses.size(); i-- > 0;) {
    sample.stack =
        state_->rows.profile().stacks.Intern(sample.stack, state_->FrameAt(addresses[i], i > 0));
  }
  if (thread.samples.empty()) thread.start = sample.time;
  thread.end = sample.time;
  thread.samples.push_back(sample);
}

Profile ProfileBuilder::Finish() {
  const std::unique_ptr<State> done =
      std::exchange(state_, std::make_unique<State>(state_->thread.interval));
  internal::Notes notes;
  done->modules.NameFrames(&done->symbols, notes);
  internal::WeighSamples(done->thread, {.keeps_time = true});
  done->rows.profile().threads.Add(std::move(done->thread));
  return internal::ApiAccess::Publish(std::move(done->rows).Finish(), notes);
}

}  // namespace tickscope
