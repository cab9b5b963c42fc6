#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "base/hash_map.h"
#include "base/lists.h"
#include "base/text/json_writer.h"
#include "base/text/strings.h"
#include "base/text/unicode.h"
#include "v8_report/labels.h"
#include "v8_report/reports.h"

namespace tickscope::internal {
namespace {

bool IsClassicIc(const Profile& profile, const Code& code) {
  const auto names_ic = [](std::string_view text, std::string_view ending) {
    ConsumePrefix(text, "Keyed");
    return (ConsumePrefix(text, "Call") || ConsumePrefix(text, "Load") ||
            ConsumePrefix(text, "Store")) &&
           text.starts_with(ending);
  };
  const std::string_view type = profile.strings[code.label.type];
  if (type == "Builtin") return names_ic(profile.strings[code.label.name], "IC_");
  return type == "CallIC" || type == "LoadIC" || type == "StoreIC";
}

// Returns the frames of a tick that the 2008 tool would have resolved, leaf first, or none if it
// would have counted the tick as unaccounted. A caller that was read from a register or the top of
// the stack, not from a frame, is kept only if `with_closure` is set.
std::vector<Frame> ClassicStack(const Profile& profile, const ReportTicks& ticks,
                                const ReportTicks::Kept& tick, const ReportOptions& options,
                                bool with_closure) {
  std::vector<Frame> frames;
  for (StackId stack = tick.stack; stack != StackTree::kRoot; stack = profile.stacks.parent(stack))
    frames.push_back(profile.FrameOf(stack));
  const bool folds_ic =
      !options.separate_ic && IsClassicIc(profile, profile.code[frames.front().code]);
  if (tick.sample->caller_from_top && (folds_ic || !with_closure)) frames.erase(frames.begin() + 1);
  if (folds_ic) frames.erase(frames.begin());
  const auto is_unresolved = [&](const Frame& frame) {
    return SectionOf(profile, profile.code[frame.code]) >= ReportSection::kUnknown;
  };
  if (frames.empty() || is_unresolved(frames.front())) return {};
  std::erase_if(frames, [&](const Frame& frame) {
    return is_unresolved(frame) || ticks.is_hidden[profile.code[frame.code].function];
  });
  return frames;
}

class ClassicWriter {
 public:
  ClassicWriter(const Profile& profile, const ReportTicks& ticks, const ReportOptions& options,
                Sink& out)
      : profile_(profile),
        ticks_(ticks),
        options_(options),
        out_(out),
        total_(ticks.total - ticks.excluded) {
    for (const ReportTicks::Kept& tick : ticks.kept)
      Count(ClassicStack(profile, ticks, tick, options, true), tick.sample->ticks);
  }

  void Write() {
    out_.Print("Statistical profiling result from {}, ({} ticks, {} unaccounted, {} excluded).\n",
               Printable(options_.title), total_, unaccounted_, ticks_.excluded);
    if (total_ == 0) return;
    if (!options_.ignore_unknown && unaccounted_ > 0) WriteBareSection("Unknown", unaccounted_);
    std::vector<const Row*> rows;
    uint64_t library = 0;
    for (const auto& [code, row] : rows_) {
      rows.push_back(&row);
      if (row.section == ReportSection::kLibrary) library += row.ticks;
    }
    RankBy(rows, [](const Row* row) { return std::tie(row->ticks, row->label); });
    WriteSection("Shared libraries", ReportSection::kLibrary, rows, library);
    WriteSection("JavaScript", ReportSection::kJavaScript, rows, library);
    WriteSection("C++", ReportSection::kCpp, rows, library);
    WriteBareSection("GC", ticks_.gc);
    WriteCallProfile();
  }

 private:
  struct RegionTicks {
    uint64_t flat = 0;
    uint64_t cumulative = 0;
  };
  struct Row {
    std::string label;
    ReportSection section = ReportSection::kUnknown;
    uint64_t ticks = 0;
    std::map<std::string_view, RegionTicks> regions;
  };

  static double Percent(uint64_t part, uint64_t whole) {
    return whole == 0 ? 0 : static_cast<double>(part) * 100 / static_cast<double>(whole);
  }

  void Count(const std::vector<Frame>& frames, uint64_t weight) {
    if (frames.empty()) {
      unaccounted_ += weight;
      return;
    }
    const Code& code = profile_.code[frames.front().code];
    Row& row = rows_[frames.front().code];
    if (row.ticks == 0) row = {LabelOf(profile_, code), SectionOf(profile_, code)};
    row.ticks += weight;
    CountRegions(code, frames.front().offset, weight, row);
    if (frames.size() < 2) return;
    std::vector<CodeId> stack;
    stack.reserve(frames.size());
    for (const Frame& frame : frames) stack.push_back(frame.code);
    stacks_[stack] += weight;
  }

