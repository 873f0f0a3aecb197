#include "codegen/footprints.h"

#include "analysis/accesses.h"
#include "analysis/cost.h"
#include "analysis/polynomial.h"
#include "codegen/work.h"
#include "ir/build.h"
#include "ir/walk.h"
#include "transform/checkpoint.h"
#include "transform/simplify.h"

#include <algorithm>

namespace f90cuda::codegen {

using namespace ir;
using namespace analysis;

namespace {

std::string exactly(const ExprPtr &expr) {
  CppPrinter printer;
  printer.inLauncher = true;
  return printer.expr(expr);
}

/// The parts of a condition that all hold when it comes out as `holds`, each with its own outcome.
void implied(const ExprPtr &condition, bool holds, std::vector<std::pair<ExprPtr, bool>> &parts) {
  if (condition->op == Op::Parentheses || condition->op == Op::Not) {
    implied(condition->args[0], holds != (condition->op == Op::Not), parts);
  } else if (condition->op == (holds ? Op::And : Op::Or)) {
    for (const ExprPtr &arg : condition->args) implied(arg, holds, parts);
  } else {
    parts.emplace_back(condition, holds);
  }
}

/// Whether `load` takes the element that `store` gives a value on an earlier trip of one of its loops.
bool followsInRecurrence(const Access &load, const Access &store) {
  if (load.write || load.guards.size() < store.guards.size()) return false;
  return std::ranges::any_of(store.guards, [&](const Guard &guard) {
    if (guard.stmt->kind != Kind::Do) return false;
    const Range &range = guard.stmt->ranges[0];
    const ExprPtr earlier =
        transform::replaceVariable(store.element, range.index, reference(range.index) - range.step);
    return mentions(store.element, range.index) && sameElement(load.element, earlier);
  });
}

/// Whether the array is read only where `store` has given it a value, or where it never does.
bool precedesAllUses(const Access &store, const std::vector<Access> &accesses) {
  return std::ranges::all_of(accesses, [&](const Access &other) {
    if (other.array() != store.array()) return true;
    const bool isSame = equal(other.element, store.element) && (other.write || &other > &store);
    return (isSame || followsInRecurrence(other, store)) &&
           std::ranges::mismatch(store.guards, other.guards).in1 == store.guards.end();
  });
}

class FootprintWriter {
public:
  FootprintWriter(const transform::Draft &draft, bool sharesRows, CodeWriter &out)
      : draft_(draft), sharesRows_(sharesRows), out_(out), changes_(draft.body),
        accesses_(accessesIn(draft.body)), abandons_(draft.speculates || transform::needsCheckpoint(draft)) {}

  void run() {
    write(draft_.body,
          {.intervals = {[this](const ExprPtr &expr) { return changes_.precomputable(expr); }, {}}});
  }

private:
  struct Scope {
    IntervalPrinter intervals;
    std::string count = "1";
    bool sure = true; ///< Every combination of the indices' end values occurs.
    bool unitSteps = true;
    bool countsWork = true;
    const Stmt *outermostLoop = nullptr;
  };

  /// The subscript as a constant part plus a multiple of each index, if it is one. Intervals are exact for
  /// those.
  std::optional<std::string> linear(const ExprPtr &subscript, const Scope &scope,
                                    std::vector<const Variable *> &moved) const {
    ExprPtr rest = subscript;
    std::map<std::string, std::string> terms;
    for (const auto &[index, values] : scope.intervals.indices) {
      const ExprPtr growth = slope(subscript, index);
      if (!growth || !changes_.precomputable(growth)) return std::nullopt;
      if (constantOf(growth) == 0) continue;
      moved.push_back(index);
      rest = rest - growth * reference(index);
      terms[values] = constantOf(growth) == 1 ? values : values + " * (" + exactly(growth) + ")";
    }
    rest = toExpr(expand(rest));
    if (!changes_.precomputable(rest)) return std::nullopt;
    std::vector<std::string> texts;
    texts.reserve(terms.size() + 1);
    for (const auto &[values, text] : terms) texts.push_back(text);
    if (texts.empty() || constantOf(rest) != 0)
      texts.push_back(texts.empty() ? exactly(rest) : "(" + exactly(rest) + ")");
    return joined(texts, " + ");
  }

