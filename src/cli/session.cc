#include "cli/session.h"

#include "base/error.h"
#include "base/text/strings.h"
#include "cli/shared_options.h"
#include "cli/terminal.h"
#include "load/find_inputs.h"
#include "load/load.h"
#include "load/require_whole.h"
#include "os/files/file_sinks.h"
#include "os/files/real_files.h"
#include "os/isolated_work.h"
#include "present/words/units.h"
#include "run_folder/run_file.h"
#include "view/build_view.h"
#include "view/source_notes.h"

namespace tickscope::internal {
namespace {

// The size of all the files, for the progress bar. It is 0 if one has no known size, as a pipe.
uint64_t TotalBytes(const std::vector<std::string>& files) {
  uint64_t total = 0;
  for (const std::string& file : files) {
    const std::optional<FileStatus> status = RealFiles().Status(file);
    if (!status || status->kind != FileStatus::Kind::kRegular) return 0;
    total += status->size_bytes;
  }
  return total;
}

// Refuses an output whose name belongs to a recorded run. This holds even if that run is not being
// read, and even if the file does not exist yet, because it would later be taken for part of the
// run.
void RefuseToWriteIntoRun(const std::string& output) {
  const std::string path = RealFiles().RealPath(output);
  const std::string_view name = BaseName(path);
  if (name == kRunFileName ||
      (IsNamedAsPartOfRun(name) && FindRunFile(RealFiles(), FolderOf(path)))) {
    throw OutputError(output +
                      ": that name belongs to a recorded run, whose files are never overwritten; "
                      "name another output");
  }
}

}  // namespace

Session::Session(Arguments arguments) : arguments_(std::move(arguments)), runs_(RealFiles()) {}
Session::~Session() = default;

const Filter& Session::filter() {
  if (!filter_) {
    filter_ = FilterFrom(arguments_);
    arguments_.Count("--limit");
    MeasureChoiceFrom(arguments_);
    if (wants_json() && arguments_.Has("--markdown"))
      throw UsageError("--json and --markdown are two formats; choose one");
    ScanOptionsFrom(arguments_);
  }
  return *filter_;
}

const std::vector<std::string>& Session::InputFiles() {
  if (!input_files_.empty()) return input_files_;
  input_files_ = ExpandFolders(runs_, arguments_.Operands(), notes_);
  if (input_files_.empty()) {
    constexpr size_t kMostNamed = 4;
    const std::vector<std::string> newest = NewestRunIn(RealFiles(), ".");
    input_files_ = ExpandFolders(runs_, newest, notes_);
    std::string names;
    for (size_t i = 0; i < newest.size() && i < kMostNamed; ++i)
      names.append(i == 0 ? "" : ", ").append(newest[i]);
    if (newest.size() > kMostNamed)
      names += " and " + FormatCount(newest.size() - kMostNamed, "more log");
    PrintDiagnostic("reading " + names);
  }
  return input_files_;
}

const Profile& Session::Load(const std::vector<std::string>& files, ImportOptions options) {
  return Load(files, std::move(options), arguments_.Operands(), notes_);
}

const Profile& Session::LoadWhole(const std::vector<std::string>& files) {
  Notes found;
  const Profile& profile = Load(files, {}, files, found);
  RequireWhole(profile, found, files.front());
  for (const Note& note : found.all())
    notes_.Add(note.kind, note.text, {note.file, note.line}, note.count);
  return profile;
}

const Profile& Session::Load(const std::vector<std::string>& files, ImportOptions options,
                             std::vector<std::string> required, Notes& notes) {
  RefuseToOverwrite(files);
  options.scan = ScanOptionsFrom(arguments_);
  options.strict = arguments_.Has("--strict");
  options.symbols = &symbols();
  if (options.measure == MeasureChoice::kDefault) options.measure = MeasureChoiceFrom(arguments_);
  ProgressBar progress(TotalBytes(files));
  const LoadOptions load{std::move(options), std::move(required),
                         [&](uint64_t bytes_read) { progress.Update(bytes_read); }};
  return *profiles_.emplace_back(std::make_unique<Profile>(LoadProfile(runs_, files, load, notes)));
}

View Session::ViewOf(const Profile& profile, Detail detail) {
  return ViewOf(profile, filter(), detail);
}

View Session::ViewOf(const Profile& profile, const Filter& filter, Detail detail) {
  return BuildView(profile, filter, detail, notes_, SourcesOf(profile));
}

View Session::QuietViewOf(const Profile& profile, const Filter& filter, Detail detail) {
  Notes unheard;
  return BuildView(profile, filter, detail, unheard, SourcesOf(profile));
}

const std::shared_ptr<SourceReader>& Session::SourcesOf(const Profile& profile) {
  if (!sources_ || &sources_->profile() != &profile)
    sources_ = std::make_shared<SourceReader>(profile, SourceOptionsFrom(arguments_));
  return sources_;
}

void Session::NoteChangedSources(const View& view) {
  NoteChangedScripts(view, sources_->scripts(), notes_);
}

View Session::LoadView(Detail detail) {
  filter();  // Wrong usage is reported before anything is read.
  return ViewOf(Load(InputFiles()), detail);
}

SymbolSource& Session::symbols() {
  if (symbols_) return *symbols_;
  if (const auto map = arguments_.Value("--symbols")) {
    symbols_ = OpenSymbolMap(RealFiles(), *map, RunInChildProcess);
  } else {
    symbols_ = OpenBinaries(RealFiles(), BinarySearchPathsFrom(arguments_), RunInChildProcess);
  }
  return *symbols_;
}

void Session::RefuseToOverwrite(const std::vector<std::string>& inputs) const {
  if (!writes_to_file()) return;
  RefuseToWriteIntoRun(output_path_);
  const std::optional<FileStatus> output = RealFiles().Status(output_path_);
  if (!output || output->kind != FileStatus::Kind::kRegular) return;
  for (const std::vector<std::string>& paths :
       {inputs, arguments_.Values("--symbols"), arguments_.Values("--source-map"),
        arguments_.Values("--listing")}) {
    for (const std::string& path : paths) {
      if (const auto input = RealFiles().Status(path);
          input && input->identity == output->identity) {
        throw OutputError(output_path_ +
                          ": is also an input, and is never overwritten; name another output");
      }
    }
  }
}

Sink& Session::output() {
  if (!output_) output_ = OpenFileSink(output_path_);
  return *output_;
}

TextStyle Session::output_style() const {
  return StyleFor(writes_to_file() ? std::nullopt : std::optional(Stream::kOutput));
}

ResultOptions Session::result_options(Stream stream) const {
  return {wants_json(), arguments_.Has("--markdown"), arguments_.Count("--limit"),
          stream == Stream::kOutput ? output_style() : StyleFor(stream)};
}

void Session::Print(const Result& result, Stream stream) {
  if (stream == Stream::kOutput) return WriteResult(result_options(), output(), result);
  const auto error = OpenStandardError();
  WriteResult(result_options(stream), *error, result);
  error->Close();
}

void Session::PrintWithSource(const View& view, const SourceResult& result, Stream stream) {
  NoteChangedSources(view);
  Print([&](ResultWriter& out) { result(sources(), out); }, stream);
}

void Session::CloseOutput() {
  if (output_) std::exchange(output_, nullptr)->Close();
}

}  // namespace tickscope::internal
