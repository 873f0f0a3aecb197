#include "facts/error_branches.h"

#include "ir/build.h"
#include "ir/intrinsics.h"
#include "ir/walk.h"

#include <algorithm>

namespace f90cuda::facts {

using namespace ir;

namespace {

constexpr int deepestStop = 3; ///< How many calls down a STOP is looked for.

bool surelyStops(std::span<const Stmt> body, int depth) {
  return std::ranges::any_of(body, [&](const Stmt &stmt) {
    if (stmt.kind != Kind::Call) return stmt.kind == Kind::Stop;
    if (stmt.value->op == Op::Intrinsic) return calls(*stmt.value, Intrinsic::Abort, Intrinsic::Exit);
    const Procedure *callee = stmt.value->procedure;
    return callee && (callee->name == "mpi_abort" || (depth > 0 && surelyStops(callee->body, depth - 1)));
  });
}

bool stopsAt(int label, const Body &body) {
  const auto labelled = std::ranges::find(body, label, &Stmt::label);
  if (labelled != body.end()) return leadsToStop({labelled, body.end()});
  return std::ranges::any_of(
      body, [&](const Stmt &stmt) { return stopsAt(label, stmt.body) || stopsAt(label, stmt.otherwise); });
}

} // namespace

bool mayJump(const Stmt &stmt) {
  bool jumps = false;
  walk(stmt, [&](const Stmt &inner) {
    jumps = jumps || !inner.jumps.empty() || inner.kind == Kind::Return || inner.kind == Kind::Exit ||
            inner.kind == Kind::Cycle;
  });
  return jumps;
}

bool leadsToStop(std::span<const Stmt> statements) {
  return surelyStops({statements.begin(), std::ranges::find_if(statements, mayJump)}, deepestStop);
}

bool isErrorBranch(const Body &body, const Procedure &procedure) {
  const Stmt &last = body.back();
  if (last.kind == Kind::Goto && !last.value && stopsAt(last.jumps[0], procedure.body)) return true;
  const auto passesMessage = [](const Stmt &stmt) {
    return stmt.kind == Kind::Call && stmt.value->op == Op::Call && stmt.value->procedure &&
           !stmt.value->procedure->hasBody && std::ranges::any_of(stmt.value->args, [](const ExprPtr &arg) {
             return arg && arg->type.category == Category::Character && arg->op == Op::Constant &&
                    std::get<std::string>(arg->value).find(' ') != std::string::npos;
           });
  };
  const bool printsAndLeaves = std::ranges::count(body, Kind::Io, &Stmt::kind) > 0 &&
                               (last.kind == Kind::Return || last.kind == Kind::Goto);
  return surelyStops(body, deepestStop) || printsAndLeaves || std::ranges::any_of(body, passesMessage);
}

bool returnsAnError(const Body &body) {
  const auto setsMessage = [](const Stmt &stmt) {
    return stmt.kind == Kind::Assign && stmt.target->type.category == Category::Character;
  };
  const auto setsFlag = [](const Stmt &stmt) {
    return stmt.kind == Kind::Assign && stmt.target->op == Op::Variable &&
           constantOf(stmt.value).value_or(0) != 0;
  };
  return !body.empty() && body.back().kind == Kind::Return && std::ranges::any_of(body, setsMessage) &&
         std::ranges::any_of(body, setsFlag) &&
         std::ranges::all_of(body, [](const Stmt &stmt) { return stmt.label == 0; });
}

bool printsWarning(const Body &body) {
  const auto isMessage = [](const Expr &node) {
    if (node.op != Op::Constant || node.type.category != Category::Character) return false;
    const auto &text = std::get<std::string>(node.value);
    // A format counts if it has words of its own.
    return text.starts_with('(')
               ? text.find_first_of("'\"") != std::string::npos
               : std::ranges::any_of(text, [](unsigned char letter) { return std::isalpha(letter); });
  };
  return std::ranges::any_of(body, [&](const Stmt &stmt) {
    return stmt.kind == Kind::Io &&
           std::ranges::any_of(stmt.reads, [&](const ExprPtr &item) { return contains(item, isMessage); });
  });
}

} // namespace f90cuda::facts
