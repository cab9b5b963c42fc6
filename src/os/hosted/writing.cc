// The headers of os/files/ that write, for a host.

#include <fmt/core.h>

#include "os/files/disk_space.h"
#include "os/files/file_sinks.h"
#include "os/files/folders.h"
#include "os/files/line_writer.h"
#include "os/files/real_files.h"
#include "os/files/tool_files.h"
#include "os/hosted/host.h"
#include "os/portable/file_rules.h"

namespace tickscope::internal {
namespace {

int FileNumberIn(const HostReply& reply) {
  return static_cast<int>(reply.value().Integer().value_or(-1));
}

// The host writes a regular file as a draft, which it removes unless it is published.
class HostSink final : public Sink {
 public:
  HostSink(Descriptor file, std::string name) : file_(std::move(file)), name_(std::move(name)) {}

 private:
  void Deliver(std::string_view bytes) override {
    if (const std::error_code error = WriteToHost(file_.number(), bytes))
      RefuseToWrite(name_, error);
  }

  void Finish() override {
    if (const std::error_code error = AskHost("publish", file_.number()).error())
      RefuseToWrite(name_, error);
  }

  Descriptor file_;
  std::string name_;
};

}  // namespace

std::unique_ptr<Sink> OpenFileSink(const std::string& path) {
  if (path == "-") return std::make_unique<HostSink>(Descriptor(1), "stdout");
  const HostReply reply = AskHost("openDraft", path);
  if (reply.error()) RefuseToWrite(path, reply.error());
  return std::make_unique<HostSink>(Descriptor(FileNumberIn(reply)), path);
}

std::unique_ptr<Sink> OpenStandardError() {
  return std::make_unique<HostSink>(Descriptor(2), "stderr");
}

LineWriter::LineWriter(std::string path, Mode mode) : path_(std::move(path)) {
  const HostReply reply = AskHost("open", path_, mode == Mode::kCreate ? "ax" : "a");
  if (reply.error()) RefuseToRecord(path_, reply.error());
  file_ = Descriptor(FileNumberIn(reply));
}

void LineWriter::Add(std::string_view text) const {
  if (const std::error_code error = WriteToHost(file_.number(), std::string(text) + "\n"))
    RefuseToRecord(path_, error);
}

void LineWriter::Reserve() const {}

std::error_code CreateFolder(const std::string& path) {
  return AskHost("createFolder", path, false).error();
}

bool CreateFolders(const std::string& path, std::error_code& error) {
  const bool existed = RealFiles().Status(path).has_value();
  error = AskHost("createFolder", path, true).error();
  return !error && !existed;
}

void RemoveFile(const std::string& path) { AskHost("remove", path, false); }
void RemoveFolderIfEmpty(const std::string& path) { AskHost("removeEmptyFolder", path); }
void RemoveFolderAndContents(const std::string& path) { AskHost("remove", path, true); }

std::error_code TryToWriteIn(const std::string& folder, size_t size_bytes) {
  return AskHost("tryToWrite", folder, size_bytes).error();
}

bool IsDiskFull(const std::string& folder) {
  return TryToWriteIn(folder, size_t{64} << 10) == std::errc::no_space_on_device;
}

std::string WhyLogsCannotGrow(const std::string& /*folder*/) { return ""; }

std::string CreateTemporaryToolFolder() {
  const HostReply reply = AskHost("createToolFolder");
  if (reply.error()) RefuseToWriteTool("the temporary folder", reply.error());
  return reply.text();
}

// Windows may refuse links, so a file holds the target's path.
void LinkTool(const std::string& link, const std::string& target) {
  WriteToolFile(
      link, target == kOwnExecutable ? AskHost("ownScript").text() : RealFiles().RealPath(target));
}

std::string PathOfToolLink(const std::string& link) {
  return RealFiles().ReadWhole(link).value_or(link);
}

void WriteToolScript(const std::string& path, const std::string& recorder,
                     std::string_view argument, std::string_view text, const std::string& program) {
  const std::string data = path + ".shim";
  WriteToolFile(data, fmt::format("{}\n{}", argument, text));
  const HostReply script = AskHost("scriptThatRuns", program, recorder, argument, data);
  WriteToolFile(path + std::string(script.value()["ending"].Text()), script.value()["text"].Text(),
                0755);
}

void WriteToolFile(const std::string& path, std::string_view contents, unsigned mode) {
  if (RealFiles().Status(path)) return;
  AskHost("createFolder", FolderOf(path), true);
  const HostReply draft = AskHost("openDraft", path, mode);
  if (draft.error()) RefuseToWriteTool(path, draft.error());
  HostSink file(Descriptor(FileNumberIn(draft)), path);
  file.Write(contents);
  file.Close();
}

}  // namespace tickscope::internal
