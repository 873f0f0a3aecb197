// Telling an unformatted sequential file from a raw array. It has each record's length before and after it.
#pragma once

#include "source.h"

#include <vector>

namespace f90cuda::stats {

/// Passes the bytes on, and follows the markers that they would hold in either byte order and either width.
/// Throws if they do hold them, which may show only at the end.
class MarkerCheck : public Source {
public:
  explicit MarkerCheck(Source &bytes) : bytes_(bytes) {}

private:
  struct Walk {
    std::size_t width = 0;
    bool bigEndian = false;
    std::uint64_t next = 0; ///< Where the next marker starts.
    std::string marker;     ///< As much of it as has passed.
    std::optional<std::uint64_t> openLength;
    std::uint64_t records = 0;

    /// False once the bytes, which start at `position`, cannot be such a file.
    bool follow(std::string_view bytes, std::uint64_t position);
    [[noreturn]] void refuse() const;
  };

  std::size_t readSome(char *to, std::size_t count) override;

  Source &bytes_;
  std::uint64_t position_ = 0;
  std::vector<Walk> walks_{{4, false}, {4, true}, {8, false}, {8, true}};
};

} // namespace f90cuda::stats