  // A tick counts as cumulative for every region that holds it, and as flat for the narrowest.
  void CountRegions(const Code& code, uint64_t offset, uint64_t weight, Row& row) const {
    const CodeRegion* narrowest = nullptr;
    std::set<StringId> counted;
    for (const CodeRegion& region : code.regions) {
      if (offset < region.first || offset > region.last) continue;
      if (counted.insert(region.name).second)
        row.regions[profile_.strings[region.name]].cumulative += weight;
      if (narrowest == nullptr || region.last - region.first < narrowest->last - narrowest->first)
        narrowest = &region;
    }
    if (narrowest != nullptr) row.regions[profile_.strings[narrowest->name]].flat += weight;
  }

  void WriteBareSection(std::string_view title, uint64_t count) {
    out_.Print("\n [{}]:\n   ticks  total  nonlib   name\n  {:>5}  {:>5.1f}%\n", title, count,
               Percent(count, total_));
  }

  void WriteSection(std::string_view title, ReportSection section,
                    const std::vector<const Row*>& rows, uint64_t library) {
    out_.Print("\n [{}]:\n   ticks  total  nonlib   name\n", title);
    const uint64_t whole = total_ - (options_.ignore_unknown ? unaccounted_ : 0);
    size_t written = 0;
    for (const Row* row : rows) {
      if (row->section != section || (options_.limit != 0 && written++ >= options_.limit)) continue;
      const double nonlib =
          section == ReportSection::kLibrary ? 0 : Percent(row->ticks, whole - library);
      out_.Print("  {:>5}  {:>5.1f}%  {:>5.1f}%  {}\n", row->ticks, Percent(row->ticks, whole),
                 nonlib, Printable(row->label));
      std::vector<std::pair<std::string_view, RegionTicks>> regions(row->regions.begin(),
                                                                    row->regions.end());
      RankBy(regions, [](const auto& region) { return region.second.flat; });
      for (const auto& [name, region] : regions) {
        out_.Print("{:22}flat   cum\n{:21}{:>5.1f}% {:>5.1f}% {}\n", "", "",
                   Percent(region.flat, row->ticks), Percent(region.cumulative, row->ticks),
                   Printable(name));
      }
    }
  }

  void WriteCallProfile() {
    std::vector<std::pair<uint64_t, std::string>> paths;
    uint64_t without_path = total_;
    for (const auto& [stack, count] : stacks_) {
      paths.emplace_back(
          count, rows_.at(stack[0]).label + "  <-  " + LabelOf(profile_, profile_.code[stack[1]]));
      without_path -= count;
    }
    std::sort(paths.rbegin(), paths.rend());
    KeepFirst(paths, options_.limit);
    paths.emplace(paths.begin(), without_path, "<no call path information>");
    out_.Write("\n [Call profile]:\n   total  call path\n");
    for (const auto& [count, text] : paths)
      out_.Print("  {:>5}  {:>5.1f}%  {}\n", count, Percent(count, total_), Printable(text));
  }

  const Profile& profile_;
  const ReportTicks& ticks_;
  const ReportOptions& options_;
  Sink& out_;
  uint64_t total_;
  uint64_t unaccounted_ = 0;
  std::map<CodeId, Row> rows_;
  std::map<std::vector<CodeId>, uint64_t> stacks_;
};

}  // namespace

void WriteClassicReport(const Profile& profile, const ReportTicks& ticks,
                        const ReportOptions& options, Sink& out) {
  ClassicWriter(profile, ticks, options, out).Write();
}

void WriteClassicCallGraph(const Profile& profile, const ReportTicks& ticks,
                           const ReportOptions& options, Sink& out) {
  HashMap<CodeId, size_t> indexes;
  std::string stacks;
  out.Write("\nvar __profile_funcs = [");
  for (const ReportTicks::Kept& tick : ticks.kept) {
    std::string stack;
    for (const Frame& frame : ClassicStack(profile, ticks, tick, options, false)) {
      const auto [at, is_new] = indexes.try_emplace(frame.code, indexes.size());
      if (is_new) {
        if (at->second > 0) out.Write(",\n");
        WriteJsonString(LabelOf(profile, profile.code[frame.code]), out);
      }
      stack += fmt::format("{}{}", stack.empty() ? "" : ",", at->second);
    }
    for (uint32_t i = 0; i < tick.sample->ticks && !stack.empty(); ++i)
      stacks += fmt::format("{}[{}]", stacks.empty() ? "" : ",\n", stack);
  }
  out.Print("];\nvar __profile_ticks = [\n{}\n];\n", stacks);
}

}  // namespace tickscope::internal