  /// Empty if another line says it all.
  std::string touch(const Access &access, const Scope &scope) {
    const auto store = overwritten_.find(access.array());
    const bool readsBack = store != overwritten_.end();
    if (readsBack && equal(access.element, store->second)) return "";
    bool sure = scope.sure && !access.skippable;
    bool fillsBox = scope.unitSteps;
    std::vector<const Variable *> moved;
    std::vector<std::string> ranges;
    for (const ExprPtr &subscript : access.subscripts()) {
      const std::size_t before = moved.size();
      const std::optional<std::string> text = linear(subscript, scope, moved);
      ranges.push_back(text ? *text : scope.intervals(subscript));
      sure = sure && text;
      fillsBox =
          fillsBox && sure &&
          (moved.size() == before || (moved.size() == before + 1 &&
                                      std::abs(constantOf(slope(subscript, moved.back())).value_or(0)) == 1));
    }
    sure = sure && VariableSet(moved.begin(), moved.end()).size() == moved.size();
    const bool overwrites =
        access.write && sure && fillsBox && !abandons_ && precedesAllUses(access, accesses_);
    if (overwrites) overwritten_[access.array()] = access.element;
    if (access.implied && !overwrites) return "";
    const char *use = overwrites ? "Overwrite" : access.write ? "Write" : readsBack ? "ReadBack" : "Read";
    return access.array()->name + "Operand." + (sure ? "surely" : "perhaps") + "(Use::" + use + ", {" +
           joined(ranges) + "});";
  }

  void write(const Body &body, const Scope &scope) {
    std::set<std::string> written;
    // Stores come first, because an overwrite decides what the loads of its array need.
    for (const bool stores : {true, false})
      for (const Stmt &stmt : body)
        for (const Access &access : accesses_) {
          if (access.stmt != &stmt || access.write != stores || !draft_.hostData(access.array())) continue;
          if (const std::string line = touch(access, scope); !line.empty() && written.insert(line).second)
            out_.line(line);
        }
    if (scope.countsWork) writeWork(draft_, body, accesses_, scope.count, out_);
    for (const Stmt &stmt : body) {
      if (stmt.kind == Kind::Do) {
        writeLoop(stmt, scope);
      } else if (stmt.kind == Kind::If) {
        writeBranch(stmt.condition, true, stmt.body, scope);
        writeBranch(stmt.condition, false, stmt.otherwise, scope);
      } else {
        Scope inner = scope;
        inner.sure = scope.sure && stmt.kind == Kind::Block;
        if (stmt.kind == Kind::While) inner.count += " * " + withHistory(stmt, "");
        if (stmt.kind == Kind::Block && stmt.value->name == "matmul") {
          writeMatmulWork(*stmt.value, changes_, scope.count, out_);
          inner.countsWork = false;
        }
        write(stmt.body, inner);
      }
    }
  }

  /// The typical trips of a loop. `limit` is empty for one without bounds.
  std::string withHistory(const Stmt &loop, const std::string &limit) const {
    const auto counters = draft_.tripCounters.find(loop.id);
    if (counters != draft_.tripCounters.end())
      return counters->second.trips->name + "History.typical(" + limit + ")";
    return limit.empty() ? std::to_string(fewIterations) : limit;
  }

  void writeLoop(const Stmt &loop, Scope scope) {
    const Range &range = loop.ranges[0];
    const std::string bounds = scope.intervals(range);
    const std::string suffix = std::to_string(++names_);
    const std::string values = range.index->name + "Values" + suffix;
    const std::string count = range.index->name + "Count" + suffix;
    out_.open("if (const Interval " + values + " = interval::loop(" + bounds + "); !" + values + ".empty())");
    std::string trips =
        scope.outermostLoop && !hasJump(scope.outermostLoop->body)
            ? entriesOfAllRows(draft_, *scope.outermostLoop, loop, scope.sure && !draft_.speculates)
            : "";
    if (trips.empty())
      trips = (scope.count == "1" ? "" : scope.count + " * ") +
              withHistory(loop, "interval::typicalTrips(" + bounds + ")");
    out_.line("const double " + count + " = " + trips + ";");
    if (sharesRows_ && scope.outermostLoop && !hasLongLoop(loop.body))
      out_.line("work.parallelism = fortran::max(work.parallelism, " + count + ");");
    if (!scope.outermostLoop) scope.outermostLoop = &loop;
    scope.count = count;
    scope.sure = scope.sure && changes_.precomputable(range.first) && changes_.precomputable(range.last) &&
                 changes_.precomputable(range.step);
    scope.unitSteps = scope.unitSteps && std::abs(constantOf(range.step).value_or(0)) == 1;
    scope.intervals.indices[range.index] = values;
    write(loop.body, scope);
    out_.close();
  }

