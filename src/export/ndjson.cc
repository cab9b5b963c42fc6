#include <fmt/core.h>

#include "export/export_parts.h"
#include "export/exporters.h"
#include "formats/function_label.h"

namespace tickscope::internal {
namespace {

std::string JsonStringOrNull(std::string_view text) {
  return text.empty() ? "null" : JsonString(text);
}

// Always with a fraction, so that a reader that guesses types from the first lines picks a float.
void WriteFractionalMs(Micros time, Sink& out) {
  const Micros size = time < 0 ? -time : time;
  out.Print("{}{}.{:03}", time < 0 ? "-" : "", size / 1000, size % 1000);
}

class NdjsonWriter {
 public:
  NdjsonWriter(const View& view, Sink& out)
      : view_(view),
        out_(out),
        positions_(view.locations.size()),
        speller_(view, ',', [&](auto id) { return JsonString(DistinctName(view.functions[id])); }) {
    for (const SourceFunction& function : view.functions) {
      functions_.Add(fmt::format(R"("name":{},"file":{},"line":{},"column":{},"kind":"{}")",
                                 JsonString(function.name), JsonStringOrNull(function.file),
                                 JsonCountOrNull(function.line), JsonCountOrNull(function.column),
                                 NameOf(function.kind)));
    }
  }

  void WriteThread(const ViewThread& selected) {
    const Thread& thread = *selected.row;
    const std::string start = fmt::format(
        R"({{"schema":1,"input":{},"process":{},"thread":{},"time_ms":)", JsonString(thread.input),
        thread.process_id ? std::to_string(*thread.process_id) : "null", Index(selected.id));
    for (const ViewSample& sample : selected.samples) {
      out_.Write(start);
      thread.has_times ? WriteFractionalMs(sample.time(), out_) : out_.Write("null");
      WriteAmount(sample.amount());
      out_.Print(R"(,"ticks":{},"state":"{}","category":"{}",)", sample.ticks(),
                 NameOf(sample.state()), NameOf(sample.category));
      out_.Write(functions_[view_.FunctionIdAt(sample.path)]);
      WriteOwner(view_.OwnerOf(sample.path));
      out_.Write(R"(,"stack":[)");
      out_.Write(speller_.Spell(sample.path));
      out_.Write("]}\n");
    }
  }

 private:
  void WriteAmount(Amount amount) {
    if (!view_.measure.is_time())
      return out_.Print(R"(,"{}":{})", view_.measure.unit == Unit::kBytes ? "bytes" : "count",
                        amount);
    out_.Write(R"(,"duration_ms":)");
    WriteFractionalMs(amount, out_);
  }

  void WriteOwner(PathId owner) {
    if (owner == PathTree::kRoot) return out_.Write(R"(,"owner":null,"position":null)");
    const Location& location = view_.LocationAt(owner);
    std::string& text = positions_[view_.paths.label(owner)];
    if (text.empty()) {
      text = fmt::format(R"(,"owner":{{{}}},"position":{})", functions_[location.function],
                         location.line == 0
                             ? "null"
                             : fmt::format(R"({{"file":{},"line":{}}})",
                                           JsonStringOrNull(location.file), location.line));
    }
    out_.Write(text);
  }

  const View& view_;
  Sink& out_;
  Table<ViewFunctionId, std::string> functions_;
  Table<LocationId, std::string> positions_;
  PathSpeller speller_;
};

}  // namespace

void ExportNdjson(const View& view, Sink& out, Notes& /*notes*/) {
  NdjsonWriter writer(view, out);
  for (const ViewThread& thread : view.threads) writer.WriteThread(thread);
}

}  // namespace tickscope::internal
