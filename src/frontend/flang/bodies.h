// The executable part of one procedure, as an ir::Body.
#pragma once

#include "frontend/flang/expressions.h"
#include "frontend/flang/statement_table.h"
#include "frontend/flang/tree_walk.h"

namespace f90cuda::frontend {

/// The first part of `node` to which Flang gives another value or other effects than gfortran, if any.
template <typename Node> std::string disagreementIn(const Node &node);

class Bodies {
public:
  Bodies(Entities &entities, StatementTable &table, ir::Procedure &procedure, const Scope &scope,
         bool hasDefinedIo)
      : entities_(entities), table_(table), expressions_(entities, procedure, scope),
        hasDefinedIo_(hasDefinedIo) {}

  /// The statements up to the END statement `end`. Throws UnsupportedProcedure.
  ir::Body executionPart(const parser::Block &statements, ir::StatementId end);
  /// The variables that the current scope declares, and the expressions evaluated on entry to it.
  void declarations(std::vector<const ir::Variable *> &locals, std::vector<ir::ExprPtr> &specifications);
  /// A statement function's body.
  ir::Stmt definition(const Symbol &function, ir::StatementId head);

private:
  class Operands;
  class Reductions;

  struct Construct {
    int id;
    std::string name;
    bool isLoop;
  };

  // In statements.inc. `fill` completes a statement that `start` has placed.
  ir::Stmt start(ir::Kind kind, ir::StatementId head);
  template <typename Node> ir::Stmt simple(const Node &node, ir::StatementId head);
  template <typename Node> void fillOneLine(ir::Stmt &stmt, const Node &action, ir::TextRange text);
  template <typename Node> void fill(ir::Stmt &stmt, const Node &node);
  void fill(ir::Stmt &stmt, const parser::AssignmentStmt &assignment);
  void fill(ir::Stmt &stmt, const parser::PointerAssignmentStmt &assignment);
  void fill(ir::Stmt &stmt, const parser::CallStmt &call);
  void fill(ir::Stmt &stmt, const parser::IfStmt &conditional);
  void fill(ir::Stmt &stmt, const parser::WhereStmt &where);
  void fill(ir::Stmt &stmt, const parser::ForallStmt &forall);
  void fill(ir::Stmt &stmt, const parser::GotoStmt &jump);
  void fill(ir::Stmt &stmt, const parser::ComputedGotoStmt &jump);
  void fill(ir::Stmt &stmt, const parser::ArithmeticIfStmt &jump);
  void fill(ir::Stmt &stmt, const parser::ReturnStmt &exit);
  int constructNamed(const std::optional<parser::Name> &name) const;

  // In operands.inc.
  template <typename Node> ir::ExprPtr value(const Node &node) { return valueOf(bare(node)); }
  ir::ExprPtr valueOf(const parser::Expr &expr);
  ir::ExprPtr valueOf(const parser::Variable &variable);
  ir::ExprPtr valueOf(const parser::TypedExpr &typed);
  const ir::Variable *variable(const parser::Name &name);
  template <typename Bounds> ir::Range range(const Bounds &bounds);
  template <typename Node> std::vector<ir::ExprPtr> designatorsIn(const Node &node);
  template <typename Node> void fillUnknown(ir::Stmt &stmt, const Node &node);
  template <typename Node> void fillOperands(ir::Stmt &stmt, ir::Kind kind, const Node &node);
  template <typename Node> void findReductions(ir::Stmt &stmt, const Node &node);
  void noteIntrinsicReferences(const parser::Block &statements);

  // In constructs.inc.
  template <typename Item> ir::Body lower(const std::list<Item> &items);
  /// Adds a Continue if the END statement `end` has a label.
  void appendLabel(ir::Body &body, ir::StatementId end);
  template <typename Node> void append(ir::Body &body, const Node &node);
  template <typename Node> void append(ir::Body &body, const parser::Statement<Node> &statement);
  void append(ir::Body &body, const parser::DoConstruct &loop);
  void append(ir::Body &body, const parser::IfConstruct &conditional);
  void append(ir::Body &body, const parser::WhereConstruct &where);
  void append(ir::Body &body, const parser::ForallConstruct &forall);
  void append(ir::Body &body, const parser::CaseConstruct &select);
  void append(ir::Body &body, const parser::AssociateConstruct &associate);
  void append(ir::Body &body, const parser::BlockConstruct &block);
  template <typename Node> void appendSelectType(ir::Body &body, const Node &select);
  template <typename Node>
  ir::Stmt open(ir::Kind kind, const Node &construct, const std::optional<parser::Name> &name);
  void close(ir::Body &body, ir::Stmt stmt);
  void setCondition(ir::Stmt &stmt, const parser::Expr &condition);
  ir::ExprPtr selector(const parser::Selector &selector);
  /// Returns the scope of the indices.
  const Scope &fillHeader(ir::Stmt &stmt, const parser::ConcurrentHeader &header);
  void fillLocality(ir::Stmt &stmt, const std::list<parser::LocalitySpec> &specs);

  Entities &entities_;
  StatementTable &table_;
  Expressions expressions_;
  bool hasDefinedIo_; ///< Anywhere in the file or the modules that it uses.
  int nextId_ = 1;
  int maskDepth_ = 0; ///< How many WHEREs and FORALLs enclose the current statement.
  std::vector<Construct> constructs_;
};

} // namespace f90cuda::frontend
