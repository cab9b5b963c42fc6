#pragma once

#include <string>

#include "base/prefix_tree.h"
#include "base/string_pool.h"
#include "base/table.h"
#include "model/code.h"
#include "model/logged_text.h"
#include "model/thread.h"

// The model: what every importer produces and every output starts from.

namespace tickscope::internal {

using StackTree = PrefixTree<StackId, FrameId>;

// Everything known about one or more runs. Nothing changes a profile once it has been loaded.
struct Profile {
  Measure measure;
  StringPool strings;
  Table<ScriptId, Script> scripts;
  Table<FunctionId, Function> functions;
  Table<CodeId, Code> code;
  Table<FrameId, Frame> frames;
  StackTree stacks;
  Table<ThreadId, Thread> threads;
  bool lacks_part = false;  // A log was passed over, or a recording is known to be incomplete.

  const Code& CodeOf(FrameId frame) const { return code[frames[frame].code]; }
  const Function& FunctionOf(FrameId frame) const { return functions[CodeOf(frame).function]; }

  // The same for the innermost frame of a stack, which must not be the empty one.
  const Frame& FrameOf(StackId stack) const { return frames[stacks.label(stack)]; }
  const Code& CodeOf(StackId stack) const { return CodeOf(stacks.label(stack)); }
  const Function& FunctionOf(StackId stack) const { return FunctionOf(stacks.label(stack)); }

  // For a pass over the thread's samples: starts loading the stack of one that comes soon.
  void PrefetchStackAfter(const Thread& thread, const Sample& sample) const {
    constexpr ptrdiff_t kAhead = 16;
    if (&thread.samples.back() - &sample >= kAhead) stacks.Prefetch((&sample + kAhead)->stack);
  }
};

// `of_code(code)` for each frame's code. A pass over many stacks should read such a table: it fits
// in the processor's cache, and the rows of frames, code and functions do not.
template <typename OfCode>
auto ByFrame(const Profile& profile, const OfCode& of_code) {
  using Value = decltype(of_code(std::declval<const Code&>()));
  Table<CodeId, Value> by_code;
  by_code.Reserve(profile.code.size());
  for (const Code& code : profile.code) by_code.Add(of_code(code));
  Table<FrameId, Value> by_frame;
  by_frame.Reserve(profile.frames.size());
  for (const Frame& frame : profile.frames) by_frame.Add(by_code[frame.code]);
  return by_frame;
}

// The prefix of `stack` that ends in its innermost JavaScript or WebAssembly frame, or the root if
// it has no such frame.
inline StackId ScriptedPart(const Profile& profile, StackId stack) {
  return profile.stacks.PrefixEndingIn(
      stack, [&](FrameId frame) { return IsScripted(profile.FunctionOf(frame).kind); });
}

// Whether JavaScript or WebAssembly was running, or had called the code that was.
inline bool HasScriptFrame(const Profile& profile, StackId stack) {
  return ScriptedPart(profile, stack) != StackTree::kRoot;
}

// The script's text as UTF-8, or nothing if it was not recorded. Takes time linear in its size.
inline std::string SourceText(const Profile& profile, ScriptId script) {
  const Script& row = profile.scripts[script];
  const std::string_view source = profile.strings[row.source];
  return row.source_is_escaped ? Unescape(source) : std::string(source);
}

}  // namespace tickscope::internal
