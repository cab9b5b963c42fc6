#include "os/files/line_writer.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>

#include "base/error.h"
#include "os/last_error.h"
#include "os/portable/file_rules.h"

namespace tickscope::internal {

LineWriter::LineWriter(std::string path, Mode mode)
    : path_(std::move(path)),
      file_(open(path_.c_str(),
                 O_WRONLY | O_APPEND | O_CLOEXEC | (mode == Mode::kCreate ? O_CREAT | O_EXCL : 0),
                 0666)) {
  if (!file_) Fail();
}

void LineWriter::Add(std::string_view text) const {
  const std::string line = std::string(text) + "\n";
  errno = ENOSPC;  // A write that takes only part of the line sets no `errno` of its own.
  if (write(file_.number(), line.data(), line.size()) != std::ssize(line)) Fail();
}

void LineWriter::Reserve() const {
  constexpr off_t kReservedBytes = 16 << 10;
  fallocate(file_.number(), FALLOC_FL_KEEP_SIZE, 0, kReservedBytes);
}

void LineWriter::Fail() const { RefuseToRecord(path_, LastError()); }

}  // namespace tickscope::internal
