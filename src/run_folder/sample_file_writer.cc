#include <fmt/core.h>

#include <utility>

#include "base/text/json_writer.h"
#include "run_folder/sample_file.h"

namespace tickscope::internal {
namespace {

// Writes the rows from `first` on, under `key`, if there are any.
template <typename Id, typename WriteRow>
void WriteRows(std::string_view key, uint32_t first, size_t count, JsonWriter& json,
               const WriteRow& write_row) {
  if (first == count) return;
  json.Key(key).BeginArray();
  for (uint32_t index = first; index < count; ++index) write_row(static_cast<Id>(index));
  json.EndArray();
}

}  // namespace

std::string ExactStacksName(std::string_view log_name) {
  return fmt::format("tickscope-stacks-{}.jsonl", log_name.substr(0, log_name.rfind("-v8.log")));
}

std::string SampleFileWriter::HeaderLine() const {
  StringSink line;
  JsonWriter json(line);
  json.BeginObject().Field("format", kSampleFormat.name).Field("version", kSampleFormat.version);
  json.Field("process", header_.process_id).Field("thread", header_.thread_id);
  json.Field("interval_us", header_.interval)
      .Field("trigger", kSampleTriggerNames[Index(header_.trigger)]);
  json.List("v8", std::array{header_.v8_version / 100, header_.v8_version % 100}).EndObject();
  return line.text();
}

std::string SampleFileWriter::BatchLine(const Profile& profile, const SampleBatch& batch) {
  StringSink line;
  JsonWriter json(line);
  const auto before = std::exchange(written_, {static_cast<uint32_t>(profile.scripts.size()),
                                               static_cast<uint32_t>(profile.functions.size()),
                                               static_cast<uint32_t>(profile.frames.size()),
                                               static_cast<uint32_t>(profile.stacks.size() - 1)});
  json.BeginObject().List(
      "after", std::array{before.scripts, before.functions, before.frames, before.stacks});
  json.Field("role", NameOf(batch.role)).Field("name", batch.thread_name);
  WriteRows<ScriptId>("scripts", before.scripts, written_.scripts, json, [&](ScriptId id) {
    const Script& script = profile.scripts[id];
    json.BeginArray()
        .Value(script.logged_id)
        .Value(profile.strings[script.url])
        .Value(script.line_offset)
        .Value(script.column_offset);
    if (keeps_source_) json.Value(profile.strings[script.source]);
    json.EndArray();
  });
  WriteRows<FunctionId>("functions", before.functions, written_.functions, json,
                        [&](FunctionId id) {
                          const Function& function = profile.functions[id];
                          json.BeginArray()
                              .Value(NameOf(function.kind))
                              .Value(profile.strings[function.name])
                              .Value(profile.strings[function.file])
                              .Value(function.line)
                              .Value(function.column)
                              .EndArray();
                        });
  WriteRows<FrameId>("frames", before.frames, written_.frames, json, [&](FrameId id) {
    const Frame& frame = profile.frames[id];
    const Code& code = profile.code[frame.code];
    json.BeginArray().Value(Index(code.function));
    if (code.script != kNo<ScriptId> || code.tier != Tier::kNone) {
      code.script == kNo<ScriptId> ? json.Null() : json.Value(Index(code.script));
      json.Value(NameOf(code.tier))
          .Value(frame.line)
          .Value(frame.column)
          .Value(frame.is_inlined)
          .Value(frame.is_approximate);
    }
    json.EndArray();
  });
  WriteRows<StackId>("stacks", before.stacks + 1, written_.stacks + 1, json, [&](StackId id) {
    json.Value(Index(profile.stacks.parent(id))).Value(Index(profile.stacks.label(id)));
  });
  WriteRows<size_t>("ticks", 0, batch.ticks.size(), json, [&](size_t i) {
    const StoredTick& tick = batch.ticks[i];
    json.BeginArray().Value(tick.time).Value(Index(tick.stack)).Value(NameOf(tick.state));
    if (header_.trigger == SampleTrigger::kV8Tick) json.Value(tick.address);
    json.EndArray();
  });
  if (!batch.loop_turns.empty()) json.List("turns", batch.loop_turns);
  json.EndObject();
  return line.text();
}

}  // namespace tickscope::internal
