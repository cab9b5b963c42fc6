#include "import/firefox/processed_import.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text/strings.h"
#include "formats/function_label.h"
#include "import/common/numbers.h"
#include "import/common/perf_symbols.h"
#include "import/firefox/firefox_threads.h"

namespace tickscope::internal {
namespace {

constexpr int64_t kNewestProcessedVersion = 75;

// The bits of a frame's and a function's "flags". Before versions 71 and 75 there were none, and a
// field that a row lacked was null or -1.
enum FrameFlag : uint8_t {
  kIsInlined = 1,
  kHasLibrary = 2,
  kHasCategory = 4,
  kHasLine = 16,
  kHasColumn = 32
};
enum FunctionFlag : uint8_t {
  kIsScript = 1,
  kHasResource = 4,
  kHasSource = 8,
  kHasStartLine = 16,
  kHasStartColumn = 32
};

size_t RowNamedBy(Json index) { return static_cast<size_t>(index.Integer().value_or(-1)); }

// One row of a table whose members are its columns.
class ProcessedRow {
 public:
  ProcessedRow(Json table, size_t index)
      : table_(table), index_(index), flags_(table["flags"][index].Integer()) {}

  Json operator[](std::string_view column) const { return table_[column][index_]; }
  bool Is(int flag) const { return (flags_.value_or(0) & flag) != 0; }

  // The field, or an absent value if the flags say that the row lacks it.
  Json If(int flag, std::string_view column) const {
    return !flags_ || Is(flag) ? (*this)[column] : Json();
  }

 private:
  Json table_;
  size_t index_;
  std::optional<int64_t> flags_;
};

// The tables that describe stacks. Each thread had its own until version 60, from which they are
// shared. The strings were shared first.
class ProcessedTables {
 public:
  ProcessedTables(Json profile, Json owner, ProfileBuilder& builder)
      : profile_(profile),
        owner_(owner),
        strings_(owner["stringArray"].is_array() ? owner["stringArray"]
                                                 : profile["shared"]["stringArray"]),
        builder_(builder) {}

  FirefoxStacks Stacks(const std::string& place, const Origin& origin) {
    const Json frame_table = owner_["frameTable"];
    std::vector<FirefoxFrame> frames;
    for (size_t i = 0; i < frame_table["func"].size(); ++i) {
      const ProcessedRow row(frame_table, i);
      if (owner_["funcTable"]["name"][RowNamedBy(row["func"])].is_absent())
        origin.Refuse(fmt::format("{}.frameTable, row {}", place, i),
                      "its func is not in the funcTable");
      frames.push_back(FrameOf(row));
    }
    FirefoxStacks stacks(std::move(frames), place, builder_, origin);
    const Json table = owner_["stackTable"];
    for (size_t i = 0; i < table["frame"].size(); ++i) {
      // From version 66, a row says how far back its prefix is, and 0 stands for none.
      const int64_t back = std::max<int64_t>(table["prefixOffset"][i].Integer().value_or(0), 0);
      stacks.Add(back != 0 ? static_cast<int64_t>(i) - back : table["prefix"][i].Integer(),
                 table["frame"][i]);
    }
    return stacks;
  }

 private:
  std::string_view TextAt(Json index) const { return strings_[RowNamedBy(index)].Text(); }

  std::string_view ScriptOf(const ProcessedRow& function) const {
    const Json source = function.If(kHasSource, "source");
    return TextAt(source.Integer() ? profile_["shared"]["sources"]["filename"][RowNamedBy(source)]
                                   : function["fileName"]);
  }

  std::string_view LibraryOf(const ProcessedRow& frame, const ProcessedRow& function) const {
    const Json libraries = owner_["libs"].is_array() ? owner_["libs"] : profile_["libs"];
    const ProcessedRow resource(owner_["resourceTable"],
                                RowNamedBy(function.If(kHasResource, "resource")));
    const Json own = frame.If(kHasLibrary, "lib");
    const Json library = libraries[RowNamedBy(own.Integer() ? own : resource["lib"])];
    return library["path"].Text().empty() ? library["name"].Text() : library["path"].Text();
  }

  FirefoxFrame FrameOf(const ProcessedRow& row) {
    const ProcessedRow function(owner_["funcTable"], RowNamedBy(row["func"]));
    const std::string_view name = TextAt(function["name"]);
    if (name == "(root)") return {};
    FirefoxFrame result{.state =
                            StateOfCategory(profile_["meta"]["categories"],
                                            row.If(kHasCategory, "category"), row["subcategory"])};
    Frame frame{.is_inlined = row.Is(kIsInlined) || row["inlineDepth"].Integer() > 0};
    const std::string_view script = ScriptOf(function);
    if (!function.Is(kIsScript) && function["isJS"].Boolean() != true) {
      frame.code = InternFirefoxNative(builder_, name, LibraryOf(row, function));
    } else if (std::string_view rest = name; script.empty() && TakeColonNumber(rest)) {
      frame.code = InternV8Label(builder_, "JS:" + std::string(name));
      result.is_stand_in = true;
    } else {
      frame.code = builder_.InternCode(
          InternFirefoxScript(builder_, name, script,
                              PositionFrom(function.If(kHasStartLine, "lineNumber")),
                              PositionFrom(function.If(kHasStartColumn, "columnNumber"))),
          TierOfImplementation(TextAt(row["implementation"])), kNo<ScriptId>);
      frame.line = PositionFrom(row.If(kHasLine, "line"));
      frame.column = frame.line == 0 ? 0 : PositionFrom(row.If(kHasColumn, "column"));
    }
    result.id = builder_.InternFrame(frame);
    return result;
  }

  Json profile_;
  Json owner_;
  Json strings_;
  ProfileBuilder& builder_;
};

void AddProcessedThread(Json thread, const std::string& place, const FirefoxStacks& stacks,
                        FirefoxThreads& threads) {
  const Json samples = thread["samples"];
  const Json steps = samples["timeDeltas"];
  double now_ms = 0;
  threads.Add(thread, place, stacks, samples["stack"].size(), [&](size_t i) {
    const ProcessedRow row(samples, i);
    const std::optional<double> step = steps[i].Number();
    return FirefoxSample{row["stack"], step ? now_ms += *step : row["time"].Number(), row["weight"],
                         row["threadCPUDelta"]};
  });
}

}  // namespace

bool IsProcessedProfile(Json root) {
  return root["meta"]["preprocessedProfileVersion"].Integer() && root["threads"].is_array();
}

Profile ImportProcessedProfile(Json root, const Origin& origin) {
  const int64_t version = root["meta"]["preprocessedProfileVersion"].Integer().value_or(0);
  if (version > kNewestProcessedVersion) {
    origin.Note(
        "newer-format",
        fmt::format("version {} of the Firefox Profiler's format is newer than {}, the last "
                    "that tickscope knows; check the result against profiler.firefox.com",
                    version, kNewestProcessedVersion));
  }
  FirefoxThreads threads(root["meta"], origin);
  const FirefoxStacks shared =
      ProcessedTables(root, root["shared"], threads.builder()).Stacks("shared", origin);
  const Json list = root["threads"];
  for (size_t i = 0; i < list.size(); ++i) {
    const std::string place = fmt::format("threads[{}]", i);
    if (list[i]["stackTable"].is_object()) {
      AddProcessedThread(list[i], place,
                         ProcessedTables(root, list[i], threads.builder()).Stacks(place, origin),
                         threads);
    } else {
      AddProcessedThread(list[i], place, shared, threads);
    }
  }
  return std::move(threads).Finish();
}

}  // namespace tickscope::internal
