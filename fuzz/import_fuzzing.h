#pragma once

#include <cstdint>
#include <cstdlib>
#include <string_view>

#include "base/error.h"
#include "export/exporters.h"
#include "import/common/json_importer.h"
#include "import/cpuprofile/cpuprofile_import.h"
#include "import/folded/folded_import.h"
#include "import/pprof/pprof_import.h"
#include "view/build_view.h"

namespace tickscope::internal {

inline uint64_t TicksIn(const Profile& profile) {
  uint64_t ticks = 0;
  for (const Thread& thread : profile.threads) {
    for (const Sample& sample : thread.samples) ticks += sample.ticks;
  }
  return ticks;
}

// Streams `bytes` through one importer, whatever format they have.
inline Profile ImportStreamed(JsonImporter& importer, std::string_view bytes,
                              const Origin& origin) {
  Input input("fuzz", bytes);
  const auto [document, fault] =
      StreamJson(input, 0, 1, [&](const JsonList& list) { return importer.ReaderOf(list); });
  if (fault && !importer.ReadsCutFile()) throw Error(fault->error);
  return importer.Read(document.root(), origin);
}

// Whatever an importer accepts must be fit for every export, and come back with all its ticks.
inline void CheckExportsOf(const Profile& profile, const Origin& origin, Notes& notes) {
  const View view = BuildView(profile, {}, Detail::kLine, notes);
  if (view.samples.size() > 5000) return;  // A few events can stand for many, which export slowly.
  const auto text_of = [&](auto write) {
    StringSink out;
    write(view, out, notes);
    return out.text();
  };
  text_of(ExportNdjson);
  const JsonDocument speedscope(text_of(ExportSpeedscope), "speedscope");
  if (!profile.measure.is_time()) return;
  const JsonDocument trace(text_of(ExportTrace), "trace");
  const uint64_t ticks = view.total.ticks;
  if (ticks > 2000 || view.total.amount > 1'000'000'000 || view.time.wall > 1'000'000'000) return;
  const std::string folded = text_of(ExportFolded);
  Input folded_input("folded", folded);
  if (TicksIn(ImportFolded(folded_input, origin)) != ticks ||
      TicksIn(ImportPprof(text_of(ExportPprof), origin)) != ticks ||
      TicksIn(ImportStreamed(*NewCpuprofileImporter(), text_of(ExportCpuprofile), origin)) != ticks)
    std::abort();
}

// `read` takes the bytes and an Origin, and returns a Profile.
template <typename Import>
int FuzzImporter(const uint8_t* data, size_t size, const Import& read) {
  Notes notes;
  const Origin origin("fuzz", ImportOptions(), notes);
  Profile profile;
  try {
    profile = read(std::string_view(reinterpret_cast<const char*>(data), size), origin);
  } catch (const Error&) {
    return 0;  // A refusal is a right answer.
  }
  CheckExportsOf(profile, origin, notes);
  return 0;
}

// For an importer that takes the whole document.
inline int FuzzJsonImporter(const uint8_t* data, size_t size,
                            Profile (*read)(Json, const Origin&)) {
  return FuzzImporter(data, size, [&](std::string_view bytes, const Origin& origin) {
    return read(JsonDocument(std::string(bytes), "fuzz").root(), origin);
  });
}

inline int FuzzStreamedImporter(const uint8_t* data, size_t size,
                                std::unique_ptr<JsonImporter> (*create)()) {
  return FuzzImporter(data, size, [&](std::string_view bytes, const Origin& origin) {
    return ImportStreamed(*create(), bytes, origin);
  });
}

}  // namespace tickscope::internal
