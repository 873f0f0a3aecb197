// Writing a result so that a failure leaves the old file, or none.
#pragma once

#include <string>

namespace f90cuda::spmv {

/// Throws std::runtime_error.
void writeWhole(const std::string &path, const std::string &text);

} // namespace f90cuda::spmv
