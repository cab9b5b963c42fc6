#pragma once

#include "analysis/calls/top.h"
#include "base/io/sink.h"
#include "present/tables/style.h"

namespace tickscope::internal {

// `limit` is the number of rows; 0 means all.
void WriteTopText(const View& view, const TopTable& top, size_t limit, const TextStyle& style,
                  Sink& out);
void WriteTopJson(const View& view, const TopTable& top, size_t limit, Sink& out);

}  // namespace tickscope::internal
