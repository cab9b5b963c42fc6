#include "analysis/diff/match_functions.h"

#include <algorithm>
#include <cstdlib>
#include <map>
#include <tuple>

#include "base/lists.h"

namespace tickscope::internal {
namespace {

// The functions that share one name in one file, as indexes into each side's list, in source order.
struct Namesakes {
  std::vector<size_t> before;
  std::vector<size_t> after;
};
using NamesInFile = std::map<std::string_view, Namesakes>;

// The indexes of each file's functions, in source order.
std::map<std::string_view, std::vector<size_t>> GroupByFile(
    std::span<const SampledFunction> functions) {
  std::map<std::string_view, std::vector<size_t>> files;
  auto file = files.end();
  for (size_t i = 0; i < functions.size(); ++i) {
    file = files.try_emplace(file, functions[i].what.file);
    file->second.push_back(i);
  }
  for (auto& [path, indexes] : files) {
    SortBy(indexes,
           [&](size_t i) { return std::pair(functions[i].what.line, functions[i].what.column); });
  }
  return files;
}

// Matches the functions of a pair of files in two steps. A name that occurs once on each side
// matches directly, and shows how many lines that part of the file has moved. The remaining
// functions are then aligned in source order, with those movements as evidence.
class FunctionAligner {
 public:
  FunctionAligner(std::span<const SampledFunction> before, std::span<const SampledFunction> after)
      : before_(before), after_(after), partners_(before.size(), kUnmatched) {}

  void MatchFile(const NamesInFile& names) {
    shifts_.clear();
    for (const auto& [name, group] : names) {
      if (!HasOneCandidate(name, group)) continue;
      partners_[group.before[0]] = group.after[0];
      const uint32_t line = before_[group.before[0]].what.line;
      shifts_[line] = int64_t{after_[group.after[0]].what.line} - line;
    }
    for (const auto& [name, group] : names) {
      if (HasOneCandidate(name, group)) continue;
      // Align() needs a table with an entry for every pair, so it cannot take huge groups.
      constexpr uint64_t kMostPairs = uint64_t{1} << 22;
      const uint64_t pairs = uint64_t{group.before.size()} * group.after.size();
      pairs <= kMostPairs ? Align(group) : MatchInPlace(group);
    }
  }

  std::vector<size_t> Finish() && { return std::move(partners_); }

 private:
  static bool HasOneCandidate(std::string_view name, const Namesakes& group) {
    return name != kAnonymousName && group.before.size() == 1 && group.after.size() == 1;
  }

  // Whether the nearest matched function above or below `line` moved by `shift` lines too.
  bool NeighbourMovedBy(uint32_t line, int64_t shift) const {
    const auto below = shifts_.upper_bound(line);
    return (below != shifts_.end() && below->second == shift) ||
           (below != shifts_.begin() && std::prev(below)->second == shift);
  }

  // Scores the evidence that two functions of the same name are the same function; 0 rules it out.
  // The strongest sign is having moved as far as a neighbour did, followed by an equal column and
  // an equal main caller. Nearness only breaks ties. `counts_agree` says that both sides have
  // equally many functions of this name.
  float Likeness(const SampledFunction& a, const SampledFunction& b, bool counts_agree) const {
    const auto is_top_level = [](const SourceFunction& f) { return f.line == 1 && f.column == 1; };
    if (a.what.name == kAnonymousName && is_top_level(a.what) != is_top_level(b.what)) return 0;
    const int64_t shift = int64_t{b.what.line} - a.what.line;
    const int64_t indent = int64_t{b.what.column} - a.what.column;
    const int evidence = (NeighbourMovedBy(a.what.line, shift) ? 4 : 0) + (indent == 0 ? 2 : 0) +
                         (a.main_caller == b.main_caller ? 2 : 0);
    if (evidence == 0 && !counts_agree && a.what.name == kAnonymousName) return 0;
    const auto distance = static_cast<float>(std::abs(shift) + std::abs(indent));
    return static_cast<float>(1 + evidence) + 0.25F / (1 + distance);
  }

  // Finds the pairing with the highest total likeness among those that keep the source order of
  // both files. It is the dynamic programme for a longest common subsequence, with weights.
  void Align(const Namesakes& group) {
    const size_t rows = group.before.size();
    const size_t columns = group.after.size();
    std::vector<float> table((rows + 1) * (columns + 1));
    const auto best = [&](size_t i, size_t j) -> float& { return table[i * (columns + 1) + j]; };
    for (size_t i = 1; i <= rows; ++i) {
      for (size_t j = 1; j <= columns; ++j) {
        const float likeness =
            Likeness(before_[group.before[i - 1]], after_[group.after[j - 1]], rows == columns);
        best(i, j) = std::max({best(i - 1, j), best(i, j - 1), best(i - 1, j - 1) + likeness});
      }
    }
    for (size_t i = rows, j = columns; i > 0 && j > 0;) {
      if (best(i, j) == best(i - 1, j)) {
        --i;
      } else if (best(i, j) == best(i, j - 1)) {
        --j;
      } else {
        partners_[group.before[--i]] = group.after[--j];
      }
    }
  }

  // Pairs only the functions whose line and column have not changed.
  void MatchInPlace(const Namesakes& group) {
    std::map<std::pair<uint32_t, uint32_t>, size_t> places;
    for (const size_t j : group.after) places[{after_[j].what.line, after_[j].what.column}] = j;
    for (const size_t i : group.before) {
      if (auto found = places.extract({before_[i].what.line, before_[i].what.column}))
        partners_[i] = found.mapped();
    }
  }

  std::span<const SampledFunction> before_;
  std::span<const SampledFunction> after_;
  std::vector<size_t> partners_;
  // For each directly matched function: old line, lines moved.
  std::map<uint32_t, int64_t> shifts_;
};

}  // namespace

SampledFiles FilesOf(std::span<const SampledFunction> functions) {
  SampledFiles files;
  auto file = files.end();
  for (const SampledFunction& function : functions) {
    file = files.try_emplace(file, function.what.file);
    file->second.push_back(function.what.name);
  }
  return files;
}

std::vector<size_t> MatchFunctions(std::span<const SampledFunction> before,
                                   std::span<const SampledFunction> after) {
  const FilePairs pairs = MatchFiles(FilesOf(before), FilesOf(after), Renames::kFollowed);
  const auto before_files = GroupByFile(before);
  const auto after_files = GroupByFile(after);
  FunctionAligner aligner(before, after);
  for (const auto& [old_path, new_path] : pairs) {
    NamesInFile names;
    for (const size_t i : before_files.at(old_path)) names[before[i].what.name].before.push_back(i);
    for (const size_t j : after_files.at(new_path)) names[after[j].what.name].after.push_back(j);
    aligner.MatchFile(names);
  }
  return std::move(aligner).Finish();
}

}  // namespace tickscope::internal
