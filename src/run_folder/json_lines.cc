#include "run_folder/json_lines.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>

#include "base/error.h"
#include "base/limits.h"
#include "base/text/strings.h"

namespace tickscope::internal {
namespace {

[[noreturn]] void FailToAddLine(const std::string& path) {
  throw Error(
      fmt::format("{}: cannot write: {}; name another folder with -o", path, LastSystemError()));
}

bool IsHeaderOf(const JsonLinesFormat& format, Json line, const std::string& path) {
  const int64_t version = line["version"].Integer().value_or(0);
  if (line["format"].String() != format.name || version < 1) return false;
  if (version <= format.version) return true;
  throw Error(fmt::format(
      "{}: the run is stored in version {} of the format, and this tickscope reads version {}; "
      "update tickscope",
      path, version, format.version));
}

}  // namespace

JsonLinesWriter::JsonLinesWriter(std::string path, Mode mode)
    : path_(std::move(path)),
      descriptor_(open(
          path_.c_str(),
          O_WRONLY | O_APPEND | O_CLOEXEC | (mode == Mode::kCreate ? O_CREAT | O_EXCL : 0), 0666)) {
  if (descriptor_ < 0) FailToAddLine(path_);
}

JsonLinesWriter::~JsonLinesWriter() { close(descriptor_); }

void JsonLinesWriter::Add(std::string_view json) {
  const std::string line = std::string(json) + "\n";
  errno = ENOSPC;  // For a write that takes only part of the line.
  if (write(descriptor_, line.data(), line.size()) != std::ssize(line)) FailToAddLine(path_);
}

// NOLINTNEXTLINE(readability-make-member-function-const): it changes the file.
void JsonLinesWriter::Reserve() {
  constexpr off_t kReservedBytes = 16 << 10;
  fallocate(descriptor_, FALLOC_FL_KEEP_SIZE, 0, kReservedBytes);
}

std::optional<Micros> ReadMicros(Json value) {
  const auto number = value.Integer();
  return number >= 0 && number <= kMaxMicros ? number : std::nullopt;
}

std::optional<JsonDocument> ParseJsonLine(std::string_view line) {
  try {
    return JsonDocument(std::string(line), "");
  } catch (const Error&) {
    return std::nullopt;
  }
}

bool ForEachJsonLine(std::string_view text, const JsonLinesFormat& format, const std::string& path,
                     Notes& notes, const std::function<void(Json)>& visit) {
  bool has_header = false;
  for (uint64_t number = 1; !text.empty(); ++number) {
    const size_t end = text.find_first_of("\r\n");
    const std::string_view line = Trim(text.substr(0, end));
    text.remove_prefix(std::min(end, text.size()));
    ConsumePrefix(text, "\r");
    ConsumePrefix(text, "\n");
    if (line.empty()) continue;
    const std::optional<JsonDocument> document = ParseJsonLine(line);
    has_header = has_header || (document && IsHeaderOf(format, document->root(), path));
    if (!has_header) return false;
    if (document) {
      visit(document->root());
    } else if (end != std::string_view::npos) {
      notes.Add("damaged-run-line", "skipped a line that is not one whole JSON value",
                {path, number});
    }
  }
  return has_header;
}

}  // namespace tickscope::internal
