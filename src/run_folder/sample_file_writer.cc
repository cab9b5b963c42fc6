#include <fmt/core.h>

#include <utility>

#include "base/text/json_writer.h"
#include "run_folder/sample_file.h"

namespace tickscope::internal {
namespace {

// Writes the rows from `first` on, under `key`, if there are any.
template <typename Id, typename WriteRow>
void WriteRows(std::string_view key, uint64_t first, uint64_t count, JsonWriter& json,
               const WriteRow& write_row) {
  if (first == count) return;
  json.Key(key).BeginArray();
  for (uint64_t index = first; index < count; ++index) write_row(static_cast<Id>(index));
  json.EndArray();
}

}  // namespace

std::string ExactStacksName(std::string_view log_name) {
  return fmt::format("tickscope-stacks-{}.jsonl", log_name.substr(0, log_name.rfind("-v8.log")));
}

void SampleFileWriter::RestartAll() {
  for (Numbering* table : {&scripts_, &functions_, &frames_, &stacks_}) table->Restart();
}

std::string SampleFileWriter::HeaderLine() const {
  StringSink line;
  JsonWriter json(line);
  json.BeginObject().Field("format", kSampleFormat.name).Field("version", kSampleFormat.version);
  json.Field("process", header_.process_id).Field("thread", header_.thread_id);
  json.Field("interval_us", header_.interval)
      .Field("trigger", kSampleTriggerNames[Index(header_.trigger)]);
  if (header_.zero) json.Field("zero_us", *header_.zero);
  json.List("v8", std::array{header_.v8_version / 100, header_.v8_version % 100}).EndObject();
  return line.text();
}

std::string SampleFileWriter::BatchLine(const Profile& profile, const SampleBatch& batch) {
  StringSink line;
  JsonWriter json(line);
  json.BeginObject().List(
      "after", std::array{scripts_.next(), functions_.next(), frames_.next(), stacks_.next()});
  json.Field("role", NameOf(batch.role)).Field("name", batch.thread_name);
  WriteRows<ScriptId>("scripts", std::exchange(scripts_.written, profile.scripts.size()),
                      profile.scripts.size(), json, [&](ScriptId id) {
                        const Script& script = profile.scripts[id];
                        json.BeginArray()
                            .Value(script.logged_id)
                            .Value(profile.strings[script.url])
                            .Value(script.line_offset)
                            .Value(script.column_offset);
                        if (keeps_source_) json.Value(profile.strings[script.source]);
                        json.EndArray();
                      });
  WriteRows<FunctionId>("functions", std::exchange(functions_.written, profile.functions.size()),
                        profile.functions.size(), json, [&](FunctionId id) {
                          const Function& function = profile.functions[id];
                          json.BeginArray()
                              .Value(NameOf(function.kind))
                              .Value(profile.strings[function.name])
                              .Value(profile.strings[function.file])
                              .Value(function.line)
                              .Value(function.column)
                              .EndArray();
                        });
  WriteRows<FrameId>("frames", std::exchange(frames_.written, profile.frames.size()),
                     profile.frames.size(), json, [&](FrameId id) {
                       const Frame& frame = profile.frames[id];
                       const Code& code = profile.code[frame.code];
                       json.BeginArray().Value(functions_.first + Index(code.function));
                       if (code.script != kNo<ScriptId> || code.tier != Tier::kNone) {
                         code.script == kNo<ScriptId>
                             ? json.Null()
                             : json.Value(scripts_.first + Index(code.script));
                         json.Value(NameOf(code.tier))
                             .Value(frame.line)
                             .Value(frame.column)
                             .Value(frame.is_inlined)
                             .Value(frame.is_approximate);
                       }
                       json.EndArray();
                     });
  WriteRows<StackId>("stacks", std::exchange(stacks_.written, profile.stacks.size() - 1) + 1,
                     profile.stacks.size(), json, [&](StackId id) {
                       json.Value(NumberOf(profile.stacks.parent(id)))
                           .Value(frames_.first + Index(profile.stacks.label(id)));
                     });
  WriteRows<size_t>("ticks", 0, batch.ticks.size(), json, [&](size_t i) {
    const StoredTick& tick = batch.ticks[i];
    json.BeginArray().Value(tick.time).Value(NumberOf(tick.stack)).Value(NameOf(tick.state));
    if (header_.trigger == SampleTrigger::kV8Tick) json.Value(tick.address);
    json.EndArray();
  });
  if (!batch.loop_turns.empty()) json.List("turns", batch.loop_turns);
  json.EndObject();
  return line.text();
}

}  // namespace tickscope::internal
