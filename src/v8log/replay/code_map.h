#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>

namespace tickscope::internal {

// Which object lies where in the engine's memory. Objects die by being overwritten.
class CodeMap {
 public:
  // Code, or a SharedFunctionInfo. The latter has no size, but proves that no code continues past
  // it.
  struct Object {
    uint64_t start = 0;
    uint64_t size = 0;
    uint32_t id = 0;
    bool is_sfi = false;
  };

  // `on_change` is told every range whose meaning changes, and `on_death` every overwritten object.
  CodeMap(std::function<void(uint64_t start, uint64_t size)> on_change,
          std::function<void(const Object&)> on_death)
      : on_change_(std::move(on_change)), on_death_(std::move(on_death)) {}

  void Insert(const Object& object);
  std::optional<Object> Remove(uint64_t start);

  // The results last until the map changes.
  const Object* Covering(uint64_t address) const;
  const Object* StartingAt(uint64_t start) const;
  const Object* FirstAfter(uint64_t address) const;

 private:
  using Objects = std::map<uint64_t, Object>;

  // Reports the part of the object before `position` that reaches to `address` and beyond.
  void ChangeOverhang(Objects::const_iterator position, uint64_t address);

  Objects objects_;
  std::function<void(uint64_t, uint64_t)> on_change_;
  std::function<void(const Object&)> on_death_;
};

}  // namespace tickscope::internal
