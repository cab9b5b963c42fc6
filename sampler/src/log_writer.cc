#include "log_writer.h"

#include <cerrno>
#include <system_error>
#include <utility>

#include "log_text.h"

namespace tickscope::sampling {
namespace {

// V8's numbers for its states.
enum LoggedState { kStateJs = 0, kStateGc = 1, kStateCompiler = 3, kStateIdle = 8 };

constexpr size_t kFlushBytes = size_t{1} << 16;

Stack WithLeaf(tickscope_block leaf, const Stack& callers) {
  Stack stack;
  stack.AddOuter(PositionOf(leaf));
  for (size_t i = 0; i < callers.size; ++i) stack.AddOuter(callers.frames[i]);
  return stack;
}

}  // namespace

LogWriter::LogWriter(const char* path, const std::string& engine, uint64_t interval_us,
                     const BlockRegistry& blocks)
    : blocks_(blocks), file_(std::fopen(path, "we")) {
  if (!file_) throw std::system_error(errno, std::generic_category());
  // Unbuffered, or a forked child would write what is in the buffer again when it exits.
  std::setvbuf(file_.get(), nullptr, _IONBF, 0);
  text_ = "tickscope-sampler,1,0,";
  AppendEscaped(engine.c_str(), text_);
  for (const char* record : {"\nprofiler,begin", "\ntickscope-interval"}) {
    text_ += record;
    AppendNumber(interval_us, text_);
  }
  text_ += '\n';
  Flush();
  if (error_ != 0) throw std::system_error(error_, std::generic_category());
}

void LogWriter::AddSample(uint64_t time_us, tickscope_activity activity, const Stack& stack) {
  ++counts_.taken;
  if (activity == TICKSCOPE_IDLE || (activity == TICKSCOPE_RUNNING && stack.size == 0)) {
    idle_until_us_ = time_us;
    return;
  }
  EndIdlePeriod();
  if (activity == TICKSCOPE_COLLECTING_GARBAGE) {
    WriteTick(time_us, kStateGc, WithLeaf(kCollectorBlock, stack));
  } else if (activity == TICKSCOPE_COMPILING) {
    WriteTick(time_us, kStateCompiler, WithLeaf(kCompilerBlock, stack));
  } else {
    WriteTick(time_us, kStateJs, stack);
  }
  if (text_.size() >= kFlushBytes) Flush();
}

// As in V8, one idle tick ends a wait of any length.
void LogWriter::EndIdlePeriod() {
  if (const auto time_us = std::exchange(idle_until_us_, std::nullopt))
    WriteTick(*time_us, kStateIdle, WithLeaf(kIdleBlock, Stack()));
}

void LogWriter::WriteTick(uint64_t time_us, int state, const Stack& stack) {
  for (size_t i = 0; i < stack.size; ++i) Introduce(BlockOf(stack.frames[i]), time_us);
  text_ += "tick";
  AppendAddress(stack.frames[0], text_);
  AppendNumber(time_us, text_);
  text_ += ",0,0x0";
  AppendNumber(state, text_);
  for (size_t i = 1; i < stack.size; ++i) AppendAddress(stack.frames[i], text_);
  text_ += '\n';
}

// Writes the records that describe a block, unless they are already in the log.
void LogWriter::Introduce(tickscope_block id, uint64_t time_us) {
  if (introduced_.count(id) != 0) return;
  const std::shared_ptr<const Block> block = blocks_.Find(id);
  if (!block) return;
  introduced_.insert(id);
  text_ += block->is_host_function ? "code-creation,Callback,-2" : "code-creation,JS,10";
  AppendNumber(time_us, text_);
  AppendAddress(PositionOf(id), text_);
  AppendNumber(block->size, text_);
  text_ += ',' + block->label;
  if (!block->is_host_function) {
    AppendAddress(PositionOf(id, UINT32_MAX), text_);
    text_ += ",~";
  }
  text_ += '\n';
  if (block->listing.empty()) return;
  text_ += "tickscope-listing";
  AppendAddress(PositionOf(id), text_);
  text_ += block->listing;
  text_ += '\n';
}

void LogWriter::AddLost(uint64_t count) {
  counts_.lost += count;
  unwritten_lost_ += count;
}

void LogWriter::AddWaiting(uint64_t time_us) {
  EndIdlePeriod();
  text_ += "tickscope-waiting";
  AppendNumber(time_us, text_);
  text_ += '\n';
}

void LogWriter::Retire(tickscope_block block) {
  if (introduced_.erase(block) == 0) return;
  text_ += "code-delete";
  AppendAddress(PositionOf(block), text_);
  text_ += '\n';
}

void LogWriter::Flush() {
  if (unwritten_lost_ != 0) {
    text_ += "tickscope-lost";
    AppendNumber(std::exchange(unwritten_lost_, 0), text_);
    text_ += '\n';
  }
  if (error_ == 0 && std::fwrite(text_.data(), 1, text_.size(), file_.get()) != text_.size())
    NoteFailure();
  text_.clear();
}

int LogWriter::Close() {
  EndIdlePeriod();
  Flush();
  text_ = "profiler,end\n";
  Flush();
  if (std::fclose(file_.release()) != 0) NoteFailure();
  return error_;
}

void LogWriter::NoteFailure() {
  if (error_ == 0) error_ = errno != 0 ? errno : EIO;
}

}  // namespace tickscope::sampling
