#include <fmt/core.h>

#include <algorithm>
#include <tuple>

#include "base/error.h"
#include "base/limits.h"
#include "base/text/json_writer.h"
#include "export/export_parts.h"
#include "export/exporters.h"
#include "formats/cpuprofile_extension.h"

namespace tickscope::internal {
namespace {

enum class CallNodeId : uint32_t {};
enum class CallFrameId : uint32_t {};  // The view's functions, then the made-up ones.
using CallNodes = PrefixTree<CallNodeId, CallFrameId>;

// Programs that read a .cpuprofile charge each sample with the time until the next one. So ticks
// are spaced by exactly their weights, each as near to its real time as the ticks before it allow,
// and an (idle) sample fills each gap.
class CpuprofileWriter {
 public:
  CpuprofileWriter(const View& view, Sink& out)
      : view_(view), out_(out), nodes_of_paths_(view.paths.size(), kNo<CallNodeId>) {
    for (const SourceFunction& function : view.functions) {
      const CallFrameId id = AddCallFrame(function, NameOf(function.kind));
      if (function.name == "(idle)" && function.kind == FunctionKind::kMarker) idle_frame_ = id;
    }
    if (idle_frame_ == kNo<CallFrameId>)
      idle_frame_ = AddCallFrame({.name = "(idle)"}, NameOf(FunctionKind::kMarker));
  }

  void AddThread(const ViewThread& selected) {
    const Thread& thread = *selected.row;
    if (selected.samples.empty()) return;
    StartTree(selected);
    const auto [start, end] = selected.span;
    if (runs_.empty()) start_ = cursor_ = start;
    const Micros shift = cursor_ - start;  // Threads follow one another.
    Micros previous = start;
    next_gap_ = 0;
    for (const ViewSample& sample : selected.samples) {
      const Micros jitter = IsAsleep(sample.state()) ? 0 : thread.interval;
      const Micros due = sample.time() + shift - sample.amount();
      if (thread.has_times && due - cursor_ > jitter)
        AddGap(due, KindOfGap(thread, previous, sample.time()));
      previous = sample.time();
      AddTicks(sample);
    }
    if (thread.has_times && end + shift - cursor_ > 2 * thread.interval)
      AddGap(end + shift, KindOfGap(thread, previous, end));
  }

  void Write() {
    out_.Write("{\"nodes\":[\n");
    WriteNodes();
    out_.Print("],\n\"startTime\":{},\"endTime\":{},\n\"samples\":", start_, cursor_);
    WriteSamples(
        [](JsonWriter& json, const Run& run, Micros /*time*/) { json.Value(Index(run.node) + 1); });
    out_.Write(",\n\"timeDeltas\":");
    Micros previous = start_;
    WriteSamples([&](JsonWriter& json, const Run& /*run*/, Micros time) {
      json.Value(time - std::exchange(previous, time));
    });
    out_.Print(",\n\"{}\":{{\"schema\":1,\"states\":", kCpuprofileExtensionKey);
    WriteSamples([](JsonWriter& json, const Run& run, Micros /*time*/) { json.Value(run.state); });
    out_.Write("}}\n");
  }

 private:
  // Consecutive samples of one node, which share `duration` evenly.
  struct Run {
    CallNodeId node;
    uint32_t count;
    Micros start;
    Micros duration;
    std::string_view state;
  };

  CallFrameId AddCallFrame(const SourceFunction& function, std::string_view kind) {
    const bool has_script = function.line != 0 && !function.file.empty();
    std::string text = fmt::format(
        R"(,"callFrame":{{"functionName":{},"scriptId":"{}","url":{},"lineNumber":{},)"
        R"("columnNumber":{}}})",
        JsonString(function.name == kAnonymousName ? "" : function.name),
        has_script ? Index(script_ids_.Intern(function.file)) : 0, JsonString(function.file),
        int64_t{function.line} - 1, int64_t{function.column} - 1);
    if (kind != NameOf(FunctionKind::kJs)) text += fmt::format(R"(,"kind":"{}")", kind);
    return call_frames_.Add(std::move(text));
  }

