#include "line_reader.h"

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <fmt/format.h>
#include <stdexcept>
#include <utility>

namespace f90cuda::spmv {

LineReader::LineReader(std::string path)
    : path_(std::move(path)), file_(gzopen(path_.c_str(), "rb"), gzclose) {
  if (!file_) throw std::runtime_error(fmt::format("cannot open '{}': {}", path_, std::strerror(errno)));
  refill();
  if (unread_.starts_with("\xFF\xFE") || unread_.starts_with("\xFE\xFF"))
    fail("the file is in UTF-16; save it as ASCII or UTF-8");
  if (unread_.starts_with("\xEF\xBB\xBF")) unread_.remove_prefix(3);
}

bool LineReader::refill() {
  const int count = gzread(file_.get(), buffer_.data(), buffer_.size());
  unread_ = {buffer_.data(), static_cast<std::size_t>(std::max(count, 0))};
  if (count > 0) return true;
  int error = Z_OK;
  gzerror(file_.get(), &error);
  if (error == Z_ERRNO)
    throw std::runtime_error(fmt::format("cannot read '{}': {}", path_, std::strerror(errno)));
  if (error != Z_OK)
    failAt(lineNumber_ + 1,
           error == Z_BUF_ERROR ? "the compressed file is truncated" : "the compressed data is damaged");
  return false;
}

bool LineReader::next(std::string &line) {
  constexpr std::size_t longestLine = std::size_t{16} << 20;
  line.clear();
  while (!unread_.empty() || refill()) {
    if (std::exchange(afterReturn_, false) && unread_.front() == '\n') unread_.remove_prefix(1);
    const auto *end = std::ranges::find_if(unread_, [](char c) { return c == '\n' || c == '\r'; });
    line.append(unread_.begin(), end);
    if (line.size() > longestLine) failAt(lineNumber_ + 1, "the line is too long for a Matrix Market file");
    unread_ = {end, unread_.end()};
    if (unread_.empty()) continue;
    afterReturn_ = unread_.front() == '\r';
    unread_.remove_prefix(1);
    ++lineNumber_;
    return true;
  }
  if (!line.empty()) ++lineNumber_;
  return !line.empty();
}

void LineReader::failAt(std::int64_t line, const std::string &message) const {
  throw std::runtime_error(fmt::format("{}:{}: {}", path_, std::max<std::int64_t>(line, 1), message));
}

} // namespace f90cuda::spmv
