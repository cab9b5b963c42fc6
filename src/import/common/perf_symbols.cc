#include "import/common/perf_symbols.h"

#include "base/text/strings.h"
#include "formats/function_label.h"
#include "import/v8/records/code_record.h"
#include "import/v8/scan/framing.h"
#include "model/build/v8_symbols.h"
#include "symbols/demangle/demangler.h"

namespace tickscope::internal {
namespace {

Tier TierOfMarker(char marker) {
  constexpr int32_t kBytecodeKind = 9;  // Every V8 that marks its perf labels so has bytecode.
  return marker == '\0' ? Tier::kNone : TierOf(FunctionKind::kJs, kBytecodeKind, marker);
}

// The label of a WebAssembly function ends in its index and its compiler: "mix-3-liftoff".
std::optional<CodeId> InternWasmLabel(ProfileBuilder& builder, std::string_view name) {
  const bool is_baseline = name.ends_with("-liftoff");
  if (!is_baseline && !name.ends_with("-turbofan")) return std::nullopt;
  name = name.substr(0, name.rfind('-'));
  const size_t dash = name.rfind('-');
  if (dash != std::string_view::npos && ParseInteger(name.substr(dash + 1)))
    name = name.substr(0, dash);
  return builder.InternCode(builder.InternFunction(FunctionKind::kWasm, name),
                            is_baseline ? Tier::kBaseline : Tier::kOptimized, kNo<ScriptId>);
}

// perf names the place of generated code after the map that V8 wrote, or after a file that `perf
// inject` made of one function. Memory that it knows nothing about is "//anon" or "[unknown]".
bool IsRealBinary(std::string_view library) {
  const std::string_view name = BaseName(library);
  return !library.empty() && !library.starts_with("//") && library != "[unknown]" &&
         !StartsWithOneOf(library, {"[anon", "[JIT]", "[heap]", "[stack"}) &&
         !(name.starts_with("perf-") && name.ends_with(".map")) && !name.starts_with("jitted-");
}

}  // namespace

CodeId InternV8Label(ProfileBuilder& builder, std::string_view label) {
  // V8 13 writes "RegExp.> src: 'PATTERN' flags: 'g'".
  if (label.starts_with("RegExp.")) {
    TakeUntil(label, '\'');
    return builder.InternCode(FunctionKind::kRegExp, label.substr(0, label.rfind("' flags: '")));
  }
  const auto has_marker = [&] { return label.find_first_of("~^+*") == 0; };
  const std::string_view type = has_marker() ? "JS" : TakeUntil(label, ':');
  if (!IsFunctionType(type)) {
    const CodeName name = NameGeneratedCode(type, std::string(label));
    return builder.InternCode(name.kind, name.function);
  }
  if (const auto wasm = InternWasmLabel(builder, label)) return *wasm;
  if (Contains(label, "js-to-wasm") || Contains(label, "wasm-to-js"))
    return builder.InternCode(FunctionKind::kBuiltin, label);
  const char marker = has_marker() ? label.front() : type == "InterpretedFunction" ? '~' : '\0';
  label.remove_prefix(has_marker() ? 1 : 0);
  // V8 12 and later add an apostrophe to the marker of code that is specialised to its context.
  if (marker != '\0') ConsumePrefix(label, "'");
  const CodeName name = DecodeCodeName(type == "Script" || type == "Eval" ? type : "JS", -1, label,
                                       Dialect(), LoggedUrls());
  return builder.InternCode(
      builder.InternFunction(name.kind, name.function, name.file, name.line, name.column),
      TierOfMarker(marker), kNo<ScriptId>);
}

CodeId InternSymbol(ProfileBuilder& builder, std::string_view symbol, std::string_view library) {
  if (IsV8CodeLabel(symbol)) return InternV8Label(builder, symbol);
  // FlameGraph's scripts put the library's name in brackets in place of a missing symbol.
  if (library.empty() && symbol.starts_with('[') && symbol.ends_with(']') &&
      symbol != "[unknown]") {
    library = symbol.substr(1, symbol.size() - 2);
    symbol = {};
  }
  if (!IsRealBinary(library)) library = {};
  if (symbol.empty() || symbol == "[unknown]" || symbol == kUnknownName) {
    if (library.empty()) return builder.InternCode(FunctionKind::kUnknown, kUnknownName);
    return builder.InternCode(FunctionKind::kLibrary, BaseName(library), library);
  }
  if (ConsumePrefix(symbol, kBuiltinSymbolPrefix))
    return builder.InternCode(FunctionKind::kBuiltin, NameOfBuiltin(symbol));
  Symbol native{.name = std::string(symbol)};
  Demangler().Demangle({&native, 1});
  return builder.InternCode(FunctionKind::kNative, native.name, library);
}

VmState StateInCall(VmState caller, const Profile& profile, const Function& callee) {
  if (IsScripted(callee.kind)) return VmState::kJs;
  const std::string_view name = profile.strings[callee.name];
  if (callee.kind == FunctionKind::kMarker) return StateOfMarker(name).value_or(caller);
  if (callee.kind != FunctionKind::kNative || caller == VmState::kGc) return caller;
  // A sample from outside shows work on a processor, even in a function that usually waits.
  const VmState state = StateWithinSymbol(name).value_or(caller);
  return IsBusy(state) ? state : caller;
}

VmState StackStates::Of(StackId stack) {
  while (states_.size() <= Index(stack)) {
    const auto next = static_cast<StackId>(states_.size());
    states_.Add(
        StateInCall(states_[profile_.stacks.parent(next)], profile_, profile_.FunctionOf(next)));
  }
  return states_[stack];
}

}  // namespace tickscope::internal
