// Streams of bytes: a file, and decoders that wrap another stream.
#pragma once

#include <memory>
#include <optional>
#include <string>

namespace f90cuda::stats {

/// Failures throw std::runtime_error, without the file's name.
class Source {
public:
  Source() = default;
  Source(const Source &) = delete;
  Source &operator=(const Source &) = delete;
  virtual ~Source() = default;

  /// Gives fewer than `count` bytes only at the end.
  std::size_t read(char *to, std::size_t count);
  /// Up to `count` bytes that read() will still give.
  std::string_view peek(std::size_t count);

private:
  /// Gives none only at the end.
  virtual std::size_t readSome(char *to, std::size_t count) = 0;
  std::size_t readFully(char *to, std::size_t count);

  std::string peeked_;
};

/// "-" is the standard input.
class FileSource : public Source {
public:
  explicit FileSource(const std::string &path);
  ~FileSource() override;

  /// None for a pipe or a terminal.
  std::optional<std::size_t> size() const { return size_; }
  std::size_t position() const { return position_; }
  /// A large read of a regular file is shared among so many threads.
  void useThreads(int threads) { threads_ = threads; }

private:
  std::size_t readSome(char *to, std::size_t count) override;

  int descriptor_;
  std::optional<std::size_t> size_;
  std::size_t position_ = 0;
  int threads_ = 1;
};

/// These are null unless `bytes` begins as their format does.
std::unique_ptr<Source> decodeGzip(Source &bytes);
std::unique_ptr<Source> decodeUtf16(Source &bytes);

} // namespace f90cuda::stats
