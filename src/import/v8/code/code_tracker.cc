#include "import/v8/code/code_tracker.h"

#include "import/v8/scan/framing.h"

namespace tickscope::internal {

CodeTracker::CodeTracker(const Dialect& dialect, AddressCache& cache, bool keeps_history)
    : dialect_(dialect),
      cache_(cache),
      keeps_history_(keeps_history),
      map_(
          [this](uint64_t start, uint64_t size) {
            cache_.Forget(start, size);
            if (code_range_ != 0 && start < builtins_end_ && start + size > builtins_start_)
              cache_.ForgetAll();  // The copy of the builtins changes too.
          },
          [this](const CodeMap::Object& object) {
            if (object.is_sfi) return;
            const LoggedCodeId id{object.id};
            if (keeps_history_) lives_[id].deaths.push_back({record_, object.start});
            Release(id);
          }) {}

LoggedCodeId CodeTracker::Create(const CodeRecord& record, char marker) {
  const StringId name = store_.strings.Intern(record.name);
  const SfiId sfi_object = record.sfi_address ? InternSfi(*record.sfi_address, name) : kNo<SfiId>;
  if (const auto same = StartingAt(record.address); same && record.sfi_address) {
    // V8 logs some code twice, under two types. The first record is kept.
    LoggedCode& code = store_.code[*same];
    if (code.size == record.size && code.sfi_object == sfi_object) {
      if (std::exchange(code.marker, marker) != marker) {
        recent_rows_[*same].row = code.row = kNo<CodeId>;
        cache_.Forget(record.address, record.size);
      }
      Remember(*same);
      return *same;
    }
  }
  const LoggedCodeId id = Allocate();
  store_.code[id] = {.type = store_.strings.Intern(record.type),
                     .name = name,
                     .kind = record.kind,
                     .marker = marker,
                     .is_function = IsFunctionType(record.type),
                     .address = record.address,
                     .size = record.size,
                     .born = record.time,
                     .sfi_object = sfi_object};
  if (record.sfi_address) {
    const SfiId sfi = store_.code[id].sfi = store_.sfis[sfi_object].latest;
    if (store_.sfis[sfi].first_code == kNo<LoggedCodeId>) store_.sfis[sfi].first_code = id;
  }
  ExtendBuiltins(record, id);
  map_.Insert({record.address, record.size, Index(id)});
  Remember(id);
  return id;
}

SfiId CodeTracker::InternSfi(uint64_t address, StringId name) {
  const auto add = [&] {
    return store_.sfis.Add(
        {name, SfiId{static_cast<uint32_t>(store_.sfis.size())}, kNo<LoggedCodeId>});
  };
  const CodeMap::Object* object = map_.StartingAt(address);
  if (object == nullptr || !object->is_sfi) {
    const SfiId id = add();
    map_.Insert({address, 0, Index(id), true});
    return id;
  }
  const SfiId id{object->id};
  if (store_.sfis[store_.sfis[id].latest].name != name) {
    const SfiId renamed = add();
    store_.sfis[id].latest = renamed;
    if (std::exchange(store_.sfis[id].is_sampled, false)) {
      ++renames_;
      cache_.ForgetAll();
    }
  }
  return id;
}

LoggedCodeId CodeTracker::Allocate() {
  if (keeps_history_) lives_.Add({});
  if (free_ids_.empty()) {
    recent_rows_.Add({});
    return store_.code.Add({});
  }
  const LoggedCodeId id = free_ids_.back();
  free_ids_.pop_back();
  return id;
}

void CodeTracker::Release(LoggedCodeId id) {
  if (!keeps_history_ && !store_.code[id].is_pinned) free_ids_.push_back(id);
}

void CodeTracker::Remember(LoggedCodeId id) {
  if (keeps_history_) lives_[id].records.push_back(record_);
}

void CodeTracker::SetCodeRange(uint64_t start) {
  if (!dialect_.may_copy_builtins()) return;
  code_range_ = start;
  cache_.ForgetAll();
}

// The embedded builtins run from the first Builtin record to the end of the last BytecodeHandler.
void CodeTracker::ExtendBuiltins(const CodeRecord& record, LoggedCodeId id) {
  if (record.type == "Builtin" && first_builtin_ == kNo<LoggedCodeId>) {
    builtins_start_ = record.address;
    first_builtin_ = id;
  } else if (record.type == "BytecodeHandler" && first_builtin_ != kNo<LoggedCodeId> &&
             record.address >= builtins_start_) {
    builtins_end_ = std::max(builtins_end_, record.address + record.size);
    last_builtin_ = id;
  }
}

bool CodeTracker::Move(uint64_t from, uint64_t to) {
  constexpr uint64_t kLargestHeader = 96;
  if (dialect_.moves_miss_by_a_header()) {
    const CodeMap::Object* next = map_.FirstAfter(from);
    if (next != nullptr && !next->is_sfi && next->start - from <= kLargestHeader) {
      to += next->start - from;
      from = next->start;
    }
  }
  if (!StartingAt(from)) return false;
  CodeMap::Object object = *map_.Remove(from);
  object.start = to;
  map_.Insert(object);
  Remember(LoggedCodeId{object.id});
  return true;
}

bool CodeTracker::Delete(uint64_t address) {
  const auto id = StartingAt(address);
  if (!id) return false;
  map_.Remove(address);
  Remember(*id);
  Release(*id);
  return true;
}

void CodeTracker::MoveSfi(uint64_t from, uint64_t to) {
  if (SfiAt(from) == kNo<SfiId>) return;
  CodeMap::Object object = *map_.Remove(from);
  object.start = to;
  map_.Insert(object);
}

LoggedCode* CodeTracker::Amend(uint64_t address) {
  const auto id = StartingAt(address);
  if (!id) return nullptr;
  Remember(*id);
  return &store_.code[*id];
}

SfiId CodeTracker::SfiAt(uint64_t address) const {
  const CodeMap::Object* object = map_.StartingAt(address);
  return object != nullptr && object->is_sfi ? store_.sfis[SfiId{object->id}].latest : kNo<SfiId>;
}

std::optional<LoggedCodeId> CodeTracker::StartingAt(uint64_t address) const {
  const CodeMap::Object* object = map_.StartingAt(address);
  if (object == nullptr || object->is_sfi) return std::nullopt;
  return LoggedCodeId{object->id};
}

std::optional<CodeTracker::Position> CodeTracker::Find(uint64_t address) const {
  const CodeMap::Object* object = map_.Covering(address);
  if (object == nullptr && code_range_ != 0 && builtins_end_ != 0) {
    // The copy takes the last whole allocation pages of the code range.
    constexpr uint64_t kCodeRangeBytes = uint64_t{512} << 20;
    constexpr uint64_t kPageBytes = uint64_t{256} << 10;
    const uint64_t size = builtins_end_ - builtins_start_;
    const uint64_t copy =
        code_range_ + kCodeRangeBytes - (size + kPageBytes - 1) / kPageBytes * kPageBytes;
    if (address - copy >= size || size > kCodeRangeBytes) return std::nullopt;
    address = builtins_start_ + (address - copy);
    object = map_.Covering(address);
  }
  if (object == nullptr) return std::nullopt;
  return Position{LoggedCodeId{object->id}, address - object->start};
}

CodeId CodeTracker::RowOf(LoggedCodeId id, Profile& profile) {
  RecentRow& recent = recent_rows_[id];
  if (recent.row != kNo<CodeId> && recent.renames == renames_) return recent.row;
  LoggedCode& code = store_.code[id];
  SfiId latest = kNo<SfiId>;
  if (code.sfi_object != kNo<SfiId>) {
    store_.sfis[code.sfi_object].is_sampled = true;
    latest = store_.sfis[code.sfi_object].latest;
  }
  if (code.row == kNo<CodeId> || code.row_sfi != latest) {
    code.row = profile.code.Add({});
    code.row_sfi = latest;
    code.is_pinned = true;
    store_.rows.push_back({code.row, id, latest, code.marker});
  }
  recent = {code.row, renames_};
  return code.row;
}

std::optional<Frame> CodeTracker::FrameAt(uint64_t address, Profile& profile) {
  const auto position = Find(address);
  if (!position) return std::nullopt;
  return Frame{.code = RowOf(position->code, profile), .offset = position->offset};
}

void CodeTracker::AppendNeededRecords(NeededRecords& needed) const {
  Table<LoggedCodeId, bool> kept(store_.code.size());
  const auto keep = [&](LoggedCodeId id) {
    if (id == kNo<LoggedCodeId> || kept[id]) return;
    kept[id] = true;
    const NeededRecords& life = lives_[id];
    needed.records.insert(needed.records.end(), life.records.begin(), life.records.end());
    needed.deaths.insert(needed.deaths.end(), life.deaths.begin(), life.deaths.end());
  };
  const auto keep_first_code = [&](SfiId sfi) {
    if (sfi != kNo<SfiId>) keep(store_.sfis[sfi].first_code);
  };
  keep(first_builtin_);
  keep(last_builtin_);
  for (const PendingRow& row : store_.rows) {
    keep(row.code);
    keep_first_code(row.latest_sfi);
    for (SfiId sfi : store_.code[row.code].source().inlined) keep_first_code(sfi);
  }
}

}  // namespace tickscope::internal
