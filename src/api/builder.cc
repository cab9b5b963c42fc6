#include "tickscope/builder.h"

#include <fmt/core.h>

#include <map>

#include "api/boundary.h"
#include "base/limits.h"
#include "import/addresses/code_map.h"
#include "import/addresses/stack_resolver.h"
#include "model/build/thread_builder.h"
#include "symbols/symbol_source.h"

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

// The symbols that a user of the library has added to a ProfileBuilder. An address is named by the
// nearest symbol at or below it, provided that the symbol's size reaches the address.
class AddedSymbols final : public SymbolSource {
 public:
  void Add(const Symbol& symbol) { by_start_[symbol.start] = symbol; }

  SymbolMatches Find(const LoadedModule& /*module*/, std::span<const uint64_t> addresses,
                     Notes& /*notes*/) override {
    SymbolMatches matches;
    for (const uint64_t address : addresses) {
      const auto after = by_start_.upper_bound(address);
      const Symbol* symbol = after == by_start_.begin() ? nullptr : &std::prev(after)->second;
      const bool covers = symbol != nullptr && address - symbol->start < symbol->size;
      if (covers && (matches.symbols.empty() || matches.symbols.back().start != symbol->start))
        matches.symbols.push_back(*symbol);
      matches.symbol_indexes.push_back(covers ? matches.symbols.size() - 1 : SymbolMatches::kNone);
    }
    return matches;
  }

  std::vector<Symbol> List(const LoadedModule& module, Notes& /*notes*/) override {
    std::vector<Symbol> symbols;
    for (const Mapping& mapping : module.mappings) {
      const auto end = by_start_.lower_bound(mapping.end);
      for (auto at = by_start_.lower_bound(mapping.start); at != end; ++at)
        symbols.push_back(at->second);
    }
    return symbols;
  }

 private:
  std::map<uint64_t, Symbol> by_start_;
};

}  // namespace internal

// The same parts that replay a V8 log, here driven by the caller instead of by records.
class ProfileBuilder::State {
 public:
  explicit State(internal::Micros tick_interval) : interval(tick_interval) {
    thread.thread().has_times = true;
  }

  std::optional<internal::Frame> FindCode(uint64_t address) const {
    const internal::CodeMap::Object* object = code.Covering(address);
    if (object == nullptr) return std::nullopt;
    return internal::Frame{.code = internal::CodeId{object->id}, .offset = address - object->start};
  }

  internal::Micros interval;
  internal::ProfileBuilder rows;
  internal::AddedSymbols symbols;
  internal::StackResolver stacks{rows, [this](uint64_t address) { return FindCode(address); }};
  internal::CodeMap code{
      [this](uint64_t start, uint64_t size) { stacks.cache().Forget(start, size); },
      [](const internal::CodeMap::Object&) {}};
  internal::ThreadBuilder thread{rows, ""};
};

ProfileBuilder::ProfileBuilder(std::chrono::microseconds interval)
    : state_(std::make_unique<State>(interval.count())) {
  if (interval.count() <= 0 || interval.count() > internal::kLongestInterval)
    throw Error("the sampling interval must be from a microsecond to a minute");
}
ProfileBuilder::ProfileBuilder(ProfileBuilder&&) noexcept = default;
ProfileBuilder& ProfileBuilder::operator=(ProfileBuilder&&) noexcept = default;
ProfileBuilder::~ProfileBuilder() = default;

void ProfileBuilder::AddLibrary(const std::string& path, uint64_t start, uint64_t size) {
  internal::RequireAddressRange(start, size);
  state_->stacks.AddLibrary(path, {start, start + size}, 0, false);
}

void ProfileBuilder::AddSymbol(const std::string& name, uint64_t start, uint64_t size) {
  internal::RequireAddressRange(start, size);
  state_->symbols.Add({start, size, name});
}

void ProfileBuilder::AddCode(const Function& function, uint64_t start, uint64_t size) {
  internal::RequireAddressRange(start, size);
  const internal::CodeId id =
      state_->rows.InternCode(internal::ToModel(function.kind),
                              function.name.empty() ? internal::kAnonymousName : function.name,
                              function.file, function.line, function.column);
  state_->code.Insert({start, size, internal::Index(id)});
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
  const internal::Micros last_time = state_->thread.thread().end;
  internal::Sample sample{.time = time ? time->count() : last_time + state_->interval,
                          .stack = internal::StackTree::kRoot,
                          .state = internal::ToModel(state)};
  if (sample.time < last_time || sample.time > kLatest)
    throw Error("a stack's time must be from 0 to 2^52 us, and not before the last stack's");
  for (size_t i = addresses.size(); i-- > 0;) {
    sample.stack = state_->rows.profile().stacks.Intern(
        sample.stack, state_->stacks.FrameAt(addresses[i], i > 0));
  }
  state_->thread.SeeTime(sample.time);
  state_->thread.AddTick(sample);
}

Profile ProfileBuilder::Finish() {
  const std::unique_ptr<State> done =
      std::exchange(state_, std::make_unique<State>(state_->interval));
  internal::Notes notes;
  done->stacks.modules().NameFrames(&done->symbols, notes);
  std::move(done->thread)
      .Finish({.known_interval = done->interval, .keeps_time = true, .keeps_order = true});
  return internal::ApiAccess::Publish(std::move(done->rows).Finish(), notes);
}

}  // namespace tickscope
