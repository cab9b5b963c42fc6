#include "import/v8/records/event_record.h"

#include <algorithm>
#include <utility>

#include "import/v8/scan/fields.h"

namespace tickscope::internal {
namespace {

std::optional<Event::Kind> EventKindOf(RecordKind record) {
  using enum Event::Kind;
  static constexpr std::pair<RecordKind, Event::Kind> kKinds[] = {
      {RecordKind::kTimerStart, kTimerStart},     {RecordKind::kTimerEnd, kTimerEnd},
      {RecordKind::kTimerSpan, kTimerSpan},       {RecordKind::kCurrentTime, kClockRead},
      {RecordKind::kRuntimeTimer, kRuntimeTimer}, {RecordKind::kCodeDeopt, kDeopt}};
  for (const auto& [from, kind] : kKinds) {
    if (from == record) return kind;
  }
  return std::nullopt;
}

void ParseDeopt(Fields& fields, EventRecord& event) {
  event.time = fields.Time();
  event.code_size = fields.Integer();
  if (!fields.has_more()) return;
  event.address = fields.Address();
  event.inlining_id = fields.Integer();
  event.script_offset = fields.Integer();
  event.name = Unquote(fields.Text());
  event.position = Unquote(fields.Text());
  event.reason = Unquote(fields.rest());
}

// The fields are pc,[time,]line,column,old state,new state,map,key,... A state can be a digit, so
// only the position of the map's address shows whether the time is there.
bool ParseIc(Fields& fields, EventRecord& event) {
  event.address = fields.Address();
  Fields ahead = fields;
  for (int skipped = 0; skipped < 4; ++skipped) ahead.Text();
  if (!ahead.NextIsAddress()) event.time = fields.Time();
  event.line = std::clamp<int64_t>(fields.Integer(), 0, INT32_MAX);
  event.column = std::clamp<int64_t>(fields.Integer(), 0, INT32_MAX);
  fields.Text();
  const std::string_view state = fields.Text();
  event.new_state = state.empty() ? '\0' : state.front();
  event.map = fields.Address();
  event.name = fields.Text();
  return state.size() == 1;
}

}  // namespace

bool IsEventRecord(RecordKind kind) { return kind == RecordKind::kIc || EventKindOf(kind); }

std::optional<EventRecord> ParseEventRecord(const Record& record) {
  Fields fields(record.fields());
  EventRecord event{.kind = EventKindOf(record.kind).value_or(Event::Kind::kDeopt)};
  if (record.kind == RecordKind::kCodeDeopt) {
    ParseDeopt(fields, event);
  } else if (record.kind == RecordKind::kIc) {
    if (!ParseIc(fields, event)) return std::nullopt;
  } else {
    if (record.kind != RecordKind::kCurrentTime) event.name = Unquote(fields.Text());
    if (record.kind != RecordKind::kRuntimeTimer) event.time = fields.Time();
    if (record.kind == RecordKind::kTimerSpan) event.duration = fields.Time();
  }
  if (!fields.ok()) return std::nullopt;
  return event;
}

}  // namespace tickscope::internal
