#pragma once

#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "analysis/bytecode/listings.h"
#include "analysis/diff/diff.h"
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
  unsigned jobs = 1;
};

// How much of the user's source text a page holds.
struct EmbeddedSource {
  uint64_t files = 0;
  uint64_t bytes = 0;
};

// Writes the viewer and its data as one HTML file. viewer/data/types.js describes the data.
class HtmlPage {
 public:
  explicit HtmlPage(HtmlOptions options) : options_(std::move(options)) {}

  // Needs a view at Detail::kLine. The view and its profile may be destroyed afterwards.
  // `allocations` is as for FindAppFindings().
  void AddProfile(std::string label, const View& view, SourceReader& sources,
                  const ListingsByHash& listings, const View* allocations = nullptr);

  const EmbeddedSource& source() const { return source_; }

  // Call once, after adding a profile. With `diff`, the page opens on that comparison, and
  // the two profiles must be the first run before the change and the first run after it.
  void Write(const Notes& notes, const Diff* diff, Sink& out);

 private:
  using FunctionKey = std::tuple<StringId, StringId, uint32_t, uint32_t>;

  FunctionKey KeyOfFunction(const SourceFunction& function);
  void WriteComparison(const Diff& diff, JsonWriter& json);

  HtmlOptions options_;
  PageBlocks blocks_;
  std::vector<std::string> labels_;
  EmbeddedSource source_;
  StringPool names_;
  // For each profile, the page's ids of its script functions. A comparison's rows are joined to
  // these.
  std::vector<HashMap<FunctionKey, int64_t>> function_ids_;
};

// Whether a file that starts with these bytes was written by HtmlPage. The first 1,000 bytes
// of the file are enough to tell.
bool IsHtmlPage(std::string_view start);

}  // namespace tickscope::internal
