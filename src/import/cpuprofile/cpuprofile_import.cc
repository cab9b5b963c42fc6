#include "import/cpuprofile/cpuprofile_import.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/limits.h"
#include "base/lists.h"
#include "base/text/strings.h"
#include "formats/cpuprofile_extension.h"
#include "import/common/numbers.h"
#include "import/cpuprofile/sample_list.h"

namespace tickscope::internal {
namespace {

// The inspector's reply to Profiler.stop has the profile inside it.
Json UnwrappedCpuprofile(Json root) { return root["profile"].is_object() ? root["profile"] : root; }

// The layout before 2016 nests its nodes below "head", and has its start and end in seconds.
bool HasNestedNodes(Json profile) { return !profile["nodes"].is_array(); }

NodeWriter WriterOfCpuprofile(Json profile, const CpuprofileData& data, const CallFrames& frames) {
  if (profile[kCpuprofileExtensionKey]["states"].is_array()) return NodeWriter::kTickscope;
  if (HasNestedNodes(profile)) return NodeWriter::kOldV8;
  // Bun counts time from 1970, and never writes V8's "(program)" node.
  const auto is_program = [&](const CallFrame& row) {
    return frames.Text(row.name) == "(program)";
  };
  if (profile["startTime"].Number().value_or(0) <= 1e15 || AnyOf(frames.rows(), is_program))
    return NodeWriter::kV8;
  return data.has_position_ticks ? NodeWriter::kBun : NodeWriter::kBunWithRunningPositions;
}

class CpuprofileReader {
 public:
  CpuprofileReader(Json profile, CpuprofileData& data, const CallFrames& frames,
                   const Origin& origin)
      : json_(profile),
        data_(data),
        origin_(origin),
        writer_(WriterOfCpuprofile(profile, data, frames)),
        tree_(data, CpuprofileTree::Ids::kComplete, origin),
        stacks_(data, tree_, frames, writer_, builder_, origin) {
    for (const std::string_view name : stacks_.thread_names()) AddThread(name);
    if (threads_.empty()) AddThread({});
  }

  Profile Read() && {
    Sampling sampling{.marks_waits = !is_bun() && !is_own()};
    if (data_.samples.empty()) {
      sampling.asked_interval = AddHitCounts();
    } else {
      SampleList samples(data_, tree_, stacks_, builder_, NameOfSteps(), origin_);
      if (!samples.has_times())
        sampling.asked_interval = MeanInterval(static_cast<double>(samples.size()));
      is_own() ? AddOwnSamples(samples) : AddSampledTicks(samples, sampling);
    }
    for (ThreadBuilder& thread : threads_) std::move(thread).Finish(sampling);
    return std::move(builder_).Finish();
  }

 private:
  bool is_own() const { return writer_ == NodeWriter::kTickscope; }
  bool is_bun() const {
    return writer_ == NodeWriter::kBun || writer_ == NodeWriter::kBunWithRunningPositions;
  }

  void AddThread(std::string_view name) {
    Thread& thread = threads_.emplace_back(builder_, origin_.name()).thread();
    thread.name = name;
    thread.runtime = is_bun() ? "bun" : "";
    thread.gc_callers_are_known = is_own();
  }

  // The key of the list that gives each sample its time. Empty if there is none.
  std::string_view NameOfSteps() const {
    const std::string_view key = HasNestedNodes(json_) ? "timestamps" : "timeDeltas";
    return json_[key].is_absent() && !is_own() ? "" : key;
  }

  // Microseconds from startTime to endTime, or 0 if the file does not say.
  double Duration() const {
    const auto start = json_["startTime"].Number();
    const auto end = json_["endTime"].Number();
    if (!start || !end || *end <= *start) return 0;
    const double duration = (*end - *start) * (HasNestedNodes(json_) ? 1e6 : 1);
    CheckTimeInProfile(duration, "endTime", origin_);
    return duration;
  }

  // For a file that gives no time for each of its `ticks`.
  double MeanInterval(double ticks) const {
    return Duration() > 0 ? Duration() / ticks : kAssumedInterval;
  }

  // Returns the time that each stands for, if there are any.
  std::optional<double> AddHitCounts() {
    double total = 0;
    for (uint32_t index = 0; index < data_.nodes.size(); ++index) {
      if (data_.nodes[index].amount < 0)
        origin_.Refuse(tree_.PlaceOf(index), "its hitCount is negative");
      total += data_.nodes[index].amount;
    }
    if (total == 0) return std::nullopt;
    if (total > static_cast<double>(kMaxTicks)) origin_.RefuseExcess("hitCount");
    const double interval = MeanInterval(total);
    for (uint32_t index = 0; index < data_.nodes.size(); ++index) {
      double left = data_.nodes[index].amount;
      const auto add = [&](uint32_t line, double ticks) {
        if (ticks <= 0) return;
        const Sample sample{.stack = stacks_.StackAt(index, line), .state = stacks_[index].state};
        if (!threads_.front().AddWeighted(sample, ticks, ticks * interval))
          origin_.RefuseExcess(tree_.PlaceOf(index));
        left -= ticks;
      };
      for (const auto& [line, ticks] : data_.LineTicksOf(index))
        add(line, std::min<double>(left, ticks));
      add(0, left);
    }
    return interval;
  }

