// How the code that is added to one procedure spells the user's variables, intrinsics and the interface
// module's entities.
#pragma once

#include "host/write/interface_module.h"

namespace f90cuda::host {

class FortranNames {
public:
  FortranNames(const ir::Source &source, const ir::Procedure &procedure, InterfaceModule &interfaces)
      : source_(source), procedure_(procedure), interfaces_(interfaces) {}

  std::string variable(const ir::Variable &variable);
  std::string intrinsic(const std::string &name);
  /// See InterfaceModule::require.
  std::string entity(const std::string &name);
  std::string launcher(const std::string &symbol);
  std::string arrayRoutine(const std::string &name, const std::string &type, int rank);
  std::string marker(const MarkerKey &callee);
  std::string actuals(const std::string &letters) {
    return std::to_string(interfaces_.actualsIndex(letters)) + "_8";
  }
  std::string weight(const std::string &launcher);
  /// A flag of the file's, which starts at 0.
  std::string newFlag() { return entity("declared") + "(" + std::to_string(interfaces_.newFlag()) + ")"; }
  /// Whether only its first use declares it. In a BLOCK, gfortran would make that a variable of the BLOCK's.
  bool isImplicit(const ir::Variable &variable) const;
  bool isRecursive() const { return procedure_.recursive; }
  /// Declares a local variable, once. Returns its name.
  std::string local(const std::string &name, const std::string &type, const std::string &shape = "");
  /// Declares an object whose dynamic type is `type`, which may be abstract. Returns its name.
  std::string mold(const ir::DerivedType &type);
  /// Puts statements in a BLOCK that also declares the molds and the other modules' entities that they name.
  /// In the procedure's own scope, a renaming USE would take the original name from the user's code.
  Lines inOwnScope(const Lines &statements, const Lines &declarations);
  bool hasBorrowed() const { return !borrowed_.empty() || !molds_.empty(); }
  /// Names a variable that a pass has made.
  void adopt(const ir::Variable &variable, std::string name) { adopted_[&variable] = std::move(name); }

  /// What the procedure needs for the names that were asked for.
  Lines useStatements() const;
  Lines declarations() const;

private:
  std::string borrow(const std::string &module, const std::string &name);

  const ir::Source &source_;
  const ir::Procedure &procedure_;
  InterfaceModule &interfaces_;
  std::map<const ir::Variable *, std::string> adopted_;
  std::map<std::pair<std::string, std::string>, std::string> borrowed_; ///< Aliases, by module and name.
  std::map<std::string, std::string> molds_;                            ///< By the name of the type.
  std::map<std::string, std::string> intrinsics_;
  std::map<std::string, std::set<std::string>> imports_; ///< The ONLY list of each module.
  std::map<std::string, std::string> declarations_;
};

} // namespace f90cuda::host
