#pragma once

#include <string>
#include <vector>

#include "analysis/diff/diff.h"

// The sentences about a comparison that its text, its flame graph and its page share.

namespace tickscope::internal {

// For example "Faster: 2.10 s -> 1.02 s of busy time (-51%)". A measure other than time is
// "Less" or "More".
std::string DescribeVerdict(const Diff& diff);

// Sentences on how far the verdict can be trusted.
std::vector<std::string> DescribeEvidence(const Diff& diff);
std::string DescribeEvidenceBriefly(const Diff& diff);  // The gist, on one line.

// "+4.2%" or "-51%", or "new" or "gone" if one of the amounts is 0.
std::string DescribeChange(double before, double after);

// Two amounts in the unit of the comparison: "2.10 s -> 1.02 s".
std::string DescribeAmounts(const Diff& diff, double before, double after);

}  // namespace tickscope::internal
