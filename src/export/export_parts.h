#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/io/sink.h"
#include "view/path_cursor.h"
#include "view/view.h"

namespace tickscope::internal {

// The parts that several exporters share.

// "thread 0: v8.log", with the number that --thread takes.
std::string ThreadTitle(const ViewThread& thread);

// For the formats that can hold only time. Throws Error if the view measures something else.
void RequireTime(const View& view, std::string_view format);

// `text` as a JSON string, and a count as JSON with null for 0.
std::string JsonString(std::string_view text);
std::string JsonCountOrNull(uint64_t count);

// Turns a path into text: a piece for each function, outermost first, with separators between them.
// It copies only the frames that differ from the previous path, which makes the exports that repeat
// whole stacks much faster.
class PathSpeller {
 public:
  template <typename TextOf>
  PathSpeller(const View& view, char separator, const TextOf& text_of)
      : view_(view), cursor_(view.paths) {
    for (ViewFunctionId id : view.functions.ids()) texts_.Add(separator + text_of(id));
  }

  // `path` is not empty. The result lasts until the next call.
  std::string_view Spell(PathId path);

 private:
  const View& view_;
  PathCursor cursor_;
  Table<ViewFunctionId, std::string> texts_;
  std::string spelling_;
  std::vector<size_t> starts_;
};

}  // namespace tickscope::internal
