#include "import/v8/code/oldest_records.h"

#include "import/v8/scan/fields.h"

namespace tickscope::internal {

bool OldestRecords::ApplyToClosure(const Record& record) {
  Fields fields(record.fields());
  const uint64_t closure = fields.Address();
  const uint64_t second = record.kind == RecordKind::kFunctionDelete ? 0 : fields.Address();
  if (!fields.ok()) return false;
  const auto old_code = CodeOfClosure(closure);
  closures_.erase(closure);
  if (record.kind == RecordKind::kFunctionMove) {
    closures_.erase(second);
    if (old_code) closures_[second] = *old_code;
  } else if (const auto code = code_.StartingAt(second);
             code && record.kind == RecordKind::kFunctionCreation) {
    code_.store().code[*code].is_pinned = true;
    closures_[closure] = *code;
  }
  return true;
}

bool OldestRecords::ApplyToRegion(const Record& record) {
  Fields fields(record.fields());
  const uint64_t id_or_code = fields.Hex();
  const uint64_t assembler_address = fields.Hex();
  const uint64_t offset = record.kind == RecordKind::kCodeAllocate ? 0 : fields.Hex();
  if (!fields.ok()) return false;
  Assembler& assembler = assemblers_[assembler_address];
  if (record.kind == RecordKind::kRegionBegin) {
    assembler.open[id_or_code] = {builder_.Intern(Unquote(fields.rest())), offset};
  } else if (record.kind == RecordKind::kCodeAllocate) {
    regions_by_code_[id_or_code] = std::move(assembler.closed);
    assemblers_.erase(assembler_address);
  } else if (const auto open = assembler.open.find(id_or_code); open != assembler.open.end()) {
    assembler.closed.push_back({open->second.name, open->second.first, offset});
    assembler.open.erase(open);
  }
  return true;
}

void OldestRecords::BindRegions(uint64_t address) {
  const auto found = regions_by_code_.find(address);
  if (found == regions_by_code_.end()) return;
  if (LoggedCode* code = code_.Amend(address))
    code->EditSource().regions = std::move(found.value());
  regions_by_code_.erase(found);
}

std::optional<LoggedCodeId> OldestRecords::CodeOfClosure(uint64_t address) const {
  const auto found = closures_.find(address);
  if (found == closures_.end()) return std::nullopt;
  return found->second;
}

}  // namespace tickscope::internal