  /// Narrows the index that `comparison` bounds, if it is of the form `index + rest >= 0` or the like.
  /// Returns whether it was.
  bool narrow(const ExprPtr &comparison, bool holds, Scope &scope, std::vector<std::string> &nonEmpty) {
    const Op op = comparison->op;
    if (op < Op::Less || op > Op::Greater || !comparison->args[0]->type.isInteger()) return false;
    const ExprPtr difference = comparison->args[0] - comparison->args[1];
    std::vector<const Variable *> moved;
    if (!linear(difference, scope, moved) || moved.size() != 1) return false;
    const std::int64_t sign = constantOf(slope(difference, moved[0])).value_or(0);
    if (std::abs(sign) != 1) return false;
    // Whether the difference may be below, at or above zero.
    bool below = (op == Op::Less || op == Op::LessEqual || op == Op::NotEqual) == holds;
    const bool at = (op == Op::LessEqual || op == Op::Equal || op == Op::GreaterEqual) == holds;
    bool above = (op == Op::Greater || op == Op::GreaterEqual || op == Op::NotEqual) == holds;
    if (sign < 0) std::swap(below, above);
    if (below && above) return false;
    const ExprPtr zeroAt = toExpr(expand(reference(moved[0]) - integer(sign) * difference));
    std::string values = scope.intervals.indices[moved[0]];
    if (!below) values = "interval::atLeast(" + values + ", " + exactly(zeroAt + integer(at ? 0 : 1)) + ")";
    if (!above) values = "interval::atMost(" + values + ", " + exactly(zeroAt - integer(at ? 0 : 1)) + ")";
    const std::string name = moved[0]->name + "Values" + std::to_string(++names_);
    out_.line("const Interval " + name + " = " + values + ";");
    scope.intervals.indices[moved[0]] = name;
    nonEmpty.push_back("!" + name + ".empty()");
    return true;
  }

  void writeBranch(const ExprPtr &condition, bool holds, const Body &body, Scope scope) {
    if (body.empty()) return;
    std::vector<std::pair<ExprPtr, bool>> parts;
    implied(condition, holds, parts);
    std::vector<std::string> tests;
    for (const auto &[part, outcome] : parts) {
      if (changes_.precomputable(part)) {
        tests.push_back("(" + exactly(outcome ? part : logicalNot(part)) + ")");
      } else if (!narrow(part, outcome, scope, tests) || !scope.unitSteps) {
        scope.sure = false;
      }
    }
    if (!tests.empty()) out_.open("if (" + joined(tests, " && ") + ")");
    write(body, scope);
    if (!tests.empty()) out_.close();
  }

  const transform::Draft &draft_;
  bool sharesRows_;
  CodeWriter &out_;
  Changes changes_;
  std::vector<Access> accesses_;
  bool abandons_;
  std::map<const Variable *, ExprPtr> overwritten_;
  int names_ = 0;
};

} // namespace

std::string IntervalPrinter::operator()(const ExprPtr &expr) const {
  if (isKnown(expr)) return "Interval(" + exactly(expr) + ")";
  if (isTransparent(*expr)) return (*this)(expr->args[0]);
  const auto arg = [&](int position) {
    const ExprPtr &operand = expr->args[position];
    // A hash may overflow before it is reduced to a subscript.
    const bool mayWrap = (expr->op == Op::Intrinsic || expr->op == Op::Divide) && operand->type.kind < 8 &&
                         !isKnown(operand) &&
                         contains(operand, [](const Expr &node) { return node.op == Op::Multiply; });
    return mayWrap ? "interval::wrapped<" + typeName(operand->type) + ">(" + (*this)(operand) + ")"
                   : (*this)(operand);
  };
  static const std::map<Op, std::string> symbols = {
      {Op::Add, " + "}, {Op::Subtract, " - "}, {Op::Multiply, " * "}, {Op::Divide, " / "}};
  static const std::set<std::string> functions = {"min", "max", "mod", "modulo"};
  if (expr->op == Op::Variable && indices.contains(expr->variable)) return indices.at(expr->variable);
  if (symbols.contains(expr->op)) return "(" + arg(0) + symbols.at(expr->op) + arg(1) + ")";
  if (expr->op == Op::Negate) return "(-" + arg(0) + ")";
  if (functions.contains(expr->name)) return "interval::" + expr->name + "(" + arg(0) + ", " + arg(1) + ")";
  if (expr->name == "abs") return "interval::abs(" + arg(0) + ")";
  if (expr->name == "merge") return "interval::either(" + arg(0) + ", " + arg(1) + ")";
  return "Interval()";
}

std::string IntervalPrinter::operator()(const Range &range) const {
  const auto bound = [&](const ExprPtr &expr) { return isKnown(expr) ? exactly(expr) : (*this)(expr); };
  return bound(range.first) + ", " + bound(range.last) + ", " + bound(range.step);
}

void writeFootprints(const transform::Draft &draft, bool sharesRows, CodeWriter &out) {
  FootprintWriter(draft, sharesRows, out).run();
}

} // namespace f90cuda::codegen
