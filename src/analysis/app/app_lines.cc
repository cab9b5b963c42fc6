#include "analysis/app/app_lines.h"

#include <map>
#include <tuple>

#include "analysis/calls/hot_functions.h"
#include "base/lists.h"
#include "source/builtin_names.h"

namespace tickscope::internal {
namespace {

constexpr double kSmallestAppLineShare = 0.05;
constexpr size_t kMostAppLines = 4;

// The app's innermost function on a path, and what it called.
struct AppCall {
  ViewFunctionId function = kNo<ViewFunctionId>;
  ViewFunctionId callee = kNo<ViewFunctionId>;
};

// The callee is the first function with a name that the app's author knows. A regular expression
// says more than the builtin that runs it.
Table<PathId, AppCall> AppCallsOf(const View& view) {
  enum class Callee : uint8_t { kNameless, kApp, kScripted, kRegExp, kBuiltin };
  Table<ViewFunctionId, Callee> kinds;
  for (const SourceFunction& function : view.functions) {
    kinds.Add(function.category == Category::kApp      ? Callee::kApp
              : IsScripted(function.kind)              ? Callee::kScripted
              : function.kind == FunctionKind::kRegExp ? Callee::kRegExp
              : JavaScriptSpelling(function).empty()   ? Callee::kNameless
                                                       : Callee::kBuiltin);
  }
  Table<LocationId, ViewFunctionId> functions;
  for (const Location& location : view.locations) functions.Add(location.function);
  return view.paths.Inherit<AppCall>([&](AppCall call, PathId path) {
    const ViewFunctionId id = functions[view.paths.label(path)];
    if (kinds[id] == Callee::kApp) return AppCall{id};
    const bool replaces =
        call.callee == kNo<ViewFunctionId>
            ? kinds[id] != Callee::kNameless
            : kinds[id] == Callee::kRegExp && kinds[call.callee] != Callee::kScripted;
    if (replaces) call.callee = id;
    return call;
  });
}

// Finds the line at which a stack is in the app. A view of functions does not have it.
class AppPositions {
 public:
  AppPositions(const View& view, SourceReader& sources)
      : view_(view), profile_(*view.profile), sources_(sources) {}

  // The innermost frame with a call of the app, or kNo, for the stacks that `is_wanted` marks. Two
  // passes in order over all stacks are far quicker than a walk along each.
  Table<StackId, FrameId> FindFrames(Table<StackId, uint8_t> is_wanted) {
    const StackTree& stacks = profile_.stacks;
    for (auto index = static_cast<uint32_t>(stacks.size()); index-- > 1;)
      is_wanted[stacks.parent(StackId{index})] |= is_wanted[StackId{index}];
    return stacks.Inherit<FrameId>(
        [&](FrameId outer, StackId id) {
          return is_wanted[id] != 0 && HasAppCall(stacks.label(id)) ? stacks.label(id) : outer;
        },
        kNo<FrameId>);
  }

  // Unplaced if the frame has no call of that function, as happens when a filter hides the frame.
  SourceReader::Point PointOf(FrameId frame, ViewFunctionId function) {
    if (frame == kNo<FrameId>) return {};
    sources_.ListCalls(frame, view_.filter.expand_inlined, true, calls_);
    for (size_t i = calls_.size(); i-- > 0;) {
      if (sources_.function(sources_.Describe(calls_[i])) == view_.functions[function])
        return sources_.PointOf(frame, calls_[i]);
    }
    return {};
  }

 private:
  enum class Answer : uint8_t { kNotAsked, kNo, kYes };

  bool IsApp(SourceFunctionId id) const { return sources_.function(id).category == Category::kApp; }

