#include <array>

#include "base/text/json_writer.h"
#include "base/text/strings.h"
#include "export/export_parts.h"
#include "export/exporters.h"

namespace tickscope::internal {
namespace {

void WriteSpeedscopeFrames(const View& view, Sink& out) {
  JsonWriter json(out);
  json.BeginArray();
  for (const SourceFunction& function : view.functions) {
    json.BeginObject().Field("name", function.name);
    if (!function.file.empty()) json.Field("file", function.file);
    if (function.line != 0) json.Field("line", function.line);
    if (function.column != 0) json.Field("col", function.column);
    // speedscope ignores this key. It lets tickscope tell native code when it reads the file back.
    if (function.kind != FunctionKind::kJs) json.Field("kind", NameOf(function.kind));
    json.EndObject();
  }
  json.EndArray();
}

// A sampled profile has weights and no clock, so time between the ticks simply is not in it.
void WriteSpeedscopeThread(const ViewThread& thread, Unit unit, PathSpeller& speller, Sink& out) {
  constexpr std::array<std::string_view, 3> kUnits = {"microseconds", "bytes", "none"};
  const std::span<const ViewSample> samples = thread.samples;
  out.Print(R"({{"type":"sampled","name":{},"unit":"{}","startValue":0,"endValue":{},)",
            JsonString(ThreadTitle(thread)), kUnits[Index(unit)], thread.total.amount);
  out.Write("\n\"samples\":[");
  for (const ViewSample& sample : samples) {
    out.Write(&sample == samples.data() ? "[" : ",[");
    out.Write(speller.Spell(sample.path));
    out.Write(']');
  }
  out.Write("],\n\"weights\":");
  JsonWriter weights(out);
  weights.BeginArray();
  for (const ViewSample& sample : samples) weights.Value(sample.amount());
  weights.EndArray();
  out.Write('}');
}

}  // namespace

void ExportSpeedscope(const View& view, Sink& out, Notes& /*notes*/) {
  const std::string_view name =
      view.threads.empty() ? "" : BaseName(view.threads.front().row->input);
  out.Print(R"({{"$schema":"https://www.speedscope.app/file-format-schema.json",)"
            R"("exporter":"tickscope","name":{},"shared":{{"frames":)",
            JsonString(name));
  WriteSpeedscopeFrames(view, out);
  out.Write("},\n\"profiles\":[");
  PathSpeller speller(view, ',', [](ViewFunctionId id) { return std::to_string(Index(id)); });
  for (const ViewThread& thread : view.threads) {
    if (&thread != view.threads.data()) out.Write(",\n");
    WriteSpeedscopeThread(thread, view.measure.unit, speller, out);
  }
  out.Write("]}\n");
}

}  // namespace tickscope::internal
