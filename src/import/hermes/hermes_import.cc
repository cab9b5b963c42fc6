#include "import/hermes/hermes_import.h"

#include <fmt/core.h>

#include "base/hash_map.h"
#include "base/limits.h"
#include "base/text/strings.h"
#include "import/common/common_clock.h"
#include "import/common/perf_symbols.h"
#include "import/trace/thread_names.h"

namespace tickscope::internal {
namespace {

// A release build has no positions, but only addresses in its bytecode, and no file name.
constexpr std::string_view kBytecodeFile = "bytecode";

uint32_t HermesPosition(Json number) { return PositionFrom(IntegerOrDigits(number).value_or(0)); }

// The source map of bytecode has all of it on one line, with an address as a column from 0.
Frame BytecodeFrame(Json json, std::string_view name, ProfileBuilder& builder) {
  const uint32_t start = PositionFrom(IntegerOrDigits(json["funcVirtAddr"]).value_or(-1), 0);
  const int64_t offset = PositionFrom(IntegerOrDigits(json["offset"]).value_or(0), 0) - 1LL;
  return {.code = builder.InternCode(FunctionKind::kJs, name.empty() ? kAnonymousName : name,
                                     kBytecodeFile, 1, start),
          .line = 1,
          .column = PositionFrom(start + offset)};
}

// The name is "taxOf(/app/a.js:3:25)", with the position that was running.
Frame HermesScriptFrame(Json json, std::string_view name, ProfileBuilder& builder) {
  Frame frame{.line = HermesPosition(json["line"]), .column = HermesPosition(json["column"])};
  std::string_view file;
  const std::string ending = fmt::format(":{}:{})", frame.line, frame.column);
  if (name.ends_with(ending) && Contains(name, "(")) {
    file = name.substr(0, name.size() - ending.size());
    name = TakeUntil(file, '(');
  }
  frame.code =
      builder.InternCode(FunctionKind::kJs, name.empty() ? kAnonymousName : name, file,
                         HermesPosition(json["funcLine"]), HermesPosition(json["funcColumn"]));
  return frame;
}

Frame HermesFrame(Json json, ProfileBuilder& builder) {
  std::string_view name = json["name"].Text();
  const std::string_view category = json["category"].Text();
  if (!json["funcVirtAddr"].is_absent()) return BytecodeFrame(json, name, builder);
  if (category == "JavaScript") return HermesScriptFrame(json, name, builder);
  if (name.starts_with("[GC"))
    return {.code = builder.InternCode(FunctionKind::kMarker, kCollectorName)};
  // The program was paused, by a debugger for example.
  if (category == "Metadata") return {.code = builder.InternCode(FunctionKind::kMarker, "(idle)")};
  ConsumePrefix(name, "[Native] ") || ConsumePrefix(name, "[HostFunction] ");
  return {.code = builder.InternCode(FunctionKind::kNative, name.empty() ? kUnknownName : name)};
}

// Turns the frames, each of which names its parent, into stacks as samples ask for them.
class HermesStacks {
 public:
  HermesStacks(Json frames, ProfileBuilder& builder, const Origin& origin)
      : builder_(builder), origin_(origin) {
    for (size_t i = 0; i < frames.member_count(); ++i) {
      const auto [key, json] = frames.Member(i);
      if (const auto id = ParseInteger(key)) rows_[*id].json = json;
    }
  }

