#include "cli/html_output.h"

#include <fcntl.h>
#include <spawn.h>
#include <unistd.h>

#include <array>
#include <cstdlib>
#include <cstring>

#include "cli/bytecode_step.h"
#include "cli/shared_options.h"
#include "present/words/process_line.h"
#include "present/words/units.h"
#include "view/source_notes.h"

extern char** environ;  // NOLINT(readability-redundant-declaration): macOS has it in no header.

namespace tickscope::internal {
namespace {

std::string DescribeEmbeddedSource(const EmbeddedSource& source) {
  if (source.files == 0) return "it holds no source text";
  const auto kilobytes = static_cast<double>(source.bytes) / 1000;
  const std::string size = kilobytes < 999 ? fmt::format("{:.1f} kB", kilobytes)
                                           : fmt::format("{:.1f} MB", kilobytes / 1000);
  return fmt::format("it holds the source text of {} ({}), which --no-source leaves out",
                     FormatCount(source.files, "file"), size);
}

// Does not wait: a browser may run for hours.
void OpenInBrowser(const std::string& path, Notes& notes) {
#ifdef __APPLE__
  std::string program = "open";
#else
  std::string program = "xdg-open";
#endif
  if (const char* chosen = std::getenv("BROWSER"); chosen != nullptr && *chosen != '\0')
    program = chosen;
  std::string file = path.starts_with('/') ? path : "./" + path;
  const std::array<char*, 3> words = {program.data(), file.data(), nullptr};
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (const int descriptor : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
    posix_spawn_file_actions_addopen(&actions, descriptor, "/dev/null", O_RDWR, 0);
  pid_t child = 0;
  const int error = posix_spawnp(&child, program.c_str(), &actions, nullptr, words.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error == 0) return;
  notes.Add("no-browser", fmt::format("cannot start {}: {}; open the page by hand, or set BROWSER",
                                      program, std::strerror(error)));
}

}  // namespace

HtmlPage StartPage(const Session& session) {
  return HtmlPage({.with_source = !session.arguments().Has("--no-source"),
                   .working_folder = session.output_style().working_folder,
                   .jobs = ScanOptionsFrom(session.arguments()).jobs});
}

void AddToPage(Session& session, const Profile& profile, std::string label, HtmlPage& page) {
  const View view = session.ViewOf(profile, Detail::kLine);
  if (!session.arguments().Has("--no-source")) NoteChangedScripts(view, session.notes());
  if (const auto sentences = ExplainBusyPool(MeasureCpuUse(view)); !sentences.empty())
    session.notes().Add("busy-pool", sentences.front() + " " + sentences.back());
  page.AddProfile(std::move(label), view, session.filter(), LoadListings(session, profile));
}

void DeliverPage(Session& session, HtmlPage& page, const Diff* diff, const std::string& path) {
  const auto out = path == "-" ? OpenDescriptorSink(STDOUT_FILENO, "stdout") : OpenFileSink(path);
  page.Write(session.notes(), diff, *out);
  out->Close();
  session.notes().Add("wrote-page", fmt::format("wrote {}; {}", path == "-" ? "the page" : path,
                                                DescribeEmbeddedSource(page.source())));
  if (session.arguments().Has("--open")) OpenInBrowser(path, session.notes());
}

}  // namespace tickscope::internal
