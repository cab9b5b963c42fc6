#include "import/pprof/pprof_file.h"

#include "base/limits.h"
#include "formats/pprof_fields.h"

namespace tickscope::internal::pprof {

std::array<uint64_t, 6> NumbersOf(std::string_view message) {
  std::array<uint64_t, 6> numbers{};
  ForEachField(message, [&](uint32_t field, uint64_t number, std::string_view /*bytes*/) {
    if (field < numbers.size()) numbers[field] = number;
  });
  return numbers;
}

void ReadRepeated(std::string_view message, uint32_t field, std::vector<uint64_t>& numbers) {
  numbers.clear();
  ForEachField(message, [&](uint32_t found, uint64_t number, std::string_view packed) {
    if (found != field) return;
    if (packed.data() == nullptr) numbers.push_back(number);
    for (const char *at = packed.data(), *end = at + packed.size(); at != end;)
      numbers.push_back(protozero::decode_varint(&at, end));
  });
}

File::File(std::string_view bytes, const Origin& origin)
    : bytes_(bytes), origin_(origin), budget_(MaxExpandedReferences(bytes.size())) {}

void File::Spend(uint64_t cost) {
  if (cost > budget_)
    origin_.Refuse(Here(), "names and stacks expand far beyond the file's size, past the limit");
  budget_ -= cost;
}

void File::ReadStrings() {
  Pass(profile::kStringTable, "string", [&](std::string_view text) { strings_.push_back(text); });
}

std::string_view File::StringAt(uint64_t index) {
  if (index >= strings_.size())
    origin_.Refuse(Here(), fmt::format("it refers to string {}, which the file lacks", index));
  Spend(strings_[index].size() / 8);
  return strings_[index];
}

}  // namespace tickscope::internal::pprof
