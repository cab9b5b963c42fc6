#include "import/cpuprofile/cpuprofile_data.h"

#include <algorithm>
#include <cmath>

#include "import/common/numbers.h"

namespace tickscope::internal {
namespace {

int32_t CoordinateIn(Json number) {
  const int64_t value = number.Integer().value_or(-1);
  return value < 0 || value > INT32_MAX ? -1 : static_cast<int32_t>(value);
}

void AddRowOfNode(CpuprofileData& data, Json node, CallFrames& frames, uint32_t parent) {
  const Json positions = node["positionTicks"];
  data.has_position_ticks |= positions.is_array();
  for (size_t i = 0; i < positions.size(); ++i) {
    const double ticks = std::round(positions[i]["ticks"].Number().value_or(0));
    data.line_ticks.push_back({PositionFrom(positions[i]["line"]),
                               static_cast<uint32_t>(std::clamp<double>(ticks, 0, UINT32_MAX))});
  }
  const std::optional<double> hits = node["hitCount"].Number();
  data.nodes.push_back({.id = node["id"].Integer().value_or(CpuprofileData::kNoId),
                        .amount = std::round(hits ? *hits : node["selfSize"].Number().value_or(0)),
                        .frame = frames.Intern(node),
                        .parent = parent,
                        .lines_end = static_cast<uint32_t>(data.line_ticks.size())});
}

template <typename Row>
void AppendRows(std::vector<Row>& rows, const std::vector<Row>& more) {
  rows.insert(rows.end(), more.begin(), more.end());
}

}  // namespace

CallFrameId CallFrames::Intern(Json node) {
  // Before 2016, a node had the fields of its call frame itself.
  const Json inner = node["callFrame"];
  const Json json = inner.is_absent() ? node : inner;
  const auto name = json["functionName"].String();
  CallFrame row{.name = name ? strings_.Intern(*name) : kNo<StringId>,
                .url = strings_.Intern(json["url"].Text()),
                .kind = strings_.Intern(node["kind"].String().value_or(json["codeType"].Text())),
                .line = CoordinateIn(json["lineNumber"]),
                .column = CoordinateIn(json["columnNumber"]),
                .has_script_id = !json["scriptId"].is_absent()};
  if (row.url == StringId::kEmpty && row.line < 0)
    row.bare_script_id =
        static_cast<int32_t>(PositionFrom(IntegerOrDigits(json["scriptId"]).value_or(0)));
  return ids_.Intern(
      {row.name, row.url, row.kind, row.line, row.column, row.bare_script_id, row.has_script_id},
      [&] { return rows_.Add(row); });
}

void CallFrames::Place(CallFrameId id, std::string_view url, int32_t line, int32_t column) {
  rows_[id].url = strings_.Intern(url);
  rows_[id].line = line;
  rows_[id].column = column;
}

void CpuprofileData::AddNode(Json node, CallFrames& frames) {
  const auto index = static_cast<uint32_t>(nodes.size());
  AddRowOfNode(*this, node, frames, kNoParent);
  const Json children = node["children"];
  for (size_t i = 0; i < children.size(); ++i)
    links.push_back({children[i].Integer().value_or(kNoId), index, false});
  if (const auto parent = node["parent"].Integer()) links.push_back({*parent, index, true});
}

void CpuprofileData::AddNestedNodes(Json head, CallFrames& frames) {
  std::vector<Json> added = {head};
  AddRowOfNode(*this, head, frames, kNoParent);
  for (uint32_t index = 0; index < added.size(); ++index) {
    const Json children = added[index]["children"];
    for (size_t i = 0; i < children.size(); ++i) {
      added.push_back(children[i]);
      AddRowOfNode(*this, children[i], frames, index);
    }
  }
}

void CpuprofileData::AddStep(Json step) { steps.push_back(step.Number().value_or(NAN)); }

void CpuprofileData::AddLists(Json profile, Json times, CallFrames& frames) {
  const auto for_each = [](Json list, const auto& add) {
    for (size_t i = 0; i < list.size(); ++i) add(list[i]);
  };
  for_each(profile["nodes"], [&](Json node) { AddNode(node, frames); });
  for_each(profile["samples"], [&](Json id) { AddSample(id); });
  for_each(times["timeDeltas"], [&](Json step) { AddStep(step); });
  for_each(times["lines"], [&](Json line) { lines.push_back(PositionFrom(line)); });
  for_each(times["columns"], [&](Json column) { columns.push_back(PositionFrom(column)); });
}

void CpuprofileData::Append(const CpuprofileData& part) {
  for (Link link : part.links) {
    link.node += static_cast<uint32_t>(nodes.size());
    links.push_back(link);
  }
  for (Node node : part.nodes) {
    node.lines_end += static_cast<uint32_t>(line_ticks.size());
    nodes.push_back(node);
  }
  AppendRows(line_ticks, part.line_ticks);
  // V8 leaves these lists out of a part if it knows no position in it.
  for (const auto list : {&CpuprofileData::lines, &CpuprofileData::columns}) {
    if ((part.*list).empty()) continue;
    (this->*list).resize(samples.size());
    AppendRows(this->*list, part.*list);
    (this->*list).resize(samples.size() + part.samples.size());
  }
  AppendRows(samples, part.samples);
  AppendRows(steps, part.steps);
}

std::span<CpuprofileData::LineTicks> CpuprofileData::LineTicksOf(uint32_t node) {
  const uint32_t first = node == 0 ? 0 : nodes[node - 1].lines_end;
  return std::span(line_ticks).subspan(first, nodes[node].lines_end - first);
}

}  // namespace tickscope::internal
