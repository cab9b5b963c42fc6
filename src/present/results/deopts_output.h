#pragma once

#include <span>
#include <string_view>

#include "analysis/jit/deopts.h"
#include "present/tables/json_fields.h"
#include "present/tables/style.h"

namespace tickscope::internal {

// `limit` 0 means all.
void WriteDeoptsText(const View& view, std::span<const DeoptSite> sites, size_t limit,
                     const TextStyle& style, Sink& out);
void WriteDeoptsJson(const View& view, std::span<const DeoptSite> sites, size_t limit, Sink& out);

// The cause and the remedy; empty for kNothing.
std::string_view Explain(MissingDeopts missing);

// The summary's section, and the value of its JSON key.
void WriteRepeatedDeopts(const View& view, std::span<const DeoptSite> sites, const TextStyle& style,
                         Sink& out);
void WriteDeoptArray(std::span<const DeoptSite> sites, JsonOutput& json);

}  // namespace tickscope::internal
