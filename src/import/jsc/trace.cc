#include "import/jsc/trace.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>

#include "base/hash_map.h"
#include "base/limits.h"
#include "base/text/strings.h"
#include "model/build/thread_builder.h"
#include "model/listing.h"

namespace tickscope::internal {
namespace {

// JavaScriptCore writes 2^32 - 1 for a number that it does not have.
uint32_t KnownNumber(Json value) {
  const int64_t number = value.Integer().value_or(0);
  return number > 0 && number < INT32_MAX ? number : 0;
}

Tier JscTier(std::string_view name) {
  if (name == "LLInt" || name == "IPInt" || name == "WasmLLInt") return Tier::kInterpreted;
  if (name == "Baseline" || name == "BBQ") return Tier::kBaseline;
  if (name == "DFG") return Tier::kMidTier;
  return name == "FTL" || name == "OMG" ? Tier::kOptimized : Tier::kNone;
}

// A frame's "location": "#CmEQLC:Baseline:bc#11", perhaps with "cp#1" for a step within the
// instruction. Each part may be "<nil>".
struct JscLocation {
  explicit JscLocation(std::string_view text) {
    hash = TakeUntil(text, ':');
    if (hash == "#<nil>") hash = {};
    TakeUntil(text, ':');
    if (!ConsumePrefix(text, "bc#")) return;
    const auto number = ParseInteger(text.substr(0, text.find_first_not_of("0123456789")));
    if (number && *number < INT32_MAX) index = *number;
  }

  std::string_view hash;
  uint64_t index = kNoBytecodeIndex;
};

Json TracesIn(Json root) { return root["stackTraces"].is_object() ? root["stackTraces"] : root; }

class JscTraceReader {
 public:
  JscTraceReader(Json root, const Origin& origin) : root_(root), origin_(origin) {
    const Json sources = root["sources"];
    for (size_t i = 0; i < sources.size(); ++i) {
      const auto url = sources[i]["url"].String();
      urls_[KnownNumber(sources[i]["sourceID"])] =
          url.value_or(sources[i]["sourceURL"].String().value_or(""));
    }
  }

  Profile Read() && {
    const Json traces = root_["traces"];
    for (size_t i = 0; i < traces.size(); ++i) SurveyBlocks(traces[i]["frames"]);
    for (size_t i = 0; i < traces.size(); ++i) {
      if (AddSample(traces[i])) continue;
      origin_.NoteDamage(fmt::format("traces[{}]", i),
                         "no time, no frames or a frame without a name", "it was skipped");
    }
    Thread& thread = thread_.thread();
    if (thread.samples.empty() && !origin_.options().end_is_explained)
      origin_.Note("no-ticks", "no traces: the run may have been very short");
    thread.has_times = true;
    thread.engine = "JavaScriptCore";
    thread.sampler = SamplerKind::kJavaScriptCore;
    // JavaScriptCore takes no sample while no script runs, and its clock may count from the start
    // of the machine.
    std::move(thread_).Finish({.asked_interval = root_["interval"].Number().value_or(1e-3) * 1e6,
                               .marks_waits = false,
                               .has_arbitrary_clock = true});
    return std::move(builder_).Finish();
  }

 private:
  using NameAndFile = std::pair<std::string_view, std::string_view>;

  NameAndFile NameOfFrame(Json frame) const {
    const std::string_view name = frame["name"].String().value_or("");
    const auto listed = urls_.find(KnownNumber(frame["sourceID"]));
    std::string_view file = listed != urls_.end() ? listed->second : "";
    file = frame["sourceURL"].String().value_or(file);
    const bool is_builtin = (frame["flags"].Integer().value_or(0) & 1) != 0;
    return {name.empty() ? kAnonymousName : name,
            is_builtin && file.empty() ? "internal:builtins" : file};
  }

  void SurveyBlocks(Json frames) {
    for (size_t i = 0; i < frames.size(); ++i) {
      const JscLocation location(frames[i]["location"].String().value_or(""));
      const uint32_t line = KnownNumber(frames[i]["line"]);
      if (location.hash.empty() || line == 0) continue;
      uint32_t& lowest = lowest_lines_[NameOfFrame(frames[i])][location.hash];
      lowest = lowest == 0 ? line : std::min(lowest, line);
    }
  }

