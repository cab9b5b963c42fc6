#include "import/pprof/pprof_import.h"

#include <fmt/core.h>

#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "base/text/strings.h"
#include "formats/merged_comment.h"
#include "formats/pprof_fields.h"
#include "import/pprof/locations.h"
#include "import/pprof/values.h"
#include "model/build/thread_builder.h"

namespace tickscope::internal {
namespace {

// Reads the samples of a file whose strings have been read, and sorts them into threads.
class PprofReader {
 public:
  explicit PprofReader(pprof::File& file)
      : file_(file),
        origin_(file.origin()),
        values_(file),
        locations_(file, RecogniseWriter(file, values_), builder_) {}

  Profile Read() && {
    builder_.profile().measure = values_.measure();
    file_.Pass(pprof::profile::kSample, "sample", [&](std::string_view m) { AddSample(m); });
    if (other_threads_ > 0) {
      origin_.Note("other-threads",
                   fmt::format("the process's other threads used {:.0f} ms of CPU time, which has "
                               "no stacks and is left out; `tickscope attach` samples them",
                               other_threads_ / 1000));
    }
    if (threads_.empty()) ThreadOf({});
    if (const std::optional<MergedTotals> merged = ReadMergedTotals()) {
      // The totals are those of the whole file, so only one of its threads may hold them.
      for (ThreadBuilder& thread : threads_) thread.thread().merged.emplace();
      threads_.front().thread().merged = merged;
    }
    const std::optional<Micros> start = StartSince1970();
    for (ThreadBuilder& thread : threads_)
      std::move(thread).Finish({.asked_interval = values_.period()}).epoch = start;
    return std::move(builder_).Finish();
  }

 private:
  struct ThreadLabels {
    std::string id;
    std::string_view name;
    std::optional<int64_t> process_id;
  };

  struct SampleLabels {
    ThreadLabels thread;
    std::optional<VmState> state;
    bool has_inferred_callers = false;
  };

  std::optional<Micros> StartSince1970() const {
    int64_t nanos = 0;
    pprof::ForEachField(file_.bytes(), [&](uint32_t field, uint64_t number, std::string_view) {
      if (field == pprof::profile::kTimeNanos) nanos = static_cast<int64_t>(number);
    });
    return nanos > 0 ? std::optional(nanos / 1000) : std::nullopt;
  }

  std::optional<MergedTotals> ReadMergedTotals() {
    std::optional<MergedTotals> totals;
    pprof::ReadRepeated(file_.bytes(), pprof::profile::kComment, numbers_);
    for (const uint64_t index : numbers_) {
      const std::string_view comment = file_.StringAt(index);
      if (!IsMergedComment(comment)) continue;
      if (totals) {
        origin_.Refuse("the comments", "another tool has joined several merged profiles",
                       "join them with `tickscope merge`, which keeps their totals");
      }
      totals = ParseMergedComment(comment);
      if (!totals) {
        origin_.Refuse("the comments",
                       "the totals of this merged profile are damaged or of a newer version",
                       "merge its profiles again, or update tickscope");
      }
    }
    return totals;
  }

  void ReadLabel(std::string_view message, SampleLabels& labels) {
    ThreadLabels& thread = labels.thread;
    const auto numbers = pprof::NumbersOf(message);
    const std::string_view key = file_.StringAt(numbers[pprof::label::kKey]);
    const std::string_view text = file_.StringAt(numbers[pprof::label::kStr]);
    const auto number = static_cast<int64_t>(numbers[pprof::label::kNum]);
    if (key == "state") {
      labels.state = FromName<VmState>(kVmStateNames, text);
    } else if (key == pprof::label::kCallersKey) {
      labels.has_inferred_callers = text == pprof::label::kInferred;
    } else if (key == "thread" || key == "tid" || key == "thread_id" || key == "thread id") {
      thread.id = text.empty() ? std::to_string(number) : std::string(text);
      if (thread.name.empty() && !ParseInteger(text)) thread.name = text;
    } else if (key == "thread_name" || key == "thread name") {
      thread.name = text;
    } else if (key == "pid") {
      thread.process_id = text.empty() ? number : ParseInteger(text);
    }
  }

