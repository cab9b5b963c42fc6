#include <map>

#include "base/error.h"
#include "base/limits.h"
#include "base/lists.h"
#include "base/text/json_writer.h"
#include "v8_report/labels.h"
#include "v8_report/reports.h"

namespace tickscope::internal {
namespace {

class PreprocessWriter {
 public:
  PreprocessWriter(const Profile& profile, Sink& out)
      : profile_(profile),
        out_(out),
        indexes_(profile.code.size(), -1),
        deopts_(profile.code.size()) {
    int64_t listed = 0;
    for (CodeId id : profile.code.ids()) {
      const Code& code = profile.code[id];
      if (SectionOf(profile, code) >= ReportSection::kUnknown) continue;
      indexes_[id] = listed++;
      if (HasFunction(code)) functions_[KeyOf(code)].codes.push_back(id);
    }
    size_t index = 0;
    for (auto& [key, function] : functions_) function.index = index++;
    for (const Thread& thread : profile.threads) {
      has_old_baseline_name_ |= thread.v8_version.value_or(INT32_MAX) < 1100;
      for (const Deopt& deopt : thread.deopts) {
        if (deopt.code != kNo<CodeId> && deopts_[deopt.code] == nullptr)
          deopts_[deopt.code] = &deopt;
      }
    }
    // The output lists each script at the index of its V8 id. Scripts are renumbered if the ids of
    // several logs could collide, or if an id is missing or would make the list huge.
    constexpr int64_t kLargestScriptId = 10'000'000;
    keeps_script_ids_ =
        profile.threads.size() == 1 && AllOf(profile.scripts, [](const Script& script) {
          return script.logged_id >= 0 && script.logged_id < kLargestScriptId;
        });
  }

  void Write(const ReportTicks& ticks) {
    out_.Write("{\n  \"code\": ");
    WriteAllCode();
    out_.Write(",\n  \"functions\": ");
    WriteFunctions();
    out_.Write(",\n  \"ticks\": [\n");
    for (const ReportTicks::Kept& tick : ticks.kept) {
      for (uint32_t left = tick.sample->ticks; left > 0; --left) {
        WriteTick(tick);
        out_.Write(left > 1 || &tick != &ticks.kept.back() ? ",\n" : "\n");
      }
    }
    out_.Write("  ],\n  \"scripts\": ");
    WriteScripts();
    out_.Write("}\n");
  }

 private:
  using FunctionKey = std::pair<SfiId, FunctionId>;
  struct ListedFunction {
    size_t index = 0;
    std::vector<CodeId> codes;
  };

  bool HasFunction(const Code& code) const {
    return code.label.type != StringId::kEmpty ? code.label.sfi != kNo<SfiId>
                                               : IsScripted(profile_.functions[code.function].kind);
  }
  static FunctionKey KeyOf(const Code& code) { return {code.label.sfi, code.function}; }

  int64_t IdOf(ScriptId script) const {
    return keeps_script_ids_ ? profile_.scripts[script].logged_id : Index(script);
  }

  std::string_view KindOf(std::string_view marker) const {
    if (marker == "^" && has_old_baseline_name_) return "Baseline";
    return marker == "~"   ? "Unopt"
           : marker == "^" ? "Sparkplug"
           : marker == "+" ? "Maglev"
           : marker == "*" ? "Opt"
                           : "Builtin";
  }

  void WriteAllCode() {
    JsonWriter json(out_, JsonWriter::Layout::kIndented);
    json.BeginArray();
    for (CodeId id : profile_.code.ids()) {
      if (indexes_[id] < 0) continue;
      const Code& code = profile_.code[id];
      const ReportSection section = SectionOf(profile_, code);
      json.BeginObject().Field("name", NameOf(profile_, code));
      if (section != ReportSection::kJavaScript) {
        json.Field("type", section == ReportSection::kCpp ? "CPP" : "SHARED_LIB");
      } else if (HasFunction(code)) {
        json.Field("type", "JS")
            .Field("kind", KindOf(MarkerOf(code)))
            .Field("func", functions_.at(KeyOf(code)).index)
            .Field("tm", code.born);
      } else {
        json.Field("timestamp", code.born)
            .Field("type", "CODE")
            .Field("kind", TypeOf(profile_, code));
      }
      if (code.source.logged_script_id >= 0) WriteSource(code, json);
      if (deopts_[id] != nullptr) WriteDeopt(*deopts_[id], json);
      json.EndObject();
    }
    json.EndArray();
  }

  void WriteSource(const Code& code, JsonWriter& json) const {
    const SourceInfo& source = code.source;
    const bool is_renumbered = !keeps_script_ids_ && code.script != kNo<ScriptId>;
    json.Key("source").BeginObject().Field(
        "script", is_renumbered ? IdOf(code.script) : source.logged_script_id);
    json.Field("start", source.start)
        .Field("end", source.end)
        .Field("positions", profile_.strings[source.positions]);
    json.Field("inlined", profile_.strings[source.inlinings]).Key("fns").BeginArray();
    for (const InlinedFunction& inlined : source.inlined) {
      const auto found = functions_.find({inlined.sfi, inlined.function});
      found == functions_.end() ? json.Null() : json.Value(found->second.index);
    }
    json.EndArray().EndObject();
  }

