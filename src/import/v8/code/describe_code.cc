#include "import/v8/code/describe_code.h"

#include "import/v8/records/code_name.h"

namespace tickscope::internal {
namespace {

class CodeDescriber {
 public:
  CodeDescriber(const LoggedCodeStore& store, const Dialect& dialect, const ScriptTable& scripts,
                ProfileBuilder& builder)
      : store_(store),
        dialect_(dialect),
        scripts_(scripts),
        builder_(builder),
        by_sfi_(store.sfis.size()) {}

  Code Describe(const PendingRow& pending) {
    const LoggedCode& logged = store_.code[pending.code];
    const std::string_view type = store_.strings[logged.type];
    const bool has_sfi = logged.sfi != kNo<SfiId>;
    const Named named =
        has_sfi ? NameOfSfi(logged.sfi, type, logged.kind) : Name(type, logged.kind, logged.name);
    const Function function = builder_.profile().functions[named.function];
    const char marker = has_sfi ? pending.marker : named.marker;
    Code code{.function = named.function,
              .tier = TierOf(function.kind, logged.kind, marker),
              .is_bytecode_handler = type == "BytecodeHandler",
              .script = IsScripted(function.kind) ? scripts_.Find(logged.script_id, function.file)
                                                  : kNo<ScriptId>,
              .address = logged.address,
              .size = logged.size,
              .born = logged.born,
              .label = {.type = builder_.Intern(type),
                        .name = named.label,
                        .sfi_name = has_sfi ? NameOfSfi(pending.latest_sfi, type, logged.kind).label
                                            : named.label,
                        .marker = marker,
                        .sfi = logged.sfi,
                        .kind = logged.kind},
              .source = {logged.script_id, logged.source_start, logged.source_end,
                         builder_.Intern(logged.positions), builder_.Intern(logged.inlinings)},
              .disassembly = builder_.Intern(logged.disassembly),
              .regions = logged.regions};
    for (SfiId sfi : logged.inlined) code.source.inlined.push_back(DescribeInlined(sfi));
    return code;
  }

 private:
  struct Named {
    FunctionId function = kNo<FunctionId>;
    StringId label{};
    char marker = '\0';
  };

  Named Name(std::string_view type, int32_t kind, StringId logged_name) {
    const CodeName name =
        DecodeCodeName(type, kind, store_.strings[logged_name], dialect_, scripts_.logged_urls());
    return {builder_.InternFunction(name.kind, name.function, name.file, name.line, name.column),
            builder_.Intern(name.label), name.marker};
  }

  // Code with a SharedFunctionInfo is a function's, whatever a later V8 calls its type.
  Named NameOfSfi(SfiId sfi, std::string_view type, int32_t kind) {
    Named& named = by_sfi_[sfi];
    if (named.function == kNo<FunctionId>)
      named = Name(type == "Script" || type == "Eval" ? type : "JS", kind, store_.sfis[sfi].name);
    return named;
  }

  InlinedFunction DescribeInlined(SfiId sfi) {
    if (sfi == kNo<SfiId>) return {};
    const FunctionId function = NameOfSfi(sfi, "JS", -1).function;
    return {function,
            scripts_.Find(store_.sfis[sfi].script_id, builder_.profile().functions[function].file),
            sfi};
  }

  const LoggedCodeStore& store_;
  const Dialect& dialect_;
  const ScriptTable& scripts_;
  ProfileBuilder& builder_;
  Table<SfiId, Named> by_sfi_;
};

}  // namespace

void DescribeCode(const LoggedCodeStore& store, const Dialect& dialect, const ScriptTable& scripts,
                  ProfileBuilder& builder) {
  CodeDescriber describer(store, dialect, scripts, builder);
  for (const PendingRow& pending : store.rows)
    builder.profile().code[pending.row] = describer.Describe(pending);
}

}  // namespace tickscope::internal
