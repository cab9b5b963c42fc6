#include "analysis/diff/diff.h"
#include "cli/picture_options.h"
#include "cli/steps/steps.h"
#include "cli/terminal.h"
#include "present/pictures/flames.h"
#include "present/results/diff_output.h"
#include "present/results/results.h"

namespace tickscope::internal {
namespace {

constexpr int kFoundSlowdown = 3;

int StatusFor(const Diff& diff, double allowed_percent, Notes& notes) {
  const bool over_limit = diff.change && 100 * diff.change->measured > allowed_percent;
  if (over_limit && diff.verdict == DiffVerdict::kSlower) return kFoundSlowdown;
  if (over_limit || !diff.change || diff.is_withheld) {
    notes.Add("unproven-slowdown",
              "--fail-if-slower does not fail, since these runs prove no slowdown; record more");
  }
  return 0;
}

// The filters that the page's switches can add to the user's. A comparison is of JavaScript
// functions, so the switch for native frames changes nothing in it.
std::vector<Filter> FiltersOfSwitches(const Filter& filter) {
  if (filter.only_app) return {};
  std::vector<Filter> filters(4, filter);
  filters[0].hidden_categories.set(Index(Category::kRuntime));
  filters[1].hidden_categories.set(Index(Category::kDependency));
  filters[2].hidden_categories = filters[0].hidden_categories | filters[1].hidden_categories;
  filters[3].only_app = true;
  return filters;
}

}  // namespace

Comparison::Comparison(Session& session, bool is_paired)
    : session_(session), allowed_percent_(session.arguments().Percent("--fail-if-slower")) {
  variants_.push_back({session.filter(), {RunSet(is_paired), RunSet(is_paired)}});
  if (session.wants_json() || OutputEnding(session.arguments()) != ".html") return;
  page_ = StartPage(session);
  for (const Filter& filter : FiltersOfSwitches(session.filter()))
    variants_.push_back({filter, {RunSet(is_paired), RunSet(is_paired)}});
}

void Comparison::AddRunForPage(Side side, const Profile& profile, FilePairs compared_files) {
  for (Variant& variant : std::span(variants_).subspan(1))
    variant.sides[side].Add(session_.QuietViewOf(profile, variant.filter, Detail::kFunction));
  const bool is_first = runs(side).run_totals().size() == 1;
  if (!is_first && page_->is_full()) return;
  const View view = session_.QuietViewOf(profile, session_.filter(), Detail::kLine);
  if (is_first) NoteWhatPageShows(session_, view);
  AddToPage(session_, view,
            {.role = side == kBefore ? PageRole::kBefore : PageRole::kAfter,
             .compared_files = std::move(compared_files)},
            *page_);
}

void Comparison::AddRun(Side side, const std::vector<std::string>& files) {
  RunSet& set = variants_.front().sides[side];
  const Profile& profile = session_.Load(files);
  FilePairs compared_files = set.Add(session_.ViewOf(profile, Detail::kFunction));
  if (page_) AddRunForPage(side, profile, std::move(compared_files));
  session_.ForgetProfiles();
  if (set.run_totals().back() == 0) {
    session_.notes().Add("empty-run",
                         set.measure().is_time() ? "this run has no busy time; it counts as 0 ms"
                                                 : "this run is empty; it counts as 0",
                         {files.front()});
  }
}

int Comparison::Conclude() && {
  std::vector<PageComparison> comparisons;
  for (auto& [filter, sides] : variants_) {
    CountOtherThreadsIfKnown(sides[kBefore], sides[kAfter]);
    comparisons.push_back(
        {filter.AllHiddenCategories().to_ullong(), Compare(sides[kBefore], sides[kAfter])});
  }
  const Diff& diff = comparisons.front().diff;

  const bool is_picture = !session_.wants_json() && OutputEnding(session_.arguments()) == ".svg";
  // Text has the warnings beside its verdict. With any other output they go to standard error.
  if (session_.wants_json() || page_ || is_picture) {
    for (const std::string& warning : diff.warnings) session_.notes().Add(warning, warning);
  }
  const int status = allowed_percent_ ? StatusFor(diff, *allowed_percent_, session_.notes()) : 0;
  if (page_) {
    DeliverPage(session_, *page_, comparisons,
                session_.arguments().Value("--output").value_or("-"));
  } else if (is_picture) {
    WriteFlameGraph(
        FlameGraphOf(diff, kDefaultPictureWidth, session_.output_style().working_folder),
        kDefaultPictureWidth, session_.output());
  } else {
    session_.Print([&](ResultWriter& out) { WriteDiff(diff, out); });
  }
  if (page_ || is_picture) PrintDiagnostic(DescribeVerdict(diff));
  return status;
}

}  // namespace tickscope::internal
