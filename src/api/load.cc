#include "tickscope/load.h"

#include <algorithm>
#include <future>

#include "api/boundary.h"
#include "api/byte_channel.h"
#include "load/find_inputs.h"
#include "load/load.h"
#include "load/unknown_share.h"
#include "model/build/merge.h"
#include "os/files/real_files.h"
#include "os/isolated_work.h"

namespace tickscope {
namespace {

// Turns the public options into the importers', calls `read(import_options, notes)`, and publishes
// the internal profile that it returns.
template <typename Read>
Profile LoadWith(const LoadOptions& options, const Read& read) {
  return internal::WithPublicErrors([&] {
    std::unique_ptr<internal::SymbolSource> symbols;
    if (!options.symbol_map.empty()) {
      symbols = internal::OpenSymbolMap(internal::RealFiles(), options.symbol_map,
                                        internal::RunInChildProcess);
    } else if (options.read_binaries) {
      symbols = internal::OpenBinaries(internal::RealFiles(), {}, internal::RunInChildProcess);
    }
    const internal::ImportOptions importing{.scan = {.jobs = std::clamp(options.jobs, 1U, 1024U)},
                                            .strict = options.strict,
                                            .symbols = symbols.get()};
    internal::Notes notes;
    internal::Profile model = read(importing, notes);
    return internal::ApiAccess::Publish(std::move(model), notes);
  });
}

class ChannelSource final : public internal::PieceSource {
 public:
  explicit ChannelSource(internal::ByteChannel& channel) : channel_(channel) {}

 private:
  bool MakePiece(std::string& piece) override { return channel_.Take(piece); }

  internal::ByteChannel& channel_;
};

}  // namespace

Profile LoadProfile(const std::string& path, const LoadOptions& options) {
  return LoadProfiles({path}, options);
}

Profile LoadProfiles(const std::vector<std::string>& paths, const LoadOptions& options) {
  if (paths.empty()) throw Error("no input to load; name a file or a folder");
  return LoadWith(options, [&](const internal::ImportOptions& importing, internal::Notes& notes) {
    internal::RecordedRuns runs(internal::RealFiles());
    return internal::LoadProfile(runs, internal::ExpandFolders(runs, paths, notes),
                                 {importing, paths}, notes);
  });
}

// An importer asks for bytes when it wants them, whereas Feed() is called when the user has them.
// The importer therefore runs on a thread of its own, and reads from a channel that Feed() fills.
class ProfileLoader::State {
 public:
  State(std::string name, const LoadOptions& options)
      : name_(std::move(name)),
        result_(std::async(std::launch::async, [this, options] { return Load(options); })) {}
  State(const State&) = delete;
  State& operator=(const State&) = delete;
  ~State() {
    channel_.Close();
    result_.wait();
  }

  void Feed(std::string_view chunk) {
    RequireOpen();
    if (!channel_.Write(chunk)) result_.get();  // Throws what stopped the import.
  }

  Profile Finish() {
    RequireOpen();
    is_finished_ = true;
    channel_.Close();
    return result_.get();
  }

 private:
  void RequireOpen() const {
    if (is_finished_) throw Error(name_ + ": the loader has finished; make a new one");
  }

  Profile Load(const LoadOptions& options) {
    // Close the channel however the import ends, so that Feed() never waits for a reader in vain.
    const std::unique_ptr<internal::ByteChannel, void (*)(internal::ByteChannel*)> closer(
        &channel_, [](internal::ByteChannel* channel) { channel->Close(); });
    return LoadWith(options, [&](const internal::ImportOptions& importing, internal::Notes& notes) {
      internal::Input input(name_, std::make_unique<ChannelSource>(channel_));
      internal::ProfileMerger merger;
      internal::UnknownShare unknown;
      internal::ReadInput(input, importing, notes, [&](internal::Profile part) {
        unknown.Add(part, notes);
        merger.Add(std::move(part));
      });
      unknown.Report(notes);
      return std::move(merger).Finish();
    });
  }

  std::string name_;
  bool is_finished_ = false;
  internal::ByteChannel channel_;
  std::shared_future<Profile> result_;
};

ProfileLoader::ProfileLoader(std::string name, const LoadOptions& options)
    : state_(std::make_unique<State>(std::move(name), options)) {}
ProfileLoader::ProfileLoader(ProfileLoader&&) noexcept = default;
ProfileLoader& ProfileLoader::operator=(ProfileLoader&&) noexcept = default;
ProfileLoader::~ProfileLoader() = default;

void ProfileLoader::Feed(std::string_view chunk) { state_->Feed(chunk); }
Profile ProfileLoader::Finish() { return state_->Finish(); }

}  // namespace tickscope
