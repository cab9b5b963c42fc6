#include "import/pprof/values.h"

#include <algorithm>
#include <cmath>

#include "base/lists.h"
#include "formats/pprof_fields.h"

namespace tickscope::internal::pprof {
namespace {

// Returns 0 if `unit` is not a unit of time.
double MicrosPerUnit(std::string_view unit) {
  if (unit == "ns" || unit.starts_with("nanosecond")) return 1e-3;
  if (unit == "us" || unit.starts_with("microsecond")) return 1;
  if (unit == "ms" || unit.starts_with("millisecond")) return 1e3;
  return unit == "s" || unit.starts_with("second") ? 1e6 : 0;
}

bool IsBytes(std::string_view unit) { return unit == "B" || unit.starts_with("byte"); }

}  // namespace

Values::Values(File& file) {
  const auto type_of = [&](std::string_view message) -> Type {
    const auto numbers = NumbersOf(message);
    return {file.StringAt(numbers[value_type::kType]), file.StringAt(numbers[value_type::kUnit])};
  };
  file.Pass(profile::kSampleType, "sample type",
            [&](std::string_view message) { types_.push_back(type_of(message)); });
  if (types_.empty()) file.origin().Refuse("the header", "the pprof data names no sample type");
  std::string_view preferred;
  double period = 0;
  std::string_view period_unit;
  ForEachField(file.bytes(), [&](uint32_t field, uint64_t number, std::string_view message) {
    if (field == profile::kDefaultSampleType) preferred = file.StringAt(number);
    if (field == profile::kPeriod) period = static_cast<double>(number);
    if (field == profile::kPeriodType) period_unit = type_of(message).unit;
  });
  size_t main = types_.size() - 1;
  for (size_t i = 0; i < types_.size(); ++i) {
    if (!preferred.empty() && types_[i].type == preferred) main = i;
    if (!count_index_ && types_[i].unit == "count") count_index_ = i;
    if (MicrosPerUnit(types_[i].unit) != 0) time_index_ = i;
  }
  for (size_t i = 0; i < types_.size(); ++i) {
    if (NamesMemory(types_[i].type, file.origin().options().measure)) main = i;
  }
  const auto [type, unit] = types_[main];
  const double period_micros = period * MicrosPerUnit(period_unit);
  // A count stands for time if it counts samples, or if the period says how long each one is.
  const bool counts_ticks =
      !IsBytes(unit) && (type == "samples" || type == "sample" || period_micros > 0);
  if (MicrosPerUnit(unit) != 0) {
    time_index_ = main;
  } else if (!counts_ticks) {
    measure_ = {std::string(type.empty() ? "value" : type),
                IsBytes(unit) ? Unit::kBytes : Unit::kCount};
    time_index_.reset();
    count_index_ = main;
    tick_amount_ = 1;
    period_ = period_unit == unit ? period : 1;
    return;
  }
  if (!time_index_) count_index_ = main;
  if (period_micros > 0) {
    tick_amount_ = period_ = period_micros;
  } else if (!time_index_) {
    file.origin().Note("counts-only",
                       "it holds only counts of samples; times assume 1 ms for each");
  }
}

bool Values::HasType(std::string_view type) const {
  return AnyOf(types_, [&](const Type& listed) { return listed.type == type; });
}

Values::Weight Values::Weigh(std::span<const uint64_t> values) const {
  const auto value = [&](size_t i) { return static_cast<double>(static_cast<int64_t>(values[i])); };
  const double ticks = count_index_ ? value(*count_index_) : 0;
  const double amount = time_index_ ? value(*time_index_) * MicrosPerUnit(types_[*time_index_].unit)
                                    : ticks * tick_amount_;
  return {ticks == 0 && amount > 0 ? std::max(1.0, std::round(amount / period_)) : ticks, amount};
}

}  // namespace tickscope::internal::pprof
