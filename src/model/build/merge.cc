#include "model/build/merge.h"

#include <algorithm>
#include <tuple>

#include "base/error.h"
#include "base/hash_map.h"
#include "base/text/unicode.h"
#include "model/build/profile_builder.h"

namespace tickscope::internal {
namespace {

std::string_view InputOf(const Profile& profile) {
  if (profile.threads.empty()) return "an input";
  return profile.threads[ThreadId{0}].input;
}

std::string NameWithUnit(const Measure& measure) {
  if (measure.is_time()) return measure.name;
  return Printable(measure.name) + (measure.unit == Unit::kBytes ? " (bytes)" : " (count)");
}

}  // namespace

class ProfileMerger::Target {
 public:
  explicit Target(EqualCode equal_code) : equal_code_(equal_code) {}

  void Add(Profile part) {
    builder_.profile().measure = part.measure;
    builder_.profile().lacks_part |= part.lacks_part;
    Part from{.profile = part, .first_sfi = sfi_count_};
    for (const Script& script : part.scripts) from.scripts.Add(CopyScript(from, script));
    for (const Function& row : part.functions) {
      from.functions.Add(builder_.InternFunction(row.kind, part.strings[row.name],
                                                 part.strings[row.file], row.line, row.column));
    }
    for (Code& code : part.code) from.code.Add(CopyCode(from, std::move(code)));
    for (const Frame& frame : part.frames) from.frames.Add(CopyFrame(from, frame));
    from.stacks.Add(StackTree::kRoot);
    for (StackId id : part.stacks.ids()) {
      if (id == StackTree::kRoot) continue;
      from.stacks.Add(builder_.profile().stacks.Intern(from.stacks[part.stacks.parent(id)],
                                                       from.frames[part.stacks.label(id)]));
    }
    for (Thread& thread : part.threads) CopyThread(from, std::move(thread));
  }

  Profile Finish() && { return std::move(builder_).Finish(); }

 private:
  // A profile being copied, and the ids that its rows have been given.
  struct Part {
    const Profile& profile;
    uint32_t first_sfi;
    Table<ScriptId, ScriptId> scripts;
    Table<FunctionId, FunctionId> functions;
    Table<CodeId, CodeId> code;
    Table<FrameId, FrameId> frames;
    Table<StackId, StackId> stacks;
  };

  template <typename Id>
  static void Translate(const Table<Id, Id>& new_ids, Id& id) {
    if (id != kNo<Id>) id = new_ids[id];
  }

  template <typename... Ids>
  void CopyStrings(const Part& from, Ids&... ids) {
    ((ids = builder_.Intern(from.profile.strings[ids])), ...);
  }

  void Renumber(const Part& from, SfiId& sfi) {
    if (sfi == kNo<SfiId>) return;
    sfi = SfiId{from.first_sfi + Index(sfi)};
    sfi_count_ = std::max(sfi_count_, Index(sfi) + 1);
  }

  ScriptId CopyScript(const Part& from, Script script) {
    CopyStrings(from, script.url, script.source, script.source_map_url);
    auto [at, is_new] = scripts_.try_emplace({script.url, script.source, script.source_map_url,
                                              script.line_offset, script.column_offset});
    if (is_new) at.value() = builder_.profile().scripts.Add(script);
    return at->second;
  }

  CodeId CopyCode(const Part& from, Code code) {
    CodeLabel& label = code.label;
    SourceInfo& source = code.source;
    CopyStrings(from, label.type, label.name, label.sfi_name, source.positions, source.inlinings,
                code.disassembly);
    Translate(from.functions, code.function);
    Translate(from.scripts, code.script);
    Renumber(from, label.sfi);
    size_t inlined_hash = 0;
    for (InlinedFunction& inlined : source.inlined) {
      Translate(from.functions, inlined.function);
      Translate(from.scripts, inlined.script);
      Renumber(from, inlined.sfi);
      inlined_hash = Hash()(std::tuple(inlined_hash, inlined.function, inlined.script));
    }
    for (CodeRegion& region : code.regions) CopyStrings(from, region.name);
    size_t listing_hash = 0;
    for (Instruction& row : code.listing) {
      CopyStrings(from, row.opcode, row.operands);
      listing_hash =
          Hash()(std::tuple(listing_hash, row.offset, row.line, row.opcode, row.operands));
    }
    if (equal_code_ == EqualCode::kKeptApart || !code.regions.empty())
      return builder_.profile().code.Add(std::move(code));
    auto [at, is_new] = code_.try_emplace(
        {code.function, code.tier, code.script, code.size, label.type, label.sfi_name, label.marker,
         source.positions, source.inlinings, inlined_hash, code.disassembly, listing_hash});
    if (is_new) at.value() = builder_.profile().code.Add(std::move(code));
    return at->second;
  }

  FrameId CopyFrame(const Part& from, Frame frame) {
    // Unknown addresses differ in every run, and would keep equal stacks apart.
    if (equal_code_ == EqualCode::kShared &&
        from.profile.functions[from.profile.code[frame.code].function].kind ==
            FunctionKind::kUnknown) {
      frame.offset = 0;
    }
    Translate(from.code, frame.code);
    return builder_.InternFrame(frame);
  }

  void CopyThread(const Part& from, Thread thread) {
    for (Sample& sample : thread.samples) {
      Translate(from.stacks, sample.stack);
      Translate(from.code, sample.stack_top);
    }
    for (Event& event : thread.events) CopyStrings(from, event.name);
    for (Deopt& deopt : thread.deopts) {
      Translate(from.code, deopt.code);
      CopyStrings(from, deopt.kind, deopt.position, deopt.reason);
    }
    for (IcMiss& miss : thread.ic_misses) {
      Translate(from.frames, miss.frame);
      CopyStrings(from, miss.type, miss.key);
    }
    for (ScriptLoad& load : thread.script_loads) CopyStrings(from, load.url);
    if (thread.request_log) {
      for (WaitTrace& trace : thread.request_log->traces) {
        for (WaitSite& site : trace.sites) Translate(from.frames, site.frame);
      }
    }
    thread.samples.shrink_to_fit();
    builder_.profile().threads.Add(std::move(thread));
  }

  EqualCode equal_code_;
  ProfileBuilder builder_;
  uint32_t sfi_count_ = 0;
  HashMap<std::tuple<StringId, StringId, StringId, int32_t, int32_t>, ScriptId> scripts_;
  HashMap<std::tuple<FunctionId, Tier, ScriptId, uint64_t, StringId, StringId, char, StringId,
                     StringId, size_t, StringId, size_t>,
          CodeId>
      code_;
};

ProfileMerger::ProfileMerger(EqualCode equal_code) : equal_code_(equal_code) {}
ProfileMerger::~ProfileMerger() = default;

void ProfileMerger::Add(Profile part) {
  if (!first_ && !target_) {
    measure_ = part.measure;
    first_input_ = InputOf(part);
    first_ = std::move(part);
    return;
  }
  if (part.measure != measure_) {
    throw Error("{}: it measures {}, but {} measures {}; give them to separate commands",
                InputOf(part), NameWithUnit(part.measure), first_input_, NameWithUnit(measure_));
  }
  if (first_) {
    target_ = std::make_unique<Target>(equal_code_);
    target_->Add(std::move(*first_));
    first_.reset();
  }
  target_->Add(std::move(part));
}

Profile ProfileMerger::Finish() && {
  if (target_) return std::move(*target_).Finish();
  return first_ ? std::move(*first_) : Profile();
}

}  // namespace tickscope::internal
