// Lines of a text file, plain or compressed with gzip.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>
#include <zlib.h>

namespace f90cuda::spmv {

/// Lines end in LF, CRLF or CR. A byte order mark is dropped. Failures throw std::runtime_error.
class LineReader {
public:
  explicit LineReader(std::string path);

  /// False at the end of the file.
  bool next(std::string &line);
  std::int64_t lineNumber() const { return lineNumber_; }
  /// Throws "path:line: message", for the last line read or for `line`.
  [[noreturn]] void fail(const std::string &message) const { failAt(lineNumber_, message); }
  [[noreturn]] void failAt(std::int64_t line, const std::string &message) const;

private:
  bool refill();

  std::string path_;
  std::unique_ptr<gzFile_s, int (*)(gzFile)> file_;
  std::vector<char> buffer_ = std::vector<char>(std::size_t{1} << 16);
  std::string_view unread_;
  std::int64_t lineNumber_ = 0;
  bool afterReturn_ = false;
};

} // namespace f90cuda::spmv