  ThreadBuilder& ThreadOf(const ThreadLabels& labels) {
    const auto [at, is_new] = thread_indexes_.try_emplace(
        {labels.id, std::string(labels.name), labels.process_id.value_or(-1)}, threads_.size());
    if (is_new) {
      file_.Spend(sizeof(Thread));
      Thread& thread = threads_.emplace_back(builder_, origin_.name()).thread();
      thread.name = labels.name;
      thread.process_id = labels.process_id;
    }
    return threads_[at->second];
  }

  void AddSample(std::string_view message) {
    pprof::ReadRepeated(message, pprof::sample::kLocationId, location_ids_);
    pprof::ReadRepeated(message, pprof::sample::kValue, numbers_);
    SampleLabels labels;
    pprof::ForEachField(message, [&](uint32_t field, uint64_t /*number*/, std::string_view bytes) {
      if (field == pprof::sample::kLabel) ReadLabel(bytes, labels);
    });
    if (numbers_.size() != values_.size()) {
      origin_.Refuse(file_.Here(), fmt::format("it has {} values for {} sample types",
                                               numbers_.size(), values_.size()));
    }
    const auto [ticks, amount] = values_.Weigh(numbers_);
    if (ticks < 0 || amount < 0) {
      origin_.NoteDamage(file_.Here(), "its value is negative, as in a difference of two profiles",
                         "it was skipped; compare profiles with `tickscope diff`");
      return;
    }
    if (ticks == 0) return;
    if (values_.measure().is_time() && locations_.IsOtherThreads(location_ids_)) {
      other_threads_ += amount;
      return;
    }
    Sample sample{.stack = locations_.StackOf(location_ids_)};
    if (labels.has_inferred_callers) sample.stack = builder_.WithInferredCallers(sample.stack);
    const Profile& profile = builder_.profile();
    const Function& leaf = profile.FunctionOf(sample.stack);
    if (!labels.state && leaf.kind == FunctionKind::kMarker)
      labels.state = StateOfMarker(profile.strings[leaf.name]);
    sample.state = labels.state.value_or(VmState::kJs);
    if (!ThreadOf(labels.thread).AddWeighted(sample, ticks, amount))
      origin_.RefuseExcess(file_.Here());
  }

  pprof::File& file_;
  const Origin& origin_;
  ProfileBuilder builder_;
  pprof::Values values_;
  pprof::Locations locations_;
  HashMap<std::tuple<std::string, std::string, int64_t>, size_t> thread_indexes_;
  std::vector<ThreadBuilder> threads_;
  std::vector<uint64_t> location_ids_;  // Of the sample being read, like `numbers_`.
  std::vector<uint64_t> numbers_;
  double other_threads_ = 0;  // The CPU time that the file gives only as a sum.
};

}  // namespace

bool StartsLikePprof(std::string_view head) {
  namespace field = pprof::profile;
  // Plain text can parse as a few fields. But the messages of a real profile start with their field
  // 1, whose tag is the backspace character.
  bool saw_message = false;
  bool is_foreign = false;
  try {
    pprof::ForEachField(head, [&](uint32_t number, uint64_t /*value*/, std::string_view bytes) {
      const bool is_message = number <= field::kFunction || number == field::kPeriodType;
      const bool takes_bytes = is_message || number == field::kStringTable;
      const bool has_bytes = bytes.data() != nullptr;
      is_foreign |= number > field::kLastKnown || (takes_bytes && !has_bytes);
      saw_message |= is_message && !is_foreign && bytes.starts_with('\b');
    });
  } catch (const protozero::exception&) {  // NOLINT(bugprone-empty-catch): the head ends anywhere.
  }
  return saw_message;
}

Profile ImportPprof(std::string_view bytes, const Origin& origin) {
  pprof::File file(bytes, origin);
  try {
    file.ReadStrings();
    return PprofReader(file).Read();
  } catch (const protozero::exception&) {
    origin.Refuse(fmt::format("after byte {}", file.offset()),
                  "the pprof data is cut short or corrupt");
  }
}

}  // namespace tickscope::internal
