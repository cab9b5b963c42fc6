#include "probe/native/native_function.h"

#include "base/text/strings.h"
#include "model/build/v8_symbols.h"
#include "symbols/demangle/demangler.h"

namespace tickscope::internal {
namespace {

NativeFunction DescribeBuiltin(std::string_view name) {
  NativeFunction builtin{.name = NameOfBuiltin(name), .is_builtin = true};
  builtin.is_bytecode_handler = builtin.name != name;
  builtin.is_interpreter =
      StartsWithOneOf(name, {"InterpreterEntryTrampoline", "InterpreterEnterAt"});
  builtin.is_native_call = StartsWithOneOf(name, {"CEntry", "CallApi", "WasmCEntry"});
  return builtin;
}

std::optional<ThreadRole> RoleOfThreadIn(std::string_view name) {
  if (name.starts_with("node::worker::Worker::Run(")) return ThreadRole::kWorker;
  if (name == "worker") return ThreadRole::kPool;  // The main function of libuv's threads.
  return std::nullopt;
}

}  // namespace

NativeFunction DescribeNativeFunction(std::string_view linker_name) {
  if (ConsumePrefix(linker_name, kBuiltinSymbolPrefix)) return DescribeBuiltin(linker_name);
  Symbol symbol{.name = std::string(linker_name)};
  Demangler().Demangle({&symbol, 1});
  return {.name = symbol.name,
          .interprets_regexp = symbol.name.find("IrregexpInterpreter::") != std::string::npos,
          .may_free_code = StartsWithOneOf(symbol.name, {"v8::internal::MarkCompactCollector::",
                                                         "v8::internal::Heap::MarkCompact"}),
          .state = StateWithinSymbol(symbol.name),
          .role = RoleOfThreadIn(symbol.name)};
}

}  // namespace tickscope::internal
