#include "import/speedscope/speedscope_import.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/limits.h"
#include "base/text/strings.h"
#include "import/common/common_clock.h"
#include "import/common/numbers.h"
#include "import/common/perf_symbols.h"
#include "import/speedscope/speedscope_frames.h"

namespace tickscope::internal {
namespace {

struct SpeedscopeUnit {
  std::string_view name;
  Unit unit;
  double scale;  // To the model's unit.
};

constexpr SpeedscopeUnit kSpeedscopeUnits[] = {
    {"nanoseconds", Unit::kMicros, 1e-3}, {"microseconds", Unit::kMicros, 1},
    {"milliseconds", Unit::kMicros, 1e3}, {"seconds", Unit::kMicros, 1e6},
    {"bytes", Unit::kBytes, 1},           {"none", Unit::kCount, 1}};

class SpeedscopeReader {
 public:
  SpeedscopeReader(Json root, const Origin& origin)
      : profiles_(root["profiles"]),
        origin_(origin),
        is_own_(root["exporter"].Text() == "tickscope"),
        frames_(InternSpeedscopeFrames(root["shared"]["frames"], builder_)) {}

  Profile Read() && {
    const Unit unit = ChooseUnit();
    for (index_ = 0; index_ < profiles_.size(); ++index_) {
      if (UnitOfProfile().unit == unit) {
        AddProfile(profiles_[index_]);
      } else {
        origin_.Note("other-measure", Place("") + " has another unit, and was left out");
      }
    }
    if (threads_.empty()) threads_.emplace_back(builder_, origin_.name());
    StartCommonClock(threads_, kAssumedInterval, origin_);
    for (ThreadBuilder& thread : threads_) {
      const std::optional<double> interval = MeanWeight(thread.thread());
      std::move(thread).Finish(
          {.asked_interval = interval, .is_interval_exact = true, .is_idle_between_samples = true});
    }
    return std::move(builder_).Finish();
  }

 private:
  // An evented profile has no samples. It is cut into ticks of this length, so that a part of a
  // long call can be selected, unless that would make too many.
  static constexpr double kTickMicros = 1000;
  static constexpr double kMostTicks = 100'000;

  std::string Place(std::string_view list, size_t entry = 0) const {
    const std::string profile = fmt::format("profiles[{}]", index_);
    return list.empty() ? profile : fmt::format("{}.{}[{}]", profile, list, entry);
  }

  const SpeedscopeUnit& UnitOfProfile() const {
    for (const SpeedscopeUnit& row : kSpeedscopeUnits) {
      if (row.name == profiles_[index_]["unit"].Text()) return row;
    }
    origin_.Refuse(Place(""), "its unit is none of speedscope's");
  }

  // One profile has one measure. Time is preferred, and then bytes.
  Unit ChooseUnit() {
    Unit unit = profiles_.size() == 0 ? Unit::kMicros : Unit::kCount;
    for (index_ = 0; index_ < profiles_.size(); ++index_)
      unit = std::min(unit, UnitOfProfile().unit);
    if (unit != Unit::kMicros)
      builder_.profile().measure = {unit == Unit::kBytes ? "space" : "count", unit};
    return unit;
  }

  static std::optional<double> MeanWeight(const Thread& thread) {
    double ticks = 0;
    double amount = 0;
    for (const Sample& sample : thread.samples) {
      ticks += sample.amount > 0 ? sample.ticks : 0;
      amount += static_cast<double>(sample.amount);
    }
    if (thread.has_times) return kTickMicros;
    return ticks > 0 ? std::optional(amount / ticks) : std::nullopt;
  }

  void AddProfile(Json profile) {
    Thread& thread = threads_.emplace_back(builder_, origin_.name()).thread();
    std::string_view name = profile["name"].Text();
    if (is_own_) TakeUntil(name, ':');  // "thread 0: name"
    thread.name = Trim(name);
    scale_ = UnitOfProfile().scale;
    fraction_ = 0;
    const std::string_view type = profile["type"].Text();
    if (type == "sampled") return AddSampled(profile["samples"], profile["weights"]);
    if (type != "evented") origin_.Refuse(Place(""), "its type is neither sampled nor evented");
    thread.has_times = builder_.profile().measure.is_time();
    AddEvented(profile["events"]);
  }

  FrameId FrameAt(Json index, std::string_view list, size_t entry) const {
    const int64_t number = index.Integer().value_or(-1);
    if (number < 0 || number >= std::ssize(frames_))
      origin_.Refuse(Place(list, entry), "it names a frame that is not among shared.frames");
    return frames_[number];
  }

