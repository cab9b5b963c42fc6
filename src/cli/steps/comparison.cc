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

}  // namespace

Comparison::Comparison(Session& session, bool is_paired)
    : session_(session),
      allowed_percent_(session.arguments().Percent("--fail-if-slower")),
      sides_{RunSet(is_paired), RunSet(is_paired)} {
  session.filter();
  if (!session.wants_json() && OutputEnding(session.arguments()) == ".html")
    page_ = StartPage(session);
}

void Comparison::AddRun(Side side, const std::vector<std::string>& files, bool has_more) {
  RunSet& set = sides_[side];
  const Profile& profile = session_.Load(files);
  set.Add(session_.ViewOf(profile, Detail::kFunction));
  if (page_ && set.run_totals().size() == 1) {
    AddToPage(session_, profile,
              std::string(side == kBefore ? "Before" : "After") + (has_more ? ", first run" : ""),
              *page_);
  }
  session_.ForgetProfiles();
  if (set.run_totals().back() == 0) {
    session_.notes().Add("empty-run",
                         set.measure().is_time() ? "this run has no busy time; it counts as 0 ms"
                                                 : "this run is empty; it counts as 0",
                         {files.front()});
  }
}

int Comparison::Conclude() && {
  CountOtherThreadsIfKnown(sides_[kBefore], sides_[kAfter]);
  const Diff diff = Compare(sides_[kBefore], sides_[kAfter]);

  const bool is_picture = !session_.wants_json() && OutputEnding(session_.arguments()) == ".svg";
  // Text has the warnings beside its verdict. With any other output they go to standard error.
  if (session_.wants_json() || page_ || is_picture) {
    for (const std::string& warning : diff.warnings) session_.notes().Add(warning, warning);
  }
  if (page_) {
    DeliverPage(session_, *page_, &diff, session_.arguments().Value("--output").value_or("-"));
  } else if (is_picture) {
    WriteFlameGraph(
        FlameGraphOf(diff, kDefaultPictureWidth, session_.output_style().working_folder),
        kDefaultPictureWidth, session_.output());
  } else {
    session_.Print([&](ResultWriter& out) { WriteDiff(diff, out); });
  }
  if (page_ || is_picture) PrintDiagnostic(DescribeVerdict(diff));
  return allowed_percent_ ? StatusFor(diff, *allowed_percent_, session_.notes()) : 0;
}

}  // namespace tickscope::internal
