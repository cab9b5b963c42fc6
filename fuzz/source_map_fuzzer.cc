#include <cstdlib>

#include "base/error.h"
#include "model/logged_text.h"
#include "source/maps/map_comment.h"
#include "source/maps/original_name.h"
#include "source/maps/source_map.h"
#include "source/position_table.h"
#include "source/urls.h"

namespace tickscope::internal {
namespace {

void UseSourceMap(const SourceMap& map, ScriptText& script) {
  constexpr size_t kMostProbed = 50;
  MapFits(map, script);
  for (const SourceMap::Source& source : map.sources()) {
    LocalPath(ResolveSource("/app/node_modules/a/b.js.map", source.url),
              {.path_mappings = {{"/app", "."}}});
    ResolveSource(source.url, map.file());
  }
  for (const auto& segment : map.segments().first(std::min(map.segments().size(), kMostProbed))) {
    const LineColumn at = segment.generated;
    const SourceMap::Segment* found = map.Find(at);
    if (found != nullptr && (found->generated != at || found->source >= map.sources().size()))
      std::abort();
    for (std::string_view name : {"a", "a.b", "get a"})
      OriginalName(map, name, at, OneBytePerUnit(script.Line(at.line)));
  }
}

// An escaped script has the lines of its plain twin.
void UseScript(std::string_view escaped) {
  const std::string plain = Unescape(escaped);
  ScriptText a(escaped, true);
  ScriptText b(plain, false);
  for (uint32_t offset = 0; offset <= plain.size(); offset += offset / 8 + 1) {
    const auto at = a.Locate(offset);
    if (at) a.Line(at->line);
    if (escaped.find("\\x") == std::string_view::npos && at != b.Locate(offset)) std::abort();
  }
  DecodeDataUrl(FindMapUrl(escaped, true));
  DecodeDataUrl(FindMapUrl(plain, false));
  PositionTable(escaped, escaped).At(escaped.size());
}

// The input is a map, then a form feed and the script that it describes.
void FuzzSourceMap(std::string_view input) {
  const size_t split = std::min(input.size(), input.find('\f'));
  const std::string_view code = input.substr(std::min(input.size(), split + 1));
  UseScript(code);
  ScriptText script(code, true);
  try {
    UseSourceMap(SourceMap(std::string(input.substr(0, split)), "a.js.map"), script);
  } catch (const Error&) {
    return;
  }
}

}  // namespace
}  // namespace tickscope::internal

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  tickscope::internal::FuzzSourceMap({reinterpret_cast<const char*>(data), size});
  return 0;
}
