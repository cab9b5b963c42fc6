#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>

namespace tickscope::internal {

// Algorithms on a whole list. They stand in for std::ranges, which libc++ 14 lacks. A key
// is a function of a row, or a pointer to one of its members. The sorts are stable, which keeps
// outputs deterministic.

template <typename Rows, typename Test>
bool AnyOf(const Rows& rows, const Test& test) {
  return std::any_of(rows.begin(), rows.end(), test);
}

template <typename Rows, typename Test>
bool AllOf(const Rows& rows, const Test& test) {
  return std::all_of(rows.begin(), rows.end(), test);
}

template <typename Value, typename Rows>
bool IsAmong(const Value& value, const Rows& rows) {
  return std::find(rows.begin(), rows.end(), value) != rows.end();
}

template <typename Rows, typename Key>
void SortBy(Rows& rows, const Key& key) {
  std::stable_sort(rows.begin(), rows.end(), [&](const auto& a, const auto& b) {
    return std::invoke(key, a) < std::invoke(key, b);
  });
}

// As SortBy(), but linear and in place if few rows are out of order, and those not by far.
template <typename Rows, typename Key>
void SortNearlySorted(Rows& rows, const Key& key) {
  const auto is_less = [&](const auto& a, const auto& b) {
    return std::invoke(key, a) < std::invoke(key, b);
  };
  size_t moved = 0;
  for (auto row = rows.begin(); row != rows.end(); ++row) {
    if (row == rows.begin() || !is_less(*row, row[-1])) continue;
    const auto place = std::upper_bound(rows.begin(), row, *row, is_less);
    if (moved += row - place; moved > 4 * rows.size()) return SortBy(rows, key);
    std::rotate(place, row, row + 1);
  }
}

// Puts the largest key first.
template <typename Rows, typename Key>
void RankBy(Rows& rows, const Key& key) {
  std::stable_sort(rows.begin(), rows.end(), [&](const auto& a, const auto& b) {
    return std::invoke(key, b) < std::invoke(key, a);
  });
}

// Puts the largest key first, and among equal keys the smallest `name`.
template <typename Rows, typename Key, typename Name>
void RankBy(Rows& rows, const Key& key, const Name& name) {
  std::stable_sort(rows.begin(), rows.end(), [&](const auto& a, const auto& b) {
    if (std::invoke(key, a) != std::invoke(key, b))
      return std::invoke(key, b) < std::invoke(key, a);
    return std::invoke(name, a) < std::invoke(name, b);
  });
}

// How many of the sorted `values` are at most `wanted`. Unlike std::upper_bound, it takes no branch
// that depends on them, which makes it several times faster when the answers are erratic.
template <typename Values, typename Wanted>
size_t CountAtOrBelow(const Values& values, Wanted wanted) {
  if (values.empty()) return 0;
  size_t first = 0;
  for (size_t length = values.size(); length > 1; length -= length / 2)
    first += values[first + length / 2] <= wanted ? length / 2 : 0;
  return first + (values[first] <= wanted ? 1 : 0);
}

// Drops the rows past `limit`. A limit of 0 keeps all, as it does for --limit.
template <typename Rows>
void KeepFirst(Rows& rows, size_t limit) {
  if (limit != 0 && rows.size() > limit) rows.erase(rows.begin() + limit, rows.end());
}

}  // namespace tickscope::internal
