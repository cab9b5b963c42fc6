#include "import/cpuprofile/cpuprofile_import.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/limits.h"
#include "base/text/strings.h"
#include "formats/cpuprofile_extension.h"
#include "formats/function_label.h"
#include "import/cpuprofile/cpuprofile_tree.h"
#include "model/build/thread_builder.h"

namespace tickscope::internal {
namespace {

// The inspector's reply to Profiler.stop has the profile inside it.
Json UnwrappedCpuprofile(Json root) { return root["profile"].is_object() ? root["profile"] : root; }

uint32_t PositionFrom(Json number, int64_t first) {
  const int64_t value = number.Integer().value_or(-1);
  return value < first || value >= INT32_MAX ? 0 : static_cast<uint32_t>(value - first + 1);
}

// A node's positionTicks say how many of its samples were on each line, but not which samples. This
// class deals the lines out evenly over time, so that any part of the profile gets its share of
// each. It steps through the ticks by a stride near the golden ratio, which visits each once.
class LineDealer {
 public:
  LineDealer(Json position_ticks, uint64_t samples) : samples_(samples) {
    for (size_t i = 0; i < position_ticks.size(); ++i) {
      listed_ +=
          std::clamp<int64_t>(position_ticks[i]["ticks"].Integer().value_or(0), 0, INT32_MAX);
      ends_.emplace_back(listed_, PositionFrom(position_ticks[i]["line"], 1));
    }
    stride_ = static_cast<uint64_t>(static_cast<double>(samples) * 0.618) + 1;
    while (std::gcd(stride_, samples) != 1) ++stride_;
  }

  uint32_t Next() {
    at_ = (at_ + stride_) % samples_;
    const double scale =
        std::max(1.0, static_cast<double>(listed_) / static_cast<double>(samples_));
    const auto tick = static_cast<uint64_t>(static_cast<double>(at_) * scale);
    const auto found = std::partition_point(ends_.begin(), ends_.end(),
                                            [&](const auto& end) { return end.first <= tick; });
    return found == ends_.end() ? 0 : found->second;
  }

 private:
  std::vector<std::pair<uint64_t, uint32_t>> ends_;  // Ticks up to and including a line.
  uint64_t samples_;
  uint64_t listed_ = 0;
  uint64_t stride_;
  uint64_t at_ = 0;
};

class CpuprofileReader {
 public:
  CpuprofileReader(Json profile, const Origin& origin)
      : json_(profile),
        origin_(origin),
        tree_(profile, origin),
        is_nested_(!profile["nodes"].is_array()),
        states_(profile[kCpuprofileExtensionKey]["states"]),
        calls_(tree_.nodes().size()) {}

  Profile Read() && {
    RecogniseBun();
    for (uint32_t index : tree_.parents_first()) AddCall(index);
    if (threads_.empty()) AddThread({});
    Sampling sampling{.marks_waits = !is_bun_ && !is_own()};
    double ticks = 0;
    if (json_["samples"].size() == 0) {
      ticks = ReadHitCounts();
    } else {
      ReadSampleList();
      is_own() ? AddOwnSamples() : AddSampledTicks();
      ticks = static_cast<double>(sampled_nodes_.size());
    }
    if (times_.empty() && ticks > 0) sampling.asked_interval = MeanInterval(ticks);
    for (ThreadBuilder& thread : threads_) std::move(thread).Finish(sampling);
    return std::move(builder_).Finish();
  }

 private:
  // What a node stands for.
  struct Call {
    StackId stack = StackTree::kRoot;  // Empty for (root) and for a thread.
    std::optional<size_t> thread;      // An index into `threads_`.
    VmState state = VmState::kJs;
    uint64_t samples = 0;
  };

  bool is_own() const { return states_.is_array(); }

