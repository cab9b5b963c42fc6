#include "symbols/demangle/demangler.h"

#include <optional>
#include <vector>

#include "symbols/demangle/name_schemes.h"
#include "symbols/symbol_collector.h"

namespace tickscope::internal {
namespace {

constexpr size_t kMaxDemangledBytes = size_t{256} << 10;

// A real name takes some microseconds. Processor time is limited, so that load does not matter.
constexpr std::chrono::milliseconds kCpuPerRiskyName(100);

// Each failure can cost that whole time. After this many in one call, the remaining risky names
// stay mangled.
constexpr int kMaxFailedNames = 4;

}  // namespace

void Demangler::Demangle(std::span<Symbol> symbols) {
  std::vector<std::string*> risky;
  uint64_t written_bytes = 0;
  for (Symbol& symbol : symbols) {
    if (written_bytes >= kMaxTotalNameBytes) break;
    std::optional<std::string> readable = UndecorateMsvc(symbol.name);
    if (!readable) readable = DemangleRust(symbol.name);
    if (!readable && IsItaniumName(symbol.name)) {
      if (IsCheapToDemangle(symbol.name)) {
        readable = DemangleItanium(symbol.name);
      } else {
        risky.push_back(&symbol.name);
      }
    }
    if (!readable) continue;
    written_bytes += readable->size();
    if (readable->size() <= kMaxDemangledBytes) symbol.name = std::move(*readable);
  }
  if (run_isolated_) DemangleRisky(risky);
}

void Demangler::DemangleRisky(std::span<std::string* const> names) {
  const std::lock_guard lock(mutex_);
  // Remembered failures count too, so that it does not matter which log was read first.
  int failures = 0;
  uint64_t written_bytes = 0;
  for (size_t i = 0; i < names.size(); ++i) {
    if (failures == kMaxFailedNames || written_bytes >= kMaxTotalNameBytes) break;
    if (!tried_.contains(*names[i])) TryInIsolation(names.subspan(i));
    if (const std::optional<std::string>& readable = tried_.at(*names[i])) {
      *names[i] = *readable;
      written_bytes += readable->size();
    } else {
      ++failures;
    }
  }
}

// Adds the untried `names` to `tried_`, up to and including the first that fails.
void Demangler::TryInIsolation(std::span<std::string* const> names) {
  std::vector<const std::string*> untried;
  for (const std::string* name : names) {
    if (!tried_.contains(*name)) untried.push_back(name);
  }
  uint64_t total_bytes = 0;
  std::vector<std::string> results =
      run_isolated_(untried.size(), kCpuPerRiskyName, [&](size_t i) -> std::optional<std::string> {
        std::string readable = DemangleItanium(*untried[i]);
        total_bytes += readable.size();
        if (readable.size() > kMaxDemangledBytes || total_bytes > kMaxTotalNameBytes)
          return std::nullopt;
        return readable;
      });
  for (size_t i = 0; i < results.size(); ++i) tried_.emplace(*untried[i], std::move(results[i]));
  if (results.size() < untried.size()) tried_.emplace(*untried[results.size()], std::nullopt);
}

}  // namespace tickscope::internal
