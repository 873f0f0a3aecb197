// A folder in which tests compile modules with gfortran, and lower sources against them.
#pragma once

#include "ir/program.h"
#include "support/files.h"

#include <gtest/gtest.h>

namespace f90cuda::store {

class Workspace : public testing::Test {
protected:
  /// Leaves only gfortran's module files.
  void compileWithGfortran(const std::string &source);
  /// Leaves side files too.
  std::unique_ptr<ir::Program> compileWithSideFiles(const std::string &source);
  /// With bodies imported. Null if the front end refuses the source.
  std::unique_ptr<ir::Program> tryToLower(const std::string &source);
  /// Whether it refuses the source, or leaves one of its procedures to gfortran.
  bool refusesPartOf(const std::string &source);
  /// Throws if it refuses the source.
  std::unique_ptr<ir::Program> lower(const std::string &source);
  /// The statements of a main program, as printed IR.
  std::string lowerMain(const std::string &source);
  /// Of a main program, in the order of the calls.
  std::vector<std::string> calledSymbols(const std::string &source);

  support::TemporaryFolder folder;
  std::vector<std::string> searchFolders{folder.path()};
  // Of the last lowering.
  std::string refusal;
  std::vector<std::string> problems;

private:
  std::unique_ptr<support::TemporaryFolder> workFolder_;
};

const ir::Procedure &procedureNamed(const ir::Program &program, const std::string &name);
/// Throws unless there is exactly one.
const ir::Variable &variableNamed(const ir::Program &program, const std::string &name);

} // namespace f90cuda::store
