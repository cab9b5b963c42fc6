#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "base/table.h"

namespace tickscope::internal {

enum class StringId : uint32_t { kEmpty = 0 };

// Owns strings, one copy of each. Views stay valid while the pool lives, even if it is moved.
class StringPool {
 public:
  StringPool();
  StringPool(StringPool&&) noexcept;
  StringPool& operator=(StringPool&&) noexcept;
  ~StringPool();

  StringId Intern(std::string_view text);

  // For a loop over very many texts: call it with one that comes this many steps later.
  static constexpr size_t kPrefetchSteps = 8;
  void Prefetch(std::string_view text) const;

  // Takes over a large text without copying it or looking for an equal one.
  StringId Adopt(std::string text);

  std::string_view operator[](StringId id) const { return views_[id]; }
  size_t size() const { return views_.size(); }

 private:
  struct Storage;
  std::unique_ptr<Storage> storage_;
  Table<StringId, std::string_view> views_;
};

}  // namespace tickscope::internal
