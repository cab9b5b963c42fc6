#include <algorithm>

#include "base/error.h"
#include "base/limits.h"
#include "base/text/strings.h"
#include "run_folder/sample_file.h"

namespace tickscope::internal {
namespace {

uint32_t NumberIn(Json value) {
  return static_cast<uint32_t>(std::clamp<int64_t>(value.Integer().value_or(0), 0, INT32_MAX));
}

int32_t OffsetIn(Json value) {
  return static_cast<int32_t>(
      std::clamp<int64_t>(value.Integer().value_or(0), -INT32_MAX, INT32_MAX));
}

template <typename Enum, size_t Count>
Enum NamedIn(Json value, const std::array<std::string_view, Count>& names, Enum fallback) {
  return FromName<Enum>(names, value.String().value_or("")).value_or(fallback);
}

// The profile's ids for the rows of one of the file's tables. A row that was on a damaged line is
// missing.
template <typename Row>
class NumberedRows {
 public:
  // Says how many rows came before this line, lost ones included.
  void ContinueAfter(Json count) { next_ = std::max<int64_t>(0, count.Integer().value_or(0)); }
  void Add(Row row) { rows_[next_++] = row; }
  std::optional<Row> At(int64_t number) const {
    const auto found = rows_.find(number);
    return found == rows_.end() ? std::nullopt : std::optional(found->second);
  }
  std::optional<Row> At(Json number) const { return At(number.Integer().value_or(-1)); }

 private:
  HashMap<uint64_t, Row> rows_;
  uint64_t next_ = 0;
};

class SampleFileReader {
 public:
  SampleFileReader(const std::string& path, ProfileBuilder& builder)
      : path_(path), builder_(builder) {}

  void ReadHeader(Json line) {
    file_.header = {NumberIn(line["process"]),
                    NumberIn(line["thread"]),
                    std::max<Micros>(1, NumberIn(line["interval_us"])),
                    NamedIn(line["trigger"], kSampleTriggerNames, SampleTrigger::kPerf),
                    static_cast<int>(NumberIn(line["v8"][size_t{0}]) % 1000 * 100 +
                                     NumberIn(line["v8"][1]) % 100),
                    ReadMicros(line["zero_us"])};
  }

  void ReadBatch(Json line) {
    const Json after = line["after"];
    if (!after.is_array()) return;
    scripts_.ContinueAfter(after[size_t{0}]);
    functions_.ContinueAfter(after[1]);
    frames_.ContinueAfter(after[2]);
    stacks_.ContinueAfter(after[3]);
    file_.all.role = NamedIn(line["role"], kThreadRoleNames, file_.all.role);
    file_.all.thread_name = line["name"].String().value_or("");
    ForEach(line["scripts"], [&](Json row) { scripts_.Add(ReadScript(row)); });
    ForEach(line["functions"], [&](Json row) {
      functions_.Add(builder_.InternFunction(
          NamedIn(row[size_t{0}], kFunctionKindNames, FunctionKind::kUnknown),
          row[1].String().value_or(kUnknownName), row[2].String().value_or(""), NumberIn(row[3]),
          NumberIn(row[4])));
    });
    ForEach(line["frames"], [&](Json row) { frames_.Add(ReadFrame(row)); });
    const Json stacks = line["stacks"];
    for (size_t i = 0; i + 1 < stacks.size(); i += 2)
      stacks_.Add(ReadStack(stacks[i], stacks[i + 1]));
    ForEach(line["ticks"], [&](Json row) { ReadTick(row); });
    ForEach(line["turns"], [&](Json time) {
      if (const std::optional<Micros> turn = ReadMicros(time))
        file_.all.loop_turns.push_back(*turn);
    });
  }

  SampleFile Finish() && { return std::move(file_); }

 private:
  struct Stack {
    StackId id = StackTree::kRoot;
    uint32_t depth = 0;
  };

