// A fixture that lowers Fortran text in a folder of its own.
#pragma once

#include "frontend/frontend.h"

#include <filesystem>
#include <gtest/gtest.h>

namespace f90cuda::frontend {

class Lowering : public testing::Test {
protected:
  Lowering();
  ~Lowering() override;

  std::string write(const std::string &name, const std::string &text) const;
  /// Verifies the result, and offers its modules to the sources lowered after it. Throws if it is refused.
  const ir::Program &lowered(const std::string &text);
  /// Throws if it is not refused.
  ir::Remark refused(const std::string &text);

  // These look into the last program.
  const ir::Procedure &procedure(const std::string &name) const;
  const ir::Variable &variable(const std::string &name) const;
  const ir::SourceStatement &statement(ir::StatementId id) const;
  std::string text(const ir::Stmt &stmt, ir::TextRange range) const;

  /// The body of the last procedure that `text` defines.
  const ir::Body &body(const std::string &text);
  /// The value of `call show(expression)` after `declarations`.
  ir::ExprPtr expression(const std::string &declarations, const std::string &expression);

  std::filesystem::path folder;
  Options options;
  std::map<std::string, std::string> modules;

private:
  std::variant<std::unique_ptr<ir::Program>, ir::Remark> run(const std::string &text);

  std::vector<std::unique_ptr<ir::Program>> programs_;
  int runs_ = 0;
};

} // namespace f90cuda::frontend
