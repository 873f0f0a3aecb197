// The flags that each tool gets, made from the user's.
#pragma once

#include "driver/command_line.h"

namespace f90cuda::driver {

/// For gfortran on the user's own source.
Arguments originalFlags(const CommandLine &line);
/// For `gfortran -E`, which is to write no dependency file and no warning.
Arguments preprocessorFlags(const CommandLine &line);
/// For a look at the user's source that writes no dependency file, and warns of intrinsic procedures that the
/// chosen standard hides. Without -J.
Arguments probeFlags(const CommandLine &line, const Input &source);
/// For gfortran on the host Fortran, which is preprocessed, uses GNU extensions and lies in another folder.
/// Without -J.
Arguments hostFlags(const CommandLine &line, const Input &source, bool fixedForm, bool diagnostics);
/// For g++ on the CPU kernels.
Arguments cxxFlags(const CommandLine &line);
/// Whether gfortran uses glibc's SIMD functions. `effective` are f951's flags.
bool hasVectorMath(const Flags &effective);
/// For g++, so that kernels do the same.
Arguments vectorMathFlags(bool isWanted);
/// Empty, unless f90cuda itself was built with sanitizers.
Arguments sanitizerFlags();
/// For nvcc, but for the architectures.
Arguments nvccFlags(const CommandLine &line);

} // namespace f90cuda::driver
