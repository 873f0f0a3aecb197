// NumPy's .npy files, and raw arrays.
#pragma once

#include "piece.h"
#include "source.h"

namespace f90cuda::stats {

bool isNpy(Source &source);
void readNpy(Source &source, int threads, const Consumer &consume);
/// `type` is f32 or f64, in this machine's byte order.
void readRaw(Source &source, std::string_view type, int threads, const Consumer &consume);

} // namespace f90cuda::stats