  // Traces do not say where a function starts. If a function is anonymous or shares its name with
  // another in its file, its lowest sampled line is used to tell it apart. Otherwise this is 0.
  uint32_t LineOfFunction(const NameAndFile& name, std::string_view hash) const {
    const auto namesakes = lowest_lines_.find(name);
    if (namesakes == lowest_lines_.end()) return 0;
    const auto own = namesakes->second.find(hash);
    const bool is_ambiguous = namesakes->second.size() > 1 || name.first == kAnonymousName;
    return is_ambiguous && own != namesakes->second.end() ? own->second : 0;
  }

  FunctionId FunctionOfFrame(Json frame, std::string_view category, std::string_view hash) {
    auto [name, file] = NameOfFrame(frame);
    if (category == "RegExp") {
      if (ConsumePrefix(name, "/") && name.ends_with('/')) name.remove_suffix(1);
      return builder_.InternFunction(FunctionKind::kRegExp, name);
    }
    if (Contains(category, "Wasm") || category == "IPInt" || category == "BBQ" || category == "OMG")
      return builder_.InternFunction(FunctionKind::kWasm, name, file);
    if (!hash.empty() || KnownNumber(frame["sourceID"]) != 0) {
      return builder_.InternFunction(FunctionKind::kJs, name, file,
                                     LineOfFunction({name, file}, hash));
    }
    if (name.starts_with("(unknown"))
      return builder_.InternFunction(FunctionKind::kUnknown, kUnknownName);
    return builder_.InternFunction(FunctionKind::kNative, name);
  }

  FrameId InternFrame(Json frame, bool is_caller) {
    const JscLocation location(frame["location"].String().value_or(""));
    const std::string_view category = frame["category"].String().value_or("");
    const FunctionId function = FunctionOfFrame(frame, category, location.hash);
    const bool is_js = builder_.profile().functions[function].kind == FunctionKind::kJs;
    const Tier tier = JscTier(category);
    const StringId hash = builder_.Intern(location.hash);
    auto [at, is_new] = code_.try_emplace({function, tier, hash});
    if (is_new) {
      at.value() = builder_.profile().code.Add(
          {.function = function, .tier = tier, .label = {.sfi_name = hash}});
    }
    return builder_.InternFrame({.code = at->second,
                                 .is_caller = is_caller,
                                 .is_inlined = frame["inliner"].is_object(),
                                 .offset = is_js ? location.index : 0,
                                 .line = KnownNumber(frame["line"]),
                                 .column = KnownNumber(frame["column"])});
  }

  bool AddSample(Json trace) {
    constexpr double kLatestSeconds = 4e9;
    const Json frames = trace["frames"];
    const double seconds = trace["timestamp"].Number().value_or(-1);
    if (!frames.is_array() || seconds < 0 || seconds > kLatestSeconds) return false;
    if (frames.size() > kMaxStackDepth) origin_.RefuseDeepStack("traces");
    StackTree& stacks = builder_.profile().stacks;
    StackId stack = StackTree::kRoot;
    VmState state = VmState::kJs;
    for (size_t i = frames.size(); i-- > 0;) {
      const auto name = frames[i]["name"].String();
      if (!name) return false;
      // This function belongs to the script with which `tickscope run` saves the traces.
      if (name->starts_with("tickscopeSave")) state = VmState::kLogging;
      stack = stacks.Intern(stack, InternFrame(frames[i], i > 0));
    }
    if (stack == StackTree::kRoot) stack = builder_.UnknownStack();
    thread_.AddTick({.time = std::llround(seconds * 1e6), .stack = stack, .state = state});
    return true;
  }

  Json root_;
  const Origin& origin_;
  ProfileBuilder builder_;
  ThreadBuilder thread_{builder_, origin_.name()};
  HashMap<uint32_t, std::string_view> urls_;
  std::map<NameAndFile, std::map<std::string_view, uint32_t>> lowest_lines_;
  HashMap<std::tuple<FunctionId, Tier, StringId>, CodeId> code_;
};

}  // namespace

bool IsJscTraces(Json root) { return TracesIn(root)["traces"].is_array(); }

Profile ImportJscTraces(Json root, const Origin& origin) {
  return JscTraceReader(TracesIn(root), origin).Read();
}

}  // namespace tickscope::internal
