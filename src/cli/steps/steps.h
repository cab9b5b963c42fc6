#pragma once

#include <array>
#include <string>
#include <string_view>

#include "analysis/bytecode/listings.h"
#include "analysis/diff/run_set.h"
#include "cli/session.h"
#include "present/page/page.h"

// The steps that several commands share. Each topic is defined in a file of its own in this folder.

namespace tickscope::internal {

// Summarises `view` and prints the summary. It serves both `summary` and `run`. `inputs` is how
// the commands that the summary suggests should name the profile, and may be empty.
void PrintSummary(Session& session, const View& view, std::string_view inputs, Stream stream);

// The heap samples of the processes in a view of time, if they were recorded and the view's filter
// means something for them. A problem with them becomes a note. They last as long as the session.
const Profile* LoadHeapSamples(Session& session, const View& view, MeasureChoice measure);
std::optional<View> ViewAllocations(Session& session, const View& view);

// The steps that `run` and `attach` share. The first two read --interval and --duration.
Micros IntervalFrom(const Arguments& arguments);
std::optional<Micros> DurationFrom(const Arguments& arguments);

// Reads the folder that was just recorded, writes its page for --html, and prints its summary.
void SummarizeRun(Session& session, const std::string& folder, Stream stream);

// The process ids that `attach` and `dump` have as operands. There is at least one.
std::vector<int64_t> ProcessIdsFrom(const Arguments& arguments);

// Reads JavaScriptCore's bytecode listings: the files that --listing names, and the file
// bytecode-NAME.txt beside each of the profile's traces NAME.json.
ListingsByHash LoadListings(Session& session, const Profile& profile);

// Prints the bytecode report of `view`, which must be at Detail::kLine. It serves both `bytecode`
// and `run --bytecode`.
void PrintBytecodeReport(Session& session, const View& view, Stream stream);

// The steps that `html`, `run --html` and `diff -o X.html` share.

// Starts an empty page, with the options --no-source and --jobs applied.
HtmlPage StartPage(const Session& session);

// Adds the part of `profile` that the shared filters select, and the heap samples of the same run.
void AddRunToPage(Session& session, const Profile& profile, HtmlPage& page);

// The parts of that step. The view must be the session's latest, and at Detail::kLine.
void NoteWhatPageShows(Session& session, const View& view);
void AddToPage(Session& session, const View& view, const PageEntry& entry, HtmlPage& page);

// Writes the page to `path`, or for "-" to standard output, and notes whether source text is in
// it. With --open, shows it in a browser.
void DeliverPage(Session& session, HtmlPage& page, std::span<const PageComparison> comparisons,
                 const std::string& path);

// The steps that `diff` and `compare` share: they add runs to the two sides, and then conclude.
class Comparison {
 public:
  enum Side : uint8_t { kBefore, kAfter };

  // `is_paired` is as for RunSet. Throws UsageError for a bad option, before anything is read.
  Comparison(Session& session, bool is_paired);

  // Reads one run, and keeps only its sums. It also goes into the page, if one is asked for.
  void AddRun(Side side, const std::vector<std::string>& files);
  const RunSet& runs(Side side) const { return variants_.front().sides[side]; }

  // Writes the comparison, and returns the exit status.
  int Conclude() &&;

 private:
  // The runs as one filter shows them.
  struct Variant {
    Filter filter;
    std::array<RunSet, 2> sides;
  };

  void AddRunForPage(Side side, const Profile& profile, FilePairs compared_files);

  Session& session_;
  std::optional<double> allowed_percent_;
  std::optional<HtmlPage> page_;
  // The first has the user's filter. A page has one more for each position of its switches.
  std::vector<Variant> variants_;
};

// For the commands that show when things happened. Throws Error if the view has samples and none
// of its threads has times; notes the threads that will be left out if only some lack them.
void RequireTimes(const View& view, Notes& notes);

}  // namespace tickscope::internal