  void WriteDeopt(const Deopt& deopt, JsonWriter& json) const {
    json.Key("deopt")
        .BeginObject()
        .Field("tm", deopt.time)
        .Field("inliningId", deopt.inlining_id)
        .Field("scriptOffset", deopt.script_offset);
    json.Field("posText", profile_.strings[deopt.position])
        .Field("reason", profile_.strings[deopt.reason]);
    json.Field("bailoutType", profile_.strings[deopt.kind]).EndObject();
  }

  void WriteFunctions() {
    JsonWriter json(out_, JsonWriter::Layout::kIndented);
    json.BeginArray();
    for (const auto& [key, function] : functions_) {
      json.BeginObject()
          .Field("name", NameOf(profile_, profile_.code[function.codes.front()]))
          .Key("codes")
          .BeginArray();
      for (CodeId code : function.codes) json.Value(indexes_[code]);
      json.EndArray().EndObject();
    }
    json.EndArray();
  }

  // Returns a frame's JSON, with a leading comma. It is cached, since most of the output is frames.
  const std::string& TextOf(FrameId id) {
    if (frame_texts_.empty()) frame_texts_.Resize(profile_.frames.size());
    const Frame& frame = profile_.frames[id];
    if (frame_texts_[id].empty())
      frame_texts_[id] = fmt::format(",\n    {},\n    {}", indexes_[frame.code], frame.offset);
    return frame_texts_[id];
  }

  void WriteTick(const ReportTicks::Kept& tick) {
    out_.Write("    {\n  \"tm\": ");
    JsonWriter(out_).Value(tick.time);
    out_.Print(",\n  \"vm\": {},\n  \"s\": [", tick.sample->logged_state);
    for (StackId stack = tick.stack; stack != StackTree::kRoot;
         stack = profile_.stacks.parent(stack)) {
      const FrameId frame = profile_.stacks.label(stack);
      const bool is_truncation_mark = stack != tick.stack &&
                                      profile_.stacks.parent(stack) == StackTree::kRoot &&
                                      profile_.FunctionOf(frame).kind == FunctionKind::kMarker;
      if (!is_truncation_mark)
        out_.Write(std::string_view(TextOf(frame)).substr(stack == tick.stack ? 1 : 0));
    }
    out_.Write("\n  ]\n}");
  }

  void WriteScripts() {
    std::map<int64_t, ScriptId> by_id;
    for (ScriptId script : profile_.scripts.ids()) by_id[IdOf(script)] = script;
    JsonWriter json(out_, JsonWriter::Layout::kIndented);
    json.BeginArray();
    int64_t next = 0;
    for (const auto& [id, script] : by_id) {
      for (; next++ < id;) json.Null();
      const std::string_view url = profile_.strings[profile_.scripts[script].url];
      json.BeginObject()
          .Field("url", url)
          .Field("source", SourceText(profile_, script))
          .Field("name", url.substr(url.rfind('/') + 1));
      json.Key("lineToColumn")
          .BeginObject()
          .EndObject()
          .Key("_entries")
          .BeginArray()
          .EndArray()
          .Field("_sourceMapState", "unknown");
      json.Field("id", id).Key("sourcePositions").BeginArray().EndArray().EndObject();
    }
    json.EndArray();
  }

  const Profile& profile_;
  Sink& out_;
  Table<CodeId, int64_t> indexes_;  // Each code object's index in the output; -1 if it is left out.
  Table<CodeId, const Deopt*> deopts_;
  std::map<FunctionKey, ListedFunction> functions_;
  Table<FrameId, std::string> frame_texts_;
  bool keeps_script_ids_ = false;
  // Before V8 11 (Node 16 and 18), V8's tool writes the kind "Baseline" instead of "Sparkplug".
  bool has_old_baseline_name_ = false;
};

// The output repeats the whole stack for every tick. For a V8 log that is about the size of the
// input, but one line of folded stacks or one pprof sample can stand for any number of ticks.
void RefuseTooManyRepeats(const Profile& profile, const ReportTicks& ticks) {
  uint64_t frames = 0;
  for (const ReportTicks::Kept& tick : ticks.kept) {
    if (tick.sample->ticks < 2) continue;
    for (StackId at = tick.stack; at != StackTree::kRoot; at = profile.stacks.parent(at))
      frames += tick.sample->ticks - 1;
    if (frames <= kMaxListedTicks) continue;
    throw Error(
        "{}: --preprocess lists each tick with its stack, and the counts here would repeat more "
        "than {} frames, the limit; scale them down, or use `tickscope export` to pprof",
        profile.threads[ThreadId{0}].input, kMaxListedTicks);
  }
}

}  // namespace

void WritePreprocessed(const Profile& profile, const ReportTicks& ticks, Sink& out) {
  RefuseTooManyRepeats(profile, ticks);
  PreprocessWriter(profile, out).Write(ticks);
}

}  // namespace tickscope::internal
