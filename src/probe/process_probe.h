#pragma once

#include <memory>

#include "probe/native/address_space.h"
#include "probe/v8/heap.h"

namespace tickscope::internal {

// What all the threads of one Node process share: its memory, its binaries and the layout of its
// V8.
class ProcessProbe {
 public:
  // Throws Error, whose text is only the cause, unless the process runs a V8 whose layout is known.
  // `binaries` must outlive the probe.
  ProcessProbe(std::unique_ptr<ProcessImage> image, BinaryCache& binaries);
  ProcessProbe(const ProcessProbe&) = delete;
  ProcessProbe& operator=(const ProcessProbe&) = delete;

  const ProcessImage& image() const { return *image_; }
  AddressSpace& space() { return space_; }
  const Heap& heap() const { return heap_; }
  int v8_version() const { return layout_.version; }

  // The first instruction of the signal handler in which V8 takes its own ticks; 0 if not known.
  uint64_t FindTickHandler();

 private:
  std::unique_ptr<ProcessImage> image_;
  AddressSpace space_;
  Binary& v8_;
  V8Layout layout_;
  Heap heap_;
};

// Takes a thread that has just entered a signal handler, and gives it as the signal found it.
// Nothing if the snapshot does not reach that far.
std::optional<ThreadSnapshot> BeforeSignal(const ThreadSnapshot& in_handler);

}  // namespace tickscope::internal
