#include "import/v8/preprocessed/preprocessed_import.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "base/limits.h"
#include "base/lists.h"
#include "base/text/strings.h"
#include "import/v8/code/script_identity.h"
#include "import/v8/records/code_record.h"
#include "model/build/thread_builder.h"

namespace tickscope::internal {
namespace {

std::string_view TextOrEmpty(Json value) { return value.String().value_or(""); }

char MarkerOfKind(std::string_view kind) {
  if (kind == "Unopt") return '~';
  if (kind == "Sparkplug" || kind == "Baseline") return '^';
  if (kind == "Maglev" || kind == "Turboprop") return '+';
  return kind == "Opt" ? '*' : '\0';
}

// The numbering of VM states depends on the version of V8, which the file does not give. So the era
// is guessed from the names of the built-in scripts and from whether there is bytecode.
Dialect GuessDialect(Json code, Json ticks) {
  bool has_bytecode = false;
  bool has_old_scripts = false;
  for (size_t i = 0; i < code.size(); ++i) {
    has_bytecode |= code[i]["kind"].String() == "BytecodeHandler";
    if (code[i]["type"].String() != "JS") continue;
    const std::string_view name = TextOrEmpty(code[i]["name"]);
    if (Contains(name, " node:")) return {.embedder = "-node"};
    has_old_scripts |= Contains(name, " native ") || Contains(name, " internal/");
  }
  int64_t highest_state = 0;
  for (size_t i = 0; i < ticks.size(); ++i)
    highest_state = std::max(highest_state, ticks[i]["vm"].Integer().value_or(0));
  if (!has_old_scripts || highest_state > 7) return {};
  return {.version = has_bytecode || highest_state > 5 ? V8Version{7, 0} : V8Version{5, 0}};
}

class PreprocessedReader {
 public:
  PreprocessedReader(Json root, const Origin& origin)
      : code_(root["code"]),
        functions_(root["functions"]),
        ticks_(root["ticks"]),
        origin_(origin),
        dialect_(GuessDialect(code_, ticks_)),
        rows_(code_.size(), kNo<CodeId>),
        inlined_(functions_.size()) {
    AddScripts(root["scripts"]);
    InferOffsets();
    thread_.thread().engine = "V8";
    thread_.thread().sampler = SamplerKind::kV8;
    for (size_t i = 0; i < functions_.size() && !names_have_positions_; ++i)
      names_have_positions_ = DecodeName(TextOrEmpty(functions_[i]["name"])).line != 0;
  }

  Profile Read() && {
    for (size_t i = 0; i < ticks_.size(); ++i) AddTick(i);
    AddDeopts();
    AddDeoptEvents(std::move(thread_).Finish({.marks_waits = dialect_.marks_waits(),
                                              .corrects_states = origin_.options().correct_states,
                                              .idles_between_callbacks = dialect_.is_node()}));
    return std::move(builder_).Finish();
  }

 private:
  void AddScripts(Json scripts) {
    for (size_t i = 0; i < scripts.size(); ++i) {
      if (!scripts[i].is_object()) continue;
      const std::string_view url = TextOrEmpty(scripts[i]["url"]);
      urls_.emplace(url);
      scripts_.resize(i + 1, kNo<ScriptId>);
      scripts_[i] = builder_.profile().scripts.Add(
          {.url = builder_.Intern(url),
           .source = builder_.Intern(TextOrEmpty(scripts[i]["source"])),
           .logged_id = static_cast<int64_t>(i)});
    }
  }

  void InferOffsets() {
    std::map<ScriptId, std::pair<int64_t, std::string_view>> first_functions;  // Start and name.
    for (size_t i = 0; i < code_.size(); ++i) {
      const ScriptId script = ScriptOf(code_[i]);
      const std::pair function(code_[i]["source"]["start"].Integer().value_or(-1),
                               TextOrEmpty(code_[i]["name"]));
      if (script == kNo<ScriptId> || function.first < 0) continue;
      auto& first = first_functions.try_emplace(script, function).first->second;
      first = std::min(first, function);
    }
    for (const auto& [script, function] : first_functions) {
      if (const auto position = DecodeName(function.second).logged_position)
        InferScriptOffsets(builder_.profile(), script, function.first, *position);
    }
  }

  ScriptId ScriptOf(Json code) const {
    const auto id = static_cast<uint64_t>(code["source"]["script"].Integer().value_or(-1));
    return id < scripts_.size() ? scripts_[id] : kNo<ScriptId>;
  }

  // The file's names are already unescaped. Old logs write such names between quotes, so this
  // decodes them as that dialect.
  CodeName DecodeName(std::string_view name) const {
    return DecodeCodeName("JS", -1, fmt::format("\"{}\"", name), {.saw_quotes = true}, urls_);
  }

