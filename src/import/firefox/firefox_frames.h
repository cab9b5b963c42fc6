#pragma once

#include <optional>
#include <string_view>

#include "base/text/json_reader.h"
#include "model/build/profile_builder.h"

// The frames and categories that both of Firefox's formats have.

namespace tickscope::internal {

struct FirefoxFrame {
  FrameId id = kNo<FrameId>;     // kNo for "(root)", which is no call.
  std::optional<VmState> state;  // From its category, if it has one.
  // samply puts such a frame above each of V8's, to give the Firefox Profiler a script function.
  bool is_stand_in = false;
};

// The state that a frame's category and subcategory, which are indexes, stand for.
std::optional<VmState> StateOfCategory(Json categories, Json category, Json subcategory);

// Whether the profiler marks the frames in which a thread waits.
bool HasIdleCategory(Json categories);

// A script function. Firefox gives a WebAssembly function a script too, with its index as the line.
FunctionId InternFirefoxScript(ProfileBuilder& builder, std::string_view name, std::string_view url,
                               uint32_t line, uint32_t column);

// A native function, a label that Firefox pushed, or a bare address such as "0x7f50".
CodeId InternFirefoxNative(ProfileBuilder& builder, std::string_view name,
                           std::string_view library);

// `name` is "interpreter", "baseline", "ion"... or empty.
Tier TierOfImplementation(std::string_view name);

inline bool IsBareAddress(std::string_view name) {
  return name.starts_with("0x") && name.find_first_not_of("0123456789abcdefABCDEF", 2) == name.npos;
}

}  // namespace tickscope::internal