  void StartTree(const ViewThread& thread) {
    for (PathId path : mapped_) nodes_of_paths_[path] = kNo<CallNodeId>;
    mapped_.clear();
    CallNodeId top = CallNodes::kRoot;
    if (view_.threads.size() > 1) {
      const std::string title = "(" + ThreadTitle(thread) + ")";
      top = nodes_.Intern(top, AddCallFrame({.name = title}, kThreadNodeKind));
    }
    nodes_of_paths_[PathTree::kRoot] = top;
  }

  CallNodeId NodeOf(PathId path) {
    const size_t first_new = mapped_.size();
    for (; nodes_of_paths_[path] == kNo<CallNodeId>; path = view_.paths.parent(path))
      mapped_.push_back(path);
    CallNodeId node = nodes_of_paths_[path];
    for (size_t i = mapped_.size(); i-- > first_new;) {
      node = nodes_.Intern(node, CallFrameId{Index(view_.FunctionIdAt(mapped_[i]))});
      nodes_of_paths_[mapped_[i]] = node;
    }
    return node;
  }

  void AddTicks(const ViewSample& sample) {
    const CallNodeId node = NodeOf(sample.path);
    runs_.push_back({node, sample.ticks(), cursor_, sample.amount(), NameOf(sample.state())});
    cursor_ += sample.amount();
    const Location& leaf = view_.LocationAt(sample.path);
    const bool has_line = leaf.line != 0 && leaf.file == view_.functions[leaf.function].file;
    hits_.emplace_back(node, has_line ? leaf.line : 0, sample.ticks());
  }

  // The kind that most of the thread's gaps between the two times have. Time that a filter has
  // emptied counts as unsampled.
  Gap::Kind KindOfGap(const Thread& thread, Micros from, Micros to) {
    while (next_gap_ < thread.gaps.size() && thread.gaps[next_gap_].end <= from) ++next_gap_;
    std::array<Micros, kGapStates.size()> lengths{};
    for (size_t i = next_gap_; i < thread.gaps.size() && thread.gaps[i].start < to; ++i) {
      const Gap& gap = thread.gaps[i];
      lengths[Index(gap.kind)] += TimeRange{from, to}.Overlap(gap.start, gap.end);
    }
    const Micros* most = std::max_element(lengths.data(), lengths.data() + lengths.size());
    return *most > 0 && *most >= (to - from) / 4 ? static_cast<Gap::Kind>(most - lengths.data())
                                                 : Gap::Kind::kUnsampled;
  }

  void AddGap(Micros end, Gap::Kind kind) {
    runs_.push_back({nodes_.Intern(CallNodes::kRoot, idle_frame_), 1, cursor_, end - cursor_,
                     kGapStates[Index(kind)]});
    gap_time_ += end - cursor_;
    cursor_ = end;
  }

  // DevTools also divides the whole duration among the nodes by their hit counts. The (idle) node
  // therefore needs as many hits as would have fallen in the gaps.
  void AddHitsOfGaps() {
    if (gap_time_ == 0 || view_.total.amount == 0) return;
    uint64_t busy_ticks = 0;
    for (const ViewSample& sample : view_.samples)
      busy_ticks += sample.amount() > 0 ? sample.ticks() : 0;
    const CallNodeId idle = nodes_.Intern(CallNodes::kRoot, idle_frame_);
    double hits = static_cast<double>(gap_time_) * static_cast<double>(busy_ticks) /
                  static_cast<double>(view_.total.amount);
    for (const auto& [node, line, ticks] : hits_)
      hits -= node == idle ? static_cast<double>(ticks) : 0;
    hits_.emplace_back(idle, 0, static_cast<uint64_t>(std::clamp(hits + 0.5, 0.0, 1e15)));
  }

