#include "probe/native/address_space.h"

#include <algorithm>

#include "base/text/strings.h"

namespace tickscope::internal {
namespace {

constexpr uint64_t kPageBytes = 4096;

constexpr uint64_t RoundUp(uint64_t size, uint64_t unit) { return (size + unit - 1) / unit * unit; }

bool HoldsBinary(const MemoryRegion& region) {
  return region.path.starts_with('/') || region.path == "[vdso]";
}

}  // namespace

AddressSpace::AddressSpace(const ProcessImage& process, BinaryCache& cache)
    : process_(process), cache_(cache) {
  RefreshIfDue();
  next_refresh_ = {};
}

// The list is long for a large heap, and the process cannot change its mappings while it is read.
bool AddressSpace::RefreshIfDue() {
  using Clock = std::chrono::steady_clock;
  const Clock::time_point start = Clock::now();
  if (start < next_refresh_) return false;
  if (std::vector<MemoryRegion> regions = process_.Regions(); !regions.empty())
    regions_ = std::move(regions);
  files_of_regions_.assign(regions_.size(), nullptr);
  FindCopies();
  next_refresh_ = start + 50 * (Clock::now() - start);
  return true;
}

const MemoryRegion* AddressSpace::RegionAt(uint64_t address) const {
  const auto found =
      std::partition_point(regions_.begin(), regions_.end(),
                           [&](const MemoryRegion& region) { return region.end <= address; });
  return found != regions_.end() && found->start <= address ? &*found : nullptr;
}

AddressSpace::Place AddressSpace::Locate(uint64_t address) {
  const Place place = LocateKnown(address);
  return place.is_code || !RefreshIfDue() ? place : LocateKnown(address);
}

AddressSpace::Place AddressSpace::LocateKnown(uint64_t address) {
  const MemoryRegion* region = RegionAt(address);
  if (region == nullptr || !region->is_executable) return {};
  if (!HoldsBinary(*region)) {
    for (const uint64_t start : builtins_.starts) {
      if (address - start < builtins_.size)
        return {true, builtins_.file->path, builtins_.file->binary.get(),
                address - start + builtins_.linked_address};
    }
    return {.is_code = true};
  }
  const File& file = FileOf(*region);
  const auto linked =
      file.binary ? file.binary->AddressOfOffset(address - region->start + region->file_offset)
                  : std::nullopt;
  return {true, file.path, linked ? file.binary.get() : nullptr, linked.value_or(0)};
}

uint64_t AddressSpace::EndOfStack(uint64_t stack_pointer) {
  // The main thread's stack grows downwards, and a new thread's may take the place of anything.
  RefreshIfDue();
  const MemoryRegion* region = RegionAt(stack_pointer);
  return region != nullptr ? region->end : 0;
}

const AddressSpace::File& AddressSpace::FileOf(const MemoryRegion& region) {
  const File*& known = files_of_regions_[&region - regions_.data()];
  if (known != nullptr) return *known;
  constexpr std::string_view kDeleted = " (deleted)";
  const std::string path = region.path.substr(
      0, region.path.size() - (region.path.ends_with(kDeleted) ? kDeleted.size() : 0));
  const auto [at, is_new] = files_.try_emplace({region.inode, path});
  if (is_new) at->second = {path, Open(region)};
  return *(known = &at->second);
}

// A file's first page holds its layout and its build id. Comparing that page with the process's
// memory shows whether the file on disk is still the one that was mapped.
std::shared_ptr<Binary> AddressSpace::Open(const MemoryRegion& region) {
  MappedBytes bytes;
  if (region.path.starts_with('/')) {
    bytes = process_.FileOf(region);
  } else if (auto copy = process_.Bytes(region.start,
                                        std::min(region.end - region.start, 16 * kPageBytes))) {
    const auto holder =
        std::make_shared<std::pair<std::string, std::string_view>>(std::move(*copy), "");
    holder->second = holder->first;
    bytes = MappedBytes(holder, &holder->second);
  }
  if (!bytes) return nullptr;
  const std::string head(bytes->substr(0, kPageBytes));
  const auto starts_file = [&](const MemoryRegion& other) {
    return other.inode == region.inode && other.path == region.path && other.file_offset == 0 &&
           process_.Bytes(other.start, head.size()) == head;
  };
  if (std::none_of(regions_.begin(), regions_.end(), starts_file)) return nullptr;
  std::shared_ptr<Binary>& binary = cache_[{head, bytes->size()}];
  try {
    if (!binary) binary = std::make_shared<Binary>(std::move(bytes));
  } catch (const Error&) {
    return nullptr;
  }
  return binary;
}

Binary* AddressSpace::FindExporter(std::string_view prefix) {
  for (const MemoryRegion& region : regions_) {
    if (!region.is_executable || !HoldsBinary(region)) continue;
    Binary* binary = FileOf(region).binary.get();
    if (binary != nullptr && !binary->SymbolsStarting(prefix, /*only_exported=*/true).empty())
      return binary;
  }
  return nullptr;
}

uint64_t AddressSpace::RunningAddress(const Binary& binary, uint64_t linked_address) {
  for (const MemoryRegion& region : regions_) {
    if (!region.is_executable || !HoldsBinary(region) || FileOf(region).binary.get() != &binary)
      continue;
    // A segment need not start or end with a page, so its middle is what surely belongs to it.
    const uint64_t half = (region.end - region.start) / 2;
    const std::optional<uint64_t> middle = binary.AddressOfOffset(region.file_offset + half);
    const uint64_t address = region.start + half + linked_address - middle.value_or(0);
    if (middle && address >= region.start && address < region.end) return address;
  }
  return 0;
}

void AddressSpace::ExpectCopies(Binary& binary, uint64_t linked_address, uint64_t size) {
  for (const auto& [key, file] : files_) {
    if (file.binary.get() == &binary)
      builtins_ = {&file, linked_address, size, binary.ContentsOf({linked_address, 256})};
  }
  FindCopies();
}

// A copy has a region to itself, or else takes the last of V8's pages in a larger one.
void AddressSpace::FindCopies() {
  constexpr uint64_t kV8PageBytes = 256 << 10;
  builtins_.starts.clear();
  if (builtins_.first_bytes.empty()) return;
  for (const MemoryRegion& region : regions_) {
    if (!region.is_executable || HoldsBinary(region) || region.end - region.start < builtins_.size)
      continue;
    for (const uint64_t start : {region.start, region.end - RoundUp(builtins_.size, kPageBytes),
                                 region.end - RoundUp(builtins_.size, kV8PageBytes)}) {
      if (process_.Bytes(start, builtins_.first_bytes.size()) == builtins_.first_bytes)
        builtins_.starts.push_back(start);
    }
  }
}

}  // namespace tickscope::internal
