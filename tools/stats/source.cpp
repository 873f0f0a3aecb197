#include "source.h"

#include "common/parallel.h"

#include <algorithm>
#include <cstring>
#include <fcntl.h>
#include <iconv.h>
#include <sys/stat.h>
#include <system_error>
#include <unistd.h>
#include <zlib.h>

namespace f90cuda::stats {
namespace {

constexpr std::size_t decoderBytes = std::size_t{1} << 16;

[[noreturn]] void failWithErrno(const char *action) {
  throw std::system_error(errno, std::generic_category(), action);
}

class GzipSource : public Source {
public:
  explicit GzipSource(Source &bytes) : bytes_(bytes) {
    constexpr int gzipHeader = 16;
    if (inflateInit2(&stream_, MAX_WBITS + gzipHeader) != Z_OK) throw std::bad_alloc();
  }
  ~GzipSource() override { inflateEnd(&stream_); }

private:
  std::size_t readSome(char *to, std::size_t count) override {
    stream_.next_out = reinterpret_cast<Bytef *>(to);
    stream_.avail_out = count;
    while (stream_.avail_out == count) {
      if (stream_.avail_in == 0) {
        stream_.next_in = reinterpret_cast<Bytef *>(buffer_.data());
        stream_.avail_in = bytes_.read(buffer_.data(), buffer_.size());
        if (stream_.avail_in == 0 && betweenMembers_) break;
      }
      const int status = inflate(&stream_, Z_NO_FLUSH);
      if (status == Z_BUF_ERROR) throw std::runtime_error("the compressed file is truncated");
      betweenMembers_ = status == Z_STREAM_END;
      if (betweenMembers_)
        inflateReset(&stream_);
      else if (status != Z_OK)
        throw std::runtime_error("the compressed data is damaged");
    }
    return count - stream_.avail_out;
  }

  Source &bytes_;
  z_stream stream_{};
  std::vector<char> buffer_ = std::vector<char>(decoderBytes);
  bool betweenMembers_ = false;
};

class Utf16Source : public Source {
public:
  Utf16Source(Source &bytes, const char *encoding)
      : bytes_(bytes), converter_(iconv_open("UTF-8", encoding)) {
    if (reinterpret_cast<std::intptr_t>(converter_) == -1) failWithErrno("cannot convert from UTF-16");
  }
  ~Utf16Source() override { iconv_close(converter_); }

private:
  std::size_t readSome(char *to, std::size_t count) override {
    if (decoded_.empty()) decodeMore();
    const std::size_t copied = decoded_.copy(to, count);
    decoded_.erase(0, copied);
    return copied;
  }

  void decodeMore() {
    std::string encoded(bytes_.peek(decoderBytes));
    decoded_.resize(2 * encoded.size());
    char *from = encoded.data();
    char *to = decoded_.data();
    std::size_t left = encoded.size();
    std::size_t room = decoded_.size();
    // It stops before a character that is cut or invalid, and the next call starts there.
    iconv(converter_, &from, &left, &to, &room);
    if (left > 0 && left == encoded.size())
      throw std::runtime_error("the UTF-16 text is damaged or truncated");
    decoded_.resize(decoded_.size() - room);
    bytes_.read(encoded.data(), encoded.size() - left);
  }

  Source &bytes_;
  iconv_t converter_;
  std::string decoded_;
};

} // namespace

std::size_t Source::readFully(char *to, std::size_t count) {
  std::size_t done = 0;
  while (done < count) {
    const std::size_t got = readSome(to + done, count - done);
    if (got == 0) break;
    done += got;
  }
  return done;
}

std::size_t Source::read(char *to, std::size_t count) {
  const std::size_t copied = peeked_.copy(to, count);
  peeked_.erase(0, copied);
  return copied + readFully(to + copied, count - copied);
}

std::string_view Source::peek(std::size_t count) {
  if (const std::size_t held = peeked_.size(); held < count) {
    peeked_.resize(count);
    peeked_.resize(held + readFully(peeked_.data() + held, count - held));
  }
  return std::string_view(peeked_).substr(0, count);
}

FileSource::FileSource(const std::string &path)
    : descriptor_(path == "-" ? dup(STDIN_FILENO) : open(path.c_str(), O_RDONLY | O_CLOEXEC)) {
  if (descriptor_ < 0) failWithErrno("cannot be opened");
  struct stat status{};
  if (fstat(descriptor_, &status) != 0 || !S_ISREG(status.st_mode)) return;
  size_ = status.st_size;
  position_ = lseek(descriptor_, 0, SEEK_CUR);
}

FileSource::~FileSource() { close(descriptor_); }

std::size_t FileSource::readSome(char *to, std::size_t count) {
  constexpr std::size_t leastShare = std::size_t{1} << 18;
  const std::size_t expected = size_ && *size_ > position_ ? std::min(count, *size_ - position_) : 0;
  const int parts = static_cast<int>(std::clamp<std::size_t>(expected / leastShare, 1, threads_));
  const std::size_t share = (count + parts - 1) / parts;
  std::vector<std::size_t> got(parts);
  tools::inParallel(parts, [&](int part) {
    const std::size_t offset = part * share;
    const std::size_t wanted = std::min(share, count - offset);
    const ssize_t result =
        TEMP_FAILURE_RETRY(size_ ? pread(descriptor_, to + offset, wanted, position_ + offset)
                                 : ::read(descriptor_, to, wanted));
    if (result < 0) failWithErrno("cannot be read");
    got[part] = result;
  });
  std::size_t done = 0;
  for (const std::size_t bytes : got) {
    done += bytes;
    if (bytes < share) break;
  }
  position_ += done;
  return done;
}

std::unique_ptr<Source> decodeGzip(Source &bytes) {
  return bytes.peek(3) == "\x1F\x8B\x08" ? std::make_unique<GzipSource>(bytes) : nullptr;
}

std::unique_ptr<Source> decodeUtf16(Source &bytes) {
  const std::string_view head = bytes.peek(4);
  // Without a byte order mark, two ASCII characters give it away.
  const auto isAsciiAt = [&](int low) {
    return head.size() == 4 && head[low] > 0 && head[low + 2] > 0 && head[1 - low] == 0 && head[3 - low] == 0;
  };
  if (head.starts_with("\xFF\xFE") || isAsciiAt(0)) return std::make_unique<Utf16Source>(bytes, "UTF-16LE");
  if (head.starts_with("\xFE\xFF") || isAsciiAt(1)) return std::make_unique<Utf16Source>(bytes, "UTF-16BE");
  return nullptr;
}

} // namespace f90cuda::stats
