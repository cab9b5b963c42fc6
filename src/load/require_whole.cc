#include "load/require_whole.h"

#include <array>
#include <string_view>

#include "base/error.h"
#include "base/lists.h"

namespace tickscope::internal {
namespace {

bool TellsOfLoss(std::string_view kind) {
  constexpr auto kOtherKinds = std::to_array<std::string_view>(
      {"disk-full", "head-missing", "heap-cut-short", "several-isolates", "stray-bytes",
       "unread-run-file", "unrecorded-worker"});
  return kind.starts_with("damaged-") || kind.starts_with("cut-") || IsAmong(kind, kOtherKinds);
}

}  // namespace

void RequireWhole(const Profile& profile, const Notes& notes, const std::string& input) {
  // A process that ends at once has no ticks either, so that note alone shows no loss.
  const bool is_empty =
      AllOf(profile.threads, [](const Thread& thread) { return thread.samples.empty(); });
  for (const Note& note : notes.all()) {
    if (TellsOfLoss(note.kind) || (is_empty && note.kind == "no-ticks"))
      throw Error("not a whole profile: {}", Describe(note));
  }
  if (profile.lacks_part) {
    throw Error("not a whole profile: {}: its end is missing; let its run finish, or copy it again",
                input);
  }
}

}  // namespace tickscope::internal
