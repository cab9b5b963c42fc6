#include "import/v8/replay/sampler_records.h"

#include <fmt/core.h>

#include "base/error.h"
#include "import/v8/scan/fields.h"
#include "model/listing.h"

namespace tickscope::internal {
namespace {

constexpr int64_t kSamplerLogVersion = 1;

// Calls `visit(offset, line, opcode, operands)` for each row, and says whether all were sound.
template <typename Visit>
bool ForEachListed(std::string_view rows, const Visit& visit) {
  int64_t previous = -1;
  for (Fields reader(rows); reader.has_more();) {
    const int64_t offset = reader.Integer();
    const int64_t line = reader.Integer();
    const std::string_view opcode = reader.Text();
    const std::string_view operands = reader.Text();
    if (!reader.ok() || offset <= previous || offset > INT32_MAX || line < 0 || line > UINT32_MAX)
      return false;
    visit(static_cast<uint32_t>(offset), static_cast<uint32_t>(line), opcode, operands);
    previous = offset;
  }
  return true;
}

// During the replay a listing is stored undecoded in `disassembly`. This moves it to `listing`.
void DecodeSamplerListing(Code& code, StringPool& strings) {
  const std::string_view rows = strings[std::exchange(code.disassembly, StringId::kEmpty)];
  ForEachListed(rows, [&](uint32_t offset, uint32_t line, auto opcode, auto operands) {
    code.listing.push_back(
        {offset, line, strings.Intern(Unescape(opcode)), strings.Intern(Unescape(operands))});
  });
}

}  // namespace

bool SamplerRecords::ApplyHeader(std::string_view fields, uint64_t line) {
  Fields reader(fields);
  const int64_t major = reader.Integer();
  if (major > kSamplerLogVersion) {
    throw Error(
        "{}:{}: this sampler log has version {}, and this tickscope reads version {}; "
        "use a newer tickscope",
        file_, line, major, kSamplerLogVersion);
  }
  reader.Integer();
  engine_ = Unescape(reader.Text());
  dialect_.is_embedded_sampler = true;
  return reader.ok() && major > 0;
}

bool SamplerRecords::ApplyListing(std::string_view fields) {
  Fields reader(fields);
  const uint64_t address = reader.Address();
  if (!reader.ok() || !ForEachListed(reader.rest(), [](auto...) {})) return false;
  if (LoggedCode* code = code_.Amend(address)) code->EditSource().disassembly = reader.rest();
  dialect_.is_embedded_sampler = true;  // Even if the head of the log is missing.
  return true;
}

bool SamplerRecords::ApplyLost(std::string_view fields) {
  Fields reader(fields);
  const int64_t count = reader.Integer();
  if (!reader.ok() || count < 0 || count > INT64_MAX >> 16) return false;
  lost_ticks_ += count;
  return true;
}

bool SamplerRecords::ApplyWaiting(std::string_view fields, ThreadBuilder& thread) {
  Fields reader(fields);
  const Micros time = reader.Time();
  if (!reader.ok()) return false;
  last_wait_ = time;
  thread.SeeTime(time);
  return true;
}

void SamplerRecords::Finish(Profile& profile, Thread& thread, Notes& notes) const {
  if (!dialect_.is_embedded_sampler) return;
  thread.sampler = SamplerKind::kEmbedded;
  thread.engine = engine_;
  thread.lost_ticks = lost_ticks_;
  for (Code& code : profile.code) DecodeSamplerListing(code, profile.strings);
  for (Frame& frame : profile.frames) {
    if (const Instruction* row = InstructionAt(profile.code[frame.code].listing, frame.offset))
      frame.line = row->line;
  }
  const Micros last_tick = thread.samples.empty() ? 0 : thread.samples.back().time;
  if (EndsWaiting(last_tick, thread.interval)) {
    notes.Add(
        "no-last-stack",
        fmt::format("the last {} ms have no stack: the log ends inside one long instruction or "
                    "native call; let the program go on until that returns",
                    (last_wait_ - last_tick) / 1000),
        {file_});
  }
  // Any busy machine loses a few samples. `bytecode` shows their count, and a few need no warning.
  if (lost_ticks_ > thread.samples.size() / 20) {
    notes.Add("lost-samples",
              fmt::format("{} samples were lost beside the {} in the log, mostly because the "
                          "sampling thread got no processor; sample less often or on a quieter "
                          "machine",
                          lost_ticks_, thread.samples.size()),
              {file_});
  }
}

std::string ListingWithoutOperands(std::string_view record) {
  Fields reader(record);
  const std::string_view name = reader.Text();
  std::string text = fmt::format("{},{}", name, reader.Text());
  ForEachListed(reader.rest(), [&](uint32_t offset, uint32_t line, auto opcode, auto) {
    text += fmt::format(",{},{},{},", offset, line, opcode);
  });
  return text;
}

}  // namespace tickscope::internal
