#include "probe/native/native_function.h"

#include "base/lists.h"
#include "base/text/strings.h"
#include "model/build/tick_states.h"
#include "symbols/demangle/demangler.h"

namespace tickscope::internal {
namespace {

bool StartsWithOneOf(std::string_view name, std::initializer_list<std::string_view> starts) {
  return AnyOf(starts, [&](std::string_view start) { return name.starts_with(start); });
}

NativeFunction DescribeBuiltin(std::string_view name) {
  NativeFunction builtin{.name = std::string(name), .is_builtin = true};
  builtin.is_interpreter =
      StartsWithOneOf(name, {"InterpreterEntryTrampoline", "InterpreterEnterAt"});
  builtin.is_native_call = StartsWithOneOf(name, {"CEntry", "CallApi", "WasmCEntry"});
  const auto drop_ending = [&](std::string_view ending) {
    if (!name.ends_with(ending) || name == ending) return false;
    name.remove_suffix(ending.size());
    return true;
  };
  if (!drop_ending("Handler")) return builtin;
  const char* width = name == "ExtraWide"        ? ""
                      : drop_ending("ExtraWide") ? ".ExtraWide"
                      : drop_ending("Wide")      ? ".Wide"
                                                 : "";
  builtin.name = "BytecodeHandler: " + std::string(name) + width;
  builtin.is_bytecode_handler = true;
  return builtin;
}

// V8 keeps its state where an outsider cannot find it. These are the functions that enter each one,
// and those in which its helper threads do the same work.
std::optional<VmState> StateWithin(std::string_view name) {
  if (WritesV8Log(name)) return VmState::kLogging;
  if (!ConsumePrefix(name, "v8::internal::")) return std::nullopt;
  if (StartsWithOneOf(name,
                      {"Heap::CollectGarbage", "Heap::PerformGarbageCollection",
                       "Heap::StartIncrementalMarking", "IncrementalMarking::Step",
                       "IncrementalMarking::Advance", "IncrementalMarkingJob::Task",
                       "ConcurrentMarking::", "MarkCompactCollector::", "MinorMarkSweepCollector::",
                       "Scavenger", "Sweeper::", "ArrayBufferSweeper::Sweep", "Evacuator::",
                       "PageEvacuationJob::", "PointersUpdatingJob::", "ParallelClearingJob::"}))
    return VmState::kGc;
  if (StartsWithOneOf(name, {"parsing::Parse", "Parser::Parse"})) return VmState::kParser;
  if (StartsWithOneOf(
          name, {"interpreter::BytecodeGenerator::", "interpreter::InterpreterCompilationJob::"}))
    return VmState::kBytecodeCompiler;
  if (StartsWithOneOf(name, {"Compiler::", "OptimizedCompilationJob::", "compiler::", "maglev::",
                             "baseline::", "wasm::WasmCompilationUnit::"}))
    return VmState::kCompiler;
  if (name.starts_with("FutexEmulation::Wait")) return VmState::kAtomicsWait;
  return std::nullopt;
}

std::optional<ThreadRole> RoleOfThreadIn(std::string_view name) {
  if (name.starts_with("node::worker::Worker::Run(")) return ThreadRole::kWorker;
  if (name == "worker") return ThreadRole::kPool;  // The main function of libuv's threads.
  return std::nullopt;
}

}  // namespace

NativeFunction DescribeNativeFunction(std::string_view linker_name) {
  if (ConsumePrefix(linker_name, "Builtins_")) return DescribeBuiltin(linker_name);
  Symbol symbol{.name = std::string(linker_name)};
  Demangler().Demangle({&symbol, 1});
  return {.name = symbol.name,
          .interprets_regexp = symbol.name.find("IrregexpInterpreter::") != std::string::npos,
          .may_free_code = StartsWithOneOf(symbol.name, {"v8::internal::MarkCompactCollector::",
                                                         "v8::internal::Heap::MarkCompact"}),
          .state = StateWithin(symbol.name),
          .role = RoleOfThreadIn(symbol.name)};
}

}  // namespace tickscope::internal
