#include "import/v8/code/describe_code.h"

#include <tuple>

#include "base/hash_map.h"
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

void DescribeCode(const LoggedCodeStore& store, const Dialect& dialect, ScriptTable& scripts,
                  ProfileBuilder& builder) {
  const auto name_of = [&](std::string_view type, int32_t kind, StringId logged_name,
                           int64_t script_id) {
    const CodeName name =
        DecodeCodeName(type, kind, store.strings[logged_name], dialect, scripts.logged_urls());
    const std::string_view file =
        name.kind == FunctionKind::kJs ? scripts.ShownUrl(script_id, name.file) : name.file;
    return InternedCodeName{
        builder.InternFunction(name.kind, name.function, file, name.line, name.column),
        builder.Intern(name.label), name.marker};
  };
  // Code with a SharedFunctionInfo is a function's, whatever a later V8 calls its type. The script
  // is part of the key because the functions of two evals can have one name and, in turn, one
  // address.
  HashMap<std::tuple<SfiId, int64_t>, InternedCodeName> by_sfi;
  const auto name_of_sfi = [&](SfiId sfi, std::string_view type, int32_t kind, int64_t script_id) {
    if (script_id < 0) script_id = store.sfis[sfi].script_id;
    const auto [at, is_new] = by_sfi.try_emplace({sfi, script_id});
    if (is_new) {
      at.value() = name_of(type == "Script" || type == "Eval" ? type : "JS", kind,
                           store.sfis[sfi].name, script_id);
    }
    return at->second;
  };
  const auto describe_inlined = [&](SfiId sfi) -> InlinedFunction {
    if (sfi == kNo<SfiId>) return {};
    const FunctionId function = name_of_sfi(sfi, "JS", -1, -1).function;
    const StringId file = builder.profile().functions[function].file;
    return {function, scripts.Find(store.sfis[sfi].script_id, file), sfi};
  };
  for (const PendingRow& pending : store.rows) {
    const LoggedCode& logged = store.code[pending.code];
    const LoggedSource& source = logged.source();
    const std::string_view type = store.strings[logged.type];
    const bool has_sfi = logged.sfi != kNo<SfiId>;
    const InternedCodeName named =
        has_sfi ? name_of_sfi(logged.sfi, type, logged.kind, source.script_id)
                : name_of(type, logged.kind, logged.name, source.script_id);
    const Function function = builder.profile().functions[named.function];
    const char marker = has_sfi ? pending.marker : named.marker;
    Code code{
        .function = named.function,
        .tier = TierOf(function.kind, logged.kind, marker),
        .is_bytecode_handler = type == "BytecodeHandler",
        .script = IsScripted(function.kind) ? scripts.Find(source.script_id, function.file)
                                            : kNo<ScriptId>,
        .address = logged.address,
        .size = logged.size,
        .born = logged.born,
        .label = {.type = builder.Intern(type),
                  .name = named.label,
                  .sfi_name = has_sfi ? name_of_sfi(pending.latest_sfi, type, logged.kind, -1).label
                                      : named.label,
                  .marker = marker,
                  .sfi = logged.sfi,
                  .kind = logged.kind},
        .source = {source.script_id, source.start, source.end, builder.Intern(source.positions),
                   builder.Intern(source.inlinings)},
        .disassembly = builder.Intern(source.disassembly),
        .regions = source.regions};
    for (SfiId sfi : source.inlined) code.source.inlined.push_back(describe_inlined(sfi));
    builder.profile().code[pending.row] = std::move(code);
  }
}

}  // namespace tickscope::internal
