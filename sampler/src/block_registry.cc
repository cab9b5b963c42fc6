#include "block_registry.h"

#include <utility>

#include "log_text.h"
#include "stack.h"

namespace tickscope::sampling {
namespace {

bool IsValid(const tickscope_block_info& info) {
  if (info.size == 0 || info.size > INT32_MAX || info.line > INT32_MAX) return false;
  if (info.instructions == nullptr) return info.instruction_count == 0;
  for (size_t i = 0; i < info.instruction_count; ++i) {
    const uint32_t offset = info.instructions[i].offset;
    if (offset >= info.size || (i > 0 && offset <= info.instructions[i - 1].offset)) return false;
  }
  return true;
}

}  // namespace

BlockRegistry::BlockRegistry() {
  // The order must match TICKSCOPE_ANY_HOST_FUNCTION and the fixed ids in stack.h.
  for (const char* name :
       {"(host call)", "(garbage collector)", "(compiler)", "(idle)", "(stack too deep)"}) {
    AddHostFunction(name);
  }
}

void BlockRegistry::AddOpcode(uint32_t opcode, const char* name) {
  std::string escaped;
  AppendEscaped(name, escaped);
  const std::lock_guard lock(mutex_);
  opcodes_[opcode] = std::move(escaped);
}

void BlockRegistry::AppendOpcode(uint32_t opcode, std::string& out) const {
  const std::lock_guard lock(mutex_);
  const auto found = opcodes_.find(opcode);
  out += found != opcodes_.end() ? found->second : "opcode_" + std::to_string(opcode);
}

tickscope_block BlockRegistry::AddBlock(const tickscope_block_info& info) {
  if (!IsValid(info)) return TICKSCOPE_NO_BLOCK;
  Block block;
  block.size = info.size;
  // Escape spaces, so that the only plain space in a label is the one between name and file.
  AppendEscaped(info.name, block.label, " ");
  block.label += ' ';
  AppendEscaped(info.file, block.label, " ");
  block.label += ':' + std::to_string(info.line) + ":0";
  for (size_t i = 0; i < info.instruction_count; ++i) {
    const tickscope_instruction& instruction = info.instructions[i];
    AppendNumber(instruction.offset, block.listing);
    AppendNumber(instruction.line, block.listing);
    block.listing += ',';
    AppendOpcode(instruction.opcode, block.listing);
    block.listing += ',';
    AppendEscaped(instruction.operands, block.listing);
  }
  return Insert(std::move(block));
}

tickscope_block BlockRegistry::AddHostFunction(const char* name) {
  if (name == nullptr || *name == '\0') return TICKSCOPE_ANY_HOST_FUNCTION;
  Block block;
  block.is_host_function = true;
  AppendEscaped(name, block.label);
  return Insert(std::move(block));
}

tickscope_block BlockRegistry::Insert(Block block) {
  auto shared = std::make_shared<const Block>(std::move(block));
  const std::lock_guard lock(mutex_);
  if (last_id_ == UINT32_MAX - 1) return TICKSCOPE_NO_BLOCK;
  blocks_.emplace(++last_id_, std::move(shared));
  return last_id_;
}

std::shared_ptr<const Block> BlockRegistry::Find(tickscope_block id) const {
  const std::lock_guard lock(mutex_);
  const auto found = blocks_.find(id);
  return found != blocks_.end() ? found->second : nullptr;
}

void BlockRegistry::Retire(tickscope_block id) {
  if (id <= kTooDeepBlock) return;
  const std::lock_guard lock(mutex_);
  if (has_reader_) {
    retired_.push_back(id);
  } else {
    blocks_.erase(id);
  }
}

void BlockRegistry::SetHasReader(bool has_reader) {
  {
    const std::lock_guard lock(mutex_);
    has_reader_ = has_reader;
  }
  if (!has_reader) Erase(TakeRetired());
}

std::vector<tickscope_block> BlockRegistry::TakeRetired() {
  const std::lock_guard lock(mutex_);
  return std::exchange(retired_, {});
}

void BlockRegistry::Erase(const std::vector<tickscope_block>& ids) {
  for (const tickscope_block id : ids) {
    const std::lock_guard lock(mutex_);
    blocks_.erase(id);
  }
}

}  // namespace tickscope::sampling
