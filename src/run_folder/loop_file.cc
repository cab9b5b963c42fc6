#include "run_folder/loop_file.h"

#include <algorithm>

#include "run_folder/json_lines.h"

namespace tickscope::internal {
namespace {

constexpr JsonLinesFormat kLoopFormat{"tickscope-loop", 1};

void AddTurns(Json pairs, std::vector<LoopTurn>& turns) {
  for (size_t i = 0; i + 1 < pairs.size(); i += 2) {
    const auto time = ReadMicros(pairs[i]);
    const Micros earliest = turns.empty() ? 0 : turns.back().time;
    if (!time || *time < earliest) continue;
    std::optional<Micros> due = ReadMicros(pairs[i + 1]);
    if (due) due = std::clamp(*due, earliest, *time);  // Node's timers may be a millisecond early.
    turns.push_back({*time, due});
  }
}

}  // namespace

std::optional<LoopFile> ParseLoopFile(std::string_view text, const std::string& path,
                                      Notes& notes) {
  LoopFile file;
  Notes damage;
  const bool has_header = ForEachJsonLine(text, kLoopFormat, path, damage, [&](Json line) {
    if (const auto version = line["node"].String()) file.node_version = *version;
    if (const auto name = line["name"].String()) file.thread_name = *name;
    file.has_crashed |= line["crashed"].Boolean().value_or(false);
    if (const auto error = line["unrecorded_worker"].String())
      file.unrecorded_workers.emplace_back(*error);
    // Ignore all turns after a damaged line, since the gap would look like a stall.
    if (damage.all().empty()) AddTurns(line, file.turns);
  });
  if (!has_header && !text.empty()) damage.Add("no-header", "", {path, 1});
  if (!damage.all().empty()) {
    notes.Add("damaged-loop-file", "damaged; from here on, stalls are found from ticks alone",
              {path, damage.all().front().line});
  }
  return has_header ? std::optional(std::move(file)) : std::nullopt;
}

}  // namespace tickscope::internal
