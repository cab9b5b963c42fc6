#include "model/build/timing.h"

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>
#include <vector>

#include "base/limits.h"

namespace tickscope::internal {
namespace {

bool IsIdleTick(const Sample& sample) { return sample.state == VmState::kIdle; }

// The times between neighbouring ticks of which neither is idle. V8 takes the time of a tick when
// it writes it, so a writer that was held up produces one long gap and then a burst of gaps shorter
// than `burst_below`. Such a group counts as one gap of its mean length.
std::vector<Micros> GapsBetweenBusyTicks(std::span<const Sample> samples, Micros burst_below) {
  std::vector<Micros> gaps;
  gaps.reserve(samples.size());
  for (size_t first = 1, end = 1; first < samples.size(); first = end) {
    end = first + 1;
    if (IsIdleTick(samples[first - 1]) || IsIdleTick(samples[first])) continue;
    while (end < samples.size() && !IsIdleTick(samples[end]) &&
           samples[end].time - samples[end - 1].time < burst_below) {
      ++end;
    }
    const Micros mean =
        (samples[end - 1].time - samples[first - 1].time) / static_cast<Micros>(end - first);
    if (mean > 0) gaps.push_back(mean);
  }
  return gaps;
}

// The shortest gap that the sampler kept up for several ticks in a row. Steady gaps mean that the
// thread was busy, and every program has such a stretch while it starts.
std::optional<Micros> ShortestSteadyGap(std::span<const Micros> gaps) {
  constexpr size_t kSteadyGaps = 8;
  std::optional<Micros> shortest;
  for (; gaps.size() >= kSteadyGaps; gaps = gaps.subspan(kSteadyGaps / 2)) {
    const auto [least, most] = std::minmax_element(gaps.begin(), gaps.begin() + kSteadyGaps);
    if (*most < 2 * *least) shortest = std::min(shortest.value_or(*least), *least);
  }
  return shortest;
}

// If the engine does not mark its waits, any gap may hide one. This drops the gaps that are at
// least twice as long as the shortest steady one or, failing that, as the interval that was asked
// for.
void DropGapsThatHoldWaits(std::vector<Micros>& gaps, std::optional<Micros> asked) {
  constexpr Micros kCoarsestSystemTimer = 16'000;  // That of Windows.
  std::optional<Micros> steady = ShortestSteadyGap(gaps);
  if (steady && asked && *steady > *asked + kCoarsestSystemTimer) steady.reset();
  const Micros shortest = steady.value_or(asked.value_or(kAssumedInterval));
  std::erase_if(gaps, [&](Micros gap) { return gap >= 2 * shortest; });
}

// Weighs a thread's ticks in batches. A batch is one tick and those that followed it too soon to
// have an interval of their own. Its ticks share the time since the end of the previous batch.
class Weigher {
 public:
  Weigher(Thread& thread, const Sampling& sampling)
      : thread_(thread),
        interval_(thread.interval),
        keeps_time_(sampling.keeps_time),
        silence_(sampling.marks_waits ? Gap::Kind::kUnsampled : Gap::Kind::kIdle),
        now_(thread.start) {}

  void Weigh() {
    const std::span<Sample> samples = thread_.samples;
    for (size_t first = 0, end = 1; first < samples.size(); first = end++) {
      while (end < samples.size() && ShareTheirTime(samples[end - 1], samples[end], interval_))
        ++end;
      WeighBatch(samples.subspan(first, end - first), first == 0);
    }
    thread_.end = std::max(thread_.end, now_);
    AddGap(thread_.end - now_, silence_);
  }

