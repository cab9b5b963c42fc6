#include "import/v8/code/describe_code.h"

#include "import/v8/records/code_record.h"

namespace tickscope::internal {
namespace {

// A code object's decoded name, as rows and strings of the profile.
struct InternedCodeName {
  FunctionId function = kNo<FunctionId>;
  StringId label{};
  char marker = '\0';
};

}  // namespace

void DescribeCode(const LoggedCodeStore& store, const Dialect& dialect, const ScriptTable& scripts,
                  ProfileBuilder& builder) {
  const auto name_of = [&](std::string_view type, int32_t kind, StringId logged_name) {
    const CodeName name =
        DecodeCodeName(type, kind, store.strings[logged_name], dialect, scripts.logged_urls());
    return InternedCodeName{
        builder.InternFunction(name.kind, name.function, name.file, name.line, name.column),
        builder.Intern(name.label), name.marker};
  };
  // Code with a SharedFunctionInfo is a function's, whatever a later V8 calls its type.
  Table<SfiId, InternedCodeName> by_sfi(store.sfis.size());
  const auto name_of_sfi = [&](SfiId sfi, std::string_view type, int32_t kind) {
    if (by_sfi[sfi].function == kNo<FunctionId>)
      by_sfi[sfi] =
          name_of(type == "Script" || type == "Eval" ? type : "JS", kind, store.sfis[sfi].name);
    return by_sfi[sfi];
  };
  const auto describe_inlined = [&](SfiId sfi) -> InlinedFunction {
    if (sfi == kNo<SfiId>) return {};
    const FunctionId function = name_of_sfi(sfi, "JS", -1).function;
    const StringId file = builder.profile().functions[function].file;
    return {function, scripts.Find(store.sfis[sfi].script_id, file), sfi};
  };
  for (const PendingRow& pending : store.rows) {
    const LoggedCode& logged = store.code[pending.code];
    const std::string_view type = store.strings[logged.type];
    const bool has_sfi = logged.sfi != kNo<SfiId>;
    const InternedCodeName named = has_sfi ? name_of_sfi(logged.sfi, type, logged.kind)
                                           : name_of(type, logged.kind, logged.name);
    const Function function = builder.profile().functions[named.function];
    const char marker = has_sfi ? pending.marker : named.marker;
    Code code{
        .function = named.function,
        .tier = TierOf(function.kind, logged.kind, marker),
        .is_bytecode_handler = type == "BytecodeHandler",
        .script = IsScripted(function.kind) ? scripts.Find(logged.script_id, function.file)
                                            : kNo<ScriptId>,
        .address = logged.address,
        .size = logged.size,
        .born = logged.born,
        .label = {.type = builder.Intern(type),
                  .name = named.label,
                  .sfi_name = has_sfi ? name_of_sfi(pending.latest_sfi, type, logged.kind).label
                                      : named.label,
                  .marker = marker,
                  .sfi = logged.sfi,
                  .kind = logged.kind},
        .source = {logged.script_id, logged.source_start, logged.source_end,
                   builder.Intern(logged.positions), builder.Intern(logged.inlinings)},
        .disassembly = builder.Intern(logged.disassembly),
        .regions = logged.regions};
    for (SfiId sfi : logged.inlined) code.source.inlined.push_back(describe_inlined(sfi));
    builder.profile().code[pending.row] = std::move(code);
  }
}

}  // namespace tickscope::internal
