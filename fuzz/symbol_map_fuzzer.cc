#include "symbol_fuzzing.h"
#include "symbols/maps/perf_map.h"
#include "symbols/symbol_source.h"

namespace tickscope::internal {
namespace {

void UseSymbolMap(SymbolSource& source) {
  const LoadedModule module{"C:\\app.exe", {{0x400000, 0x7fff0000}}};
  Notes notes;
  std::vector<Symbol> listed = source.List(module, notes);
  const std::vector<uint64_t> addresses = ProbeAddresses(listed);
  CheckMatches(listed, addresses, source.Find(module, addresses, notes));

  // A perf map's names are not demangled, but text is the quickest way to reach the demanglers.
  Demangler(RunInChildProcess).Demangle(listed);

  // What is written can be read: an Error here is a finding.
  StringSink sink;
  WritePerfMap(listed, sink);
  ParsePerfMap(sink.text(), "written.map");
}

void FuzzSymbolMap(std::string text) {
  std::unique_ptr<SymbolSource> source;
  try {
    source = ParseSymbolMap(std::move(text), "app.map", RunInChildProcess);
  } catch (const Error&) {
    return;
  }
  UseSymbolMap(*source);
}

}  // namespace
}  // namespace tickscope::internal

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  tickscope::internal::FuzzSymbolMap({reinterpret_cast<const char*>(data), size});
  return 0;
}
