#include "import/v8/records/library_record.h"

#include "base/text/strings.h"
#include "import/v8/scan/fields.h"

namespace tickscope::internal {
namespace {

constexpr uint64_t kFourGiB = uint64_t{1} << 32;

// Removes ",<field>" from the end of `text` and returns the field.
std::string_view TakeLastField(std::string_view& text) {
  const size_t comma = text.rfind(',');
  const std::string_view field = text.substr(comma + 1);
  text = text.substr(0, comma == std::string_view::npos ? 0 : comma);
  return field;
}

bool IsWindowsLibrary(std::string_view path) {
  return path.ends_with(".exe") || path.ends_with(".dll") || path.ends_with(".EXE") ||
         path.ends_with(".DLL");
}

// Whether the start of a macOS library holds its slide twice, if the numbers can tell. A program is
// linked at 4 GiB, a library of its own at 0, and the code follows a header. So if the slide was
// added only once, taking it off twice leads to an address before the file. The system's libraries
// are linked at any address from 6 GiB up, and tell nothing.
std::optional<bool> HoldsSlideTwice(uint64_t start, uint64_t slide) {
  constexpr uint64_t kLargestHeader = 64 << 10;
  constexpr uint64_t kSystemLibraries = kFourGiB + kFourGiB / 2;
  if (slide <= kLargestHeader) return std::nullopt;
  if (slide >= start) return false;
  const uint64_t less_one = start - slide;
  if (slide >= kFourGiB) return less_one > slide;
  if (less_one >= kSystemLibraries) return std::nullopt;
  return less_one > kFourGiB + slide;
}

}  // namespace

// The fields are path,start,end[,slide]. They are read from the right, because old versions do not
// escape the commas in a path.
std::optional<LibraryRecord> ParseLibraryRecord(std::string_view fields, Dialect& dialect) {
  std::string_view last = TakeLastField(fields);
  std::optional<int64_t> slide = 0;
  if (!last.starts_with("0x")) {
    slide = ParseInteger(last);
    last = TakeLastField(fields);
  }
  const auto end = ParseHex(last);
  const auto start = ParseHex(TakeLastField(fields));
  if (!start || !end || !slide || fields.empty()) return std::nullopt;
  LibraryRecord library{fields, {*start, *end}, static_cast<uint64_t>(*slide)};
  const bool is_windows = IsWindowsLibrary(Unquote(fields));
  // A range that was cut to 32 bits may have wrapped. NativeModules finds the missing halves.
  if (is_windows && *end < *start && *start < kFourGiB) library.range.end += kFourGiB;
  if (library.range.end < *start) return std::nullopt;

  dialect.saw_quotes |= Unquote(fields) != fields;
  dialect.is_windows |= is_windows;
  if (!dialect.saw_slide_twice && *slide > 0)
    dialect.saw_slide_twice = HoldsSlideTwice(*start, library.slide);
  if (dialect.adds_slide_twice())
    library.range = {*start - library.slide, library.range.end - library.slide};
  return library;
}

}  // namespace tickscope::internal
