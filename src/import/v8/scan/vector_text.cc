#include "import/v8/scan/vector_text.h"

#include <array>
#include <bit>
#include <cstring>

#if defined(__x86_64__) || defined(__wasm_simd128__)
#include <emmintrin.h>
#endif

namespace tickscope::internal {
namespace {

struct HexRun {
  uint64_t value;
  size_t digits;  // 16 means at least that many.
};

constexpr auto kHexValues = [] {
  std::array<int8_t, 256> values{};
  values.fill(-1);
  for (int digit = 0; digit < 16; ++digit)
    values["0123456789abcdef"[digit]] = static_cast<int8_t>(digit);
  return values;
}();

HexRun ReadHexPortably(const char* text) {
  HexRun run{0, 0};
  for (; run.digits < 16; ++run.digits) {
    const int8_t digit = kHexValues[static_cast<unsigned char>(text[run.digits])];
    if (digit < 0) break;
    run.value = run.value << 4 | static_cast<uint8_t>(digit);
  }
  return run;
}

template <HexRun (*ReadHex)(const char*)>
size_t DecodeWith(const char* begin, const char* end, uint64_t* values, uint32_t* offsets,
                  const char*& stop) {
  const char* at = begin;
  size_t count = 0;
  while (end - at > 3 && std::memcmp(at, ",0x", 3) == 0) {
    const HexRun run = ReadHex(at + 3);
    if (run.digits == 0 || run.digits > 15 || run.digits + 3 > static_cast<size_t>(end - at)) break;
    values[count] = run.value;
    offsets[count++] = at - begin;
    at += 3 + run.digits;
  }
  stop = at;
  return count;
}

}  // namespace

size_t PortableCommonSuffix(const char* a_end, const char* b_end, size_t limit) {
  size_t length = 0;
  while (length + 8 <= limit && std::memcmp(a_end - length - 8, b_end - length - 8, 8) == 0)
    length += 8;
  while (length < limit && *(a_end - length - 1) == *(b_end - length - 1)) ++length;
  return length;
}

size_t PortableDecodeAddresses(const char* begin, const char* end, uint64_t* values,
                               uint32_t* offsets, const char*& stop) {
  return DecodeWith<ReadHexPortably>(begin, end, values, offsets, stop);
}

// Every x86-64 processor has SSE2, so nothing is chosen at run time. Emscripten translates it.
#if defined(__x86_64__) || defined(__wasm_simd128__)

namespace {

__m128i Load16(const char* text) { return _mm_loadu_si128(reinterpret_cast<const __m128i*>(text)); }

__m128i InRange(__m128i bytes, char first, char last) {
  return _mm_and_si128(_mm_cmpgt_epi8(bytes, _mm_set1_epi8(static_cast<char>(first - 1))),
                       _mm_cmplt_epi8(bytes, _mm_set1_epi8(static_cast<char>(last + 1))));
}

inline HexRun ReadHexWithSse2(const char* text) {
  const __m128i bytes = Load16(text);
  const __m128i letters = InRange(bytes, 'a', 'f');
  const auto is_hex =
      static_cast<unsigned>(_mm_movemask_epi8(_mm_or_si128(letters, InRange(bytes, '0', '9'))));
  const auto digits = static_cast<size_t>(std::countr_one(is_hex));
  const __m128i nibbles = _mm_add_epi8(_mm_and_si128(bytes, _mm_set1_epi8(0x0f)),
                                       _mm_and_si128(letters, _mm_set1_epi8(9)));
  const __m128i pairs = _mm_and_si128(
      _mm_or_si128(_mm_slli_epi16(nibbles, 4), _mm_srli_epi16(nibbles, 8)), _mm_set1_epi16(0xff));
  const uint64_t all_sixteen = __builtin_bswap64(_mm_cvtsi128_si64(_mm_packus_epi16(pairs, pairs)));
  return {all_sixteen >> ((64 - 4 * digits) & 63), digits};
}

}  // namespace

size_t CommonSuffix(const char* a_end, const char* b_end, size_t limit) {
  size_t length = 0;
  for (; length + 16 <= limit; length += 16) {
    const auto equal = static_cast<uint16_t>(_mm_movemask_epi8(
        _mm_cmpeq_epi8(Load16(a_end - length - 16), Load16(b_end - length - 16))));
    if (equal != 0xffff) return length + std::countl_one(equal);
  }
  return length + PortableCommonSuffix(a_end - length, b_end - length, limit - length);
}

size_t DecodeAddresses(const char* begin, const char* end, uint64_t* values, uint32_t* offsets,
                       const char*& stop) {
  return DecodeWith<ReadHexWithSse2>(begin, end, values, offsets, stop);
}

#else

size_t CommonSuffix(const char* a_end, const char* b_end, size_t limit) {
  return PortableCommonSuffix(a_end, b_end, limit);
}

size_t DecodeAddresses(const char* begin, const char* end, uint64_t* values, uint32_t* offsets,
                       const char*& stop) {
  return PortableDecodeAddresses(begin, end, values, offsets, stop);
}

#endif

}  // namespace tickscope::internal