  template <typename Visit>
  static void ForEach(Json rows, const Visit& visit) {
    for (size_t i = 0; i < rows.size(); ++i) visit(rows[i]);
  }

  // A writer that has emptied its tables writes its scripts again.
  ScriptId ReadScript(Json row) {
    const Script script{.url = builder_.Intern(row[1].String().value_or("")),
                        .source = builder_.Intern(row[4].String().value_or("")),
                        .logged_id = row[size_t{0}].Integer().value_or(-1),
                        .line_offset = OffsetIn(row[2]),
                        .column_offset = OffsetIn(row[3])};
    auto [at, is_new] = scripts_by_id_.try_emplace({script.logged_id, script.url, script.source});
    if (is_new) at.value() = builder_.profile().scripts.Add(script);
    return at->second;
  }

  FrameId ReadFrame(Json row) {
    const std::optional<FunctionId> function = functions_.At(row[size_t{0}]);
    if (!function) return builder_.UnknownFrame(0);
    return builder_.InternFrame(
        {.code = builder_.InternCode(*function, NamedIn(row[2], kTierNames, Tier::kNone),
                                     scripts_.At(row[1]).value_or(kNo<ScriptId>)),
         .is_inlined = row[5].Boolean().value_or(false),
         .is_approximate = row[6].Boolean().value_or(false),
         .line = NumberIn(row[3]),
         .column = NumberIn(row[4])});
  }

  // The number 0 is the empty stack, and the rows count from 1.
  std::optional<Stack> StackAt(Json number) const {
    return number.Integer() == 0
               ? Stack()
               : stacks_.At(std::max<int64_t>(0, number.Integer().value_or(0)) - 1);
  }

  Stack ReadStack(Json parent_number, Json frame_number) {
    const std::optional<Stack> known = StackAt(parent_number);
    const Stack parent = known ? *known : Stack{builder_.TruncatedRoot(), 1};
    if (parent.depth >= kMaxStackDepth)
      throw Error("{}: a stack is deeper than {} frames, so the file is damaged; record again",
                  path_, kMaxStackDepth);
    const std::optional<FrameId> frame = frames_.At(frame_number);
    return {builder_.profile().stacks.Intern(parent.id, frame ? *frame : builder_.UnknownFrame(0)),
            parent.depth + 1};
  }

  void ReadTick(Json row) {
    const std::optional<Micros> time = ReadMicros(row[size_t{0}]);
    if (!time) return;
    const std::optional<Stack> stack = StackAt(row[1]);
    file_.all.ticks.push_back({*time, stack ? stack->id : builder_.UnknownStack(),
                               NamedIn(row[2], kVmStateNames, VmState::kOther),
                               static_cast<uint64_t>(row[3].Integer().value_or(0))});
  }

  const std::string& path_;
  ProfileBuilder& builder_;
  SampleFile file_;
  NumberedRows<ScriptId> scripts_;
  NumberedRows<FunctionId> functions_;
  NumberedRows<FrameId> frames_;
  NumberedRows<Stack> stacks_;
  HashMap<std::tuple<int64_t, StringId, StringId>, ScriptId> scripts_by_id_;
};

}  // namespace

bool StartsLikeSampleFile(std::string_view head) {
  head = Trim(head);
  return head.starts_with('{') && Contains(TakeLine(head).substr(0, 256), "\"tickscope-samples\"");
}

std::optional<SampleFile> ParseSampleFile(std::string_view text, const std::string& path,
                                          ProfileBuilder& builder, Notes& notes) {
  SampleFileReader reader(path, builder);
  bool has_header = false;
  ForEachJsonLine(text, kSampleFormat, path, notes, [&](Json line) {
    std::exchange(has_header, true) ? reader.ReadBatch(line) : reader.ReadHeader(line);
  });
  if (!has_header) return std::nullopt;
  return std::move(reader).Finish();
}

}  // namespace tickscope::internal
