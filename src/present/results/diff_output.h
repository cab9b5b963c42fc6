#pragma once

#include <string>
#include <vector>

#include "analysis/diff/diff.h"
#include "base/io/sink.h"
#include "present/tables/style.h"

namespace tickscope::internal {

// "Faster: 2.10 s -> 1.02 s of busy time (-51%)"
std::string DescribeVerdict(const Diff& diff);

// Sentences on how far the verdict can be trusted.
std::vector<std::string> DescribeEvidence(const Diff& diff);
std::string DescribeEvidenceBriefly(const Diff& diff);  // As one line.

std::string FormatChange(double share);  // "+4.2%", "-51%"
std::string FormatMs(double micros);     // As FormatDuration().

void WriteDiffText(const Diff& diff, size_t limit, const TextStyle& style, Sink& out);
void WriteDiffJson(const Diff& diff, size_t limit, Sink& out);

}  // namespace tickscope::internal
