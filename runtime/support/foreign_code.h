// What is known of the code in this process that f90cuda did not translate. Needs the lock.
#pragma once

namespace f90cuda::runtime {

class ForeignCode {
public:
  static void found() { found_ = true; }
  static void mainIsTranslated() { mainIsTranslated_ = true; }
  /// Other than the routines of the library table, and sealed ones.
  static bool exists() { return found_ || !mainIsTranslated_; }

  /// Set by a translated call. A weak reference to MPI could make a link fail.
  static constinit inline bool callsMpi = false;
  /// Cleared if the link has looked at all of it.
  static constinit inline bool mayHaveExitHandlers = true;
  /// Set once the program runs another version of a routine than regions and notices have assumed.
  static constinit inline bool replacesARoutine = false;

private:
  static constinit inline bool found_ = false;
  static constinit inline bool mainIsTranslated_ = false;
};

} // namespace f90cuda::runtime