  void WriteNodes() {
    AddHitsOfGaps();
    std::sort(hits_.begin(), hits_.end());
    // The root is no node's child, so it can end the lists.
    Table<CallNodeId, CallNodeId> first_child(nodes_.size(), CallNodes::kRoot);
    Table<CallNodeId, CallNodeId> next_sibling(nodes_.size(), CallNodes::kRoot);
    for (auto index = static_cast<uint32_t>(nodes_.size() - 1); index > 0; --index) {
      const CallNodeId node{index};
      next_sibling[node] = std::exchange(first_child[nodes_.parent(node)], node);
    }
    const CallFrameId root = AddCallFrame({.name = "(root)"}, NameOf(FunctionKind::kMarker));
    for (CallNodeId node : nodes_.ids()) {
      out_.Write(node == CallNodes::kRoot ? "{\"id\":" : ",\n{\"id\":");
      JsonWriter(out_).Value(Index(node) + 1);
      out_.Write(call_frames_[node == CallNodes::kRoot ? root : nodes_.label(node)]);
      WriteHits(node);
      out_.Write(",\"children\":[");
      for (CallNodeId child = first_child[node]; child != CallNodes::kRoot;
           child = next_sibling[child]) {
        if (child != first_child[node]) out_.Write(',');
        JsonWriter(out_).Value(Index(child) + 1);
      }
      out_.Write("]}");
    }
  }

  void WriteHits(CallNodeId node) {
    uint64_t total = 0;
    bool has_positions = false;
    const auto is_next = [&] {
      return next_hit_ < hits_.size() && std::get<0>(hits_[next_hit_]) == node;
    };
    while (is_next()) {
      const uint32_t line = std::get<1>(hits_[next_hit_]);
      uint64_t ticks = 0;
      for (; is_next() && std::get<1>(hits_[next_hit_]) == line; ++next_hit_)
        ticks += std::get<2>(hits_[next_hit_]);
      total += ticks;
      if (line == 0) continue;
      out_.Print(R"({}{{"line":{},"ticks":{}}})", has_positions ? "," : R"(,"positionTicks":[)",
                 line, ticks);
      has_positions = true;
    }
    out_.Write(has_positions ? "],\"hitCount\":" : ",\"hitCount\":");
    JsonWriter(out_).Value(total);
  }

  template <typename WriteOne>
  void WriteSamples(const WriteOne& write_one) {
    JsonWriter json(out_);
    json.BeginArray();
    for (const Run& run : runs_) {
      for (uint32_t i = 0; i < run.count; ++i) {
        write_one(
            json, run,
            run.start + run.duration / run.count * i + run.duration % run.count * i / run.count);
      }
    }
    json.EndArray();
  }

  const View& view_;
  Sink& out_;
  StringPool script_ids_;
  Table<CallFrameId, std::string> call_frames_;
  CallFrameId idle_frame_ = kNo<CallFrameId>;
  CallNodes nodes_;
  Table<PathId, CallNodeId> nodes_of_paths_;  // For the current thread,
  std::vector<PathId> mapped_;                // which has set these.
  std::vector<Run> runs_;
  std::vector<std::tuple<CallNodeId, uint32_t, uint64_t>> hits_;  // Node, line and ticks.
  size_t next_hit_ = 0;
  size_t next_gap_ = 0;
  Micros start_ = 0;
  Micros cursor_ = 0;
  Micros gap_time_ = 0;
};

}  // namespace

void ExportCpuprofile(const View& view, Sink& out, Notes& notes) {
  RequireTime(view, "cpuprofile");
  if (view.total.ticks > kMaxListedTicks) {
    throw Error(
        "a cpuprofile lists each tick, and {} are more than the limit of {}; export as pprof",
        view.total.ticks, kMaxListedTicks);
  }
  if (view.threads.size() > 1) {
    notes.Add("threads-in-sequence",
              "a cpuprofile has one timeline, so the threads follow one another in it; choose one "
              "with --thread");
  }
  CpuprofileWriter writer(view, out);
  for (const ViewThread& thread : view.threads) writer.AddThread(thread);
  writer.Write();
}

}  // namespace tickscope::internal
