#include "record/inspector/joined_profile.h"

#include <algorithm>

#include "base/error.h"
#include "base/text/json_writer.h"

namespace tickscope::internal {
namespace {

constexpr size_t kMostNodes = 2'000'000;
constexpr size_t kMostSamples = 50'000'000;  // Half a day, at one in each millisecond.
constexpr size_t kMostNameBytes = 4096;      // A data: URL holds a whole script.

// The limit keeps every sum and difference of two times within 64 bits.
int64_t CheckedTime(std::optional<double> time_us) {
  if (!time_us || *time_us < -1e18 || *time_us > 1e18) throw Error("a time in it is not valid");
  return static_cast<int64_t>(*time_us);
}

std::string NameFrom(Json text) {
  return std::string(text.String().value_or("").substr(0, kMostNameBytes));
}

}  // namespace

uint32_t JoinedProfile::InternNode(uint32_t parent, Json call_frame) {
  if (nodes_.size() == kMostNodes) throw Error("it has more than {} call paths", kMostNodes);
  Call call{.parent = parent,
            .line = call_frame["lineNumber"].Integer().value_or(-1),
            .column = call_frame["columnNumber"].Integer().value_or(-1),
            .function = NameFrom(call_frame["functionName"]),
            .script_id = NameFrom(call_frame["scriptId"]),
            .url = NameFrom(call_frame["url"])};
  const auto [at, is_new] =
      node_by_call_.try_emplace(std::move(call), static_cast<uint32_t>(nodes_.size()));
  if (is_new) {
    nodes_.push_back({.call = &at->first});
    if (parent != kNoParent) nodes_[parent].children.push_back(at->second);
  }
  return at->second;
}

// Returns the joined node for each id in the part. V8 lists a parent before its children.
std::map<int64_t, uint32_t> JoinedProfile::AddNodes(Json nodes) {
  std::map<int64_t, uint32_t> parent_by_id;
  std::map<int64_t, uint32_t> node_by_id;
  for (size_t i = 0; i < nodes.size(); ++i) {
    const int64_t id = nodes[i]["id"].Integer().value_or(0);
    const auto parent = parent_by_id.find(id);
    if (i > 0 && parent == parent_by_id.end()) throw Error("its node {} has no parent", id);
    const uint32_t node = InternNode(i == 0 ? kNoParent : parent->second, nodes[i]["callFrame"]);
    node_by_id[id] = node;
    const Json children = nodes[i]["children"];
    for (size_t k = 0; k < children.size(); ++k)
      parent_by_id[children[k].Integer().value_or(0)] = node;
    const Json lines = nodes[i]["positionTicks"];
    for (size_t k = 0; k < lines.size(); ++k) {
      int64_t& ticks = nodes_[node].ticks_by_line[lines[k]["line"].Integer().value_or(0)];
      ticks += std::clamp<int64_t>(lines[k]["ticks"].Integer().value_or(0), 0, kMostSamples);
    }
  }
  return node_by_id;
}

void JoinedProfile::Add(Json part) {
  const int64_t start_us = CheckedTime(part["startTime"].Number());
  const int64_t end_us = CheckedTime(part["endTime"].Number());
  const Json samples = part["samples"];
  const Json deltas = part["timeDeltas"];
  if (samples_.size() + samples.size() > kMostSamples)
    throw Error("it has more than {} samples", kMostSamples);
  const std::map<int64_t, uint32_t> node_by_id = AddNodes(part["nodes"]);
  if (is_empty()) start_us_ = last_sample_us_ = start_us;
  int64_t time_us = start_us;
  for (size_t i = 0; i < samples.size(); ++i) {
    const auto node = node_by_id.find(samples[i].Integer().value_or(0));
    if (node == node_by_id.end()) throw Error("its sample {} names no node", i);
    time_us = CheckedTime(static_cast<double>(time_us + CheckedTime(deltas[i].Number())));
    samples_.push_back(node->second);
    time_deltas_us_.push_back(time_us - last_sample_us_);
    last_sample_us_ = time_us;
    ++nodes_[node->second].hits;
  }
  end_us_ = end_us;
}

void JoinedProfile::Write(Sink& out) const {
  JsonWriter json(out);
  const auto list_ids = [&](std::string_view key, const std::vector<uint32_t>& indexes) {
    json.Key(key).BeginArray();
    for (const uint32_t index : indexes) json.Value(index + 1);
    json.EndArray();
  };
  json.BeginObject().Key("nodes").BeginArray();
  for (size_t i = 0; i < nodes_.size(); ++i) {
    const Node& node = nodes_[i];
    json.BeginObject().Field("id", i + 1).Key("callFrame").BeginObject();
    json.Field("functionName", node.call->function).Field("scriptId", node.call->script_id);
    json.Field("url", node.call->url).Field("lineNumber", node.call->line);
    json.Field("columnNumber", node.call->column).EndObject().Field("hitCount", node.hits);
    list_ids("children", node.children);
    json.Key("positionTicks").BeginArray();
    for (const auto& [line, ticks] : node.ticks_by_line)
      json.BeginObject().Field("line", line).Field("ticks", ticks).EndObject();
    json.EndArray().EndObject();
  }
  json.EndArray().Field("startTime", start_us_).Field("endTime", end_us_);
  list_ids("samples", samples_);
  json.List("timeDeltas", time_deltas_us_).EndObject();
}

}  // namespace tickscope::internal
