#include "import/v8/replay/prepared_chunk.h"

#include "base/prefetch.h"

namespace tickscope::internal {

void PreparedChunk::Prepare(const Chunk& chunk) {
  creations_.clear();
  sources_.clear();
  next_creation_ = next_source_ = 0;
  creations_.reserve(chunk.records.size() - chunk.ticks.size());
  for (const Record& record : chunk.records) {
    if (record.kind == RecordKind::kCodeCreation)
      creations_.push_back(ParseCodeRecord(record.fields()));
    if (record.kind == RecordKind::kCodeSourceInfo)
      sources_.push_back(ParseSourceRecord(record.fields()));
  }
  frames_.Find(chunk);
}

const std::optional<CodeRecord>& PreparedChunk::NextCreation() {
  // The text is in the cache of another core, and fetching it would take as long as the rest of the
  // work.
  if (const size_t later = next_creation_ + 2; later < creations_.size() && creations_[later]) {
    const CodeRecord& record = *creations_[later];
    PrefetchMemory(record.type.data());
    for (size_t at = 0; at < record.name.size(); at += kCacheLineBytes)
      PrefetchMemory(&record.name[at]);
    PrefetchMemory(record.marker.data());
  }
  return creations_[next_creation_++];
}

}  // namespace tickscope::internal