  // The empty stack if the frame is "[root]", which stands for no call.
  StackId Of(int64_t id, size_t sample) {
    std::vector<Row*> path;
    Row known{.stack = StackTree::kRoot};
    for (std::optional<int64_t> at = id; at; at = IntegerOrDigits(path.back()->json["parent"])) {
      const auto found = rows_.find(*at);
      if (found == rows_.end()) {
        origin_.Refuse(fmt::format("samples[{}]", sample),
                       fmt::format("its frame {} is not among the stackFrames", *at));
      }
      if (found->second.stack != kNo<StackId>) {
        known = found->second;
        break;
      }
      if (path.size() == rows_.size())
        origin_.Refuse(fmt::format("stackFrames.{}", *at), "it is its own ancestor: a cycle");
      path.push_back(&found.value());
    }
    if (known.depth + path.size() > kMaxStackDepth)
      origin_.RefuseDeepStack(fmt::format("samples[{}]", sample));
    for (; !path.empty(); path.pop_back()) {
      Row& row = *path.back();
      row.depth = known.depth + 1;
      row.stack = row.json["category"].Text() == "root"
                      ? known.stack
                      : builder_.profile().stacks.Intern(
                            known.stack, builder_.InternFrame(HermesFrame(row.json, builder_)));
      known = row;
    }
    return known.stack;
  }

 private:
  struct Row {
    Json json;
    StackId stack = kNo<StackId>;
    size_t depth = 0;
  };

  ProfileBuilder& builder_;
  const Origin& origin_;
  HashMap<int64_t, Row> rows_;
};

class HermesImporter final : public JsonImporter {
 public:
  ElementReader ReaderOf(const JsonList& list) override {
    if (IsListOfTraceEvents(list)) return [this](Json event) { return names_.Add(event); };
    if (list.path != "samples" || !list.starts_with_object) return {};
    return [this](Json sample) {
      const std::optional<int64_t> digits = IntegerOrDigits(sample["ts"]);
      samples_.push_back(
          {ThreadOfTraceEvent(sample),
           TimeFrom(digits ? std::optional(static_cast<double>(*digits)) : sample["ts"].Number()),
           IntegerOrDigits(sample["sf"])});
      return true;
    };
  }

  // Old Chrome traces have both keys too, but leave them empty.
  bool Recognises(Json root) const override {
    return root["stackFrames"].is_object() && !samples_.empty();
  }

  Profile Read(Json root, const Origin& origin) override {
    ProfileBuilder builder;
    HermesStacks stacks(root["stackFrames"], builder, origin);
    StackStates states(builder.profile());
    std::vector<ThreadBuilder> threads;
    std::map<TraceThreadId, size_t> indexes;
    for (size_t i = 0; i < samples_.size(); ++i) {
      const auto& [id, time, frame] = samples_[i];
      if (!time || !frame) {
        origin.NoteDamage(fmt::format("samples[{}]", i), "it has no ts or no sf", "it was skipped");
        continue;
      }
      const auto [at, is_new] = indexes.try_emplace(id, threads.size());
      if (is_new) Describe(id, threads.emplace_back(builder, origin.name()).thread());
      StackId stack = stacks.Of(*frame, i);
      if (stack == StackTree::kRoot) stack = builder.MarkerStack("(idle)");
      threads[at->second].AddTick({.time = *time, .stack = stack, .state = states.Of(stack)});
    }
    if (threads.empty()) origin.Refuse("samples", "none has a time and a frame");
    // Hermes is asked for 100 samples a second unless the app says otherwise.
    constexpr Micros kUsualInterval = 10'000;
    StartCommonClock(threads, kUsualInterval, origin);
    for (ThreadBuilder& thread : threads)
      std::move(thread).Finish({.asked_interval = kUsualInterval, .marks_waits = false});
    return std::move(builder).Finish();
  }

 private:
  struct HermesSample {
    TraceThreadId thread;
    std::optional<Micros> time;
    std::optional<int64_t> frame;
  };

  void Describe(TraceThreadId id, Thread& thread) const {
    thread.name = names_.Of(id);
    thread.engine = "Hermes";
    thread.process_id = id.first;
    thread.has_times = true;
    thread.gc_callers_are_known = true;
  }

  TraceThreadNames names_;
  std::vector<HermesSample> samples_;
};

}  // namespace

std::unique_ptr<JsonImporter> NewHermesImporter() { return std::make_unique<HermesImporter>(); }

}  // namespace tickscope::internal
