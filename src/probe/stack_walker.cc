#include "probe/stack_walker.h"

#include <utility>

#include "base/text/strings.h"
#include "probe/native/unwind.h"
#include "probe/v8/regexp_source.h"

namespace tickscope::internal {
namespace {

// The slots below the frame pointer of one of V8's frames. A function's frame has its context in
// the first, and any other frame has its type there, doubled.
constexpr int kContextOrType = -8, kClosure = -16, kBytecodeArray = -32, kBytecodeOffset = -40;

// The registers in which the interpreter keeps the running bytecode's offset and array.
constexpr uint8_t kOffsetRegister = 9, kArrayRegister = 12;

constexpr std::string_view kUnnamedRegExp = "(regular expression)";

std::optional<int> FrameTypeAt(const StackCursor& cursor) {
  constexpr uint64_t kLargestMarker = 255;
  const uint64_t word = cursor.Slot(kContextOrType).value_or(1);
  if (word > kLargestMarker || word % 2 != 0) return std::nullopt;
  return word / 2;
}

Tagged ClosureAt(const StackCursor& cursor) {
  return IsObject(cursor.Slot(kContextOrType).value_or(kNoValue))
             ? cursor.Slot(kClosure).value_or(kNoValue)
             : kNoValue;
}

}  // namespace

const WalkedStack& StackWalker::Walk(const ThreadSnapshot& snapshot, Micros now) {
  constexpr size_t kMostSteps = 4096;
  stack_ = {.frames = std::move(stack_.frames)};
  stack_.frames.clear();
  code_.SetTime(now);
  wasm_.SetTime(now);
  native_state_.reset();
  dispatch_.reset();
  regexp_start_.reset();
  const uint64_t discoveries = code_.discovery_count();
  StackCursor cursor(snapshot);
  for (size_t steps = 0; steps < kMostSteps && Step(cursor);) ++steps;
  if (stack_.frames.empty()) AddUnreadable();
  if (!stack_.is_whole) stack_.frames.push_back(NamedFrame(FunctionKind::kMarker, kTruncatedName));
  stack_.has_new_code = code_.discovery_count() != discoveries;
  if (stack_.is_freeing_code) code_.Distrust();
  ChooseState();
  return stack_;
}

bool StackWalker::is_full() {
  constexpr size_t kMostFrames = 200'000, kMostScripts = 50'000, kMostTextBytes = 256 << 20;
  const Profile& profile = builder_.profile();
  return profile.frames.size() + profile.functions.size() > kMostFrames ||
         profile.scripts.size() > kMostScripts || functions_.text_bytes() > kMostTextBytes;
}

bool StackWalker::Step(StackCursor& cursor) {
  const AddressSpace::Place place = process_.space().Locate(cursor.address());
  // V8 opens pages for new code all the time, so one that is not listed yet may hold some.
  if (!place.is_code && code_.FindMachineCode(cursor.address()) == nullptr &&
      wasm_.Find(cursor.address()) == nullptr)
    return false;
  if (place.path.empty()) return StepOverGenerated(cursor);
  const Binary::Spot spot =
      place.binary != nullptr ? place.binary->SpotAt(place.linked_address) : Binary::Spot();
  // The deoptimiser makes a frame return to the very start of a builtin, after no call at all.
  if (spot.function == nullptr && place.binary != nullptr && !cursor.is_innermost()) {
    const NativeFunction* next = place.binary->SpotAt(place.linked_address + 1).function;
    if (next != nullptr && next->is_builtin) return StepOverBuiltin(*next, cursor);
  }
  if (spot.function != nullptr && spot.function->is_builtin)
    return StepOverBuiltin(*spot.function, cursor);
  return StepOverNative(place, spot, cursor);
}

bool StackWalker::StepOverNative(const AddressSpace::Place& place, const Binary::Spot& spot,
                                 StackCursor& cursor) {
  if (spot.function != nullptr) {
    AddNative(*spot.function, place.path);
  } else if (const FrameId frame =
                 NamedFrame(FunctionKind::kLibrary, BaseName(place.path), place.path);
             stack_.frames.empty() || stack_.frames.back() != frame) {
    stack_.frames.push_back(frame);
  }
  // Without rules, a thread's first function is known by clearing the frame pointer.
  stack_.is_whole = spot.rule ? spot.rule->is_outermost : cursor.frame_pointer() == 0U;
  return !stack_.is_whole &&
         UnwindNativeFrame(place, spot.rule, process_.image(), process_.space(), cursor);
}

bool StackWalker::StepOverBuiltin(const NativeFunction& builtin, StackCursor& cursor) {
  if (regexp_start_) AddInterpretedRegExp(builtin, cursor);
  if (builtin.is_interpreter && !cursor.is_innermost()) {
    if (!AddInterpreted(cursor)) AddUnreadable();
    return cursor.LeaveFrame();
  }
  if (builtin.name == "JSToWasmWrapper" && stack_.has_script) return cursor.LeaveFrame();
  if (builtin.is_bytecode_handler && cursor.is_innermost())
    dispatch_ = {cursor.RegisterValue(kArrayRegister).value_or(0),
                 cursor.RegisterValue(kOffsetRegister).value_or(0)};
  const bool is_outer_stub = FrameTypeAt(cursor) && (stack_.has_script || stack_.has_unreadable);
  if (cursor.is_innermost() || !(builtin.is_native_call || is_outer_stub)) AddNative(builtin, {});
  return StepOverFrameless(cursor);
}

// Leaves code that may have built no frame, such as a small builtin or a function's prologue. If
// the frame pointer leads to a script function's frame, that is the caller's, and the return
// address into it is among the words just above the stack pointer. Any other frame can simply be
// left.
bool StackWalker::StepOverFrameless(StackCursor& cursor) {
  constexpr uint64_t kMostBytesPushed = 512;
  if (FrameTypeAt(cursor) == process_.heap().layout().wasm_frame) return ReturnToWasm(cursor);
  const Tagged closure = ClosureAt(cursor);
  if (closure == kNoValue) return cursor.LeaveFrame();
  const std::optional<LiveFunction> owner = functions_.Read(functions_.SharedOf(closure));
  if (owner ? owner->script == nullptr : IsWasmExport(closure)) return cursor.LeaveFrame();

  const uint64_t end =
      std::min(cursor.stack_pointer() + kMostBytesPushed, cursor.frame_pointer().value_or(0));
  for (uint64_t slot = cursor.stack_pointer(); slot < end; slot += 8) {
    const uint64_t address = cursor.WordAt(slot).value_or(0) - 1;
    const AddressSpace::Place place = process_.space().LocateKnown(address);
    bool is_return = false;
    if (place.binary != nullptr) {
      const NativeFunction* function = place.binary->SpotAt(place.linked_address).function;
      is_return = function != nullptr && function->is_interpreter;
    } else if (LiveCode* code =
                   place.is_code && place.path.empty() ? code_.FindMachineCode(address) : nullptr) {
      is_return = code->kind == LiveCode::Kind::kOther || code_.Claim(*code, closure);
    }
    if (is_return) return cursor.ReturnThrough(slot, cursor.frame_pointer());
  }
  // The return address is in a register, as it is while a frame is built or taken down.
  if (SmallInteger(cursor.Slot(kBytecodeOffset).value_or(kNoValue)) && AddInterpreted(cursor))
    return cursor.LeaveFrame();
  if (owner) {
    stack_.frames.push_back(functions_.FrameAt(*owner, Tier::kNone, {owner->start, -1, true}));
    stack_.has_script = true;
  } else if (stack_.frames.size() <= 1) {
    AddUnreadable();
  }
  return cursor.LeaveFrame();
}

bool StackWalker::StepOverGenerated(StackCursor& cursor) {
  const std::optional<int> type = FrameTypeAt(cursor);
  const bool is_wasm_frame = type == process_.heap().layout().wasm_frame;
  // A search in the wrong kind of code is slow, so the frame decides which comes first.
  if (LiveWasmCode* wasm =
          is_wasm_frame ? wasm_.Find(cursor.address()) : wasm_.FindKnown(cursor.address()))
    return StepOverWasm(*wasm, cursor);
  LiveCode* code =
      is_wasm_frame && !cursor.is_innermost() ? nullptr : code_.FindMachineCode(cursor.address());
  if (code != nullptr && code->function && !code_.Claim(*code, ClosureAt(cursor)))
    code = code_.Recheck(*code, cursor.address(), ClosureAt(cursor));
  if (code == nullptr) {
    if (LiveWasmCode* wasm = wasm_.Find(cursor.address())) return StepOverWasm(*wasm, cursor);
    if (is_wasm_frame) return StepOverUnnamedWasm(cursor);
    if (cursor.is_innermost() || !type) AddUnreadable();
    return cursor.is_innermost() ? StepOverFrameless(cursor) : cursor.LeaveFrame();
  }
  const uint64_t offset = cursor.address() - code->start;
  if (code->kind == LiveCode::Kind::kRegExp) {
    AddRegExp(*code, cursor);
  } else if (code->kind == LiveCode::Kind::kOther) {
    // Under --interpreted-frames-native-stack, each function has its own copy of the interpreter's
    // entry.
    if (!type && !cursor.is_innermost() && AddInterpreted(cursor)) return cursor.LeaveFrame();
    if (cursor.is_innermost())
      stack_.frames.push_back(NamedFrame(FunctionKind::kBuiltin, "(generated stub)"));
  } else if (code_.Claim(*code, ClosureAt(cursor))) {
    AddScriptFrames(*code, offset);
    return cursor.LeaveFrame();
  } else if (cursor.is_innermost() && code->function) {
    AddScriptFrames(
        *code, offset);  // It is in its prologue or its epilogue, so the frame is its caller's.
  } else {
    AddUnreadable();
    if (!cursor.is_innermost()) return cursor.LeaveFrame();
  }
  return StepOverFrameless(cursor);
}

// The interpreter stores its offset in the frame only before a call. While a handler runs, the true
// one is in a register, unless the handler has needed that register for something else.
bool StackWalker::AddInterpreted(const StackCursor& cursor) {
  const Tagged array = cursor.Slot(kBytecodeArray).value_or(kNoValue);
  LiveCode* code = code_.FindBytecode(array);
  if (code == nullptr || !code_.Claim(*code, ClosureAt(cursor))) return false;
  const uint64_t bias = process_.heap().layout().bytecode.first_bytecode - 1;
  const bool is_dispatching = dispatch_ && !stack_.has_script;
  if (is_dispatching && dispatch_->first == array && dispatch_->second - bias < code->size) {
    AddScriptFrames(*code, dispatch_->second - bias);
  } else {
    const uint64_t stored =
        SmallInteger(cursor.Slot(kBytecodeOffset).value_or(kNoValue)).value_or(0) - bias;
    AddScriptFrames(*code, stored < code->size ? stored : 0,
                    is_dispatching || stored >= code->size);
  }
  return true;
}

void StackWalker::AddScriptFrames(LiveCode& code, uint64_t offset, bool is_approximate) {
  const std::vector<FrameId>& frames = code_.FramesAt(code, offset);
  if (frames.empty()) return AddUnreadable();
  stack_.frames.insert(stack_.frames.end(), frames.begin(), frames.end());
  stack_.has_script = true;
  if (!is_approximate) return;
  Frame frame = builder_.profile().frames[stack_.frames.back()];
  frame.is_approximate = true;
  stack_.frames.back() = builder_.InternFrame(frame);
}

void StackWalker::AddRegExp(LiveCode& code, const StackCursor& cursor) {
  std::vector<FrameId>& known = code.frames[0];
  if (known.empty()) {
    if (const std::optional<std::string> source =
            FindRegExpSource(process_.heap(), code.object, cursor))
      known.push_back(NamedFrame(FunctionKind::kRegExp, *source));
  }
  stack_.frames.push_back(known.empty() ? NamedFrame(FunctionKind::kRegExp, kUnnamedRegExp)
                                        : known.front());
}

// V8 interprets a regular expression the first time that it runs. The expression replaces the
// interpreter's frames, so that it looks the same as when it is compiled. A call through the
// runtime has its arguments above the caller's frame, and a direct one has them at the stack
// pointer.
void StackWalker::AddInterpretedRegExp(const NativeFunction& caller, const StackCursor& cursor) {
  const uint64_t arguments =
      caller.is_native_call ? cursor.frame_pointer().value_or(0) + 16 : cursor.stack_pointer();
  const std::optional<std::string> source = FindRegExpArgument(process_.heap(), arguments, cursor);
  stack_.frames.resize(std::exchange(regexp_start_, std::nullopt).value_or(0));
  stack_.frames.push_back(NamedFrame(FunctionKind::kRegExp, source ? *source : kUnnamedRegExp));
}

void StackWalker::AddUnreadable() {
  stack_.frames.push_back(NamedFrame(FunctionKind::kUnknown, kUnreadableName));
  stack_.has_unreadable = true;
}

void StackWalker::AddNative(const NativeFunction& function, std::string_view path) {
  auto [at, is_new] = native_frames_.try_emplace(reinterpret_cast<uintptr_t>(&function));
  if (is_new)
    at.value() = NamedFrame(function.is_builtin ? FunctionKind::kBuiltin : FunctionKind::kNative,
                            function.name, path);
  if (function.interprets_regexp && !regexp_start_) regexp_start_ = stack_.frames.size();
  stack_.frames.push_back(at->second);
  stack_.is_freeing_code |= function.may_free_code;
  if (function.role) stack_.role = function.role;
  // The innermost state counts, except that all which a collection does belongs to it.
  if (!stack_.has_script && (!native_state_ || function.state == VmState::kGc))
    native_state_ = function.state;
}

FrameId StackWalker::NamedFrame(FunctionKind kind, std::string_view name, std::string_view file) {
  return builder_.InternFrame({.code = builder_.InternCode(kind, name, file)});
}

void StackWalker::ChooseState() {
  const Profile& profile = builder_.profile();
  const Function& running = profile.FunctionOf(stack_.frames.front());
  const bool is_native =
      running.kind == FunctionKind::kNative || running.kind == FunctionKind::kLibrary;
  if (!is_native || profile.strings[running.name].starts_with("v8::")) {
    stack_.state =
        native_state_.value_or(stack_.has_script || !is_native ? VmState::kJs : VmState::kOther);
  } else {
    stack_.state = native_state_.value_or(VmState::kExternal);
  }
}

}  // namespace tickscope::internal
