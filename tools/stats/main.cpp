#include "command.h"

#include <cstdlib>
#include <iostream>

namespace {

/// Threads meet after every megabyte or so. If the system has put two on one core, OpenMP's long spinning
/// wastes a time slice at each meeting. It reads this setting in a constructor, which runs after this one
/// because libgomp is linked statically.
[[gnu::constructor(101)]] void spinBriefly() {
  if (std::getenv("OMP_WAIT_POLICY") == nullptr) setenv("GOMP_SPINCOUNT", "1000", 0);
}

} // namespace

int main(int count, char **arguments) {
  return f90cuda::stats::runCommand(count, arguments, std::cout, std::cerr);
}