  FunctionId FunctionNamed(std::string_view text, ScriptId script = kNo<ScriptId>) {
    CodeName name = DecodeName(text);
    if (name.line == 0 && !name.logged_position && names_have_positions_ && !text.empty() &&
        !text.ends_with(".js"))
      name.kind = FunctionKind::kWasm;
    if (script != kNo<ScriptId>) {
      const auto [shown, is_new] = shown_urls_.try_emplace({script, name.file});
      if (is_new) shown->second = ShownScriptUrl(builder_.profile(), script, name.file);
      name.file = shown->second;
    }
    return builder_.InternFunction(name.kind, name.function, name.file, name.line, name.column);
  }

  InlinedFunction InlinedAt(Json id) {
    const auto index = static_cast<uint64_t>(id.Integer().value_or(-1));
    if (index >= inlined_.size()) return {};
    if (inlined_[index].function == kNo<FunctionId>) {
      const Json function = functions_[index];
      ScriptId script = kNo<ScriptId>;
      for (size_t i = 0; i < function["codes"].size() && script == kNo<ScriptId>; ++i) {
        const auto code = static_cast<uint64_t>(function["codes"][i].Integer().value_or(-1));
        if (code < code_.size()) script = ScriptOf(code_[code]);
      }
      inlined_[index] = {FunctionNamed(TextOrEmpty(function["name"]), script), script,
                         static_cast<SfiId>(index)};
    }
    return inlined_[index];
  }

  void DescribeScripted(Json entry, std::string_view name, Code& code) {
    constexpr int32_t kBytecodeKind = 9;
    const InlinedFunction shared = InlinedAt(entry["func"]);
    code.script = ScriptOf(entry);
    code.function = FunctionNamed(name, code.script != kNo<ScriptId> ? code.script : shared.script);
    code.label.type = builder_.Intern("JS");
    code.label.marker = MarkerOfKind(TextOrEmpty(entry["kind"]));
    code.label.sfi = shared.sfi;
    const bool has_bytecode = !dialect_.version || dialect_.version->major > 5;
    code.tier = TierOf(builder_.profile().functions[code.function].kind,
                       has_bytecode ? kBytecodeKind : 0, code.label.marker);
    const Json source = entry["source"];
    const auto offset = [](Json value) {
      return std::clamp<int64_t>(value.Integer().value_or(-1), -1, INT32_MAX);
    };
    if (!source.is_object()) return;
    code.source = {offset(source["script"]), offset(source["start"]), offset(source["end"]),
                   builder_.Intern(TextOrEmpty(source["positions"])),
                   builder_.Intern(TextOrEmpty(source["inlined"]))};
    for (size_t i = 0; i < source["fns"].size(); ++i)
      code.source.inlined.push_back(InlinedAt(source["fns"][i]));
  }

  void DescribeGenerated(std::string_view type, std::string_view name, Code& code) {
    code.label.type = builder_.Intern(type);
    code.is_bytecode_handler = type == "BytecodeHandler";
    if (type == "JS" || type == "Function" || type == "LazyCompile") {
      code.function = FunctionNamed(name);
      return;
    }
    const CodeName decoded = NameGeneratedCode(type, std::string(name));
    code.function = builder_.InternFunction(decoded.kind, decoded.function);
  }

  // Most entries are symbols that no tick met, so rows are made on demand.
  CodeId RowOf(size_t index) {
    if (rows_[index] != kNo<CodeId>) return rows_[index];
    const Json entry = code_[index];
    const auto name = entry["name"].String();
    if (!name) origin_.Refuse(fmt::format("code[{}]", index), "it has no name");
    const std::string_view type = TextOrEmpty(entry["type"]);
    Code code;
    if (type == "SHARED_LIB") {
      const std::string path = Latin1AsUtf8(*name);
      code.function = builder_.InternFunction(FunctionKind::kLibrary, BaseName(path), path);
      code.label.name = builder_.Intern(*name);
    } else if (type == "CPP") {
      code.function = builder_.InternFunction(FunctionKind::kNative, *name);
      // The size is not known. Any size above 0 marks the code as a symbol, whose offset 0 is its
      // entry.
      code.size = 1;
    } else {
      code.label.name = code.label.sfi_name = builder_.Intern(*name);
      code.born = TimeOf(entry[type == "JS" ? "tm" : "timestamp"]).value_or(0);
      type == "JS" ? DescribeScripted(entry, *name, code)
                   : DescribeGenerated(TextOrEmpty(entry["kind"]), *name, code);
    }
    return rows_[index] = builder_.profile().code.Add(std::move(code));
  }

