#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <utility>
#include <vector>

namespace tickscope::internal {

// Ids are scoped enums over uint32_t: distinct types that compare and hash like integers.
template <typename Id>
inline constexpr Id kNo = static_cast<Id>(std::numeric_limits<uint32_t>::max());

template <typename Id>
constexpr uint32_t Index(Id id) {
  return static_cast<uint32_t>(id);
}

// The ids below a count, for range-based loops.
template <typename Id>
class IdRange {
 public:
  struct Iterator {
    uint32_t index;
    Id operator*() const { return static_cast<Id>(index); }
    void operator++() { ++index; }
    bool operator==(const Iterator&) const = default;
  };
  explicit IdRange(size_t count) : count_(static_cast<uint32_t>(count)) {}
  Iterator begin() const { return {0}; }
  Iterator end() const { return {count_}; }

 private:
  uint32_t count_;
};

// Rows addressed by one kind of id.
template <typename Id, typename Row>
class Table {
 public:
  Table() = default;
  explicit Table(std::vector<Row> rows) : rows_(std::move(rows)) {}
  explicit Table(size_t size, const Row& fill = Row()) : rows_(size, fill) {}

  Id Add(Row row) {
    rows_.push_back(std::move(row));
    return static_cast<Id>(rows_.size() - 1);
  }
  void Reserve(size_t size) { rows_.reserve(size); }
  void Resize(size_t size, const Row& fill = Row()) { rows_.resize(size, fill); }

  decltype(auto) operator[](Id id) { return rows_[Index(id)]; }
  decltype(auto) operator[](Id id) const { return rows_[Index(id)]; }
  size_t size() const { return rows_.size(); }
  bool empty() const { return rows_.empty(); }
  IdRange<Id> ids() const { return IdRange<Id>(rows_.size()); }
  auto begin() { return rows_.begin(); }
  auto end() { return rows_.end(); }
  auto begin() const { return rows_.begin(); }
  auto end() const { return rows_.end(); }

 private:
  std::vector<Row> rows_;
};

}  // namespace tickscope::internal
