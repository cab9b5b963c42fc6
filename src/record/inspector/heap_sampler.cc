#include "record/inspector/heap_sampler.h"

#include <fmt/format.h>

#include <cmath>
#include <utility>
#include <vector>

#include "base/error.h"
#include "base/text/json_writer.h"
#include "os/files/file_sinks.h"
#include "record/engines/preloads.h"
#include "record/heap_sampling.h"

namespace tickscope::internal {
namespace {

// Copies any JSON value. A call tree may be deep, so this keeps its own stack.
void CopyJson(Json root, JsonWriter& json) {
  std::vector<std::pair<Json, size_t>> open;
  const auto begin = [&](Json value) {
    if (value.is_object() || value.is_array()) {
      value.is_object() ? json.BeginObject() : json.BeginArray();
      open.emplace_back(value, 0);
    } else if (value.String()) {
      json.Value(value.Text());
    } else if (const std::optional<int64_t> whole = value.Integer()) {
      json.Value(*whole);
    } else {
      json.Value(value.Number().value_or(NAN));
    }
  };
  for (begin(root); !open.empty();) {
    const auto [value, index] = open.back();
    ++open.back().second;
    if (index < value.size()) {
      begin(value[index]);
    } else if (index < value.member_count()) {
      json.Key(value.Member(index).first);
      begin(value.Member(index).second);
    } else {
      value.is_object() ? json.EndObject() : json.EndArray();
      open.pop_back();
    }
  }
}

}  // namespace

HeapSampler::HeapSampler(InspectorConnection& connection, std::string worker, std::string path)
    : connection_(connection), worker_(std::move(worker)), path_(std::move(path)) {
  connection_.Send("HeapProfiler.startSampling",
                   fmt::format(R"({{"samplingInterval":{},"includeObjectsCollectedByMajorGC":true,)"
                               R"("includeObjectsCollectedByMinorGC":true}})",
                               kHeapSampleInterval),
                   worker_);
}

void HeapSampler::AskToFinish(bool is_cut_short) {
  if (std::exchange(was_asked_, true)) return;
  is_cut_short_ = is_cut_short;
  awaited_ = connection_.Send("HeapProfiler.getSamplingProfile", "{}", worker_);
}

bool HeapSampler::Take(InspectorMessage& reply) {
  const Json json = reply.document.root();
  if (!awaits_reply() || json["id"].Integer() != awaited_) return false;
  awaited_ = 0;
  if (profile_reply_) {
    Write(profile_reply_->root()["result"]["profile"], json["result"]["result"]["value"]);
    profile_reply_.reset();
    return true;
  }
  if (const auto refusal = json["error"]["message"].String())
    throw Error("the inspector said \"{:.200}\"", *refusal);
  Write(json["result"]["profile"], Json());  // In case the next reply never comes.
  AskForLiveSamples(json["result"]["profile"]["samples"]);
  connection_.Send("HeapProfiler.disable", "{}", worker_);
  profile_reply_.emplace(std::move(reply.document));
  return true;
}

void HeapSampler::AskForLiveSamples(Json samples) {
  std::vector<int64_t> sizes(samples.size() + 1);
  for (size_t i = 0; i < samples.size(); ++i) {
    const int64_t ordinal = samples[i]["ordinal"].Integer().value_or(0);
    if (ordinal > 0 && ordinal < std::ssize(sizes))
      sizes[ordinal] = samples[i]["size"].Integer().value_or(0);
  }
  awaited_ = connection_.Compute(
      fmt::format("((module) => {{ {} return module.exports(require('fs'), {}, [{}]); }})({{}})",
                  CodeOnly("live_samples.cjs"), kHeapSampleInterval, fmt::join(sizes, ",")),
      worker_);
}

void HeapSampler::Write(Json profile, Json live) const {
  const std::unique_ptr<Sink> file = OpenFileSink(path_);
  JsonWriter json(*file);
  CopyJson(profile["head"], json.BeginObject().Key("head"));
  CopyJson(profile["samples"], json.Key("samples"));
  json.Key("tickscope").BeginObject().Field("version", 1).Field("interval", kHeapSampleInterval);
  CopyJson(live, json.Field("cut_short", is_cut_short_).Key("live"));
  json.EndObject().EndObject();
  file->Close();
}

}  // namespace tickscope::internal
