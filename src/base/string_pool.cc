#include "base/string_pool.h"

#include <algorithm>
#include <deque>
#include <string>

#include "base/intern_map.h"

namespace tickscope::internal {

struct StringPool::Storage {
  // Interned texts are appended to the last block, but never past its capacity, so none moves.
  std::deque<std::string> blocks = {""};
  HashIndex ids;
};

StringPool::StringPool() : storage_(std::make_unique<Storage>()) { views_.Add(""); }
StringPool::StringPool(StringPool&&) noexcept = default;
StringPool& StringPool::operator=(StringPool&&) noexcept = default;
StringPool::~StringPool() = default;

StringId StringPool::Intern(std::string_view text) {
  if (text.empty()) return StringId::kEmpty;
  const auto next = static_cast<uint32_t>(views_.size());
  const uint32_t found = storage_->ids.FindOrAdd(
      Hash()(text), [&](uint32_t id) { return views_[StringId{id}] == text; }, next);
  if (found != next) return StringId{found};
  constexpr size_t kBlockBytes = size_t{64} << 10;
  std::deque<std::string>& blocks = storage_->blocks;
  if (blocks.back().capacity() - blocks.back().size() < text.size())
    blocks.emplace_back().reserve(std::max(kBlockBytes, text.size()));
  const std::string_view block = blocks.back().append(text);
  return views_.Add(block.substr(block.size() - text.size()));
}

void StringPool::Prefetch(std::string_view text) const { storage_->ids.Prefetch(Hash()(text)); }

StringId StringPool::Adopt(std::string text) {
  if (text.empty()) return StringId::kEmpty;
  return views_.Add(storage_->blocks.emplace_back(std::move(text)));
}

}  // namespace tickscope::internal