  // Bun counts time from 1970, and never writes V8's "(program)" node.
  void RecogniseBun() {
    is_bun_ = !is_own() && !is_nested_ && json_["startTime"].Number().value_or(0) > 1e15;
    bool has_position_ticks = false;
    for (size_t i = 0; is_bun_ && i < tree_.nodes().size(); ++i) {
      const Json node = tree_.nodes()[i].json;
      is_bun_ = node["callFrame"]["functionName"].String() != "(program)";
      has_position_ticks |= node["positionTicks"].is_array();
    }
    gives_running_positions_ = is_bun_ && !has_position_ticks;
  }

  static FunctionKind TakeKind(std::string_view& name, std::string_view url, uint32_t line) {
    if (url.starts_with("wasm:")) return FunctionKind::kWasm;
    if (!url.empty() || line != 0) return FunctionKind::kJs;
    if (StateOfMarker(name) || name == "(root)") return FunctionKind::kMarker;
    if (name == "(unresolved function)") return FunctionKind::kUnknown;
    if (ConsumePrefix(name, "RegExp: ")) return FunctionKind::kRegExp;
    if (!name.starts_with('/') || name.rfind('/') == 0) return FunctionKind::kNative;
    name = name.substr(1, name.rfind('/') - 1);  // Bun writes /pattern/flags.
    return FunctionKind::kRegExp;
  }

  Frame FrameOf(Json node, Json call_frame) {
    std::string_view name = call_frame["functionName"].String().value_or("");
    std::string_view url = call_frame["url"].String().value_or("");
    const int64_t first = is_nested_ || gives_running_positions_ ? 1 : 0;
    uint32_t line = PositionFrom(call_frame["lineNumber"], first);
    uint32_t column = PositionFrom(call_frame["columnNumber"], first);
    const FunctionKind kind =
        is_own() ? FromName<FunctionKind>(kFunctionKindNames, node["kind"].String().value_or(""))
                       .value_or(FunctionKind::kJs)
                 : TakeKind(name, url, line);
    if (name.empty()) name = kAnonymousName;
    if (is_bun_) ConsumePrefix(url, "file://");  // Bun writes one file with and without it.
    Frame frame;
    if (gives_running_positions_) {
      frame.line = std::exchange(line, 0);
      frame.column = std::exchange(column, 0);
    }
    frame.code = builder_.InternCode(kind, name, url, line, column);
    builder_.profile().code[frame.code].is_from_cpu_profiler =
        !is_own() && !is_bun_ && !call_frame["scriptId"].is_absent();
    return frame;
  }

  void AddCall(uint32_t index) {
    const auto& node = tree_.nodes()[index];
    const Json call_frame = node.json["callFrame"].is_absent() ? node.json : node.json["callFrame"];
    const auto name = call_frame["functionName"].String();
    if (!name) origin_.Refuse(tree_.PlaceOf(index), "it has no callFrame with a functionName");
    Call& call = calls_[index];
    if (node.parent != CpuprofileTree::kNoParent) {
      call = calls_[node.parent];
    } else if (name == "(root)") {
      return;
    }
    if (is_own() && node.json["kind"].String() == kThreadNodeKind) {
      std::string_view title = *name;  // "(thread 0: name)"
      TakeUntil(title, ':');
      call.thread = AddThread(Trim(title.substr(0, title.size() - 1)));
      return;
    }
    Profile& profile = builder_.profile();
    const FrameId frame = builder_.InternFrame(FrameOf(node.json, call_frame));
    call.stack = profile.stacks.Intern(call.stack, frame);
    if (profile.FunctionOf(frame).kind == FunctionKind::kMarker)
      call.state = StateOfMarker(*name).value_or(call.state);
  }

  size_t AddThread(std::string_view name) {
    Thread& thread = threads_.emplace_back(builder_, origin_.name()).thread();
    thread.name = name;
    thread.runtime = is_bun_ ? "bun" : "";
    thread.gc_callers_are_known = is_own();
    return threads_.size() - 1;
  }

  // The node's stack, with its innermost frame on `line` unless that is 0.
  StackId StackAt(uint32_t index, uint32_t line) {
    Profile& profile = builder_.profile();
    const StackId stack = calls_[index].stack;
    if (stack == StackTree::kRoot) return builder_.UnknownStack();
    if (line == 0) return stack;
    const Frame frame{.code = profile.FrameOf(stack).code, .line = line};
    return profile.stacks.Intern(profile.stacks.parent(stack), builder_.InternFrame(frame));
  }