 private:
  void WeighBatch(std::span<Sample> batch, bool is_first) {
    Micros count = 0;  // Of the ticks that weigh something.
    Micros end = batch.front().time;
    for (const Sample& sample : batch) {
      count += IsIdleTick(sample) ? 0 : 1;
      end = std::max(end, sample.time);
    }
    const bool has_wait = count < std::ssize(batch);
    const Micros usual = std::min(count, (Micros{1} << 52) / interval_) * interval_;
    if (is_first) {
      const Micros before_batch = end > 0 ? std::max<Micros>(0, end - usual) : end - usual;
      now_ = thread_.start = std::min(thread_.start, before_batch);
    }
    const Micros room = std::max(end - now_, count);  // No busy tick may weigh nothing.
    const Micros jitter = has_wait ? 0 : interval_ / 2;
    const bool is_on_time = room <= usual + jitter;
    Micros weight = is_on_time && !keeps_time_ ? room : usual;
    Micros rest = is_on_time ? 0 : room - weight;
    if (!has_wait) AddGap(std::exchange(rest, 0), KindOfSilenceBefore(batch.front()));
    for (Sample& sample : batch) {
      if (IsIdleTick(sample)) {
        sample.amount = 0;
        AddGap(std::exchange(rest, 0), Gap::Kind::kIdle);
        continue;
      }
      sample.amount = weight / count--;
      weight -= sample.amount;
      if (sample.state == VmState::kAtomicsWait) {
        AddGap(sample.amount, Gap::Kind::kBlocked);
      } else {
        now_ += sample.amount;
      }
    }
  }

  Gap::Kind KindOfSilenceBefore(const Sample& sample) const {
    return sample.state == VmState::kAtomicsWait && IsBlocked() ? Gap::Kind::kBlocked : silence_;
  }

  bool IsBlocked() const {
    return !thread_.gaps.empty() && thread_.gaps.back().kind == Gap::Kind::kBlocked &&
           thread_.gaps.back().end == now_;
  }

  void AddGap(Micros length, Gap::Kind kind) {
    if (length == 0) return;
    if (kind == Gap::Kind::kBlocked && IsBlocked()) {
      thread_.gaps.back().end += length;
    } else {
      thread_.gaps.push_back({now_, now_ + length, kind});
    }
    now_ += length;
  }

  Thread& thread_;
  Micros interval_;
  bool keeps_time_;
  Gap::Kind silence_;
  // All time before this belongs to a sample or a gap.
  Micros now_;
};

}  // namespace

Amount ChooseInterval(const Thread& thread, const Sampling& sampling, const Measure& measure) {
  const auto longest = static_cast<double>(measure.is_time() ? kLongestInterval : kMaxMicros);
  const auto bounded = [&](auto interval) -> Amount {
    return std::llround(std::clamp(static_cast<double>(interval), 1.0, longest));
  };
  std::optional<Micros> asked;
  if (sampling.asked_interval) asked = bounded(*sampling.asked_interval);
  std::vector<Micros> gaps;
  if (thread.has_times && !sampling.is_interval_exact)
    gaps = GapsBetweenBusyTicks(thread.samples, asked.value_or(0) / 2);
  if (!sampling.marks_waits) DropGapsThatHoldWaits(gaps, asked);
  const std::optional<Micros> known = sampling.known_interval;
  if (gaps.empty()) return bounded(known.value_or(asked.value_or(kAssumedInterval)));
  const auto median = gaps.begin() + (std::ssize(gaps) - 1) / 2;
  std::nth_element(gaps.begin(), median, gaps.end());
  // In the logs that release 1.0 cut, waits may have stretched the stored interval.
  return bounded(known && (sampling.keeps_time || *known / 2 < *median) ? *known : *median);
}

void WeighSamples(Thread& thread, const Sampling& sampling) {
  if (thread.has_times) return Weigher(thread, sampling).Weigh();
  for (Sample& sample : thread.samples)
    sample.amount = IsIdleTick(sample) ? 0 : thread.interval * sample.ticks;
}

// An idle tick is taken at the moment that its wait ends, and the next tick at any time within an
// interval. That next tick still stands for a whole interval, which it takes from the wait.
bool ShareTheirTime(const Sample& before, const Sample& sample, Micros interval) {
  const Micros gap = sample.time - before.time;
  if (IsIdleTick(sample)) return 4 * gap < interval;
  return IsIdleTick(before) ? 2 * gap <= 3 * interval : 4 * gap < 3 * interval;
}

}  // namespace tickscope::internal
