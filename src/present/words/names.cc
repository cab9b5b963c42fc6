#include "present/words/names.h"

#include <algorithm>

#include "base/lists.h"
#include "base/text/strings.h"
#include "source/builtin_names.h"
#include "source/urls.h"

namespace tickscope::internal {
namespace {

// Moves the symbol of a C++ operator from `rest` to `out`. It needs a step of its own, because the
// brackets in "operator<" and "operator()" start no template or parameter list.
void TakeOperator(std::string_view& rest, std::string& out) {
  const size_t length = rest.starts_with("()")
                            ? 2
                            : std::min(rest.size(), rest.find_first_not_of("<>=-+*/%&|^!~[],"));
  out.append(rest.substr(0, length));
  rest.remove_prefix(length);
}

// Whether `tail` is the whole of `file`, or its last folders and name.
bool EndsWithPath(std::string_view file, std::string_view tail) {
  if (tail.empty() || !file.ends_with(tail)) return false;
  return tail.size() == file.size() ||
         Contains("/\\", file.substr(file.size() - tail.size() - 1, 1));
}

}  // namespace

std::string ShortSignature(std::string_view signature) {
  if (signature.starts_with('<')) return std::string(signature);  // Rust: "<T as Trait>::method".
  std::string out;
  size_t depth = 0;
  for (std::string_view rest = signature; !rest.empty();) {
    if (ConsumePrefix(rest, "(anonymous namespace)::")) continue;
    if (ConsumePrefix(rest, "operator")) {
      std::string symbol = "operator";
      TakeOperator(rest, symbol);
      if (ConsumePrefix(rest, " ") && symbol == "operator") symbol += ' ';
      if (depth == 0) out += symbol;
      continue;
    }
    const char c = rest.front();
    rest.remove_prefix(1);
    if (c == '<' || c == '(' || c == '[') {
      ++depth;
    } else if (c == '>' || c == ')' || c == ']') {
      if (depth > 0 && --depth == 0 && c == ')' && !rest.starts_with("::")) break;
    } else if (depth == 0 && c == ' ' && Contains(rest, "(")) {
      out.clear();  // What came before the space was the return type.
    } else if (depth == 0) {
      out += c;
    }
  }
  std::string_view name = out;
  ConsumePrefix(name, "v8::internal::");
  return std::string(name.empty() ? signature : name);
}

std::string ShortName(const SourceFunction& function) {
  if (const std::string_view name = EverydayName(function); !name.empty()) return std::string(name);
  if (function.kind == FunctionKind::kNative) return ShortSignature(function.name);
  if (function.kind == FunctionKind::kRegExp) return "/" + std::string(function.name) + "/";
  return std::string(function.name);
}

std::string NameOrPlace(const SourceFunction& function) {
  if (function.name != kAnonymousName || function.file.empty()) return ShortName(function);
  return ShortPlace(BaseName(ReadableName(function.file)), function.line, "");
}

std::string EngineLabel(const Thread& thread) {
  return thread.runtime + (thread.runtime.empty() || thread.engine.empty() ? "" : ", ") +
         thread.engine;
}

std::string ShortPath(std::string_view name, std::string_view working_folder) {
  std::string file = StartsWithDrive(working_folder) ? PathOrUrl(name) : ReadableName(name);
  if (const Package package = FindPackage(file); package.is_in_node_modules)
    return file.substr(package.start);
  if (std::string_view below = file; working_folder.size() > 1 &&
                                     ConsumePrefix(below, working_folder) &&
                                     ConsumePrefix(below, "/")) {
    return std::string(below);
  }
  return file;
}

std::string ShortPlace(std::string_view file, uint32_t line, std::string_view working_folder) {
  std::string place = file.empty() && line != 0 ? "(eval)" : ShortPath(file, working_folder);
  if (line != 0) place.append(":").append(std::to_string(line));
  return place;
}

std::string ShortPlace(const SourceFunction& function, std::string_view working_folder) {
  if (function.kind == FunctionKind::kLibrary) return "no symbol";
  if (function.kind == FunctionKind::kNative) return std::string(BaseName(function.file));
  if (function.file.empty() && function.line == 0 && function.category != Category::kUnknown)
    return std::string(NameOf(function.kind));
  return ShortPlace(function.file, function.line, working_folder);
}

bool AnswersTo(const SourceFunction& function, std::string_view query) {
  if (function.name == query || ShortName(function) == query) return true;
  if (function.kind == FunctionKind::kNative && ShortSignature(function.name) == query) return true;
  const size_t colon = query.rfind(':');
  if (colon == std::string_view::npos || function.line == 0 ||
      ParseInteger(query.substr(colon + 1)) != function.line)
    return false;
  const std::string_view tail = query.substr(0, colon);
  // The names of webpack's modules end in a question mark, which nobody would type.
  const std::string_view without_query = function.file.substr(0, function.file.find('?'));
  return EndsWithPath(function.file, tail) || EndsWithPath(ReadableName(without_query), tail);
}

std::string ProgramName(const View& view) {
  if (view.threads.empty()) return "";
  const Thread& first = *view.threads.front().row;
  // A name in brackets, such as "[eval]", is not a file and would make a poor title.
  if (first.has_common_clock && first.is_main() && !first.script.empty() &&
      !first.script.starts_with('['))
    return first.script;
  Table<ViewFunctionId, Weight> weights(view.functions.size());
  // About a thousand samples are enough to find the heaviest function.
  const size_t stride = view.samples.size() / 1000 + 1;
  for (size_t i = 0; i < view.samples.size(); i += stride) {
    ViewFunctionId outermost = kNo<ViewFunctionId>;
    for (PathId path = view.samples[i].path; path != PathTree::kRoot;
         path = view.paths.parent(path)) {
      if (view.FunctionAt(path).category == Category::kApp && !view.FunctionAt(path).file.empty())
        outermost = view.FunctionIdAt(path);
    }
    if (outermost != kNo<ViewFunctionId>) weights[outermost] += view.samples[i].weight();
  }
  const auto heaviest = std::max_element(weights.begin(), weights.end());
  if (heaviest == weights.end() || heaviest->ticks == 0) return std::string(BaseName(first.input));
  const auto id = static_cast<ViewFunctionId>(heaviest - weights.begin());
  return std::string(BaseName(ReadableName(view.functions[id].file)));
}

std::string QuoteForShell(std::string_view word, std::string_view working_folder) {
  const bool is_windows = StartsWithDrive(working_folder);
  const auto is_plain = [&](char c) {
    return IsDigit(c) || IsLetter(c) || Contains(is_windows ? "_-./:\\" : "_-./:@,=+%", {&c, 1});
  };
  if (!word.empty() && AllOf(word, is_plain)) return std::string(word);
  const char quote = is_windows ? '"' : '\'';
  const std::string_view escaped_quote = is_windows ? R"("")" : R"('\'')";
  std::string quoted(1, quote);
  for (const char& c : word) quoted += c == quote ? escaped_quote : std::string_view(&c, 1);
  return quoted + quote;
}

}  // namespace tickscope::internal
