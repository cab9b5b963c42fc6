#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "base/hash_map.h"
#include "import/addresses/address_cache.h"
#include "import/addresses/code_map.h"
#include "import/import_options.h"
#include "import/v8/code/logged_code.h"
#include "import/v8/records/code_record.h"
#include "import/v8/records/dialect.h"
#include "model/profile.h"

namespace tickscope::internal {

// Follows generated code through creation, moves and death, and says what lies at an address now.
class CodeTracker {
 public:
  struct Position {
    LoggedCodeId code{};
    uint64_t offset = 0;
  };

  // `cache` is made to forget every address whose code changes. With `keeps_history`, the
  // tracker remembers the records in each code object's life, and never reuses an id.
  CodeTracker(const Dialect& dialect, AddressCache& cache, bool keeps_history);
  CodeTracker(const CodeTracker&) = delete;
  CodeTracker& operator=(const CodeTracker&) = delete;

  // Gives the number of the record that the next calls come from, for the history.
  void BeginRecord(uint64_t number) { record_ = number; }

  LoggedCodeId Create(const CodeRecord& record, char marker);
  void SetCodeRange(uint64_t start);

  // Move() and Delete() return false if no code starts at the address.
  bool Move(uint64_t from, uint64_t to);
  bool Delete(uint64_t address);
  void MoveSfi(uint64_t from, uint64_t to);

  // The code that starts at `address`, or null, for a record that adds to it. The pointer is valid
  // until the next call of Create().
  LoggedCode* Amend(uint64_t address);
  SfiId SfiAt(uint64_t address) const;

  std::optional<LoggedCodeId> StartingAt(uint64_t address) const;
  std::optional<Position> Find(uint64_t address) const;

  // The row in `profile` for the code with its present name and tier. The row stays empty until
  // DescribeCode() fills it in.
  CodeId RowOf(LoggedCodeId id, Profile& profile);

  // The row and offset of the code that covers `address`, if any does.
  std::optional<Frame> FrameAt(uint64_t address, Profile& profile);

  // Adds the records that the rows handed out so far depend on. The tracker must keep a history.
  void AppendNeededRecords(NeededRecords& needed) const;

  LoggedCodeStore& store() { return store_; }

 private:
  // What RowOf() last returned, which holds until a sampled function is renamed. A table of these
  // fits in the processor's cache, and one of LoggedCode does not.
  struct RecentRow {
    CodeId row = kNo<CodeId>;
    uint32_t renames = 0;
  };

  SfiId InternSfi(uint64_t address, StringId name);
  LoggedCodeId Allocate();
  void Release(LoggedCodeId id);
  void ExtendBuiltins(const CodeRecord& record, LoggedCodeId id);
  void Remember(LoggedCodeId id);

  const Dialect& dialect_;
  AddressCache& cache_;
  bool keeps_history_;
  uint64_t record_ = 0;
  Table<LoggedCodeId, NeededRecords> lives_;
  CodeMap map_;
  LoggedCodeStore store_;
  std::vector<LoggedCodeId> free_ids_;
  Table<LoggedCodeId, RecentRow> recent_rows_;
  uint32_t renames_ = 0;

  uint64_t code_range_ = 0;
  uint64_t builtins_start_ = 0;
  uint64_t builtins_end_ = 0;
  LoggedCodeId first_builtin_ = kNo<LoggedCodeId>;
  LoggedCodeId last_builtin_ = kNo<LoggedCodeId>;
};

}  // namespace tickscope::internal