  static std::optional<Micros> TimeOf(Json value) {
    const auto time = value.Number();
    if (!time || std::abs(*time) > static_cast<double>(kMaxMicros)) return std::nullopt;
    return std::llround(*time);
  }

  FrameId FrameAt(size_t tick, Json stack, size_t at) {
    const auto index = stack[at].Integer();
    const auto offset = static_cast<uint64_t>(stack[at + 1].Integer().value_or(0));
    if (index == -1) return builder_.UnknownFrame(offset);
    if (!index || static_cast<uint64_t>(*index) >= rows_.size()) {
      origin_.Refuse(
          fmt::format("ticks[{}].s[{}]", tick, at),
          fmt::format("it is not the index of one of the {} entries of \"code\"", rows_.size()));
    }
    return builder_.InternFrame({.code = RowOf(*index), .is_caller = at > 0, .offset = offset});
  }

  void AddTick(size_t i) {
    const Json tick = ticks_[i];
    const Json pairs = tick["s"];  // Of code and offset, innermost first.
    const auto time = tick["tm"].is_absent() || tick["tm"].is_null() ? 0 : TimeOf(tick["tm"]);
    if (!pairs.is_array() || pairs.size() % 2 != 0 || !time) {
      origin_.NoteDamage(fmt::format("ticks[{}]", i),
                         time ? "its \"s\" is no list of pairs" : "its \"tm\" is no plausible time",
                         "it was skipped");
      return;
    }
    if (pairs.size() / 2 > kMaxStackDepth) origin_.RefuseDeepStack(fmt::format("ticks[{}]", i));
    StackTree& stacks = builder_.profile().stacks;
    StackId stack = StackTree::kRoot;
    if (pairs.size() == 0) {
      stack = builder_.UnknownStack();
    } else if (pairs.size() / 2 > dialect_.frame_limit()) {
      stack = builder_.TruncatedRoot();
    }
    for (size_t at = pairs.size(); at > 0; at -= 2)
      stack = stacks.Intern(stack, FrameAt(i, pairs, at - 2));
    const auto logged =
        static_cast<uint8_t>(std::clamp<int64_t>(tick["vm"].Integer().value_or(0), 0, 255));
    thread_.thread().has_times |= *time != 0;
    thread_.AddTick({.time = *time,
                     .stack = stack,
                     .state = dialect_.StateOf(logged).value_or(VmState::kOther),
                     .logged_state = logged});
  }

  void AddDeopts() {
    for (size_t i = 0; i < code_.size(); ++i) {
      const Json deopt = code_[i]["deopt"];
      if (!deopt.is_object()) continue;
      const Micros time = TimeOf(deopt["tm"]).value_or(0);
      thread_.SeeTime(time);
      thread_.thread().deopts.push_back({time, 0, RowOf(i),
                                         deopt["inliningId"].Integer().value_or(-1),
                                         deopt["scriptOffset"].Integer().value_or(-1),
                                         builder_.Intern(TextOrEmpty(deopt["bailoutType"])),
                                         builder_.Intern(TextOrEmpty(deopt["posText"])),
                                         builder_.Intern(TextOrEmpty(deopt["reason"]))});
    }
  }

  // The file lists deoptimisations with their code, so this finds their places among the ticks.
  static void AddDeoptEvents(Thread& thread) {
    SortBy(thread.deopts, &Deopt::time);
    size_t samples_before = 0;
    for (const Deopt& deopt : thread.deopts) {
      while (samples_before < thread.samples.size() &&
             thread.samples[samples_before].time <= deopt.time)
        ++samples_before;
      thread.events.push_back({Event::Kind::kDeopt, deopt.kind, deopt.time, 0, samples_before});
    }
  }

  Json code_;
  Json functions_;
  Json ticks_;
  const Origin& origin_;
  Dialect dialect_;
  std::vector<CodeId> rows_;              // By index into `code_`.
  std::vector<InlinedFunction> inlined_;  // By index into `functions_`.
  std::vector<ScriptId> scripts_;         // By V8's id.
  LoggedUrls urls_;
  std::map<std::pair<ScriptId, std::string>, std::string> shown_urls_;  // By script and logged URL.
  bool names_have_positions_ = false;  // If so, a function without one is WebAssembly.
  ProfileBuilder builder_;
  ThreadBuilder thread_{builder_, origin_.name()};
};

}  // namespace

bool IsPreprocessed(Json root) { return root["code"].is_array() && root["ticks"].is_array(); }

Profile ImportPreprocessed(Json root, const Origin& origin) {
  return PreprocessedReader(root, origin).Read();
}

}  // namespace tickscope::internal
