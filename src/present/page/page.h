#pragma once

#include <set>
#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "analysis/bytecode/listings.h"
#include "analysis/diff/diff.h"
#include "analysis/diff/match_files.h"
#include "base/hash_map.h"
#include "base/io/sink.h"
#include "base/notes.h"
#include "base/text/json_writer.h"
#include "present/page/blocks.h"
#include "source/source_reader.h"
#include "view/view.h"

namespace tickscope::internal {

struct HtmlOptions {
  bool with_source = true;
  std::string working_folder;  // Paths below it are shown relative to it.
  std::string filter;          // The options that chose what the page holds, as they were typed.
  unsigned jobs = 1;
};

// How much of the user's source text a page holds.
struct EmbeddedSource {
  std::set<std::pair<std::string, size_t>> files;  // The path and the size of each.
  uint64_t bytes = 0;
};

// What a profile is to its page. A comparison has any number of runs before and after the change.
enum class PageRole : uint8_t { kMain, kAllocated, kLive, kBefore, kAfter };

struct PageEntry {
  PageRole role = PageRole::kMain;
  const View* allocations = nullptr;  // As for FindAppFindings().
  FilePairs compared_files;           // For a run of a comparison, what RunSet::Add() returned.
};

// The comparison that the page shows while its switches hide these categories of frames.
struct PageComparison {
  uint64_t hidden_categories = 0;
  Diff diff;
};

// Writes the viewer and its data as one HTML file. viewer/data/types.js describes the data.
class HtmlPage {
 public:
  explicit HtmlPage(HtmlOptions options) : options_(std::move(options)) {}

  // Needs a view at Detail::kLine. The view and its profile may be destroyed afterwards.
  void AddProfile(const View& view, SourceReader& sources, const ListingsByHash& listings,
                  const PageEntry& entry);

  // Whether the page has grown so large that it should take no profile that it can do without.
  bool is_full() const { return blocks_.packed_bytes() > 20'000'000; }

  const EmbeddedSource& source() const { return source_; }

  // Call once, after adding a profile. With `comparisons`, the page opens on the first of them, and
  // needs a run of each side.
  void Write(const Notes& notes, std::span<const PageComparison> comparisons, Sink& out);

 private:
  // A number that is the same for one function in all runs and in the rows of a comparison.
  int64_t IdentityOf(const SourceFunction& function);
  void WriteComparison(const PageComparison& comparison, JsonWriter& json);

  HtmlOptions options_;
  PageBlocks blocks_;
  std::vector<std::string_view> roles_;
  EmbeddedSource source_;
  StringPool names_;
  HashMap<std::tuple<StringId, StringId, uint32_t, uint32_t>, int64_t> identities_;
};

// Whether a file that starts with these bytes was written by HtmlPage. The first 1,000 bytes
// of the file are enough to tell.
bool IsHtmlPage(std::string_view start);

}  // namespace tickscope::internal
