// Finds out whether the process has two runtimes. That takes shared libraries that each hold the static one,
// loaded out of each other's sight, as Python loads its modules. Neither runtime would hear the other's
// notices.
#pragma once

namespace f90cuda::runtime {

/// Runtimes of different versions find each other by the symbols of these members, so their names must stay.
class Copies {
public:
  /// For each copy to call as it is loaded, with the address that its code sees for one of its variables.
  static void add(const void *variable) {
    if (!first_) first_ = variable;
    if (first_ != variable) several_ = true;
  }
  static bool several() { return several_; }
  static inline bool reported = false;

private:
  // The loader gives a process one instance of an inline variable, however its libraries were loaded.
  static inline const void *first_ = nullptr;
  static inline bool several_ = false;
};

} // namespace f90cuda::runtime
