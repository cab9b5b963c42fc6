#include "record/engines/listing_filter.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <utility>

#include "base/text/strings.h"

namespace tickscope::internal {
namespace {

bool IsListedInstruction(std::string_view line) {
  return ConsumePrefix(line, "[") && ParseInteger(Trim(TakeUntil(line, ']'))) &&
         line.starts_with(' ');
}

bool IsListedTableRow(std::string_view line) {
  if (line.starts_with('\t'))
    return Contains(line, " => ") || Contains(line, "{ start: [") || line.starts_with("\t\t\"");
  return line == "      }" || (line.starts_with("  ") && Contains(line, " = "));
}

// What must still come before the strings that start in `text` have ended.
std::string_view AwaitedAfter(std::string_view text) {
  constexpr std::string_view kStringEnd = ", StructureID: ";
  constexpr std::string_view kCaseEnd = "\" => ";
  const size_t string = text.rfind("Bit:(");
  if (string != std::string_view::npos && !Contains(text.substr(string), kStringEnd))
    return kStringEnd;
  return text.starts_with("\t\t\"") && !Contains(text, kCaseEnd) ? kCaseEnd : "";
}

bool IsBlockHeading(std::string_view line) {
  return Contains(line, ":[0x") && Contains(line, " instructions (") && Contains(line, "#");
}

// A heading, "name#hash:[0x...", follows at once on what the program wrote without a line end. The
// name is taken to be one word, or else a module's path.
std::string_view TakeTextBeforeHeading(std::string_view& line) {
  if (!IsBlockHeading(line) || line.starts_with('/')) return {};
  const std::string_view head = line.substr(0, line.find(":[0x"));
  const size_t space = std::min(head.find(" /"), head.find_last_of(" \t\r"));
  if (space == std::string_view::npos) return {};
  return std::exchange(line, line.substr(space + 1)).substr(0, space + 1);
}

void WriteOrDrop(int descriptor, std::string& bytes) {
  for (std::string_view rest = bytes; !rest.empty();) {
    const ssize_t count = write(descriptor, rest.data(), rest.size());
    if (count <= 0) break;
    rest.remove_prefix(count);
  }
  bytes.clear();
}

void FilterUntilEnd(int input, int listing_file) {
  constexpr int kPatienceMs = 50;  // For the rest of a line; a prompt has none.
  JscListingRecogniser recogniser;
  std::array<char, 1 << 16> buffer;
  std::string pending;
  std::string listed;
  std::string passed;
  for (ssize_t count = 0; (count = read(input, buffer.data(), buffer.size())) > 0;) {
    pending.append(buffer.data(), count);
    std::string_view rest = pending;
    while (Contains(rest, "\n")) {
      std::string_view line = TakeUntil(rest, '\n');
      passed.append(TakeTextBeforeHeading(line));
      (recogniser.IsListing(line) ? listed : passed).append(line).push_back('\n');
    }
    pending.erase(0, pending.size() - rest.size());
    WriteOrDrop(listing_file, listed);
    WriteOrDrop(STDERR_FILENO, passed);
    pollfd more{.fd = input, .events = POLLIN};
    if (!pending.empty() && !recogniser.MayBeListing(pending) && poll(&more, 1, kPatienceMs) == 0)
      WriteOrDrop(STDERR_FILENO, pending);
  }
  WriteOrDrop(STDERR_FILENO, pending);
}

[[noreturn]] void BecomeFilter(int input, int listing_file) {
  // It outlives a Ctrl-C, to pass on the program's last words.
  sigset_t all;
  sigfillset(&all);
  sigprocmask(SIG_SETMASK, &all, nullptr);
  dup2(input, STDIN_FILENO);
  dup2(listing_file, STDOUT_FILENO);
  closefrom(STDERR_FILENO + 1);
  FilterUntilEnd(STDIN_FILENO, STDOUT_FILENO);
  _exit(0);
}

}  // namespace

bool JscListingRecogniser::IsListing(std::string_view line) {
  if (!awaited_.empty()) {
    if (const size_t end = line.find(awaited_); end != std::string_view::npos)
      awaited_ = AwaitedAfter(line.substr(end));
    return true;
  }
  if (IsBlockHeading(line)) {
    part_ = Part::kBetween;
    blanks_left_ = 1;
    return true;
  }
  if (part_ == Part::kOutside || !Continues(line)) {
    part_ = Part::kOutside;
    return false;
  }
  awaited_ = AwaitedAfter(line);
  return true;
}

bool JscListingRecogniser::Continues(std::string_view line) {
  if (line.empty()) {
    part_ = Part::kBetween;
    return blanks_left_-- > 0;
  }
  blanks_left_ = 1;
  if (line.starts_with("bb#") || line.starts_with("Predecessors: [")) {
    part_ = Part::kInstructions;
  } else if (line.starts_with("Successors: [")) {
    part_ = Part::kBetween;
    blanks_left_ = 2;
  } else if (line == "Identifiers:" || line == "Constants:" || line == "Exception Handlers:" ||
             line.ends_with("Switch Jump Tables:")) {
    part_ = Part::kTable;
  } else {
    return part_ == Part::kInstructions ? IsListedInstruction(line)
                                        : part_ == Part::kTable && IsListedTableRow(line);
  }
  return true;
}

bool JscListingRecogniser::MayBeListing(std::string_view start) const {
  return part_ == Part::kInstructions || part_ == Part::kTable || Contains(start, ":[0x");
}

bool DivertJscListings(const std::string& path) {
  std::array<int, 2> ends{};
  if (fcntl(STDERR_FILENO, F_GETFD) < 0 || pipe2(ends.data(), O_CLOEXEC) != 0) return false;
  const int file = open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
  // Forked twice, so that the engine does not find a child that it never started.
  const pid_t child = file >= 0 ? fork() : -1;
  if (child == 0) {
    const pid_t filter = fork();
    if (filter == 0) BecomeFilter(ends[0], file);
    _exit(filter > 0 ? 0 : 1);
  }
  int status = 0;
  if (child > 0) waitpid(child, &status, 0);
  const bool is_running = child > 0 && status == 0;
  if (is_running) dup2(ends[1], STDERR_FILENO);
  for (const int descriptor : {ends[0], ends[1], file}) close(descriptor);
  return is_running;
}

}  // namespace tickscope::internal
