#include "probe/v8/layout.h"

#include <map>

namespace tickscope::internal {
namespace {

// What a version of V8 does not export.
struct KnownVersion {
  int version;
  int code_data;  // The offset of a Code's deoptimisation data, which its positions follow.
  int bytecode_positions;
  int regexp_kind;
};

// Those of Node 20, 22, 24 and 26.
constexpr KnownVersion kKnownVersions[] = {
    {1103, 16, 32, 3}, {1204, 8, 24, 3}, {1306, 8, 24, 3}, {1406, 8, 24, 4}};

int ValueOf(const Binary& binary, const RawSymbol& symbol) {
  // A variable that is 0 may have no bytes in the file.
  const std::string_view bytes = binary.ContentsOf(symbol);
  return bytes.size() == 4 ? static_cast<int>(ByteReader(bytes).U32(0)) : 0;
}

class Constants {
 public:
  explicit Constants(const Binary& binary) {
    for (const RawSymbol& symbol :
         binary.SymbolsStarting(kV8ConstantPrefix, /*only_exported=*/true))
      values_[symbol.name.substr(kV8ConstantPrefix.size())] = ValueOf(binary, symbol);
  }

  // A name ends with the field's type, which differs between versions, so only its start is given.
  std::optional<int> Find(std::string_view start) const {
    const auto found = values_.lower_bound(start);
    if (found == values_.end() || !found->first.starts_with(start)) return std::nullopt;
    return found->second;
  }

  int operator[](std::string_view start) const {
    if (const std::optional<int> value = Find(start)) return *value;
    throw Error("its V8 does not export {}{}", kV8ConstantPrefix, start);
  }

 private:
  std::map<std::string_view, int> values_;
};

int VersionOf(const Binary& binary) {
  int version = 0;
  for (const RawSymbol& symbol :
       binary.SymbolsStarting("_ZN2v88internal7Version6m", /*only_exported=*/true))
    version += ValueOf(binary, symbol) * (symbol.name.ends_with("major_E") ? 100 : 1);
  return version;
}

const KnownVersion& FindVersion(int version) {
  for (const KnownVersion& known : kKnownVersions) {
    if (known.version == version) return known;
  }
  throw Error(
      "the layout of V8 {}.{} is unknown to this tickscope, which reads those of Node 20, 22, 24 "
      "and 26",
      version / 100, version % 100);
}

}  // namespace

V8Layout ReadV8Layout(const Binary& binary) {
  const KnownVersion& known = FindVersion(VersionOf(binary));
  const Constants constants(binary);
  if (constants["TaggedSize"] != 8)
    throw Error("its V8 compresses pointers, and that layout is unknown to this tickscope");
  V8Layout layout{.version = known.version};
  const std::optional<RawSymbol> sizes =
      binary.FindSymbol("_ZN2v88internal11interpreter9Bytecodes14kBytecodeSizesE");
  if (sizes) layout.bytecode_sizes = binary.ContentsOf(*sizes);
  if (layout.bytecode_sizes.empty() || !binary.FindSymbol("Builtins_InterpreterEntryTrampoline"))
    throw Error(
        "its Node was stripped of the symbols that name V8's builtins, so its layout is unknown");

  const int closure = constants["type_JSFunction__"];
  layout.type = {.code = constants["type_Code__"],
                 .code_wrapper = constants.Find("type_CodeWrapper__").value_or(V8Layout::kNoType),
                 .bytecode_array = constants["type_BytecodeArray__"],
                 .interpreter_data = constants["type_InterpreterData__"],
                 .shared_function = constants["type_SharedFunctionInfo__"],
                 .scope_info = constants["type_ScopeInfo__"],
                 .script = constants["type_Script__"],
                 .regexp = constants["type_JSRegExp__"],
                 .regexp_data = constants.Find("type_IrRegExpData__").value_or(V8Layout::kNoType),
                 .first_closure = closure,
                 .last_closure = constants.Find("LastJSFunctionType").value_or(closure + 15)};
  layout.code = {.deoptimization_data = known.code_data,
                 .positions = known.code_data + 8,
                 .start = constants.Find("class_Code__instruction_start__").value_or(40),
                 .flags = constants.Find("class_Code__flags__").value_or(48),
                 .size = constants.Find("class_Code__instruction_size__").value_or(56)};
  layout.bytecode = {known.bytecode_positions, constants["class_BytecodeArray__data__"]};
  layout.shared = {constants["class_SharedFunctionInfo__name_or_scope_info__"],
                   constants["class_SharedFunctionInfo__script_"]};
  layout.closure_shared = constants["class_JSFunction__shared__"];
  layout.first_scope_variable = constants["scopeinfo_idx_first_vars"];
  const std::optional<int> wrapped =
      constants.Find("DeoptimizationDataWrappedSharedFunctionInfoIndex");
  layout.deoptimization = {
      constants["DeoptimizationDataLiteralArrayIndex"],
      wrapped ? *wrapped : constants["DeoptimizationDataSharedFunctionInfoIndex"],
      constants["DeoptimizationDataInliningPositionsIndex"]};
  layout.baseline_kind = constants["CodeKindBaseline"];
  layout.regexp_kind = known.regexp_kind;
  layout.wasm_frame = constants["frametype_WasmFrame"];
  layout.wasm_export_type = constants["type_WasmExportedFunctionData__"];
  layout.scope_starts_with_positions = known.version >= 1306;
  layout.positions_have_flag_bits = known.version >= 1406;
  return layout;
}

}  // namespace tickscope::internal
