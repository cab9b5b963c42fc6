#include "import/firefox/gecko_import.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/lists.h"
#include "base/text/strings.h"
#include "formats/function_label.h"
#include "import/common/numbers.h"
#include "import/firefox/firefox_threads.h"

namespace tickscope::internal {
namespace {

// The performance panel of old Firefoxes saved the profile inside a recording.
Json UnwrappedGecko(Json root) { return root["profile"].is_object() ? root["profile"] : root; }

// A table whose "schema" says at which index each field is in the rows of its "data".
class GeckoTable {
 public:
  explicit GeckoTable(Json table) : schema_(table["schema"]), rows_(table["data"]) {}
  size_t size() const { return rows_.size(); }
  Json At(size_t row, std::string_view field) const {
    return rows_[row][static_cast<size_t>(schema_[field].Integer().value_or(-1))];
  }

 private:
  Json schema_;
  Json rows_;
};

// The libraries of one process, to which its bare addresses belong.
class GeckoLibraries {
 public:
  explicit GeckoLibraries(Json list) {
    for (size_t i = 0; i < list.size(); ++i) {
      rows_.push_back({list[i]["start"].Number().value_or(0), list[i]["end"].Number().value_or(0),
                       list[i]["path"].String().value_or(list[i]["name"].Text())});
    }
    SortBy(rows_, &Row::start);
  }

  std::string_view PathAt(std::string_view hex) const {
    const auto address = static_cast<double>(ParseHex(hex).value_or(0));
    const auto after = std::partition_point(rows_.begin(), rows_.end(),
                                            [&](const Row& row) { return row.start <= address; });
    return after != rows_.begin() && address < after[-1].end ? after[-1].path : "";
  }

 private:
  struct Row {
    double start;
    double end;
    std::string_view path;
  };
  std::vector<Row> rows_;
};

// A script function's location is "name (url:line:column)", or without a name "url:line:column".
// Old versions have no column, and new ones add the index of the source, as "[4]". The top level of
// a script that is being run has only its URL and that index.
std::optional<FunctionId> ScriptInLocation(std::string_view text, ProfileBuilder& builder) {
  const size_t bracket = text.rfind('[');
  const bool has_source = bracket != std::string_view::npos && text.ends_with(']') &&
                          ParseInteger(text.substr(bracket + 1, text.size() - bracket - 2));
  if (has_source) text = text.substr(0, bracket);
  std::string_view name;
  if (const size_t open = text.find(" ("); open != std::string_view::npos && text.ends_with(')')) {
    name = text.substr(0, open);
    text = text.substr(open + 2, text.size() - open - 3);
  }
  // A label can end in a URL too, as "nsDocShell::LoadURI http://localhost:8080" does.
  const std::string_view first_word = text.substr(0, text.find(' '));
  if (name.empty() &&
      (Contains(first_word, "::") || (first_word != text && !Contains(first_word, ":/"))))
    return std::nullopt;
  const std::optional<uint32_t> last = TakeColonNumber(text);
  if (!last && !(has_source && name.empty() && Contains(text, ":"))) return std::nullopt;
  const std::optional<uint32_t> line = last ? TakeColonNumber(text) : std::nullopt;
  return InternFirefoxScript(builder, name, text, PositionFrom(line.value_or(last.value_or(1))),
                             line ? PositionFrom(last.value_or(0)) : 0);
}

class GeckoReader {
 public:
  GeckoReader(Json profile, const Origin& origin)
      : profile_(profile), origin_(origin), threads_(profile["meta"], origin) {}

  Profile Read() && {
    // A profile's "processes" are profiles again.
    std::vector<std::pair<Json, std::string>> processes = {{profile_, ""}};
    for (size_t at = 0; at < processes.size(); ++at) {
      const auto [process, place] = processes[at];
      AddProcess(process, place);
      const Json children = process["processes"];
      for (size_t i = 0; i < children.size(); ++i)
        processes.emplace_back(children[i], fmt::format("process {}: ", processes.size()));
    }
    return std::move(threads_).Finish();
  }

 private:
  void AddProcess(Json process, const std::string& place) {
    const GeckoLibraries libraries(process["libs"]);
    // Each process counts time from its own start.
    const double start_ms = profile_["meta"]["startTime"].Number().value_or(0);
    const double delay_ms = process["meta"]["startTime"].Number().value_or(start_ms) - start_ms;
    const Json threads = process["threads"];
    for (size_t i = 0; i < threads.size(); ++i) {
      const std::string thread_place = fmt::format("{}threads[{}]", place, i);
      if (!threads[i].is_object()) {
        origin_.Refuse(thread_place,
                       "it is from a Firefox before 55, which tickscope does not read",
                       "open the file in profiler.firefox.com, and download it from there");
      }
      FirefoxStacks stacks(FramesOf(threads[i], process["meta"]["categories"], libraries),
                           thread_place, threads_.builder(), origin_);
      const GeckoTable table(threads[i]["stackTable"]);
      for (size_t row = 0; row < table.size(); ++row)
        stacks.Add(table.At(row, "prefix").Integer(), table.At(row, "frame"));
      const GeckoTable samples(threads[i]["samples"]);
      threads_.Add(threads[i], thread_place, stacks, samples.size(), [&](size_t row) {
        const std::optional<double> time = samples.At(row, "time").Number();
        return FirefoxSample{samples.At(row, "stack"), time ? *time + delay_ms : time, Json(),
                             samples.At(row, "threadCPUDelta")};
      });
    }
  }

  std::vector<FirefoxFrame> FramesOf(Json thread, Json categories,
                                     const GeckoLibraries& libraries) {
    ProfileBuilder& builder = threads_.builder();
    const Json strings = thread["stringTable"];
    const auto text_at = [&](Json index) {
      return strings[static_cast<size_t>(index.Integer().value_or(-1))].Text();
    };
    const GeckoTable table(thread["frameTable"]);
    std::vector<FirefoxFrame> frames(table.size());
    for (size_t row = 0; row < table.size(); ++row) {
      const std::string_view location = text_at(table.At(row, "location"));
      if (location == "(root)") continue;
      Frame frame;
      if (const std::optional<FunctionId> script = ScriptInLocation(location, builder)) {
        const std::string_view implementation = text_at(table.At(row, "implementation"));
        frame.code = builder.InternCode(
            *script, TierOfImplementation(implementation.empty() ? "interpreter" : implementation),
            kNo<ScriptId>);
        // The line of a label is in Firefox's own source, so only a script's is kept.
        frame.line = PositionFrom(table.At(row, "line"));
        frame.column = frame.line == 0 ? 0 : PositionFrom(table.At(row, "column"));
      } else {
        frame.code = InternFirefoxNative(builder, location,
                                         IsBareAddress(location) ? libraries.PathAt(location) : "");
      }
      frames[row] = {
          builder.InternFrame(frame),
          StateOfCategory(categories, table.At(row, "category"), table.At(row, "subcategory"))};
    }
    return frames;
  }

  Json profile_;
  const Origin& origin_;
  FirefoxThreads threads_;
};

}  // namespace

bool IsGeckoProfile(Json root) {
  const Json profile = UnwrappedGecko(root);
  return profile["meta"]["version"].Integer() && profile["threads"].is_array() &&
         profile["meta"]["preprocessedProfileVersion"].is_absent();
}

Profile ImportGeckoProfile(Json root, const Origin& origin) {
  return GeckoReader(UnwrappedGecko(root), origin).Read();
}

}  // namespace tickscope::internal