  // Times count from startTime, which is on a clock that means nothing to the user.
  void AddSampledTicks(SampleList& samples, const Sampling& sampling) {
    ThreadBuilder& thread = threads_.front();
    samples.AddTicks(0, thread);
    thread.SeeTime(std::llround(Duration()));
    if (is_bun()) return;
    MarkProgramAsWaits(builder_.profile(), thread.thread(), sampling.asked_interval.value_or(0),
                       origin_);
  }

  // In tickscope's own files each sample lasts exactly until the next. The threads follow one
  // another on the file's clock, so each thread after the first is shifted to start at 0.
  void AddOwnSamples(SampleList& samples) {
    const Json states = json_[kCpuprofileExtensionKey]["states"];
    if (states.size() != samples.size()) {
      origin_.Refuse(
          "tickscope.states",
          fmt::format("it does not have an entry for each of the {} samples", samples.size()));
    }
    const double start = json_["startTime"].Number().value_or(0);
    CheckTimeInProfile(start, "startTime", origin_);
    const Micros end =
        std::max<Micros>(samples.TimeOf(samples.size() - 1), std::llround(Duration()));
    size_t current = 0;
    Micros shift = std::llround(start);
    for (size_t i = 0; i < samples.size(); ++i) {
      if (samples.CallOf(i).thread != NodeStacks::kNoThread) current = samples.CallOf(i).thread;
      ThreadBuilder& builder = threads_[current];
      Thread& thread = builder.thread();
      if (!thread.has_times && i > 0) shift = -samples.TimeOf(i);
      Gap span{samples.TimeOf(i) + shift,
               (i + 1 < samples.size() ? samples.TimeOf(i + 1) : end) + shift};
      if (span.end < span.start || (thread.has_times && span.start < thread.end))
        origin_.Refuse(fmt::format("timeDeltas[{}]", i), "time runs backwards");
      thread.has_times = true;
      builder.SeeTime(span.start);
      builder.SeeTime(span.end);
      if (const auto kind = FromName<Gap::Kind>(kGapStates, states[i].Text())) {
        span.kind = *kind;
        builder.AddGap(span);
        continue;
      }
      const Sample sample{
          .time = span.end,
          .stack = samples.TakeStackOf(i),
          .state = FromName<VmState>(kVmStateNames, states[i].Text()).value_or(VmState::kOther)};
      if (!builder.AddWeighted(sample, 1, static_cast<double>(span.length())))
        origin_.RefuseExcess(fmt::format("samples[{}]", i));
    }
  }

  Json json_;
  CpuprofileData& data_;
  const Origin& origin_;
  NodeWriter writer_;
  ProfileBuilder builder_;
  CpuprofileTree tree_;
  NodeStacks stacks_;
  std::vector<ThreadBuilder> threads_;  // Only tickscope's own files have more than one.
};

class CpuprofileImporter final : public JsonImporter {
 public:
  ElementReader ReaderOf(const JsonList& list) override {
    std::string_view key = list.path;
    ConsumePrefix(key, "profile.");
    const auto keeping = [](auto add) {
      return [add](Json element) { return add(element), true; };
    };
    if (key == "nodes") {
      return keeping([this](Json node) {
        has_call_frame_ |= node["callFrame"].is_object();
        data_.AddNode(node, frames_);
      });
    }
    if (list.starts_with_object) return {};  // Hermes and heap profiles have such "samples".
    if (key == "samples") return keeping([this](Json id) { data_.AddSample(id); });
    if (key == "timeDeltas") return keeping([this](Json step) { data_.AddStep(step); });
    if (key != "lines" && key != "columns") return {};
    std::vector<uint32_t>& positions = key == "lines" ? data_.lines : data_.columns;
    return keeping([&positions](Json number) { positions.push_back(PositionFrom(number)); });
  }

  bool Recognises(Json root) const override {
    const Json profile = UnwrappedCpuprofile(root);
    if (profile["head"]["hitCount"].Number()) return true;
    // Heap snapshots and graphs have nodes too.
    return profile["nodes"].is_array() &&
           (has_call_frame_ || profile["timeDeltas"].is_array() || profile["startTime"].Number());
  }

  Profile Read(Json root, const Origin& origin) override {
    const Json profile = UnwrappedCpuprofile(root);
    data_.AddLists(profile, profile, frames_);  // Those that did not start as expected.
    if (HasNestedNodes(profile)) TakeNestedLayout(profile);
    return CpuprofileReader(profile, data_, frames_, origin).Read();
  }

 private:
  void TakeNestedLayout(Json profile) {
    data_.nodes.clear();
    data_.links.clear();
    data_.line_ticks.clear();
    data_.steps.clear();
    data_.AddNestedNodes(profile["head"], frames_);
    const Json times = profile["timestamps"];
    double before = profile["startTime"].Number().value_or(0) * 1e6;
    for (size_t i = 0; i < times.size(); ++i) {
      const double time = times[i].Number().value_or(NAN);
      data_.steps.push_back(time - std::exchange(before, time));
    }
  }

  CallFrames frames_;
  CpuprofileData data_;
  bool has_call_frame_ = false;
};

}  // namespace

std::unique_ptr<JsonImporter> NewCpuprofileImporter() {
  return std::make_unique<CpuprofileImporter>();
}

}  // namespace tickscope::internal
