// Highway compiles this file once for each instruction set: AVX2 and SSSE3 on x86, and elsewhere
// the one that every such processor has, such as NEON. Only its headers are used, because Debian
// has no static library of it, so the choice among the versions is made at the end of this file.

#include "import/v8/scan/vector_text.h"

#include <bit>
#include <cstring>
#include <vector>

#if defined(__x86_64__) || defined(__i386__)
#define HWY_DISABLED_TARGETS (HWY_SSE4 | HWY_AVX3 | HWY_AVX3_DL)
#define HWY_DISABLE_PCLMUL_AES
#define HWY_DISABLE_F16C
#else
#define HWY_COMPILE_ONLY_STATIC
#endif
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "import/v8/scan/vector_text.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "import/v8/scan/portable_text.h"

#if HWY_TARGET != HWY_SCALAR && HWY_TARGET != HWY_EMU128
HWY_BEFORE_NAMESPACE();
namespace tickscope::internal::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using Bytes = hn::CappedTag<uint8_t, 32>;
constexpr size_t kLanes = hn::MaxLanes(Bytes());

template <typename Tag>
HWY_INLINE auto LoadText(Tag tag, const char* text) {
  return hn::LoadU(tag, reinterpret_cast<const uint8_t*>(text));
}

// One bit for each byte, from the lowest.
HWY_INLINE uint64_t BitsOf(hn::Mask<Bytes> mask) {
  uint64_t bits = 0;
  hn::StoreMaskBits(Bytes(), mask, reinterpret_cast<uint8_t*>(&bits));
  return bits;
}

size_t CommonSuffix(const char* a_end, const char* b_end, size_t limit) {
  size_t length = 0;
  for (; length + kLanes <= limit; length += kLanes) {
    const uint64_t differ = BitsOf(hn::Ne(LoadText(Bytes(), a_end - length - kLanes),
                                          LoadText(Bytes(), b_end - length - kLanes)));
    if (differ != 0) return length + kLanes - std::bit_width(differ);
  }
  return length + PortableCommonSuffix(a_end - length, b_end - length, limit - length);
}

// Stops early if there are more commas than addresses could have.
HWY_INLINE size_t FindCommas(std::string_view text, uint32_t* offsets) {
  constexpr int kUsualMost = 6;  // In 64 bytes. Always storing so many spares a branch.
  size_t count = 0;
  for (size_t block = 0; block < text.size() && count <= text.size() / 4; block += 64) {
    uint64_t commas = 0;
    for (size_t at = 0; at < 64; at += kLanes)
      commas |= BitsOf(hn::Eq(LoadText(Bytes(), text.data() + block + at), hn::Set(Bytes(), ',')))
                << at;
    if (text.size() - block < 64) commas &= (uint64_t{1} << (text.size() - block)) - 1;
    const auto take = [&] {
      offsets[count] = static_cast<uint32_t>(block + std::countr_zero(commas));
      count += commas != 0 ? 1 : 0;
      commas &= commas - 1;
    };
#pragma GCC unroll 6
    for (int i = 0; i < kUsualMost; ++i) take();
    while (commas != 0) take();
  }
  return count;
}

// With the commas found first, no address has to wait for the end of the one before it.
std::optional<size_t> DecodeAddresses(std::string_view text, uint64_t* values, uint32_t* offsets) {
  const hn::Full128<uint8_t> bytes;
  const hn::Full128<uint16_t> pairs;
  alignas(16) static constexpr uint8_t kLowBytesReversed[16] = {14, 12, 10, 8, 6, 4, 2, 0};
  const size_t count = FindCommas(text, offsets);
  if (count == 0 || offsets[0] != 0) return text.empty() ? std::optional(count) : std::nullopt;
  offsets[count] = static_cast<uint32_t>(text.size());
  auto stray = hn::Zero(bytes);
  for (size_t i = 0; i < count; ++i) {
    const char* field = text.data() + offsets[i];
    const size_t digits = size_t{offsets[i + 1]} - offsets[i] - 3;
    if (digits - 1 >= 15 || std::memcmp(field + 1, "0x", 2) != 0) return std::nullopt;
    const auto characters = LoadText(bytes, field + 3);
    const auto as_digit = hn::Sub(characters, hn::Set(bytes, '0'));
    const auto as_letter = hn::Sub(characters, hn::Set(bytes, 'a'));
    // Each of these is 0 in the bytes that are such a character.
    const auto not_hex = hn::Min(hn::SaturatedSub(as_digit, hn::Set(bytes, 9)),
                                 hn::SaturatedSub(as_letter, hn::Set(bytes, 5)));
    stray = hn::Or(stray, hn::IfThenElseZero(hn::FirstN(bytes, digits), not_hex));
    const auto nibbles = hn::BitCast(
        pairs,
        hn::And(hn::Min(as_digit, hn::Add(as_letter, hn::Set(bytes, 10))), hn::Set(bytes, 15)));
    const auto packed =
        hn::BitCast(bytes, hn::Or(hn::ShiftLeft<4>(nibbles), hn::ShiftRight<8>(nibbles)));
    const auto sixteen_digits = hn::TableLookupBytes(packed, hn::Load(bytes, kLowBytesReversed));
    values[i] =
        hn::GetLane(hn::BitCast(hn::Full128<uint64_t>(), sixteen_digits)) >> (64 - 4 * digits);
  }
  if (!hn::AllTrue(bytes, hn::Eq(stray, hn::Zero(bytes)))) return std::nullopt;
  return count;
}

}  // namespace tickscope::internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#if HWY_ONCE
namespace tickscope::internal {

std::span<const TextLoops> SupportedTextLoops() {
  static const std::vector<TextLoops> supported = [] {
    std::vector<TextLoops> loops;
#if HWY_TARGETS & HWY_AVX2
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2") &&
        __builtin_cpu_supports("fma"))
      loops.push_back({"AVX2", N_AVX2::CommonSuffix, N_AVX2::DecodeAddresses});
#endif
#if HWY_TARGETS & HWY_SSSE3
    if (__builtin_cpu_supports("ssse3"))
      loops.push_back({"SSSE3", N_SSSE3::CommonSuffix, N_SSSE3::DecodeAddresses});
#endif
#if !HWY_ARCH_X86 && HWY_TARGET != HWY_SCALAR && HWY_TARGET != HWY_EMU128
    loops.push_back(
        {hwy::TargetName(HWY_TARGET), HWY_NAMESPACE::CommonSuffix, HWY_NAMESPACE::DecodeAddresses});
#endif
    loops.push_back({"portable", PortableCommonSuffix, PortableDecodeAddresses});
    return loops;
  }();
  return supported;
}

}  // namespace tickscope::internal
#endif