  // Microseconds from startTime to endTime, or 0 if the file does not say.
  double Duration() const {
    const auto start = json_["startTime"].Number();
    const auto end = json_["endTime"].Number();
    if (!start || !end || *end <= *start) return 0;
    const double duration = (*end - *start) * (is_nested_ ? 1e6 : 1);
    CheckTime(duration, "endTime");
    return duration;
  }

  void CheckTime(double time, std::string_view place) const {
    if (!(std::abs(time) <= static_cast<double>(kMaxMicros)))
      origin_.Refuse(place,
                     fmt::format("the time is more than {} seconds from the start, the limit",
                                 kMaxMicros / 1'000'000));
  }

  double HitCountOf(uint32_t index) const {
    const double hits = tree_.nodes()[index].json["hitCount"].Number().value_or(0);
    if (hits < 0) origin_.Refuse(tree_.PlaceOf(index), "its hitCount is negative");
    return std::round(hits);
  }

  // For a file that gives no time for each of its `ticks`.
  double MeanInterval(double ticks) const {
    return Duration() > 0 ? Duration() / ticks : kAssumedInterval;
  }

  // Returns the number of ticks.
  double ReadHitCounts() {
    double total = 0;
    for (uint32_t index = 0; index < calls_.size(); ++index) total += HitCountOf(index);
    if (total == 0) return 0;
    if (total > static_cast<double>(kMaxTicks)) origin_.RefuseExcess("hitCount");
    const double interval = MeanInterval(total);
    for (uint32_t index = 0; index < calls_.size(); ++index) {
      double left = HitCountOf(index);
      const auto add = [&](uint32_t line, double ticks) {
        if (ticks <= 0) return;
        const Sample sample{.stack = StackAt(index, line), .state = calls_[index].state};
        if (!threads_.front().AddWeighted(sample, ticks, ticks * interval))
          origin_.RefuseExcess(tree_.PlaceOf(index));
        left -= ticks;
      };
      const Json positions = tree_.nodes()[index].json["positionTicks"];
      for (size_t i = 0; i < positions.size(); ++i) {
        add(PositionFrom(positions[i]["line"], 1),
            std::min(left, std::round(positions[i]["ticks"].Number().value_or(0))));
      }
      add(0, left);
    }
    return total;
  }

  void ReadSampleList() {
    const Json samples = json_["samples"];
    for (size_t i = 0; i < samples.size(); ++i) {
      const auto index = tree_.Find(samples[i]);
      if (!index) tree_.RefuseUnknownId(fmt::format("samples[{}]", i), "node", samples[i]);
      sampled_nodes_.push_back(*index);
      ++calls_[*index].samples;
    }
    const std::string_view key = is_nested_ ? "timestamps" : "timeDeltas";
    const Json steps = json_[key];
    if (steps.is_absent() && !is_own()) return;
    if (steps.size() < samples.size() || (is_own() && states_.size() != samples.size())) {
      origin_.Refuse(
          steps.size() < samples.size() ? key : "tickscope.states",
          fmt::format("it does not have an entry for each of the {} samples", samples.size()));
    }
    const double start = json_["startTime"].Number().value_or(0);
    double time = 0;
    for (size_t i = 0; i < samples.size(); ++i) {
      const auto step = steps[i].Number();
      if (!step) origin_.Refuse(fmt::format("{}[{}]", key, i), "it is no number");
      time = is_nested_ ? *step - start * 1e6 : time + *step;
      if (!(std::abs(time) <= static_cast<double>(kMaxMicros)))
        CheckTime(time, fmt::format("{}[{}]", key, i));
      times_.push_back(std::llround(time));
    }
  }

