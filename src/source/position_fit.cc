#include "source/position_fit.h"

#include <algorithm>
#include <map>
#include <string>

#include "base/lists.h"
#include "base/text/strings.h"
#include "model/vocabulary.h"
#include "source/maps/original_name.h"

namespace tickscope::internal {
namespace {

// V8 places a function at the bracket before its parameters, at the `async` or only parameter of an
// arrow function, or at the `class` of a class that has no constructor.
bool CanStartFunction(std::string_view line_units, uint32_t column) {
  if (column > line_units.size()) return false;
  std::string_view rest = line_units.substr(column - 1);
  if (rest.starts_with('(')) return true;
  if (column > 1 && IsWordUnit(line_units[column - 2])) return false;
  const std::string_view word =
      rest.substr(0, std::find_if_not(rest.begin(), rest.end(), IsWordUnit) - rest.begin());
  rest = Trim(rest.substr(word.size()));
  return word == "async" || word == "class" ||
         (!word.empty() && (rest.starts_with("=>") || rest.starts_with("/*")));
}

// From Node 22, the code that initialises a class's fields has the name of the class, and starts at
// the class's brace or at one of the fields.
bool CanStartInitializer(std::string_view line_units, uint32_t column, std::string_view name,
                         std::string_view script) {
  if (!StartsToken(line_units, column - 1)) return false;
  const std::string word(name);
  if (name == kAnonymousName) {
    const std::string_view rest = line_units.substr(column - 1);
    return rest.starts_with("static") || rest.starts_with('#') || rest.starts_with('{');
  }
  return Contains(script, "class " + word) || Contains(script, word + " = class") ||
         Contains(script, word + "=class");
}

// Whether the function is one that a person wrote. The others are the top level of a script, and
// those with names such as "<static_initializer>" or Jest's "Object.<anonymous>".
bool HasParameterList(const ProfiledPositions::FunctionStart& function) {
  return function.position.column != 0 && function.position != LineColumn{1, 1} &&
         !function.name.ends_with('>');
}

bool FunctionsFit(const ProfiledPositions& positions, ScriptText& text, uint32_t wrapper_units) {
  std::map<uint32_t, std::string> units_by_line;  // A bundle has all its functions on a few lines.
  return AllOf(positions.functions, [&](const ProfiledPositions::FunctionStart& function) {
    if (!HasParameterList(function)) return true;
    const auto [line, column] = function.position;
    const auto [at, is_new] = units_by_line.try_emplace(line);
    if (is_new) at->second = OneBytePerUnit(text.Line(line));
    if (CanStartFunction(at->second, column) ||
        CanStartInitializer(at->second, column, function.name, text.bytes()))
      return true;
    if (line != 1) return false;
    return column > wrapper_units ? CanStartFunction(at->second, column - wrapper_units)
                                  : function.name == kAnonymousName;
  });
}

// V8 gives a few samples the line of an inlined function from another script, so a text is refused
// only if at least five samples, and more than a third of all, are on lines without code.
bool SamplesFit(const ProfiledPositions& positions, ScriptText& text) {
  constexpr size_t kMostBytesOfLine = 200;
  std::map<uint32_t, size_t> samples_by_line;
  for (const uint32_t line : positions.sampled_lines) ++samples_by_line[line];
  size_t without_code = 0;
  for (const auto& [line, samples] : samples_by_line) {
    // The top level of a script is charged to its first line, whatever that holds.
    if (line == 1) continue;
    const std::string start = text.Line(line, kMostBytesOfLine);
    if (Trim(start).empty() || Trim(start).starts_with("//")) without_code += samples;
  }
  return without_code < 5 || without_code * 3 <= positions.sampled_lines.size();
}

}  // namespace

bool PositionsFit(const ProfiledPositions& positions, ScriptText& text, uint32_t wrapper_units) {
  return FunctionsFit(positions, text, wrapper_units) && SamplesFit(positions, text);
}

}  // namespace tickscope::internal
