#include "cli/shared_options.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/lists.h"
#include "base/text/strings.h"
#include "cli/terminal.h"
#include "os/files/real_files.h"
#include "os/process/proc_files.h"
#include "source/urls.h"

namespace tickscope::internal {
namespace {

// The values of an option that may be repeated, and may list several with commas.
std::vector<std::string> ListedValues(const Arguments& arguments, std::string_view name) {
  std::vector<std::string> values;
  for (const std::string& list : arguments.Values(name)) {
    if (list.empty()) values.emplace_back();
    for (std::string_view value : Split(list, ',')) values.emplace_back(Trim(value));
  }
  return values;
}

template <typename Id>
std::vector<Id> ListedIds(const Arguments& arguments, std::string_view name) {
  std::vector<Id> ids;
  for (const std::string& text : ListedValues(arguments, name)) {
    const auto number = ParseInteger(text);
    if (!number || *number < 0 || *number > INT32_MAX)
      RejectValue(name, text, "a number from `tickscope summary`");
    ids.push_back(static_cast<Id>(*number));
  }
  return ids;
}

// The shared options that the user gave and `accepts` takes, each after a space.
std::string TypedOptions(const Arguments& arguments, bool (*accepts)(std::string_view name)) {
  std::string words;
  for (const Option& option : SharedOptions()) {
    if (!accepts(option.name)) continue;
    for (const std::string& value : arguments.Values(option.name)) {
      words.append(" ").append(option.name);
      if (option.needs_value()) words.append(" ").append(AsTyped(value));
    }
  }
  return words;
}

}  // namespace

TimeRange ParseRange(std::string_view text) {
  constexpr std::string_view kForm = "START,END with START first, such as 100,400 or 1.5s,2m";
  const std::vector<std::string_view> ends = Split(text, ',');
  if (ends.size() != 2) RejectValue("--range", text, kForm);
  const auto parse = [&](std::string_view end, Micros open) {
    if (Trim(end).empty() || end == "auto") return open;
    const auto time = ParseTime(end);
    if (!time) RejectValue("--range", text, kForm);
    if (*time < 0)
      RejectValue("--range", text, "times from the start, since none counts back from the end");
    return *time;
  };
  const TimeRange range{parse(ends[0], TimeRange().start), parse(ends[1], TimeRange().end)};
  if (range.start > range.end) RejectValue("--range", text, kForm);
  return range;
}

Filter FilterWithoutRange(const Arguments& arguments) {
  Filter filter{.process_ids = ListedIds<int64_t>(arguments, "--process"),
                .threads = ListedIds<ThreadId>(arguments, "--thread"),
                .focus = arguments.Values("--focus"),
                .ignore = arguments.Values("--ignore"),
                .hide = arguments.Values("--hide"),
                .routes = arguments.Values("--route"),
                .only_app = arguments.Has("--app"),
                .expand_inlined = !arguments.Has("--no-inline"),
                .infer_gc_callers = !arguments.Has("--no-gc-callers")};
  for (const std::string& name : ListedValues(arguments, "--state")) {
    const auto state = FromName<size_t>(kVmStateNames, name);
    if (!state) RejectValue("--state", name, ListChoices(kVmStateNames));
    filter.states.set(*state);
  }
  // These throw for a slip, which then shows before a long load and not after it.
  const Patterns checked(filter);
  SourceOptionsFrom(arguments);
  return filter;
}

Filter FilterFrom(const Arguments& arguments) {
  Filter filter = FilterWithoutRange(arguments);
  if (const auto range = arguments.Value("--range")) filter.range = ParseRange(*range);
  return filter;
}

MeasureChoice MeasureChoiceFrom(const Arguments& arguments) {
  return static_cast<MeasureChoice>(
      arguments.Choice("--measure", kMeasureChoiceNames).value_or(Index(MeasureChoice::kDefault)));
}

std::string SelectingOptionsOf(const Arguments& arguments) {
  return TypedOptions(arguments, [](std::string_view name) {
    return !IsAmong(name, Split("--output --json --markdown --limit --strict --jobs", ' '));
  });
}

std::string FilterOptionsOf(const Arguments& arguments) {
  return TypedOptions(arguments, [](std::string_view name) {
    return IsAmong(name, Split("--range --process --thread --state --focus --ignore --hide --route "
                               "--app --no-inline --no-gc-callers --no-source-maps",
                               ' '));
  });
}

SourceOptions SourceOptionsFrom(const Arguments& arguments) {
  SourceOptions options{.files = &RealFiles(),
                        .use_source_maps = !arguments.Has("--no-source-maps"),
                        .source_maps = arguments.Values("--source-map")};
  for (const std::string& text : arguments.Values("--path-map")) {
    const size_t equals = text.find('=');
    if (equals == 0 || equals == std::string::npos)
      RejectValue("--path-map", text, "FROM=TO, such as /app=./build");
    options.path_mappings.push_back({text.substr(0, equals), text.substr(equals + 1)});
    if (equals + 1 == text.size()) options.path_mappings.back().to = ".";
  }
  return options;
}

BinarySearchPaths BinarySearchPathsFrom(const Arguments& arguments) {
  return {.target_root = arguments.Value("--target").value_or(""),
          .apk_library = arguments.Value("--apk-embedded-library").value_or(""),
          .relocate = [options = SourceOptionsFrom(arguments)](std::string_view path) {
            return MappedPath(path, options);
          }};
}

ScanOptions ScanOptionsFrom(const Arguments& arguments) {
  const uint64_t jobs = arguments.Count("--jobs").value_or(0);
  return {.jobs = jobs == 0 ? AvailableProcessors()
                            : static_cast<unsigned>(std::min<uint64_t>(jobs, MostThreads()))};
}

}  // namespace tickscope::internal
