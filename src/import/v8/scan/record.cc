#include "import/v8/scan/record.h"

#include "base/hash_map.h"
#include "base/lists.h"
#include "base/text/strings.h"

namespace tickscope::internal {
namespace {

const HashMap<std::string_view, RecordKind>& KnownRecords() {
  using enum RecordKind;
  static const auto known = [] {
    HashMap<std::string_view, RecordKind> kinds = {
        {"code-creation", kCodeCreation},
        {"code-move", kCodeMove},
        {"code-delete", kCodeDelete},
        {"code-source-info", kCodeSourceInfo},
        {"code-disassemble", kCodeDisassemble},
        {"code-deopt", kCodeDeopt},
        {"sfi-move", kSfiMove},
        {"function-creation", kFunctionCreation},
        {"function-move", kFunctionMove},
        {"function-delete", kFunctionDelete},
        {"code-allocate", kCodeAllocate},
        {"begin-code-region", kRegionBegin},
        {"end-code-region", kRegionEnd},
        {"script", kScript},
        {"script-source", kScriptSource},
        {"script-details", kScriptDetails},
        {"shared-library", kSharedLibrary},
        {"v8-version", kVersion},
        {"v8-platform", kIgnoredButKept},
        {"shared-library-end", kIgnoredButKept},
        {"profiler", kProfiler},
        {"new", kNew},
        {"timer-event-start", kTimerStart},
        {"timer-event-end", kTimerEnd},
        {"timer-event", kTimerSpan},
        {"current-time", kCurrentTime},
        {"active-runtime-timer", kRuntimeTimer},
        {"tickscope-interval", kInterval},
        {"tickscope-weight", kWeight},
        {"tickscope-sampler", kSampler},
        {"tickscope-listing", kListing},
        {"tickscope-lost", kLost},
        {"tickscope-waiting", kWaiting},
    };
    for (std::string_view name : Split("LoadIC StoreIC KeyedLoadIC KeyedStoreIC LoadGlobalIC "
                                       "StoreGlobalIC StoreInArrayLiteralIC",
                                       ' ')) {
      kinds.emplace(name, kIc);
    }
    for (std::string_view name :
         Split("delete scavenge markcompact feedback-vector api suspect-read regexp-compile "
               "regexp-run code-info code-disable-optimization code-moving-gc function "
               "compilation-cache map map-create map-details map-move snapshot-pos "
               "snapshot-code-name CompareIC BinaryOpIC ToBooleanIC PatchIC",
               ' ')) {
      kinds.emplace(name, kIgnored);
    }
    return kinds;
  }();
  return known;
}

bool IsNameCharacter(char c) { return IsLetter(c) || IsDigit(c) || c == '-' || c == '_'; }

// V8 3.15 writes `timer-event,"name",start,duration`. In later versions the same word stands for a
// call of console.timeStamp(), as `timer-event,label,time`, and the label may itself be a number.
bool IsConsoleTimeStamp(std::string_view line) {
  TakeUntil(line, ',');
  const size_t last = line.rfind(',');
  if (last == std::string_view::npos || !ParseInteger(line.substr(last + 1))) return false;
  const std::string_view label = line.substr(0, last);
  return !Contains(label, ",") || label.ends_with('"');
}

}  // namespace

RecordKind KindOfRecord(std::string_view line) {
  constexpr size_t kLongestName = 40;
  if (line.starts_with("tick,")) return RecordKind::kTick;
  std::string_view head = line.substr(0, kLongestName);
  const std::string_view name = TakeUntil(head, ',');
  if (const auto found = KnownRecords().find(name); found != KnownRecords().end()) {
    const bool is_stamp = found->second == RecordKind::kTimerSpan && IsConsoleTimeStamp(line);
    return is_stamp ? RecordKind::kIgnored : found->second;
  }
  if (name.starts_with("heap-") || name.starts_with("debug-")) return RecordKind::kIgnored;
  // A name of only hex digits is not a new kind of record, but the second half of a broken tick.
  const bool shaped = !head.empty() && !ParseHex(name) && !name.empty() && !IsDigit(name[0]) &&
                      AllOf(name, IsNameCharacter);
  return shaped ? RecordKind::kUnfamiliar : RecordKind::kDamaged;
}

}  // namespace tickscope::internal
