#pragma once

#include <cstdint>
#include <memory>
#include <mutex>
#include <string>
#include <unordered_map>
#include <vector>

#include "tickscope/sampler.h"

namespace tickscope::sampling {

// A block or host function, with its text already formatted as fields of the log.
struct Block {
  bool is_host_function = false;
  uint32_t size = 1;
  std::string label;
  std::string listing;  // Empty, or starts with a comma.
};

// The sampler's own copy of every live block. Thread-safe; its lock is never held during I/O.
class BlockRegistry {
 public:
  BlockRegistry();

  void AddOpcode(uint32_t opcode, const char* name);
  tickscope_block AddBlock(const tickscope_block_info& info);
  tickscope_block AddHostFunction(const char* name);
  std::shared_ptr<const Block> Find(tickscope_block id) const;

  // Retire() erases a block at once unless there is a reader (the sampling thread), which may still
  // have a sample of it to write. The block then stays until the reader gets it from TakeRetired()
  // and passes it to Erase().
  void Retire(tickscope_block id);
  void SetHasReader(bool has_reader);
  std::vector<tickscope_block> TakeRetired();
  void Erase(const std::vector<tickscope_block>& ids);

 private:
  tickscope_block Insert(Block block);
  void AppendOpcode(uint32_t opcode, std::string& out) const;

  mutable std::mutex mutex_;
  std::unordered_map<uint32_t, std::string> opcodes_;
  std::unordered_map<tickscope_block, std::shared_ptr<const Block>> blocks_;
  std::vector<tickscope_block> retired_;
  tickscope_block last_id_ = TICKSCOPE_NO_BLOCK;
  bool has_reader_ = false;
};

}  // namespace tickscope::sampling
