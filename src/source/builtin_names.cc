#include "source/builtin_names.h"

#include <fmt/core.h>

#include <map>
#include <string>

#include "base/text/strings.h"

namespace tickscope::internal {
namespace {

// V8 names a builtin after its owner and its member: MathFloor, MapPrototypeGet, MapConstructor.
// Members are listed, because V8's helpers have names of the same form.
struct BuiltinOwner {
  std::string_view in_v8;
  std::string_view in_javascript;
  std::string_view statics;
  std::string_view methods;
};

constexpr std::string_view kListMethods =
    "at copyWithin entries every fill filter find findIndex findLast findLastIndex forEach "
    "includes indexOf join keys lastIndexOf map reduce reduceRight reverse slice some sort "
    "toLocaleString toReversed toSorted toString values with";

constexpr BuiltinOwner kBuiltinOwners[] = {
    {"Array", "Array", "from isArray of",
     "concat flat flatMap pop push shift splice toSpliced unshift"},
    {"Array", "Array", "", kListMethods},
    {"TypedArray", "TypedArray", "from of", "set subarray"},
    {"TypedArray", "TypedArray", "", kListMethods},
    {"ArrayBuffer", "ArrayBuffer", "isView", "resize slice transfer"},
    {"Atomics", "Atomics", "add compareExchange exchange load notify store sub wait waitAsync", ""},
    {"BigInt", "BigInt", "asIntN asUintN", "toLocaleString toString"},
    {"Date", "Date", "now parse UTC",
     "getDate getDay getFullYear getHours getMinutes getMonth getSeconds getTime "
     "getTimezoneOffset setDate setFullYear setHours setMonth setTime toDateString toISOString "
     "toJSON toLocaleDateString toLocaleString toLocaleTimeString toString toUTCString"},
    {"Error", "Error", "captureStackTrace", "toString"},
    {"Function", "Function", "", "apply bind call toString"},
    {"Generator", "Generator", "", "next return throw"},
    {"Json", "JSON", "parse stringify", ""},
    {"Map", "Map", "groupBy", "clear delete entries forEach get has keys set values"},
    {"Math", "Math",
     "abs acos asin atan atan2 cbrt ceil cos exp floor hypot imul log log10 log2 max min pow "
     "random round sign sin sqrt tan tanh trunc",
     ""},
    {"Number", "Number", "isFinite isInteger isNaN isSafeInteger parseFloat parseInt",
     "toExponential toFixed toLocaleString toPrecision toString"},
    {"Object", "Object",
     "assign create defineProperties defineProperty entries freeze fromEntries "
     "getOwnPropertyDescriptor getOwnPropertyDescriptors getOwnPropertyNames "
     "getOwnPropertySymbols getPrototypeOf groupBy hasOwn is isFrozen keys seal setPrototypeOf "
     "values",
     "hasOwnProperty isPrototypeOf propertyIsEnumerable toString"},
    {"Promise", "Promise", "all allSettled any race", "catch finally then"},
    {"Proxy", "Proxy", "revocable", ""},
    {"Reflect", "Reflect",
     "apply construct defineProperty deleteProperty get getPrototypeOf has ownKeys set", ""},
    {"RegExp", "RegExp", "", "exec test toString"},
    {"Set", "Set", "", "add clear delete entries forEach has values"},
    {"String", "String", "fromCharCode fromCodePoint raw",
     "at charAt charCodeAt codePointAt concat endsWith includes indexOf lastIndexOf localeCompare "
     "match matchAll normalize padEnd padStart repeat replace replaceAll search slice split "
     "startsWith substr substring toLocaleLowerCase toLocaleUpperCase toLowerCase toUpperCase trim "
     "trimEnd trimStart"},
    {"Symbol", "Symbol", "for", ""},
    {"WeakMap", "WeakMap", "", "delete get has set"},
    {"WeakSet", "WeakSet", "", "add delete has"},
    {"Global", "", "decodeURI decodeURIComponent encodeURI encodeURIComponent escape eval unescape",
     ""},
    {"Collator", "Intl.Collator", "", ""},
    {"DateTimeFormat", "Intl.DateTimeFormat", "", "formatRange formatToParts resolvedOptions"},
    {"DisplayNames", "Intl.DisplayNames", "", "of"},
    {"ListFormat", "Intl.ListFormat", "", "format"},
    {"Locale", "Intl.Locale", "", ""},
    {"NumberFormat", "Intl.NumberFormat", "", "formatRange formatToParts resolvedOptions"},
    {"PluralRules", "Intl.PluralRules", "", "select"},
    {"RelativeTimeFormat", "Intl.RelativeTimeFormat", "", "format"},
    {"Segmenter", "Intl.Segmenter", "", "segment"},
};

constexpr std::pair<std::string_view, std::string_view> kIrregularBuiltins[] = {
    {"CollatorInternalCompare", "Intl.Collator.prototype.compare"},
    {"DateTimeFormatInternalFormat", "Intl.DateTimeFormat.prototype.format"},
    {"NumberFormatInternalFormatNumber", "Intl.NumberFormat.prototype.format"},
    {"FastFunctionPrototypeBind", "Function.prototype.bind"},
    {"RegExpPrototypeMatch", "RegExp.prototype[Symbol.match]"},
    {"RegExpPrototypeMatchAll", "RegExp.prototype[Symbol.matchAll]"},
    {"RegExpPrototypeReplace", "RegExp.prototype[Symbol.replace]"},
    {"RegExpPrototypeSearch", "RegExp.prototype[Symbol.search]"},
    {"RegExpPrototypeSplit", "RegExp.prototype[Symbol.split]"},
    {"RegExpPrototypeTestFast", "RegExp.prototype.test"},
    {"StringPrototypeLocaleCompareIntl", "String.prototype.localeCompare"},
    {"StringPrototypeNormalizeIntl", "String.prototype.normalize"},
    {"StringPrototypeToLowerCaseIntl", "String.prototype.toLowerCase"},
    {"StringPrototypeToUpperCaseIntl", "String.prototype.toUpperCase"},
    {"DatePrototypeToJson", "Date.prototype.toJSON"},
    {"TypedArrayPrototypeSubArray", "TypedArray.prototype.subarray"},
};

// The functions of Node's loader that call V8's compiler, and so own its time.
constexpr std::pair<std::string_view, std::string_view> kLoaderSteps[] = {
    {"compileForInternalLoader", "(loading Node's code)"},
    {"wrapSafe", "(compiling CommonJS)"},
    {"compileSourceTextModule", "(compiling ES module)"},
};

using Spellings = std::map<std::string, std::string, std::less<>>;

std::string Capitalised(std::string_view word) {
  std::string text(word);
  if (text[0] >= 'a') text[0] = static_cast<char>(text[0] - 'a' + 'A');
  return text;
}

Spellings ListSpellings() {
  Spellings spellings;
  for (const auto& [in_v8, name, statics, methods] : kBuiltinOwners) {
    const std::string owner(in_v8);
    if (!name.empty()) spellings[owner + "Constructor"] = name;
    for (const std::string_view member : Split(statics, ' '))
      spellings[owner + Capitalised(member)] =
          fmt::format("{}{}{}", name, name.empty() ? "" : ".", member);
    for (const std::string_view member : Split(methods, ' ')) {
      const std::string spelling = fmt::format("{}.prototype.{}", name, member);
      spellings[fmt::format("{}Prototype{}", owner, Capitalised(member))] = spelling;
      // Only for arrays is the name without "Prototype" the method's too.
      if (owner == "Array") spellings[owner + Capitalised(member)] = spelling;
    }
  }
  for (const auto& [in_v8, spelling] : kIrregularBuiltins) spellings.emplace(in_v8, spelling);
  return spellings;
}

}  // namespace

std::string_view JavaScriptSpelling(const SourceFunction& function) {
  if (function.kind != FunctionKind::kBuiltin && function.kind != FunctionKind::kNative) return {};
  std::string_view name = function.name.substr(0, function.name.find('('));
  ConsumePrefix(name, "v8::internal::");
  const bool has_prefix = ConsumePrefix(name, "Builtins_") ||
                          ConsumePrefix(name, "Builtin_Impl_") || ConsumePrefix(name, "Builtin_");
  if (!has_prefix && function.kind == FunctionKind::kNative) return {};
  static const Spellings spellings = ListSpellings();
  const auto found = spellings.find(name);
  return found == spellings.end() ? std::string_view() : found->second;
}

std::string_view EverydayName(const SourceFunction& function) {
  if (!function.file.starts_with("node:internal/")) return JavaScriptSpelling(function);
  for (const auto& [in_node, meaning] : kLoaderSteps) {
    if (function.name == in_node) return meaning;
  }
  return {};
}

}  // namespace tickscope::internal
