// The executable's allocator: malloc, with large blocks on huge pages. The tables of a big profile
// are written once and read at random, so page faults and TLB misses are much of their cost
// (`make bench`, report on huge.log). The library leaves this choice to its host.

#include <malloc.h>
#include <sys/mman.h>

#include <cstdlib>
#include <new>

namespace {

constexpr size_t kHugePageBytes = size_t{2} << 20;

void* AllocateOnHugePages(size_t size) {
  // A fixed threshold keeps these blocks out of the heap, so that freeing one returns its memory.
  [[maybe_unused]] static const int once = mallopt(M_MMAP_THRESHOLD, kHugePageBytes);
  void* block = nullptr;
  if (posix_memalign(&block, kHugePageBytes, size) != 0) return nullptr;
  madvise(block, size / kHugePageBytes * kHugePageBytes, MADV_HUGEPAGE);
  return block;
}

}  // namespace

void* operator new(size_t size) {
  void* block =
      size >= kHugePageBytes ? AllocateOnHugePages(size) : std::malloc(size == 0 ? 1 : size);
  if (block == nullptr) throw std::bad_alloc();
  return block;
}

void operator delete(void* block) noexcept { std::free(block); }
void operator delete(void* block, size_t /*size*/) noexcept { std::free(block); }
