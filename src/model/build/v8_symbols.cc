#include "model/build/v8_symbols.h"

#include "base/text/strings.h"
#include "model/build/tick_states.h"

namespace tickscope::internal {

std::string NameOfBuiltin(std::string_view name) {
  const auto drop_ending = [&](std::string_view ending) {
    if (!name.ends_with(ending) || name == ending) return false;
    name.remove_suffix(ending.size());
    return true;
  };
  if (!drop_ending("Handler")) return std::string(name);
  const char* width = name == "ExtraWide"        ? ""
                      : drop_ending("ExtraWide") ? ".ExtraWide"
                      : drop_ending("Wide")      ? ".Wide"
                                                 : "";
  return "BytecodeHandler: " + std::string(name) + width;
}

// V8 keeps its state where an outsider cannot find it. These are the functions that enter each one,
// and those in which its helper threads do the same work.
std::optional<VmState> StateWithinSymbol(std::string_view name) {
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

}  // namespace tickscope::internal
