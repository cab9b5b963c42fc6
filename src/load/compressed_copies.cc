#include "load/compressed_copies.h"

#include <map>
#include <set>

#include "base/error.h"
#include "base/io/decompress.h"
#include "base/io/input.h"

namespace tickscope::internal {
namespace {

// The start of the decompressed contents, or "" if the file cannot be read. That is enough to tell
// two runs apart, because a log's start holds addresses and times.
std::string HeadOfContents(const Files& disk, const std::string& path) {
  try {
    return std::string(Input(disk, path).Peek(size_t{256} << 10));
  } catch (const Error&) {
    return "";
  }
}

}  // namespace

std::string_view WithoutCompressionEnding(std::string_view name) {
  for (std::string_view ending : kCompressionEndings) {
    if (name.ends_with(ending)) return name.substr(0, name.size() - ending.size());
  }
  return name;
}

void DropCompressedCopies(const Files& disk, std::vector<std::string>& files, Notes& notes) {
  std::map<std::string_view, std::set<std::string>> by_stem;  // The plain file sorts first.
  for (const std::string& file : files) by_stem[WithoutCompressionEnding(file)].insert(file);
  std::set<std::string> copies;
  for (const auto& [stem, namesakes] : by_stem) {
    if (namesakes.size() < 2) continue;
    std::map<std::string, std::string> heads;
    for (const std::string& file : namesakes) heads[file] = HeadOfContents(disk, file);
    for (const auto& [file, head] : heads) {
      for (const auto& [other, other_head] : heads) {
        // Keep the longer file, since a copy that is still being written is shorter. A file with no
        // contents is not taken for a copy, so that its damage is reported.
        const bool is_copy = !head.empty() && other_head.starts_with(head) &&
                             (other_head.size() > head.size() || other < file);
        if (is_copy && copies.insert(file).second)
          notes.Add("compressed-copy", "a copy of " + other + "; only that is read", {file});
      }
    }
  }
  std::erase_if(files, [&](const std::string& file) { return copies.contains(file); });
}

}  // namespace tickscope::internal
