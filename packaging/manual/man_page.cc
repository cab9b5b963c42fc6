#include <string>

#include "cli/command.h"
#include "manual.h"

namespace tickscope::internal {
namespace {

// Text that roff prints as it is, so that it can be copied into a shell.
std::string Roff(std::string_view text) {
  std::string out = "\\&";
  for (const char c : text) {
    switch (c) {
      case '\\':
        out += "\\e";
        break;
      case '-':
        out += "\\-";
        break;
      case '\'':
        out += "\\(aq";
        break;
      case '`':
        out += "\\(ga";
        break;
      case '^':
        out += "\\(ha";
        break;
      case '~':
        out += "\\(ti";
        break;
      case '|':
        out += "|\\:";
        break;
      default:
        out += c;
    }
  }
  return out;
}

void WriteManOptions(std::span<const Option> options, Sink& out) {
  for (const Option& option : options) {
    out.Write(".TP\n");
    if (!option.alias.empty()) out.Print("\\fB{}\\fR, ", Roff(option.alias));
    out.Print("\\fB{}\\fR{}\\fI{}\\fR\n{}\n", Roff(option.name), option.needs_value() ? " " : "",
              Roff(option.value), Roff(option.help));
  }
}

void WriteManSection(const Command& command, Sink& out) {
  out.Print(".SS {}\n\\fBtickscope {}\\fR [OPTIONS] {}\n.PP\n{}\n", command.name, command.name,
            Roff(command.operands), Roff(command.description));
  if (!command.takes_shared_options) out.Write("It takes none of the shared options.\n");
  WriteManOptions(command.options, out);
  if (!command.examples.empty()) out.Write(".PP\nExamples:\n");
  for (const Example& example : command.examples)
    out.Print(".TP\n\\fB{}\\fR\n{}\n", Roff(example.command), Roff(example.purpose));
}

}  // namespace

void WriteManPage(Sink& out) {
  out.Write(R"(.TH TICKSCOPE 1 "" "tickscope )" TICKSCOPE_VERSION R"(" "User Commands"
.nh
.ad l
.SH NAME
tickscope \- show where a JavaScript program's time went
.SH SYNOPSIS
\fBtickscope\fR [\fICOMMAND\fR] [\fIINPUT\fR...] [\fIOPTIONS\fR]
.SH DESCRIPTION
Records and reads profiles of JavaScript engines, such as the logs of \fBnode \-\-prof\fR.
An input is a file, a folder, or \- for standard input; it may be compressed with gzip or zstd.
With no input, the newest run's logs in the current folder are read.
Results go to standard output, and notes to standard error.
.SH COMMANDS
The first is the default.
)");
  for (const Command& command : AllCommands()) WriteManSection(command, out);
  out.Write(".SH SHARED OPTIONS\nA command's own option of the same name takes precedence.\n");
  WriteManOptions(SharedOptions(), out);
  out.Write(R"(.SH EXIT STATUS
.TP
.B 0
Done, perhaps with warnings.
.TP
.B 1
An input or the output cannot be used.
.TP
.B 2
Wrong usage.
.TP
.B 3
\fBdiff\fR found the slowdown that it was asked to fail on.
.PP
\fBrun\fR exits with the status of its command.
.SH ENVIRONMENT
.TP
.B NO_COLOR
If set, the output has no colour.
.SH SEE ALSO
\fBnode\fR(1), and the manual in \fI/usr/share/doc/tickscope\fR.
)");
}

}  // namespace tickscope::internal
