// The summary's section on memory.

#include "present/results/results.h"
#include "present/words/names.h"
#include "present/words/units.h"

namespace tickscope::internal {
namespace {

std::string FormatBytes(Weight bytes) { return FormatAmount(bytes.amount, Unit::kBytes); }

cell::Value BytesInJson(Weight bytes) { return static_cast<uint64_t>(bytes.amount); }

void WriteAllocators(std::string_view key, std::string_view title,
                     std::span<const Allocator> allocators, Weight whole, ResultWriter& out) {
  ResultTable table(out, {.key = key, .title = title});
  for (const auto& [function, bytes, app_caller] : allocators) {
    table.Row().Column("", "name", cell::Name{function}).Field("own_bytes", BytesInJson(bytes));
    out.Cell("", cell::Text{FormatBytes(bytes), cell::Layout::kNumber});
    out.Cell("", cell::Percent{bytes, whole}).Cell("", cell::Definition{function});
    out.Cell("", cell::Text{app_caller ? "called by " + NameOrPlace(*app_caller) : ""}, Ink::kDim);
    out.Field("app_caller", cell::OrNull(app_caller ? app_caller->name : ""));
  }
  table.End();
}

}  // namespace

void WriteHeapGrowth(const MemoryUse& memory, ResultWriter& out) {
  if (const std::optional<Allocator>& growth = memory.growth) {
    out.Say(
        fmt::format("  The heap keeps growing: {} ({}) holds on to {} from all through the run.",
                    ShortName(growth->function),
                    ShortPlace(growth->function, out.style().working_folder),
                    FormatBytes(growth->bytes)),
        Ink::kWarning);
    out.Object("heap_growth", {{"name", cell::Name{growth->function}},
                               {"live_bytes", BytesInJson(growth->bytes)}});
  } else {
    out.Field("heap_growth", {});
  }
}

void WriteMemoryUse(const View& view, const AppFindings& found, ResultWriter& out) {
  if (!found.memory) return;
  const MemoryUse& memory = *found.memory;
  out.Field("gc", found.gc).Field("allocated_bytes", BytesInJson(memory.allocated));
  out.Field("live_bytes", memory.live ? BytesInJson(*memory.live) : cell::Value());
  out.Heading("Memory",
              {{fmt::format(
                   "   garbage collection took {} ({}); {} allocated", out.Format(found.gc.amount),
                   FormatWholePercent(Share(found.gc, view.total)), FormatBytes(memory.allocated))},
               {memory.live ? fmt::format(", {} still held", FormatBytes(*memory.live)) : ""}});
  WriteHeapGrowth(memory, out);
  WriteAllocators("allocators", "Allocated by", memory.allocators, memory.allocated, out);
  if (memory.live) WriteAllocators("holders", "Still held by", memory.holders, *memory.live, out);
}

}  // namespace tickscope::internal
