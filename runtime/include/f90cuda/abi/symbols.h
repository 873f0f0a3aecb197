// The names that object files, the driver and the runtime agree on. Only the compiler includes this.
#pragma once

#include <string>

namespace f90cuda {

/// The prefix carries the interface's version, so that objects of another version fail to link.
inline std::string runtimeSymbol(const std::string &name) { return "f90cuda2_" + name; }

/// Holds a procedure's Definition: see units.h.
inline std::string markerSymbol(const std::string &procedure) { return runtimeSymbol("marker_" + procedure); }

/// Defined only if the procedure that is linked has the body that a kernel has inlined.
inline std::string bodySymbol(const std::string &procedure, const std::string &fingerprint) {
  return runtimeSymbol("body_" + procedure + "_" + fingerprint);
}

/// Defined only if the object whose stored IR has that tag is linked.
inline std::string storedSymbol(const std::string &tag) { return runtimeSymbol("stored_" + tag); }

/// The work of one iteration of a waiting loop. It is a common symbol, and so zero, unless the link defines
/// it.
inline std::string weightSymbol(const std::string &launcher) { return launcher + "_weight"; }

} // namespace f90cuda
