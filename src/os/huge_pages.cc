// The executable's allocator: malloc, with large blocks on huge pages. The tables of a big profile
// are written once and read at random, so page faults and TLB misses are much of their cost (`make
// bench`, report on huge.log). This file is linked into the executable only, since the library must
// leave the choice of allocator to the program that uses it.

#include <malloc.h>
#include <sys/mman.h>

#include <cstdlib>
#include <new>

namespace {

constexpr size_t kHugePageBytes = size_t{2} << 20;

// Grows the heap in one large step, which takes address space but no memory yet. The first megabyte
// keeps ordinary pages, since that is all that a small log needs. The rest gets huge pages.
[[gnu::constructor]] void PrepareHeap() {
  constexpr int kHeapStepBytes = 16 << 20;
  // A fixed threshold keeps large blocks out of the heap, so that freeing one returns its memory.
  mallopt(M_MMAP_THRESHOLD, kHugePageBytes);
  mallopt(M_TOP_PAD, kHeapStepBytes);
  mallopt(M_TRIM_THRESHOLD, 2 * kHeapStepBytes);
  void* start = nullptr;
  if (posix_memalign(&start, 4096, kHugePageBytes / 2) != 0) return;
  madvise(static_cast<char*>(start) + kHugePageBytes / 2, kHeapStepBytes, MADV_HUGEPAGE);
  std::free(start);
  mallopt(M_TOP_PAD, 128 << 10);  // The default again.
}

void* AllocateOnHugePages(size_t size) {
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
