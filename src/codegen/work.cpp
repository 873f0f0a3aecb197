#include "codegen/work.h"

#include "analysis/cost.h"
#include "analysis/polynomial.h"
#include "codegen/cpp_printer.h"
#include "ir/build.h"
#include "ir/walk.h"
#include "transform/plan.h"
#include "transform/simplify.h"

#include <algorithm>

namespace f90cuda::codegen {

using namespace ir;
using namespace analysis;
using transform::Draft;
using transform::replaceVariable;

namespace {

/// The field of Work that counts the array's traffic, or null.
const char *accountOf(const Draft &draft, const Variable &array) {
  if (draft.hostData(&array)) return "bytes";
  if (array.storage == Storage::Constant || transform::isLocalArray(array)) return nullptr;
  return draft.freshIn.contains(&array) ? "privateBytes" : "temporaryBytes";
}

/// Multiplied out, in its subscripts too, so that equal elements cancel.
ExprPtr normalized(const ExprPtr &expr) {
  return toExpr(expand(rewrite(expr, [](const ExprPtr &node) -> ExprPtr {
    if (node->op != Op::Index) return nullptr;
    std::vector<ExprPtr> subscripts(node->args.begin() + 1, node->args.end());
    for (ExprPtr &subscript : subscripts) subscript = toExpr(expand(subscript));
    return element(node->args[0], subscripts);
  })));
}

std::string beforePlacement(const ExprPtr &expr) {
  CppPrinter printer;
  printer.inLauncher = printer.peeks = true;
  return "double(" + printer.expr(expr) + ")";
}

} // namespace

void writeWork(const Draft &draft, const Body &body, const std::vector<Access> &accesses,
               const std::string &count, CodeWriter &out) {
  std::map<std::string, int> amounts;
  std::set<std::pair<const Variable *, bool>> counted;
  for (const Stmt &stmt : body) {
    // A scalar stays in a register.
    const bool setsScalar = stmt.kind == Kind::Assign && stmt.target->op == Op::Variable;
    amounts["operations"] += operationsOf(stmt) - (setsScalar ? 1 : 0);
    for (const Access &access : accesses)
      if (access.stmt == &stmt && !access.implied && counted.emplace(access.array(), access.write).second)
        if (const char *account = accountOf(draft, *access.array()))
          amounts[account] += access.element->type.bytes();
  }
  for (const auto &[account, amount] : amounts)
    if (amount > 0)
      out.line(joined({"work." + account, "+=", std::to_string(amount), "*", count + ";"}, " "));
}

void writeMatmulWork(const Expr &call, const Changes &region, const std::string &count, CodeWriter &out) {
  constexpr std::size_t columnsOfA = 6;
  const auto extent = [&](std::size_t position) {
    const ExprPtr &value = call.args[position];
    return beforePlacement(region.precomputable(value) ? value : integer(fewIterations));
  };
  const std::string rows = extent(0), columns = extent(1), depth = extent(columnsOfA);
  out.line("work.operations += " + joined({"0.25", rows, columns, depth, count}, " * ") + ";");
  out.line("work.temporaryBytes += " + std::to_string(call.type.bytes()) + " * (" + rows + " * " + columns +
           " + (" + rows + " + " + columns + ") * " + depth + ") * " + count + ";");
}

std::string entriesOfAllRows(const Draft &draft, const Stmt &rows, const Stmt &inner, bool surelyRuns) {
  const Range &outer = rows.ranges[0];
  const std::ptrdiff_t position =
      std::ranges::find(rows.body, &inner, [](const Stmt &stmt) { return &stmt; }) - rows.body.begin();
  if (position == std::ssize(rows.body) || constantOf(outer.step) != 1) return "";
  const Body body = transform::withScalarsSpelledOut({rows.body.begin(), rows.body.begin() + position + 1});
  const Range &row = body.back().ranges[0];
  const ExprPtr nextFirst =
      replaceVariable(row.first, outer.index, reference(outer.index) + integer(1, outer.index->type));
  if (constantOf(row.step) != 1 || !readsArray(row.first) ||
      constantOf(normalized(nextFirst - row.last)) != 1)
    return "";
  const ExprPtr entries = convert(replaceVariable(row.last, outer.index, outer.last), indexType) -
                          replaceVariable(row.first, outer.index, outer.first) + integer(1);
  // An element is known to exist if the loops surely read it, or if its array's bounds are true.
  const bool cannotPeek = contains(entries, [&](const Expr &node) {
    if (node.op != Op::Index) return false;
    const transform::HostData *data = draft.hostData(node.args[0]->variable);
    return !data || (!surelyRuns && data->trust > Trust::True);
  });
  return cannotPeek || !Changes(draft.body).spare(entries) ? ""
                                                           : beforePlacement(maximum(entries, integer(0)));
}

} // namespace f90cuda::codegen
