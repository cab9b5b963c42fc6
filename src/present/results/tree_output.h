#pragma once

#include "analysis/calls/call_tree.h"
#include "base/io/sink.h"
#include "present/tables/style.h"

namespace tickscope::internal {

void WriteTreeText(const View& view, const CallTree& tree, const TextStyle& style, Sink& out);
void WriteTreeJson(const View& view, const CallTree& tree, Sink& out);

}  // namespace tickscope::internal
