#include "import/cpuprofile/node_stacks.h"

#include <utility>

#include "base/text/strings.h"
#include "formats/cpuprofile_extension.h"
#include "formats/function_label.h"
#include "import/common/numbers.h"

namespace tickscope::internal {
namespace {

FunctionKind TakeKindOfNode(std::string_view& name, std::string_view url, uint32_t line) {
  if (!url.empty() || line != 0) return FunctionKind::kJs;
  if (StateOfMarker(name) || name == "(root)") return FunctionKind::kMarker;
  if (name == "(unresolved function)") return FunctionKind::kUnknown;
  if (ConsumePrefix(name, "RegExp: ")) return FunctionKind::kRegExp;
  if (!name.starts_with('/') || name.rfind('/') == 0) return FunctionKind::kNative;
  name = name.substr(1, name.rfind('/') - 1);  // Bun writes /pattern/flags.
  return FunctionKind::kRegExp;
}

}  // namespace

NodeStacks::NodeStacks(const CpuprofileData& data, const CpuprofileTree& tree,
                       const CallFrames& frames, NodeWriter writer, ProfileBuilder& builder,
                       const Origin& origin)
    : frames_(frames), writer_(writer), builder_(builder), calls_(data.nodes.size()) {
  FindWasmModules(data);
  builder.ExpectFunctions(std::min(data.nodes.size(), frames.rows().size()));
  for (const uint32_t index : tree.parents_first()) {
    // That order is nearly that of the file.
    if (const size_t later = index + StringPool::kPrefetchSteps; later < data.nodes.size()) {
      if (const StringId name = frames.rows()[data.nodes[later].frame].name; name != kNo<StringId>)
        builder.profile().strings.Prefetch(frames.Text(name));
    }
    if (frames.rows()[data.nodes[index].frame].name == kNo<StringId>)
      origin.Refuse(tree.PlaceOf(index), "it has no callFrame with a functionName");
    AddCall(index, data.nodes[index]);
  }
  known_frames_ = {};
}

// A module that was fetched has the URL of its response, as a script has, and only a trace says
// which is which. But all its functions are on the first line, and any one of them can give it
// away.
void NodeStacks::FindWasmModules(const CpuprofileData& data) {
  for (const CpuprofileData::Node& node : data.nodes) {
    const CallFrame& frame = frames_.rows()[node.frame];
    if (frame.line > 0 || frame.url == StringId::kEmpty) continue;
    const std::string_view url = frames_.Text(frame.url);
    const bool is_called_as_wasm =
        node.parent < data.nodes.size() &&
        frames_.Text(frames_.rows()[data.nodes[node.parent].frame].name).starts_with("js-to-wasm");
    if (url.starts_with("wasm:") || url.substr(0, url.find_first_of("?#")).ends_with(".wasm") ||
        frames_.Text(frame.kind) == "wasm" || is_called_as_wasm ||
        frames_.Text(frame.name).starts_with("wasm-function["))
      is_wasm_module_[frame.url] = true;
  }
}

void NodeStacks::AddCall(uint32_t index, const CpuprofileData::Node& node) {
  const CallFrame& call_frame = frames_.rows()[node.frame];
  const std::string_view name = frames_.Text(call_frame.name);
  Call& call = calls_[index];
  if (node.parent == CpuprofileTree::kLostParent) {
    if (!StateOfMarker(name)) call.stack = builder_.TruncatedRoot();
  } else if (node.parent != CpuprofileData::kNoParent) {
    call = calls_[node.parent];
  } else if (name == "(root)") {
    return;
  }
  if (writer_ == NodeWriter::kTickscope && frames_.Text(call_frame.kind) == kThreadNodeKind) {
    std::string_view title = name;  // "(thread 0: name)"
    TakeUntil(title, ':');
    call.thread = static_cast<uint32_t>(thread_names_.size());
    thread_names_.push_back(Trim(title.substr(0, title.size() - 1)));
    return;
  }
  Profile& profile = builder_.profile();
  const FrameId frame = known_frames_.Intern({node.frame}, [&] { return FrameOf(node.frame); });
  call.stack = profile.stacks.Intern(call.stack, frame);
  if (profile.FunctionOf(frame).kind == FunctionKind::kMarker)
    call.state = StateOfMarker(name).value_or(call.state);
}

FrameId NodeStacks::FrameOf(CallFrameId id) {
  const CallFrame& call_frame = frames_.rows()[id];
  const bool is_running_position = writer_ == NodeWriter::kBunWithRunningPositions;
  const int64_t first = writer_ == NodeWriter::kOldV8 || is_running_position ? 1 : 0;
  std::string_view name = frames_.Text(call_frame.name);
  std::string_view url = frames_.Text(call_frame.url);
  uint32_t line = PositionFrom(call_frame.line, first);
  uint32_t column = PositionFrom(call_frame.column, first);
  FunctionKind kind = FunctionKind::kWasm;
  if (writer_ == NodeWriter::kTickscope) {
    kind = FromName<FunctionKind>(kFunctionKindNames, frames_.Text(call_frame.kind))
               .value_or(FunctionKind::kJs);
  } else if (!url.starts_with("wasm:") && !is_wasm_module_.contains(call_frame.url)) {
    kind = TakeKindOfNode(name, url, line);
  }
  if (name.empty()) name = kAnonymousName;
  // Bun writes one file with and without its scheme.
  if (writer_ == NodeWriter::kBun || is_running_position) ConsumePrefix(url, "file://");
  Frame frame;
  if (is_running_position) {
    frame.line = std::exchange(line, 0);
    frame.column = std::exchange(column, 0);
  }
  frame.code = builder_.InternCode(kind, name, url, line, column);
  builder_.profile().code[frame.code].is_from_cpu_profiler =
      (writer_ == NodeWriter::kV8 || writer_ == NodeWriter::kOldV8) && call_frame.has_script_id;
  return builder_.InternFrame(frame);
}

StackId NodeStacks::StackAt(uint32_t node, uint32_t line, uint32_t column) {
  Profile& profile = builder_.profile();
  const StackId stack = calls_[node].stack;
  if (stack == StackTree::kRoot) return builder_.UnknownStack();
  if (line == 0) return stack;
  const auto at_position = [&](StackId call) {
    const Frame frame{.code = profile.FrameOf(call).code, .line = line, .column = column};
    return profile.stacks.Intern(profile.stacks.parent(call), builder_.InternFrame(frame));
  };
  // For a sample in a native function, V8 gives the position in the script that called it.
  const StackId caller = profile.stacks.parent(stack);
  if (writer_ == NodeWriter::kV8 && profile.FunctionOf(stack).kind == FunctionKind::kNative &&
      caller != StackTree::kRoot && profile.FunctionOf(caller).kind == FunctionKind::kJs)
    return profile.stacks.Intern(at_position(caller), profile.stacks.label(stack));
  return at_position(stack);
}

}  // namespace tickscope::internal
