#pragma once

#include "analysis/call_tree.h"
#include "base/sink.h"
#include "text/style.h"

namespace tickscope::internal {

void WriteTreeText(const View& view, const CallTree& tree, const TextStyle& style, Sink& out);
void WriteTreeJson(const View& view, const CallTree& tree, Sink& out);

}  // namespace tickscope::internal
