#include "v8log/replay/code_map.h"

#include <iterator>

namespace tickscope::internal {

void CodeMap::Insert(const Object& object) {
  auto at = objects_.lower_bound(object.start);
  const auto overwrite = [&](Objects::iterator victim) {
    on_change_(victim->first, victim->second.size);
    on_death_(victim->second);
    return objects_.erase(victim);
  };
  while (at != objects_.end() &&
         (at->first == object.start || at->first - object.start < object.size))
    at = overwrite(at);
  if (object.size > 0 && at != objects_.begin()) {
    const auto before = std::prev(at);
    if (object.start - before->first < before->second.size) overwrite(before);
  }
  ChangeOverhang(at, object.start);
  objects_.emplace_hint(at, object.start, object);
  on_change_(object.start, object.size);
}

std::optional<CodeMap::Object> CodeMap::Remove(uint64_t start) {
  const auto at = objects_.find(start);
  if (at == objects_.end()) return std::nullopt;
  const Object object = at->second;
  ChangeOverhang(objects_.erase(at), start);
  on_change_(start, object.size);
  return object;
}

void CodeMap::ChangeOverhang(Objects::const_iterator position, uint64_t address) {
  if (position == objects_.begin()) return;
  const Object& before = std::prev(position)->second;
  const uint64_t offset = address - before.start;
  if (offset < before.size) on_change_(address, before.size - offset);
}

const CodeMap::Object* CodeMap::Covering(uint64_t address) const {
  const auto after = objects_.upper_bound(address);
  if (after == objects_.begin()) return nullptr;
  const Object& nearest = std::prev(after)->second;
  return address - nearest.start < nearest.size ? &nearest : nullptr;
}

const CodeMap::Object* CodeMap::StartingAt(uint64_t start) const {
  const auto at = objects_.find(start);
  return at == objects_.end() ? nullptr : &at->second;
}

const CodeMap::Object* CodeMap::FirstAfter(uint64_t address) const {
  const auto after = objects_.upper_bound(address);
  return after == objects_.end() ? nullptr : &after->second;
}

}  // namespace tickscope::internal
