#include <functional>

#include "analysis/profile_sum.h"
#include "base/error.h"
#include "base/io/gzip_sink.h"
#include "base/text/strings.h"
#include "cli/commands/commands.h"
#include "cli/session.h"
#include "cli/terminal.h"
#include "export/exporters.h"
#include "load/find_inputs.h"
#include "os/files/file_sinks.h"
#include "os/files/real_files.h"
#include "present/words/units.h"
#include "run_folder/run_file.h"
#include "view/build_view.h"

namespace tickscope::internal {
namespace {

struct SkippedInput {
  std::string input;
  std::string reason;
};

// Calls `read`, and returns whether it succeeded. With --skip-damaged, an Error that is the fault
// of `inputs` adds them to `skipped`. A fault of the machine always stops the work.
bool ReadOrSkip(const Session& session, const std::vector<std::string>& inputs,
                std::vector<SkippedInput>& skipped, const std::function<void()>& read) {
  try {
    read();
    return true;
  } catch (const ReadFault&) {
    throw;
  } catch (const OutputError&) {
    throw;
  } catch (const UsageError&) {
    throw;
  } catch (const Error& error) {
    if (!session.arguments().Has("--skip-damaged")) throw;
    for (const std::string& input : inputs) skipped.push_back({input, error.what()});
    return false;
  }
}

// The files of each profile that the operands stand for.
std::vector<std::vector<std::string>> ListProfiles(Session& session,
                                                   std::vector<SkippedInput>& skipped) {
  return GroupIntoRuns(session.runs(), session.arguments().Operands(), session.notes(),
                       [&](const std::string& path, const std::function<void()>& list) {
                         ReadOrSkip(session, {path}, skipped, list);
                       });
}

void AddProfile(Session& session, const std::vector<std::string>& files, ProfileSum& sum,
                std::vector<SkippedInput>& skipped) {
  const std::string folder = FolderOf(files.front());
  const Profile* profile = nullptr;
  if (ReadOrSkip(session, FindRunFile(RealFiles(), folder) ? std::vector{folder} : files, skipped,
                 [&] { profile = &session.LoadWhole(files); })) {
    // This is no damage: which of the two kinds is wanted is for --measure to say.
    sum.RequireSameMeasure(*profile, files.front());
    sum.Add(session.ViewOf(*profile, Detail::kLine));
  }
  session.ForgetProfiles();
}

void WriteMergedProfile(const Profile& profile, Session& session) {
  const auto gzip = OpenGzipSink(session.output());
  ExportPprof(BuildView(profile, {}, Detail::kLine, session.notes()), *gzip, session.notes());
  gzip->Close();
  session.CloseOutput();
}

void DescribeMerge(uint64_t profiles, const std::vector<SkippedInput>& skipped, ResultWriter& out) {
  out.Field("profiles", profiles).Say("Merged " + FormatCount(profiles, "profile") + ".");
  ResultTable table(out, {.key = "skipped", .title = "Skipped"});
  for (const auto& [input, reason] : skipped)
    table.Row().Field("input", input).Column("", "reason", reason);
  table.End();
}

int RunMerge(Session& session) {
  if (session.arguments().Operands().empty() ||
      session.arguments().Value("--output").value_or("-") == "-")
    throw UsageError("merge needs inputs and an output file: merge INPUT... -o FILE.pprof");
  // A fault in an option must show here, or it would be taken for damage in every input.
  session.filter();
  session.symbols();
  session.RefuseToOverwrite(session.arguments().Operands());

  if (session.filter().only_app || !session.filter().hide.empty()) {
    session.notes().Add("merged-hidden",
                        "the merged profile lacks the hidden frames, so its categories will be "
                        "those of the frames that are left");
  }

  ProfileSum sum;
  std::vector<SkippedInput> skipped;
  for (const std::vector<std::string>& files : ListProfiles(session, skipped))
    AddProfile(session, files, sum, skipped);
  const int64_t profiles = sum.profile_count();
  WriteMergedProfile(std::move(sum).Finish(), session);

  ResultOptions options = session.result_options();
  options.style = StyleFor(Stream::kOutput);
  const auto standard_output = OpenFileSink("-");
  WriteResult(options, *standard_output,
              [&](ResultWriter& out) { DescribeMerge(profiles, skipped, out); });
  standard_output->Close();
  return 0;
}

}  // namespace

Command MergeCommand() {
  return {
      .name = "merge",
      .answers = "Many profiles, added up into one small file",
      .operands = "INPUT... -o FILE",
      .description =
          "Writes a pprof file with the sum of the inputs, without their threads and times. "
          "Every command that needs no times reads it, and `diff` compares the mean of its "
          "profiles. The files of one process are one profile, and so is a folder that "
          "`tickscope run` made. A profile with any damage stops the work.",
      .options = {{"--skip-damaged", "", "List each damaged profile, and leave all of it out"}},
      .examples = {{"tickscope merge hosts/ -o monday.pprof", "A day's profiles"},
                   {"tickscope merge days/*.pprof -o week.pprof", "Merged profiles merge again"}},
      .run = RunMerge};
}

}  // namespace tickscope::internal
