#pragma once

#include <cstdint>
#include <vector>

#include "base/table.h"
#include "import/v8/code/logged_code.h"

// The bookkeeping with which `rewrite --range` finds the code records that it must keep.

namespace tickscope::internal {

// The records that a part of a log depends on. Records are numbered from 0 in file order.
struct NeededRecords {
  // The record at which kept code was overwritten. If that record is dropped, a code-delete must
  // take its place.
  struct Death {
    uint64_t record = 0;
    uint64_t address = 0;
  };
  std::vector<uint64_t> records;
  std::vector<Death> deaths;
  // Where logs were concatenated: the first record of each log after the first.
  std::vector<uint64_t> joins;
};

// Remembers the records in each code object's life.
class CodeHistory {
 public:
  void BeginRecord(uint64_t number) { record_ = number; }

  void Involves(LoggedCodeId code) { LifeOf(code).records.push_back(record_); }
  void Overwrites(LoggedCodeId code, uint64_t address) {
    LifeOf(code).deaths.push_back({record_, address});
  }

  void AppendLife(LoggedCodeId code, NeededRecords& needed) {
    const NeededRecords& life = LifeOf(code);
    needed.records.insert(needed.records.end(), life.records.begin(), life.records.end());
    needed.deaths.insert(needed.deaths.end(), life.deaths.begin(), life.deaths.end());
  }

 private:
  NeededRecords& LifeOf(LoggedCodeId code) {
    if (Index(code) >= lives_.size()) lives_.Resize(Index(code) + 1);
    return lives_[code];
  }

  uint64_t record_ = 0;
  Table<LoggedCodeId, NeededRecords> lives_;
};

}  // namespace tickscope::internal
