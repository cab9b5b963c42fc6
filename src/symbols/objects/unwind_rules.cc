#include "symbols/objects/unwind_rules.h"

#include <vector>

#include "base/process_image.h"

namespace tickscope::internal {
namespace {

// The codes in this file are those of DWARF 5, section 6.4, and of the Linux Standard Base.

// Reads fields one after another. It throws Error at the end of the bytes.
class Cursor {
 public:
  Cursor(ByteReader bytes, uint64_t address) : bytes_(bytes), start_(address) {}

  bool is_done() const { return at_ == bytes_.size(); }
  uint64_t address() const { return start_ + at_; }

  Cursor Take(uint64_t size) {
    const Cursor part(bytes_.Slice(at_, size), address());
    at_ += size;
    return part;
  }
  uint8_t U8() { return Take(1).bytes_.U8(0); }
  uint16_t U16() { return Take(2).bytes_.U16(0); }
  uint32_t U32() { return Take(4).bytes_.U32(0); }
  std::string_view String() {
    const std::string_view text = bytes_.String(at_);
    Take(text.size() + 1);
    return text;
  }

  // A number in groups of seven bits. None of those that matter here needs more than 28, and that
  // limit keeps their products from overflowing.
  int64_t Leb(bool is_signed = false) {
    int64_t value = 0;
    for (int shift = 0; shift < 28;) {
      const uint8_t byte = U8();
      value |= int64_t{byte & 0x7f} << shift;
      shift += 7;
      if (byte < 0x80)
        return is_signed && (byte & 0x40) != 0 ? value - (int64_t{1} << shift) : value;
    }
    throw Error("a number is too long");
  }

  // A pointer of four or eight bytes, which may count from its own place.
  uint64_t Pointer(uint8_t encoding) {
    const uint64_t base = (encoding & 0x70) == 0x10 ? address() : 0;
    if ((encoding & 7) == 3)
      return base + ((encoding & 8) != 0 ? int64_t{static_cast<int32_t>(U32())} : int64_t{U32()});
    if ((encoding & 3) != 0) throw Error("a pointer has an unusual encoding");
    return base + Take(8).bytes_.U64(0);
  }

 private:
  ByteReader bytes_;
  uint64_t start_;
  uint64_t at_ = 0;
};

// An entry of .eh_frame, without the length at its start.
Cursor EntryAt(const ElfFile& file, uint64_t address) {
  Cursor rest(file.BytesAt(address), address);
  return rest.Take(rest.U32());
}

// The entry for the last function that starts at or before `address`, from the sorted index.
std::optional<Cursor> FindEntry(const ElfFile& file, uint64_t address) {
  constexpr uint32_t kUsualEncodings = 0x3b031b01;  // Version 1, with 32-bit fields.
  const uint64_t base = file.UnwindIndexAddress();
  const ByteReader index = file.BytesAt(base);
  if (base == 0 || index.U32(0) != kUsualEncodings) return std::nullopt;
  const auto field = [&](uint64_t row, uint64_t column) {
    return base + static_cast<int32_t>(index.U32(12 + 8 * row + 4 * column));
  };
  uint64_t after = 0;
  for (uint64_t end = index.U32(8); after < end;) {
    const uint64_t middle = (after + end) / 2;
    if (field(middle, 0) <= address) {
      after = middle + 1;
    } else {
      end = middle;
    }
  }
  if (after == 0) return std::nullopt;
  return EntryAt(file, field(after - 1, 1));
}

// What the entries of several functions share.
struct CommonEntry {
  int64_t code_factor = 1;
  int64_t data_factor = 1;
  uint8_t pointer_encoding = 0;
  bool has_extra_data = false;
};

// Leaves `entry` at its first instruction.
CommonEntry ReadCommonEntry(Cursor& entry) {
  entry.Take(5);  // Its id and version.
  const std::string_view extras = entry.String();
  CommonEntry common{entry.Leb(), entry.Leb(true)};
  entry.Leb();  // The register for the return address.
  common.has_extra_data = extras.starts_with('z');
  if (!common.has_extra_data) return common;
  Cursor data = entry.Take(entry.Leb());
  for (const char extra : extras) {
    if (extra == 'R') common.pointer_encoding = data.U8();
    if (extra == 'P') data.Pointer(data.U8());
    if (extra == 'L') data.U8();
  }
  return common;
}

// Runs the instructions of an entry, and keeps track of the base and the frame pointer.
class RuleMachine {
 public:
  RuleMachine(CommonEntry common, uint64_t start, uint64_t wanted)
      : common_(common), location_(start), wanted_(wanted) {}

  void Run(Cursor code) {
    while (!code.is_done() && location_ <= wanted_) Step(code);
  }

  std::optional<UnwindRule> rule() const {
    if (!state_.knows_base || !state_.knows_frame_pointer) return std::nullopt;
    return state_.rule;
  }

 private:
  struct State {
    UnwindRule rule;
    bool knows_base = false;
    bool knows_frame_pointer = true;
  };