  // Fractions are carried from sample to sample, so that the total stays right.
  bool Add(StackId stack, double amount, Micros end = 0) {
    const double whole = std::max(0.0, std::round(amount + fraction_));
    fraction_ += amount - whole;
    if (whole == 0 && (amount > 0 || !is_own_)) return true;
    // An empty stack is time in which nothing ran. Own files give idle ticks no weight.
    const bool is_idle = stack == StackTree::kRoot || whole == 0;
    const bool is_time = builder_.profile().measure.is_time();
    if (stack == StackTree::kRoot) stack = builder_.MarkerStack("(idle)");
    const Sample sample{
        .time = end, .stack = stack, .state = is_idle ? VmState::kIdle : states_.Of(stack)};
    return threads_.back().AddWeighted(sample, is_time ? 1 : whole, whole);
  }

  void AddSampled(Json samples, Json weights) {
    if (!samples.is_array() || samples.size() != weights.size())
      origin_.Refuse(Place(""), "it does not have a weight for each of its samples");
    for (size_t i = 0; i < samples.size(); ++i) {
      const Json frames = samples[i];
      if (frames.size() > kMaxStackDepth) origin_.RefuseDeepStack(Place("samples", i));
      const double weight = weights[i].Number().value_or(-1);
      if (weight < 0 || !frames.is_array()) {
        origin_.NoteDamage(Place("samples", i),
                           "it is no list, or its weight is no positive number", "it was skipped");
        continue;
      }
      StackId stack = StackTree::kRoot;
      for (size_t depth = 0; depth < frames.size(); ++depth)
        stack = builder_.profile().stacks.Intern(stack, FrameAt(frames[depth], "samples", i));
      if (!Add(stack, weight * scale_)) origin_.RefuseExcess(Place("samples", i));
    }
  }

  void AddEvented(Json events) {
    StackTree& stacks = builder_.profile().stacks;
    const auto time_of = [&](size_t i) {
      const auto at = events[i]["at"].Number();
      if (!TimeFrom(at, scale_)) origin_.Refuse(Place("events", i), "it has no usable time");
      return at.value_or(0) * scale_;
    };
    if (events.size() == 0) return;
    const double step =
        std::max(kTickMicros, (time_of(events.size() - 1) - time_of(0)) *
                                  static_cast<double>(profiles_.size()) / kMostTicks);
    StackId stack = StackTree::kRoot;
    size_t depth = 0;
    for (size_t i = 0; i < events.size(); ++i) {
      if (i > 0 && (time_of(i) < time_of(i - 1) || time_of(i) > time_of(events.size() - 1)))
        origin_.Refuse(Place("events", i), "time runs backwards");
      if (i > 0 && !AddSpan(stack, time_of(i - 1), time_of(i), step))
        origin_.RefuseExcess(Place("events", i));
      const FrameId frame = FrameAt(events[i]["frame"], "events", i);
      if (events[i]["type"].Text() == "O") {
        if (++depth > kMaxStackDepth) origin_.RefuseDeepStack(Place("events", i));
        stack = stacks.Intern(stack, frame);
      } else if (events[i]["type"].Text() == "C" && depth > 0 && stacks.label(stack) == frame) {
        --depth;
        stack = stacks.parent(stack);
      } else {
        origin_.Refuse(Place("events", i), "it neither opens a frame nor closes the innermost one");
      }
    }
    if (depth > 0)
      origin_.NoteDamage(Place(""), "some frames are never closed", "they end with the last event");
  }

  bool AddSpan(StackId stack, double start, double end, double step) {
    if (!threads_.back().thread().has_times) return Add(stack, end - start);
    if (stack == StackTree::kRoot) step = end - start;
    for (Micros now = std::llround(start); now < std::llround(end);) {
      const Micros next = std::min(std::llround(end), now + std::llround(std::ceil(step)));
      if (!Add(stack, static_cast<double>(next - now), next)) return false;
      now = next;
    }
    return true;
  }

  Json profiles_;
  const Origin& origin_;
  bool is_own_;
  ProfileBuilder builder_;
  std::vector<FrameId> frames_;
  StackStates states_{builder_.profile()};
  std::vector<ThreadBuilder> threads_;
  size_t index_ = 0;  // Of the profile that is being read.
  double scale_ = 1;
  double fraction_ = 0;
};

}  // namespace

bool IsSpeedscope(Json root) {
  return root["shared"]["frames"].is_array() && root["profiles"].is_array();
}

Profile ImportSpeedscope(Json root, const Origin& origin) {
  return SpeedscopeReader(root, origin).Read();
}

}  // namespace tickscope::internal