  // Whether the app's code may be among all that was compiled into `code`.
  bool MayHaveAppCall(CodeId id) {
    if (by_code_[id] == Answer::kNotAsked) {
      const Code& code = profile_.code[id];
      const bool may_have = IsApp(sources_.Describe(code.function)) ||
                            (code.source.inlinings != StringId::kEmpty &&
                             (code.source.inlined.empty() ||
                              AnyOf(code.source.inlined, [&](const InlinedFunction& inlined) {
                                return inlined.function == kNo<FunctionId> ||
                                       IsApp(sources_.Describe(inlined.function));
                              })));
      by_code_[id] = may_have ? Answer::kYes : Answer::kNo;
    }
    return by_code_[id] == Answer::kYes;
  }

  bool HasAppCall(FrameId frame) {
    if (by_frame_[frame] == Answer::kNotAsked) {
      calls_.clear();
      if (MayHaveAppCall(profile_.frames[frame].code))
        sources_.ListCalls(frame, view_.filter.expand_inlined, false, calls_);
      const bool has = AnyOf(
          calls_, [&](const SourceReader::Call& call) { return IsApp(sources_.Describe(call)); });
      by_frame_[frame] = has ? Answer::kYes : Answer::kNo;
    }
    return by_frame_[frame] == Answer::kYes;
  }

  const View& view_;
  const Profile& profile_;
  SourceReader& sources_;
  Table<CodeId, Answer> by_code_{profile_.code.size()};
  Table<FrameId, Answer> by_frame_{profile_.frames.size()};
  std::vector<SourceReader::Call> calls_;
};

}  // namespace

std::vector<AppLine> FindAppLines(const View& view, SourceReader& sources) {
  const Table<PathId, AppCall> calls = AppCallsOf(view);
  const auto counts = [&](const ViewSample& sample) {
    return sample.amount() != 0 && calls[sample.path].function != kNo<ViewFunctionId>;
  };
  Table<StackId, uint8_t> is_wanted(view.profile->stacks.size());
  for (const ViewSample& sample : view.samples) {
    if (counts(sample)) is_wanted[sample.stack_of_callers()] = 1;
  }
  AppPositions positions(view, sources);
  const Table<StackId, FrameId> frames = positions.FindFrames(std::move(is_wanted));
  HashMap<std::tuple<FrameId, ViewFunctionId, ViewFunctionId>, Weight> by_frame;
  for (const ViewSample& sample : view.samples) {
    if (!counts(sample)) continue;
    const auto [function, callee] = calls[sample.path];
    by_frame[{frames[sample.stack_of_callers()], function, callee}] += sample.weight();
  }

  using Callees = std::map<ViewFunctionId, Weight>;
  std::map<std::tuple<std::string_view, uint32_t, ViewFunctionId>, Callees> by_line;
  for (const auto& [key, weight] : by_frame) {
    const auto [frame, function, callee] = key;
    const SourceReader::Point point = positions.PointOf(frame, function);
    const uint32_t line = point.position.line;
    by_line[{line != 0 ? point.file : view.functions[function].file, line, function}][callee] +=
        weight;
  }

  std::vector<AppLine> lines;
  for (const auto& [place, callees] : by_line) {
    AppLine row{std::get<2>(place), std::get<0>(place), std::get<1>(place)};
    Weight in_callees;
    for (const auto& [callee, weight] : callees) {
      row.charged += weight;
      if (callee != kNo<ViewFunctionId>) in_callees += weight;
    }
    for (const auto& [callee, weight] : callees) {
      if (callee != kNo<ViewFunctionId> && weight > row.in_callee &&
          Share(in_callees, row.charged) > kMajorityShare)
        std::tie(row.callee, row.in_callee) = std::pair(callee, weight);
    }
    if (Share(row.charged, view.total) >= kSmallestAppLineShare) lines.push_back(row);
  }
  RankBy(lines, &AppLine::charged);
  KeepFirst(lines, kMostAppLines);
  if (AllOf(lines, [](const AppLine& row) { return row.callee == kNo<ViewFunctionId>; })) return {};
  return lines;
}

}  // namespace tickscope::internal
