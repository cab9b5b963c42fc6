#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/io/sink.h"
#include "base/notes.h"
#include "cli/arguments.h"
#include "import/import_options.h"
#include "load/recorded_run.h"
#include "load/tolerance.h"
#include "os/terminal.h"
#include "present/tables/result_writer.h"
#include "source/source_reader.h"
#include "symbols/symbol_source.h"
#include "view/filter.h"
#include "view/view.h"

namespace tickscope::internal {

// One invocation of one command. It holds the arguments and the notes, and carries out the steps
// that the shared options govern: loading, filtering and printing.
class Session {
 public:
  explicit Session(Arguments arguments);
  ~Session();

  const Arguments& arguments() const { return arguments_; }
  Notes& notes() { return notes_; }
  RecordedRuns& runs() { return runs_; }
  bool wants_json() const { return arguments_.Has("--json"); }

  // What --json, --limit and the terminal ask of a result that goes to `stream`.
  ResultOptions result_options(Stream stream = Stream::kOutput) const;
  size_t Limit(size_t usual_rows) const { return result_options().Limit(usual_rows); }

  // Writes a result in the format that the user asked for, to output() or to standard error.
  void Print(const Result& result, Stream stream = Stream::kOutput);

  // The same for a result that quotes source text. It gets the reader of that text, and the user is
  // told of scripts that have changed since they were sampled.
  using SourceResult = std::function<void(SourceReader&, ResultWriter&)>;
  void PrintWithSource(const View& view, const SourceResult& result,
                       Stream stream = Stream::kOutput);

  // The filter that the shared options describe. The first call builds it, checks the other shared
  // options too, and throws UsageError for a bad one. So call it before anything slow.
  const Filter& filter();

  // The files that the operands stand for, or those of the newest run in the working folder.
  const std::vector<std::string>& InputFiles();

  // Reads `files` with --measure, --symbols, --strict and --jobs applied, showing progress. The
  // profile lasts as long as the session. Throws Error if one of the files is the output.
  const Profile& Load(const std::vector<std::string>& files, ImportOptions options = {});

  // As Load(), but passes no file over, and also throws Error if a part of one is missing.
  const Profile& LoadWhole(const std::vector<std::string>& files);

  // Frees what Load() has read. Its profiles and their views must no longer be used.
  void ForgetProfiles() {
    sources_.reset();
    profiles_.clear();
  }

  // Applies filter(), or the given filter, to a profile. LoadView() loads the input files first.
  View ViewOf(const Profile& profile, Detail detail);
  View LoadView(Detail detail);
  View ViewOf(const Profile& profile, const Filter& filter, Detail detail);
  // For one more view of samples whose notes the user has heard already.
  View QuietViewOf(const Profile& profile, const Filter& filter, Detail detail);

  // The reader of source text and source maps for the profile that was viewed last.
  SourceReader& sources() { return *sources_; }

  // Notes the sampled scripts that have changed on disk. PrintWithSource() does this itself.
  void NoteChangedSources(const View& view);

  Tolerance tolerance() const { return {arguments_.Operands(), arguments_.Has("--strict")}; }
  SymbolSource& symbols();

  // For commands whose --output names a folder. output() is then standard output.
  void TakeOutputForFolder() { output_path_ = "-"; }

  // The --output file or standard output, opened on first use.
  Sink& output();
  TextStyle output_style() const;

  // Throws OutputError if --output names one of `inputs`, a file that an option reads, or a file of
  // a recorded run.
  void RefuseToOverwrite(const std::vector<std::string>& inputs) const;

  // Completes the output. Without this call, an output file never appears.
  void CloseOutput();

 private:
  bool writes_to_file() const { return output_path_ != "-"; }
  const std::shared_ptr<SourceReader>& SourcesOf(const Profile& profile);
  const Profile& Load(const std::vector<std::string>& files, ImportOptions options,
                      std::vector<std::string> required, Notes& notes);

  Arguments arguments_;
  std::string output_path_ = arguments_.Value("--output").value_or("-");
  Notes notes_;
  RecordedRuns runs_;
  std::optional<Filter> filter_;
  std::vector<std::string> input_files_;
  std::vector<std::unique_ptr<Profile>> profiles_;
  std::shared_ptr<SourceReader> sources_;
  std::unique_ptr<SymbolSource> symbols_;
  std::unique_ptr<Sink> output_;
};

}  // namespace tickscope::internal
