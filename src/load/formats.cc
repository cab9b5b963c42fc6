#include "load/formats.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <span>
#include <variant>

#include "base/error.h"
#include "base/io/decompress.h"
#include "base/limits.h"
#include "base/lists.h"
#include "base/text/json_stream.h"
#include "base/text/strings.h"
#include "import/cpuprofile/cpuprofile_import.h"
#include "import/firefox/gecko_import.h"
#include "import/firefox/processed_import.h"
#include "import/folded/folded_import.h"
#include "import/heapprofile/heapprofile_import.h"
#include "import/hermes/hermes_import.h"
#include "import/jsc/trace.h"
#include "import/perf_script/perf_script_import.h"
#include "import/pprof/pprof_import.h"
#include "import/safari/safari_import.h"
#include "import/samples/samples_import.h"
#include "import/speedscope/speedscope_import.h"
#include "import/trace/trace_import.h"
#include "import/v8/import.h"
#include "import/v8/preprocessed/preprocessed_import.h"
#include "import/v8/scan/record.h"
#include "load/other_files.h"
#include "run_folder/sample_file.h"

namespace tickscope::internal {
namespace {

// How a format is recognised from some evidence, and then read from a source.
template <typename Source, typename... Evidence>
struct FormatReader {
  bool (*recognises)(Evidence...);
  Profile (*read)(Source, const Origin&);
};

// A format that is recognised by its first bytes. Its importer reads the input as it likes.
using ByFirstBytes = FormatReader<Input&, std::string_view>;

// A JSON format that is parsed whole, and recognised by its keys.
using ByJsonKeys = FormatReader<Json, Json>;

// A JSON format whose long lists are taken while the file is parsed. See JsonImporter.
using ByJsonStream = std::unique_ptr<JsonImporter> (*)();

// A text format that is recognised by its first whole lines, with the file's name as a hint.
using ByFirstLines = FormatReader<Input&, std::string_view, std::string_view>;

struct InputFormat {
  std::variant<ByFirstBytes, ByJsonKeys, ByJsonStream, ByFirstLines> reader;
  // Files in a folder are read if their names end so. The usual ending comes first.
  std::array<std::string_view, 2> endings{};
  // Such files usually lie beside the profile that they were made from or with, so they are read
  // only from a folder that holds nothing else.
  EndingRank rank = EndingRank::kUsual;
};

Profile ImportWholePprof(Input& input, const Origin& origin) {
  const std::string bytes = input.ReadAll(kMaxParsedBytes);
  if (input.cut_short())
    origin.Refuse(fmt::format("after byte {}", bytes.size()), "the pprof data is cut short");
  return ImportPprof(bytes, origin);
}

// Every format but V8's log, which is what an input is taken for when no row recognises it. Rows
// with the same kind of reader are tried from the top.
constexpr InputFormat kInputFormats[] = {
    {ByJsonKeys{IsJscTraces, ImportJscTraces}},
    {ByJsonKeys{IsPreprocessed, ImportPreprocessed}},
    {ByJsonKeys{IsSpeedscope, ImportSpeedscope}, {".speedscope.json"}, EndingRank::kLastResort},
    {ByJsonKeys{IsGeckoProfile, ImportGeckoProfile}},
    {ByJsonKeys{IsProcessedProfile, ImportProcessedProfile}},
    {ByJsonKeys{IsSafariRecording, ImportSafariRecording}},
    {NewHeapprofileImporter, {".heapprofile"}, EndingRank::kLastResort},
    {NewCpuprofileImporter, {".cpuprofile"}},
    {NewHermesImporter},
    {NewTraceImporter, {".trace.json", ".trace"}, EndingRank::kLastResort},
    {ByFirstBytes{StartsLikeSampleFile, ImportSampleFile}, {kSampleFileEnding}},
    {ByFirstBytes{StartsLikePprof, ImportWholePprof}, {".pprof", ".pb"}},
    {ByFirstLines{LooksLikePerfScript, ImportPerfScript}, {".perf"}, EndingRank::kLastResort},
    {ByFirstLines{LooksFolded, ImportFolded}, {".folded", ".collapsed"}},
};
constexpr std::string_view kV8LogEnding = ".log";

// How far ahead an input is searched for signs of its format.
constexpr size_t kMostHeadBytes = size_t{16} << 20;

// The first reader of the given kind that recognises `evidence`, or null.
template <typename Reader, typename... Evidence>
const Reader* FindReader(const Evidence&... evidence) {
  for (const InputFormat& format : kInputFormats) {
    const Reader* reader = std::get_if<Reader>(&format.reader);
    if (reader != nullptr && reader->recognises(evidence...)) return reader;
  }
  return nullptr;
}

std::string_view WithoutLeadingSpace(std::string_view text) {
  return text.substr(std::min(text.size(), text.find_first_not_of(" \t\r\n")));
}

bool IsTickProcessorWarning(std::string_view line) {
  constexpr std::array<std::string_view, 8> kStarts = {"Testing v8 version different",
                                                       "(node:",
                                                       "(Use `node",
                                                       "Code move event for unknown",
                                                       "Code delete event for unknown",
                                                       "Code tick event for unknown",
                                                       "unknown code state",
                                                       "line "};
  return AnyOf(kStarts, [&](std::string_view start) { return line.starts_with(start); });
}

// Whether any line of `text` is a record of a V8 log. A line of JSON or of folded stacks never is.
bool HoldsV8Record(std::string_view text) {
  while (!text.empty()) {
    const std::string_view line = TakeUntil(text, '\n');
    if (line.empty() || line[0] < 'A' || line[0] > 'z' || !Contains(line, ",")) continue;
    if (KindOfRecord(line) < RecordKind::kIgnored && !EndsInCount(line)) return true;
  }
  return false;
}

// The offset in `head` at which a JSON object, or an array of objects, starts. Only white space and
// the warnings that `node --prof-process` prints may come before it.
std::optional<size_t> FindJsonStart(std::string_view head) {
  std::string_view rest = WithoutLeadingSpace(head);
  while (IsTickProcessorWarning(rest)) {
    TakeUntil(rest, '\n');
    rest = WithoutLeadingSpace(rest);
  }
  const size_t start = head.size() - rest.size();
  if (ConsumePrefix(rest, "[")) rest = WithoutLeadingSpace(rest);
  if (!ConsumePrefix(rest, "{") || !WithoutLeadingSpace(rest).starts_with('"')) return std::nullopt;
  return start;
}

// Gives each element of a list to every importer that asks for it.
ElementReader ReaderOfAll(std::span<const std::unique_ptr<JsonImporter>> importers,
                          const JsonList& list) {
  ElementReader all;
  for (const auto& importer : importers) {
    ElementReader reader = importer->ReaderOf(list);
    if (reader && all) {
      all = [first = std::move(all), second = std::move(reader)](Json element) {
        const bool is_kept = first(element);
        return second(element) || is_kept;
      };
    } else if (reader) {
      all = std::move(reader);
    }
  }
  return all;
}

// The JSON starts at offset `start` of the input. Returns nothing if it turns out to be only the
// text above a V8 log, which the input then still holds.
std::optional<Profile> ImportJson(Input& input, size_t start, const Origin& origin) {
  std::vector<std::unique_ptr<JsonImporter>> importers;
  for (const InputFormat& format : kInputFormats) {
    if (const auto* create = std::get_if<ByJsonStream>(&format.reader))
      importers.push_back((*create)());
  }
  const auto [document, fault] =
      StreamJson(input, start, origin.options().scan.jobs,
                 [&](const JsonList& list) { return ReaderOfAll(importers, list); });
  const Json root = document.root();
  // `jsc -d` ends a script's output with such a line.
  if (fault && (root.is_null() || !fault->next_text.starts_with("End: "))) {
    if (HoldsV8Record(input.Peek(kMostHeadBytes))) return std::nullopt;
    for (const auto& importer : importers) {
      if (!fault->is_cut_short || !importer->ReadsCutFile()) continue;
      // A list of trace events need not be closed.
      if (!fault->lacks_only_bracket)
        origin.NoteDamage(fmt::format("byte {}", fault->offset), "the file is cut short",
                          "what comes before was read");
      return importer->Read(root, origin);
    }
    throw Error(fault->error);
  }
  if (const auto* reader = FindReader<ByJsonKeys>(root)) return reader->read(root, origin);
  for (const auto& importer : importers) {
    if (importer->Recognises(root)) return importer->Read(root, origin);
  }
  RefuseOtherJson(root, origin);
}

// The size of the whole lines in the first `bytes` of the input. It looks further ahead if that is
// needed to see two lines, up to a limit.
size_t SizeOfFirstLines(Input& input, size_t bytes) {
  for (;; bytes *= 4) {
    const std::string_view head = input.Peek(bytes);
    if (head.size() < bytes) return head.size();
    std::string_view after_first = head;
    TakeLine(after_first);
    if (bytes >= kMostHeadBytes || after_first.find_first_of("\r\n") != std::string_view::npos)
      return head.find_last_of("\r\n") + 1;
  }
}

// A V8 log may start with anything, such as a pasted prompt or the middle of a script. Text that
// holds V8's records is therefore never taken for JSON or for another text format.
void ImportAnyFormat(Input& input, const ImportOptions& options, Notes& notes,
                     const std::function<void(Profile)>& deliver) {
  constexpr size_t kHeadBytes = size_t{64} << 10;
  const Origin origin(input.name(), options, notes);
  const bool holds_v8_record = HoldsV8Record(input.Peek(kHeadBytes));
  if (!holds_v8_record) RefuseKnownStart(input.Peek(kHeadBytes), origin);
  if (const auto* reader = FindReader<ByFirstBytes>(input.Peek(kHeadBytes)))
    return deliver(reader->read(input, origin));
  if (holds_v8_record) return ImportV8Log(input, options, notes, deliver);
  if (const auto start = FindJsonStart(input.Peek(kHeadBytes))) {
    if (std::optional<Profile> profile = ImportJson(input, *start, origin))
      return deliver(*std::move(profile));
    return ImportV8Log(input, options, notes, deliver);
  }
  const size_t lines = SizeOfFirstLines(input, kHeadBytes);
  if (!HoldsV8Record(input.Peek(lines + kHeadBytes))) {
    if (const auto* reader = FindReader<ByFirstLines>(input.Peek(lines), input.name()))
      return deliver(reader->read(input, origin));
  }
  ImportV8Log(input, options, notes, deliver);
}

}  // namespace

void ReadInput(Input& input, const ImportOptions& options, Notes& notes,
               const std::function<void(Profile)>& deliver) {
  if (input.Peek(1).empty())
    throw Error(input.name() + ": the input is empty; record a log with `node --prof app.js`");
  ImportAnyFormat(input, options, notes, deliver);
  if (input.cut_short() && notes.Find("cut-line") == nullptr) {
    notes.Add("cut-stream", "the compressed data is cut short; what it holds was read",
              {input.name()});
  }
  if (input.stray_bytes() > 0) {
    notes.Add("stray-bytes",
              fmt::format("the compressed data ends {} before the file does; the rest was ignored",
                          input.stray_bytes() == 1 ? "1 byte"
                                                   : fmt::format("{} bytes", input.stray_bytes())),
              {input.name()});
  }
}

std::string_view WithoutCompressionEnding(std::string_view name) {
  for (std::string_view ending : kCompressionEndings) {
    if (name.ends_with(ending)) return name.substr(0, name.size() - ending.size());
  }
  return name;
}

bool HasEndingOfFormat(std::string_view name, EndingRank rank) {
  name = WithoutCompressionEnding(name);
  for (const InputFormat& format : kInputFormats) {
    for (const std::string_view ending : format.endings) {
      if (format.rank == rank && !ending.empty() && name.ends_with(ending)) return true;
    }
  }
  return rank == EndingRank::kUsual && name.ends_with(kV8LogEnding);
}

std::string UsualEndings() {
  std::string list = fmt::format("*{}", kV8LogEnding);
  for (const InputFormat& format : kInputFormats) {
    if (format.rank == EndingRank::kUsual && !format.endings[0].empty())
      list.append(", *").append(format.endings[0]);
  }
  return list.replace(list.rfind(','), 1, " or");
}

}  // namespace tickscope::internal