  StackId StackOfSample(size_t i) {
    const uint32_t index = sampled_nodes_[i];
    uint32_t line = PositionFrom(lines_[i], 1);
    if (const Json positions = tree_.nodes()[index].json["positionTicks"];
        line == 0 && positions.size() > 0)
      line = dealers_.try_emplace(index, positions, calls_[index].samples).first.value().Next();
    return StackAt(index, line);
  }

  // Times count from startTime, which is on a clock that means nothing to the user. They may be out
  // of order, because V8 merges two queues of samples.
  void AddSampledTicks() {
    ThreadBuilder& thread = threads_.front();
    thread.thread().has_times = !times_.empty();
    thread.SeeTime(0);
    thread.SeeTime(std::llround(Duration()));
    for (size_t i = 0; i < sampled_nodes_.size(); ++i) {
      const VmState state = calls_[sampled_nodes_[i]].state;
      thread.AddTick({.time = times_.empty() ? 0 : times_[i],
                      .stack = StackOfSample(i),
                      .state = state,
                      .logged_state = static_cast<uint8_t>(state)});
    }
  }

  // In tickscope's own files each sample lasts exactly until the next. The threads follow one
  // another on the file's clock, so each thread after the first is shifted to start at 0.
  void AddOwnSamples() {
    const double start = json_["startTime"].Number().value_or(0);
    CheckTime(start, "startTime");
    times_.push_back(std::max<Micros>(times_.back(), std::llround(Duration())));
    size_t current = 0;
    Micros shift = std::llround(start);
    for (size_t i = 0; i < sampled_nodes_.size(); ++i) {
      current = calls_[sampled_nodes_[i]].thread.value_or(current);
      Thread& thread = threads_[current].thread();
      if (!thread.has_times && i > 0) shift = -times_[i];
      const Gap span{times_[i] + shift, times_[i + 1] + shift};
      if (span.end < span.start || (thread.has_times && span.start < thread.end))
        origin_.Refuse(fmt::format("timeDeltas[{}]", i), "time runs backwards");
      thread.has_times = true;
      AddOwnSample(i, span, threads_[current]);
    }
  }

  void AddOwnSample(size_t i, Gap span, ThreadBuilder& thread) {
    thread.SeeTime(span.start);
    thread.SeeTime(span.end);
    const std::string_view name = states_[i].String().value_or("");
    if (const auto kind = FromName<Gap::Kind>(kGapStates, name)) {
      span.kind = *kind;
      return thread.AddGap(span);
    }
    const Sample sample{.time = span.end,
                        .stack = StackOfSample(i),
                        .state = FromName<VmState>(kVmStateNames, name).value_or(VmState::kOther)};
    if (!thread.AddWeighted(sample, 1, static_cast<double>(span.length())))
      origin_.RefuseExcess(fmt::format("samples[{}]", i));
  }

  Json json_;
  const Origin& origin_;
  CpuprofileTree tree_;
  bool is_nested_;  // The layout before 2016, with times in seconds and lines from 1.
  Json states_;
  Json lines_ = json_["lines"];  // DevTools may give one for each sample.
  bool is_bun_ = false;
  // Versions of Bun that write no positionTicks give a node the position that was running, counted
  // from 1, instead of the position at which its function starts.
  bool gives_running_positions_ = false;
  std::vector<Call> calls_;
  std::vector<uint32_t> sampled_nodes_;
  std::vector<Micros> times_;
  HashMap<uint32_t, LineDealer> dealers_;
  ProfileBuilder builder_;
  std::vector<ThreadBuilder> threads_;  // Only tickscope's own files have more than one.
};

}  // namespace

bool IsCpuprofile(Json root) {
  const Json profile = UnwrappedCpuprofile(root);
  if (profile["head"]["hitCount"].Number()) return true;
  // Heap snapshots and graphs have nodes too.
  return profile["nodes"].is_array() &&
         (profile["nodes"][0]["callFrame"].is_object() || profile["timeDeltas"].is_array() ||
          profile["startTime"].Number());
}

Profile ImportCpuprofile(Json root, const Origin& origin) {
  return CpuprofileReader(UnwrappedCpuprofile(root), origin).Read();
}

}  // namespace tickscope::internal
