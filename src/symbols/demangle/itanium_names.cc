#include <cxxabi.h>

#include <bit>
#include <cstdlib>

#include "base/text/strings.h"
#include "symbols/demangle/name_schemes.h"

namespace tickscope::internal {
namespace {

// GNU's demangler, and so `nm`, refuses longer names.
constexpr size_t kMaxMangledBytes = 1024;
// A name counts as cheap if its demangled text cannot be longer than 2^24 bytes.
constexpr size_t kMaxCheapSizeBits = 24;

std::string_view WithoutVersion(std::string_view name) { return name.substr(0, name.find('@')); }

// Whether `text` starts with what follows the S or T of a back reference: "_", "0_", "1A_".
bool StartsWithReferenceNumber(std::string_view text) {
  for (const char c : text) {
    if (!IsDigit(c) && (c < 'A' || c > 'Z')) return c == '_';
  }
  return false;
}

}  // namespace

bool IsItaniumName(std::string_view name) {
  return (name.starts_with("_Z") || name.starts_with("_GLOBAL_")) &&
         WithoutVersion(name).size() <= kMaxMangledBytes &&
         name.find('\0') == std::string_view::npos;
}

// Counts the constructs that can multiply the text. It does not parse the name, so the same letters
// inside an identifier count too, which can only make a cheap name seem risky.
bool IsCheapToDemangle(std::string_view name) {
  name = WithoutVersion(name);
  size_t substitutions = 0, parameters = 0, scopes = 0, packs = 0;
  for (size_t i = 0; i < name.size(); ++i) {
    const std::string_view rest = name.substr(i + 1);
    const char c = name[i];
    if (c == 'S' && StartsWithReferenceNumber(rest)) ++substitutions;
    if (c == 'T' && StartsWithReferenceNumber(rest)) ++parameters;
    if (c == 'Z' || (c == 'c' && rest.starts_with('v'))) ++scopes;
    if ((c == 'D' || c == 's') && rest.starts_with('p')) ++packs;
  }
  // A reference at most doubles the text. Template parameters can do so anew in each nested scope,
  // and a pack expansion repeats its pattern for each of fewer arguments than the name has bytes.
  const size_t size_bits = std::bit_width(name.size());
  const size_t growth_bits =
      parameters == 0 ? substitutions : (substitutions + parameters) * scopes + packs * size_bits;
  return size_bits + growth_bits <= kMaxCheapSizeBits;
}

std::string DemangleItanium(std::string_view name) {
  const std::string mangled(WithoutVersion(name));
  char* const text = abi::__cxa_demangle(mangled.c_str(), nullptr, nullptr, nullptr);
  if (text == nullptr) return std::string(name);
  std::string readable = text;
  std::free(text);
  return readable.append(name.substr(mangled.size()));
}

}  // namespace tickscope::internal
