// The symbol source that opens the binaries which a log names.

#include <fmt/core.h>

#include <map>
#include <mutex>
#include <optional>
#include <utility>

#include "base/error.h"
#include "base/text/strings.h"
#include "symbols/collecting_source.h"
#include "symbols/maps/msvc_map.h"
#include "symbols/module_paths.h"
#include "symbols/objects/elf_file.h"
#include "symbols/objects/object_formats.h"
#include "symbols/symbol_source.h"

namespace tickscope::internal {
namespace {

// Why a module has no symbols.
struct Obstacle {
  std::string_view note_kind;
  std::string cause;
};

// Whether the map was linked together with this PE file, and not left behind by an earlier build.
bool IsMapOf(const MsvcMap& map, std::string_view pe_file, const LoadedModule& module) {
  // Older versions of lld write 0 for a time stamp.
  const uint32_t timestamp = map.timestamp.value_or(0);
  return (timestamp == 0 || timestamp == PeTimestamp(pe_file)) && MsvcMapFits(map, module);
}

// Symbols are a tenth of Node's binary. Other formats than ELF are read whole.
void ChooseSymbolParts(std::string_view file, const Files::FillPart& fill) {
  fill(file.substr(0, 64));
  try {
    if (IsElf(file)) return ElfFile(file).FillSymbolParts(fill);
  } catch (const Error&) {
    // The reader finds the damage again, if it needs that part.
  }
  fill(file);
}

class BinarySource final : public CollectingSource {
 public:
  BinarySource(const Files& files, BinarySearchPaths search, IsolatedRunner run_isolated)
      : CollectingSource(std::move(run_isolated)), files_(files), search_(std::move(search)) {}

 private:
  void Read(const LoadedModule& module, SymbolCollector& out, Notes& notes) override {
    if (IsPseudoPath(module.path)) return;
    if (const std::optional<Obstacle> obstacle = ReadModule(module, out)) {
      notes.Add(
          obstacle->note_kind,
          obstacle->cause +
              ", so its functions have no names. Run `tickscope symbols` where the log was "
              "recorded and give the result to --symbols, or give --target a folder with a copy.");
    }
  }

  // Reads the first candidate file that fits the module's mappings. If none does, returns what was
  // wrong with the first one that exists.
  std::optional<Obstacle> ReadModule(const LoadedModule& module, SymbolCollector& out) {
    std::optional<Obstacle> obstacle;
    for (const std::string& path : CandidatePaths(module.path, search_)) {
      try {
        const std::optional<std::string_view> file = Load(path);
        const MsvcMap* map = !file || IsPe(*file) ? LoadMapBeside(path) : nullptr;
        if (!file && map == nullptr) continue;
        if (file ? ReadBinary(*file, map, module, out) : AddMsvcFunctions(*map, module, out)) {
          return std::nullopt;
        }
        if (!obstacle) obstacle = {"binary-mismatch", path + " is not the build that was profiled"};
      } catch (const Error& error) {
        out.Clear();
        if (!obstacle)
          obstacle = {"binary-unreadable",
                      fmt::format("{} cannot be read ({})", path, error.what())};
      }
    }
    return obstacle ? *obstacle : Missing(module.path);
  }

  bool ReadBinary(std::string_view file, const MsvcMap* map, LoadedModule module,
                  SymbolCollector& out) {
    if (IsElf(file)) {
      // For a library inside an APK, V8 does not subtract the file offset from the start, because
      // that offset is the library's place in the archive.
      if (module.path.ends_with(".apk")) module.starts_exclude_file_offset = false;
      return ReadElf(
          file, module, [this](std::string_view id) { return LoadDebugFile(id); }, out);
    }
    if (IsMachO(file)) return ReadMachO(file, module, out);
    if (!IsPe(file)) throw Error("it is not an ELF, Mach-O or PE file");
    if (!ReadPe(file, module, out)) return false;
    if (map != nullptr && IsMapOf(*map, file, module)) {
      out.Clear();  // The map lists the exports too, and shows better where they end.
      AddMsvcFunctions(*map, module, out);
    }
    return true;
  }

  Obstacle Missing(const std::string& path) const {
    std::string cause = path + " was not found";
    if (!search_.target_root.empty()) {
      cause += " under " + search_.target_root;
    } else if (const auto moved = search_.relocate ? search_.relocate(path) : std::nullopt) {
      cause += " at " + *moved;
    } else if (IsDeletedPath(path)) {
      cause = path + " was removed or replaced while the program ran";
    }
    return {"binary-missing", cause};
  }

  std::string_view LoadDebugFile(std::string_view build_id) {
    const std::string path = fmt::format("{}/.build-id/{}/{}.debug", search_.debug_root,
                                         build_id.substr(0, 2), build_id.substr(2));
    std::optional<std::string_view> file = Load(path);
    if (!file && !search_.target_root.empty()) file = Load(search_.target_root + "/" + path);
    return file.value_or("");
  }

  const MsvcMap* LoadMapBeside(const std::string& binary_path) {
    const std::string path = std::string(WithoutExtension(binary_path)) + ".map";
    const std::optional<std::string_view> text = Load(path);
    const std::lock_guard lock(mutex_);
    if (const auto known = maps_.find(path); known != maps_.end()) return &known->second;
    if (!text || !IsMsvcMap(*text)) return nullptr;
    return &maps_.emplace(path, ParseMsvcMap(*text, path)).first->second;
  }

  // Nothing if there is no such file. Throws Error if there is one that cannot be read.
  std::optional<std::string_view> Load(const std::string& path) {
    const std::lock_guard lock(mutex_);
    MappedBytes& bytes = mapped_[path];
    if (!bytes) bytes = files_.MapParts(path, ChooseSymbolParts);
    return bytes ? std::optional(*bytes) : std::nullopt;
  }

  const Files& files_;
  const BinarySearchPaths search_;
  std::mutex mutex_;  // Guards the two maps. What they hold never changes, and is read unlocked.
  std::map<std::string, MappedBytes> mapped_;  // Kept open for the next log.
  std::map<std::string, MsvcMap> maps_;
};

}  // namespace

std::unique_ptr<SymbolSource> OpenBinaries(const Files& files, BinarySearchPaths paths,
                                           IsolatedRunner run_isolated) {
  return std::make_unique<BinarySource>(files, std::move(paths), std::move(run_isolated));
}

}  // namespace tickscope::internal
