#pragma once

#include <span>

#include "analysis/jit/ics.h"
#include "base/io/sink.h"
#include "present/tables/style.h"

namespace tickscope::internal {

// `limit` 0 means all.
void WriteIcsText(const View& view, std::span<const IcSite> sites, size_t limit,
                  const TextStyle& style, Sink& out);
void WriteIcsJson(const View& view, std::span<const IcSite> sites, size_t limit, Sink& out);

}  // namespace tickscope::internal
