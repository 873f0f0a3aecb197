// Puts the module files that a source needs where Flang will find them, and collects those that it writes.
#pragma once

#include "frontend/frontend.h"

namespace f90cuda::frontend {

enum class ModuleNature : std::uint8_t { Unspecified, Intrinsic, NonIntrinsic };

class ModuleFolder {
public:
  /// Flang always searches the current folder, so only another suffix keeps it from gfortran's files.
  static constexpr const char *suffix = ".flang";

  explicit ModuleFolder(const Options &options);

  const std::string &folder() const { return folder_; }
  const std::string &intrinsicFolder() const { return intrinsicFolder_; }

  /// Provides a module and all that it uses. Throws UnsupportedFile, at `where`, if one is not to be found.
  void require(const std::string &name, ModuleNature nature, const ir::Location &where);
  /// Notes a module of the source itself.
  void define(const std::string &name, const ir::Location &where);
  /// Leaves the files of the defined modules in the work folder, as NAME.mod.
  void publish() const;

private:
  void requireUsedBy(const std::string &text, const ir::Location &where);

  const Options &options_;
  std::string folder_;
  std::string intrinsicFolder_;
  std::set<std::string> defined_;
  std::set<std::string> provided_;
  std::set<std::string> providedAsIntrinsic_;
};

} // namespace f90cuda::frontend
