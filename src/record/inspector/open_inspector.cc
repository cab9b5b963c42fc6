#include "record/inspector/open_inspector.h"

#include "base/error.h"
#include "os/process/proc_files.h"
#include "os/process/user_signal.h"
#include "record/inspector/target_checks.h"
#include "record/inspector/wait_until.h"

namespace tickscope::internal {
namespace {

constexpr const char* kGuardianName = "inspector-guard";

constexpr std::string_view kOpenPortAdvice =
    "While it is open, any local user may run code in the process; to close it, run "
    "`process._debugEnd()` there from a debugger, or restart the process";

}  // namespace

OpenInspector::OpenInspector(int64_t process_id, bool frees_port, Say say)
    : process_id_(process_id),
      say_(std::move(say)),
      closer_{.process_id = process_id, .search = PortSearch(process_id)} {
  RequireReachableNode(process_id);
  const InspectorFlags flags = InspectorFlagsOf(process_id);
  const std::optional<std::string> obstacle = WhyNotToSignal(process_id, flags);
  // Otherwise the signal is tried first, which spares the servers of workers a request.
  if (obstacle || flags.opens_at_start)
    inspector_ = closer_.search.ConnectToAny(PortSearch::Age::kOld);
  if (!inspector_) {
    if (obstacle) throw Error("process {}: {}", process_id, *obstacle);
    say_(fmt::format(
        "process {}: sending SIGUSR1 to open its inspector, a debugging port through which any "
        "local user can run code in it until tickscope closes it. The process will pause as "
        "profiling starts, and print about three lines on its stderr",
        process_id));
    // Node remembers a port that the system chose, so the 0 is put back.
    const bool must_move = frees_port && flags.port != 0;
    OpenBySignal(must_move || flags.port == 0 ? std::optional<uint16_t>(0) : std::nullopt);
    if (must_move && guardian_) ReopenOnChosenPort();
  }
  if (guardian_) return;
  say_(
      fmt::format("process {}: its inspector was already open, on port {}, and will stay open. The "
                  "process will "
                  "pause as profiling starts, and print a line on its stderr",
                  process_id, inspector_->listener.port));
}

OpenInspector::~OpenInspector() {
  try {
    if (guardian_) ClosePort();
  } catch (const std::exception&) {
    guardian_.reset();  // That sets it to work.
  }
}

void OpenInspector::OpenBySignal(std::optional<uint16_t> next_port) {
  closer_.next_port = next_port;
  guardian_.emplace(kGuardianName, [this] { closer_.CloseOnceOpen(); });
  if (const std::error_code error = SendUserSignal(process_id_)) {
    guardian_->Dismiss();
    throw Error("process {}: cannot send it SIGUSR1: {}; run tickscope as its user, or as root",
                process_id_, error.message());
  }
  const auto has_opened_or_ended = [&] {
    inspector_ = closer_.search.ConnectToAny(PortSearch::Age::kNew);
    return inspector_ || !LivingParentOf(process_id_);
  };
  if (!WaitUntil(std::chrono::seconds(1), has_opened_or_ended)) {
    // The signal does nothing if the inspector is open, which the flags do not always show.
    inspector_ = closer_.search.ConnectToAny(PortSearch::Age::kOld);
    if (inspector_) {
      guardian_->Dismiss();
      return guardian_.reset();
    }
    WaitUntil(std::chrono::seconds(2), has_opened_or_ended);
  }
  if (!inspector_) FailToOpen();
}

// An open inspector cannot change its port, so it is closed with port 0 as its next one.
void OpenInspector::ReopenOnChosenPort() {
  const uint16_t usual_port = inspector_->listener.port;
  if (!ClosePort()) throw Error("process {}: it does not answer; try again later", process_id_);
  if (const auto obstacle = WhyNotToSignal(process_id_, {.port = 0}))
    throw Error("process {}: {}", process_id_, *obstacle);
  closer_.search = PortSearch(process_id_);
  OpenBySignal(usual_port);
}

void OpenInspector::FailToOpen() const {
  if (!LivingParentOf(process_id_))
    throw Error("process {}: it ended before its inspector opened", process_id_);
  if (const auto listener = closer_.search.NewPortThatRefused()) {
    throw Error(
        "process {}: it opened port {}, but does not tell its inspector's address there, so "
        "tickscope can neither use nor close it. {}",
        process_id_, listener->port, kOpenPortAdvice);
  }
  throw Error(
      "process {}: its inspector did not open. If the program has its own SIGUSR1 listener, that "
      "ran instead; restart it with --inspect. If it is blocked in native code, the port will open "
      "when that call returns: a background process, {}, will close it if that is within {} "
      "minutes, and otherwise it will stay open",
      process_id_, kGuardianName, kGuardianPatience.count());
}

bool OpenInspector::ClosePort() {
  const bool has_closed = closer_.Close(*inspector_, std::chrono::seconds(2));
  if (has_closed) guardian_->Dismiss();
  guardian_.reset();
  if (has_closed) return true;
  say_(fmt::format(
      "process {}: its inspector's port {} is still open, probably because it is blocked in native "
      "code; a background process, {}, keeps trying to close it. {}",
      process_id_, inspector_->listener.port, kGuardianName, kOpenPortAdvice));
  return false;
}

}  // namespace tickscope::internal
