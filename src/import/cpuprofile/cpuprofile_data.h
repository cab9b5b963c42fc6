#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <tuple>
#include <vector>

#include "base/hash_map.h"
#include "base/intern_map.h"
#include "base/string_pool.h"
#include "base/text/json_reader.h"

// The nodes and samples that V8's profilers write to a .cpuprofile, a .heapprofile or a trace, in a
// small part of the memory that their JSON takes. Nothing here refuses a file, because they are
// collected before its format is known.

namespace tickscope::internal {

enum class CallFrameId : uint32_t {};

// A node's "callFrame", with its numbers as written.
struct CallFrame {
  StringId name = kNo<StringId>;  // kNo if it has none.
  StringId url{};
  StringId kind{};  // A trace's "codeType", or the "kind" that tickscope's export gives a node.
  int32_t line = -1;
  int32_t column = -1;
  // The id of its script, if that is all that the frame says of its place. Otherwise 0.
  int32_t bare_script_id = 0;
  bool has_script_id = false;
};

// Many nodes have the same call frame, which is stored once.
class CallFrames {
 public:
  CallFrameId Intern(Json node);
  // Gives a frame another place, with a line and a column that count from 0. Intern no more then.
  void Place(CallFrameId id, std::string_view url, int32_t line, int32_t column);

  const Table<CallFrameId, CallFrame>& rows() const { return rows_; }
  std::string_view Text(StringId id) const { return id == kNo<StringId> ? "" : strings_[id]; }

 private:
  StringPool strings_;
  Table<CallFrameId, CallFrame> rows_;
  InternMap<std::tuple<StringId, StringId, StringId, int32_t, int32_t, int32_t, bool>, CallFrameId>
      ids_;
};

struct CpuprofileData {
  static constexpr int64_t kNoId = INT64_MIN;
  static constexpr uint32_t kNoParent = UINT32_MAX;

  struct Node {
    int64_t id = kNoId;
    double amount = 0;  // Its "hitCount", or in a heap profile its "selfSize".
    CallFrameId frame{};
    uint32_t parent = kNoParent;  // An index into `nodes`, once the links have been followed.
    uint32_t lines_end = 0;       // Its rows of `line_ticks` end here, and those of the next start.
  };

  // A node names another by its id.
  struct Link {
    int64_t other = kNoId;
    uint32_t node = 0;
    bool other_is_parent = false;
  };

  // One of a node's "positionTicks".
  struct LineTicks {
    uint32_t line = 0;
    uint32_t ticks = 0;
  };

  // Adds a node of a list, which names its parent or its children.
  void AddNode(Json node, CallFrames& frames);

  // Adds `head` and the nodes that are nested in it, as in a heap profile.
  void AddNestedNodes(Json head, CallFrames& frames);

  void AddSample(Json id) { samples.push_back(id.Integer().value_or(kNoId)); }
  void AddStep(Json step);

  // Adds the "nodes" and "samples" of `profile`, and the "timeDeltas", "lines" and "columns" of
  // `times`.
  void AddLists(Json profile, Json times, CallFrames& frames);

  // Adds a later part of the same profile.
  void Append(const CpuprofileData& part);

  std::span<LineTicks> LineTicksOf(uint32_t node);

  std::vector<Node> nodes;
  std::vector<Link> links;
  std::vector<LineTicks> line_ticks;
  bool has_position_ticks = false;  // Some node has that list, even if it is empty.

  std::vector<int64_t> samples;  // The ids of their nodes.
  std::vector<double> steps;     // Microseconds since the sample before; NaN for a non-number.
  // The position that each sample was running. Either list may be shorter than `samples`.
  std::vector<uint32_t> lines;
  std::vector<uint32_t> columns;
};

}  // namespace tickscope::internal
