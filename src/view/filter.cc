#include "view/filter.h"

#include <fmt/core.h>
#include <re2/re2.h>

#include "base/error.h"
#include "base/lists.h"
#include "source/builtin_names.h"
#include "source/urls.h"

namespace tickscope::internal {

std::vector<ThreadId> SelectThreads(const Profile& profile, const Filter& filter) {
  for (ThreadId id : filter.threads) {
    if (Index(id) >= profile.threads.size()) {
      throw Error(
          "there is no thread {}: the profile has {}, counted from 0; `tickscope "
          "summary` lists them",
          Index(id), profile.threads.size());
    }
  }
  for (int64_t process_id : filter.process_ids) {
    if (!AnyOf(profile.threads,
               [&](const Thread& thread) { return thread.process_id == process_id; })) {
      throw Error("there is no process {} in the profile; `tickscope summary` lists them",
                  process_id);
    }
  }
  const auto allows = [](const auto& list, const auto& value) {
    return list.empty() || IsAmong(value, list);
  };
  std::vector<ThreadId> selected;
  for (ThreadId id : profile.threads.ids()) {
    const Thread& thread = profile.threads[id];
    if (!allows(filter.threads, id) || !allows(filter.process_ids, thread.process_id)) continue;
    if (!filter.range.is_everything() && !thread.has_times && !thread.samples.empty()) {
      throw Error(thread.input +
                  ": its samples have no times, so --range cannot select any; leave --range out");
    }
    selected.push_back(id);
  }
  if (!filter.routes.empty() && !AnyOf(profile.threads, [](const Thread& thread) {
        return thread.request_log.has_value();
      })) {
    throw Error(
        profile.measure.is_time()
            ? "--route needs requests, and none were recorded; use `tickscope run --requests`"
            : "--route selects time, and allocations have no routes; leave it out");
  }
  return selected;
}

struct Patterns::Pattern {
  Pattern(std::string_view flag_name, Verdict on_match, const std::string& text)
      : flag(flag_name), verdict(on_match), expression(text, RE2::Quiet) {}

  std::string_view flag;
  Verdict verdict;
  RE2 expression;
  bool has_matched = false;
};

Patterns::Patterns(const Filter& filter)
    : has_focus_(!filter.focus.empty()), hidden_categories_(filter.AllHiddenCategories()) {
  const auto compile = [&](std::string_view flag, Verdict verdict,
                           const std::vector<std::string>& texts) {
    for (const std::string& text : texts) {
      const RE2& expression =
          patterns_.emplace_back(std::make_unique<Pattern>(flag, verdict, text))->expression;
      if (!expression.ok())
        throw UsageError("{} '{}' is not a regular expression: {}", flag, text, expression.error());
    }
  };
  compile("--focus", kFocused, filter.focus);
  compile("--ignore", kIgnored, filter.ignore);
  compile("--hide", kHidden, filter.hide);
  compile("--route", kRouted, filter.routes);
}

Patterns::~Patterns() = default;

bool Patterns::MatchesRoute(std::string_view route) {
  bool matches = false;
  for (const auto& pattern : patterns_) {
    if (pattern->verdict == kRouted && RE2::PartialMatch(route, pattern->expression))
      matches = pattern->has_matched = true;
  }
  return matches;
}

uint8_t Patterns::Match(const SourceFunction& function) {
  uint8_t verdict = hidden_categories_[Index(function.category)] ? kHidden : 0;
  const std::string_view file = function.file;
  const std::string_view spelling = EverydayName(function);
  const std::string readable_file = ReadableName(file);
  for (const auto& pattern : patterns_) {
    if (pattern->verdict == kRouted) continue;
    const auto matches = [&](std::string_view text) {
      return RE2::PartialMatch(text, pattern->expression);
    };
    if (matches(function.name) || (!spelling.empty() && matches(spelling)) ||
        (!file.empty() && (matches(file) || matches(readable_file)))) {
      pattern->has_matched = true;
      verdict |= pattern->verdict;
    }
  }
  return verdict;
}

void Patterns::NoteUnmatched(Notes& notes) const {
  for (const auto& pattern : patterns_) {
    if (pattern->has_matched) continue;
    notes.Add(fmt::format("unmatched{}", pattern->flag),
              fmt::format("{} '{}' matches no {}", pattern->flag, pattern->expression.pattern(),
                          pattern->verdict == kRouted ? "route; `tickscope requests` lists them"
                                                      : "function's name or file"));
  }
}

}  // namespace tickscope::internal
