// Sources to object files: through the translator where that works, and otherwise by gfortran alone.
#pragma once

#include "driver/command_line.h"
#include "driver/toolchain.h"
#include "ir/remark.h"

#include <deque>
#include <memory>

namespace f90cuda::driver {

class Compilation;

/// Takes the sources in order, as one may use the modules of those before it. Their kernels are compiled
/// while later sources are read. Like gfortran, it carries on after a failure.
class Compiler {
public:
  Compiler(const CommandLine &line, Toolchain &tools);
  ~Compiler();

  void compile(const Input &source, const std::string &object);
  /// Waits for all the objects, and returns the exit status.
  int finish();
  const std::vector<ir::Remark> &remarks() const { return remarks_; }
  /// Of the translator's phases and passes, over all sources.
  const support::Timings &passTimings() const { return passTimings_; }

private:
  void finishAllBut(std::size_t count);

  const CommandLine &line_;
  Toolchain &tools_;
  support::Timings passTimings_;
  std::deque<std::unique_ptr<Compilation>> pending_;
  std::vector<ir::Remark> remarks_;
  int status_ = 0;
};

} // namespace f90cuda::driver
