// The source lines that F90CUDA_SERIAL names.
#pragma once

#include <climits>
#include <string>
#include <string_view>
#include <vector>

namespace f90cuda::runtime {

class LineList {
public:
  LineList() = default;
  /// FILE, FILE:LINE and FILE:FIRST-LAST, with commas between them. Stops the program if one makes no sense.
  explicit LineList(std::string_view text);

  /// Whether it names a line of this region, or of a region around it that was asked about before.
  bool names(std::string_view file, int line, int endLine);
  /// The items that have named no region so far.
  std::vector<std::string> unused() const;

private:
  struct Item {
    std::string text;
    std::string file;
    int first = 0;
    int last = INT_MAX;
    bool used = false;
  };

  static Item parse(std::string_view text);

  std::vector<Item> items_;
};

} // namespace f90cuda::runtime
