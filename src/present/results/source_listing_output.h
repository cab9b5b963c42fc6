#pragma once

#include <span>

#include "analysis/lines/source_listing.h"
#include "base/io/sink.h"
#include "present/tables/json_fields.h"
#include "present/tables/style.h"

namespace tickscope::internal {

// `limit` is the number of functions; 0 means all.
void WriteSourceListingsText(const View& view, std::span<const SourceListing> listings,
                             size_t limit, const TextStyle& style, Sink& out);
void WriteSourceListingArray(const View& view, std::span<const SourceListing> listings,
                             size_t limit, JsonOutput& json);

}  // namespace tickscope::internal
