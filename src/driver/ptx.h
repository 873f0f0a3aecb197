// Repairs to nvcc's PTX, for faults of the assembler that comes after it, here or in the CUDA driver.
#pragma once

#include <string>
#include <string_view>

namespace f90cuda::driver {

/// From compute capability 9.0 on, ptxas joins two integer minima or maxima into one instruction, and may
/// drop an operand's negation as it does: `maxval(-x)` goes wrong. So each result is XORed with a zero that
/// ptxas cannot know.
std::string separateExtrema(std::string_view ptx);

} // namespace f90cuda::driver
