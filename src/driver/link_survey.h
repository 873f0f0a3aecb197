// What a program's link can see of the code that f90cuda did not translate.
#pragma once

#include "driver/command_line.h"
#include "driver/redirections.h"
#include "driver/sealed.h"

namespace f90cuda::driver {

/// The object file or static archive that an input means. For -lNAME, only if the -L folders settle that.
std::optional<std::string> fileOf(const Input &input, const Flags &flags);

class LinkSurvey {
public:
  /// `inputs` are those of the command line, with each source replaced by its object.
  LinkSurvey(const CommandLine &line, const std::vector<Input> &inputs);

  /// The marker symbols that translated code looks for, of routines that are sealed.
  std::set<std::string> sealedMarkers() const;
  /// Whether an object file that is sure to be linked has code that is neither translated nor sealed.
  bool hasForeignCode() const;
  bool mayHaveExitHandlers() const;
  /// Whether the linker may put another definition in the place of a translated routine.
  bool mayReplaceRoutine() const;
  bool hasTranslatedMain() const;
  bool hasLtoHalves() const;
  /// Whether some loop waits for the link, and the linker's options leave each name its meaning.
  bool canFinishLoops() const;
  /// Whether there is a library that it cannot look into, other than the system's and BLAS.
  bool hasUnknownLibrary() const { return hasUnknownLibrary_; }

private:
  void add(const Input &input, const Flags &flags);
  bool anyObject(const auto &predicate) const;

  std::vector<LinkerInput> inputs_;
  std::vector<const ObjectSummary *> objects_; ///< In the linker's order.
  Redirections redirections_;
  std::set<std::string> sealed_;
  bool hasUnreadableObject_ = false;
  bool hasUnknownLibrary_ = false;
};

} // namespace f90cuda::driver