  void Step(Cursor& code) {
    const uint8_t byte = code.U8();
    const uint8_t operand = byte & 0x3f;
    switch (byte < 0x40 ? byte : byte & 0xc0) {
      case 0x00:
        return;  // nop
      case 0x40:
        return Advance(operand);  // advance_loc
      case 0x02:
        return Advance(code.U8());  // advance_loc1
      case 0x03:
        return Advance(code.U16());  // advance_loc2
      case 0x04:
        return Advance(code.U32());  // advance_loc4
      case 0x80:
        return Save(operand, code.Leb() * common_.data_factor);  // offset
      case 0xc0:
        return Save(operand, std::nullopt);  // restore
      case 0x06:                             // restore_extended
      case 0x08:
        return Save(code.Leb(), std::nullopt);  // same_value
      case 0x05:                                // offset_extended
      case 0x11: {                              // offset_extended_sf
        const int64_t number = code.Leb();
        return Save(number, code.Leb(byte == 0x11) * common_.data_factor);
      }
      case 0x07:  // undefined
        state_.rule.is_outermost |= code.Leb() == kRip;
        return;
      case 0x09:    // register
      case 0x10:    // expression
      case 0x16: {  // val_expression
        state_.knows_frame_pointer &= code.Leb() != kRbp;
        const int64_t size = code.Leb();
        code.Take(byte == 0x09 ? 0 : size);
        return;
      }
      case 0x0a:
        return remembered_.push_back(state_);  // remember_state
      case 0x0b:
        return Recall();  // restore_state
      case 0x0c: {        // def_cfa
        const int64_t number = code.Leb();
        return SetBase(number, code.Leb());
      }
      case 0x0d:
        return SetBase(code.Leb(), state_.rule.base_offset);  // def_cfa_register
      case 0x0e:
        return SetBase(state_.rule.base_register, code.Leb());  // def_cfa_offset
      case 0x0f:
        return SetBaseByExpression(code.Take(code.Leb()));  // def_cfa_expression
      case 0x2e:                                            // GNU_args_size
        code.Leb();
        return;
      default:
        throw Error("an instruction is unusual");
    }
  }

  void Advance(uint64_t steps) { location_ += steps * common_.code_factor; }

  void Save(int64_t number, std::optional<int64_t> offset) {
    if (number != kRbp) return;
    state_.rule.saved_frame_pointer = offset;
    state_.knows_frame_pointer = true;
  }

  void Recall() {
    if (remembered_.empty()) throw Error("no state was remembered");
    state_ = remembered_.back();
    remembered_.pop_back();
  }

  void SetBase(int64_t number, int64_t offset) {
    state_.knows_base = number >= 0 && number < kRip;
    state_.rule.base_register = static_cast<uint8_t>(number);
    state_.rule.base_offset = offset;
    state_.rule.base_addend.reset();
  }

  // Two expressions are common. Assembly code that aligns its stack, as OpenSSL's does, keeps the
  // old stack pointer in a slot. And a linker's stubs for calls into other libraries compute
  // whether they have pushed a word, which they have not once the call is bound.
  void SetBaseByExpression(Cursor code) {
    constexpr uint8_t kFirstRegister = 0x70, kLoad = 0x06, kAdd = 0x23;
    const int64_t number = code.U8() - kFirstRegister;
    SetBase(number, code.is_done() ? 0 : code.Leb(true));
    const uint8_t next = code.is_done() ? 0 : code.U8();
    if (next == kFirstRegister + kRip) return;
    state_.rule.base_addend = 0;
    if (next == kLoad && !code.is_done() && code.U8() == kAdd) state_.rule.base_addend = code.Leb();
    state_.knows_base &= next == kLoad && code.is_done();
  }

  CommonEntry common_;
  uint64_t location_;
  uint64_t wanted_;
  State state_;
  std::vector<State> remembered_;
};

std::optional<UnwindRule> ReadRule(const ElfFile& file, Cursor entry, uint64_t address) {
  const uint64_t link = entry.address();
  Cursor shared = EntryAt(file, link - entry.U32());
  const CommonEntry common = ReadCommonEntry(shared);
  const uint64_t start = entry.Pointer(common.pointer_encoding);
  if (address - start >= entry.Pointer(common.pointer_encoding & 0x0f)) return std::nullopt;
  if (common.has_extra_data) entry.Take(entry.Leb());
  RuleMachine machine(common, start, address);
  machine.Run(shared);
  machine.Run(entry);
  std::optional<UnwindRule> rule = machine.rule();
  if (rule) rule->function_start = start;
  return rule;
}

}  // namespace

std::optional<UnwindRule> FindUnwindRule(const ElfFile& file, uint64_t address) {
  try {
    const std::optional<Cursor> entry = FindEntry(file, address);
    return entry ? ReadRule(file, *entry, address) : std::nullopt;
  } catch (const Error&) {
    return std::nullopt;
  }
}

}  // namespace tickscope::internal
