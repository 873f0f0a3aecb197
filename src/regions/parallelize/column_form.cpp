#include "regions/parallelize/column_form.h"

#include "analysis/cost.h"
#include "analysis/hull.h"
#include "analysis/polynomial.h"
#include "analysis/privacy.h"
#include "analysis/scalar_flow.h"
#include "analysis/scalars.h"
#include "analysis/sweeps.h"

namespace f90cuda::regions {

using namespace loops;
using namespace analysis;

namespace {

/// A part of the condition that must hold for it to hold, and that the launcher can test. Or null.
ExprPtr precomputableConjunct(const ExprPtr &condition, const Changes &region) {
  if (region.isPrecomputable(condition)) return condition;
  if (condition->op != Op::And && condition->op != Op::Parentheses) return nullptr;
  for (const ExprPtr &part : condition->args)
    if (ExprPtr found = precomputableConjunct(part, region)) return found;
  return nullptr;
}

class ColumnView {
public:
  ColumnView(Statements statements, const ColumnRoles &roles, Region &region)
      : statements_(statements.begin(), statements.end()), roles_(roles), region_(region),
        inRegion_(region.body), sweeps_(sweepsIn(statements_, inRegion_)) {}

  std::optional<ColumnForm> run() {
    const auto isMarked = [](const Stmt &stmt) {
      return stmt.is<Do>() && stmt.get<Do>().mark == Mark::Serial;
    };
    if (sweeps_.loops.empty() || containsExpr(statements_, isRandomDraw) || contains(statements_, isMarked))
      return std::nullopt;
    dropStoresIntoTables();
    VariableSet varying;
    if (!trace(statements_, varying)) return std::nullopt;
    const Range &first =
        std::ranges::max(sweeps_.loops, {}, [](Loop sweep) { return operationsOf(sweep); })->range;
    const ExprPtr start = inRegion_.isPrecomputable(first.first) ? first.first : integer(0);
    column_ = {&region_.symbols.newVariable(first.index->name, indexType), convert(start, indexType),
               simplified(start + sweeps_.widestSpan), integer(1)};
    const int id = region_.symbols.newId();
    for (const Loop sweep : sweeps_.loops) region_.symbols.mergeScope(sweep->id, id);
    Body body = forOneColumn(statements_);
    for (const Variable *variable : variablesIn(statements_))
      if (roles_.scratch.contains(variable) && !makeOwn(variable, varying.contains(variable), id, body))
        return std::nullopt;
    result_.loop = makeDo(statements_[0].location, column_, std::move(body), id);
    return std::move(result_);
  }

private:
  /// A sweep that stores into a table for all the columns would pass a value from one to the next. If it does
  /// so only under an option, the launcher can rule that out.
  void dropStoresIntoTables() {
    VariableSet tables;
    const std::function<void(const Body &)> findTables = [&](const Body &body) {
      for (const Stmt &stmt : body) {
        if (sweeps_.has(stmt)) continue;
        if (roles_.scratch.contains(assignedBy(stmt)) && isArray(assignedBy(stmt)))
          tables.insert(assignedBy(stmt));
        std::ranges::for_each(bodiesOf(stmt), findTables);
      }
    };
    findTables(statements_);
    modify(statements_, [&](Stmt &sweep) {
      if (!sweeps_.has(sweep)) return;
      const auto storesTable = [&](const Stmt &stmt) {
        return tables.contains(assignedBy(stmt)) && !mentions(stmt.get<Assign>().target, assignedBy(sweep));
      };
      modify(sweep.get<Do>().body, [&](Stmt &stmt) {
        auto *choice = stmt.as<If>();
        if (!choice || std::ranges::none_of(choice->taken(), storesTable)) return;
        if (const ExprPtr option = precomputableConjunct(choice->condition, inRegion_)) {
          result_.conditions.push_back(logicalNot(option));
          choice->taken().clear();
        }
      });
    });
  }

  /// `varying` is what may differ between the columns. Only a sweep may read that, and of the scalars only
  /// those that it has set for the same column.
  bool trace(const Body &body, VariableSet &varying) {
    return std::ranges::all_of(body, [&](const Stmt &stmt) {
      if (sweeps_.has(stmt)) return traceSweep(Loop(stmt), varying);
      const Variable *assigned = assignedBy(stmt);
      const auto isUniform = [&] {
        bool isSame = true;
        const Changes others =
            Changes(varying).without(roles_.totals.contains(assigned) ? assigned : nullptr);
        forEachRead(stmt, [&](const ExprPtr &read) { isSame = isSame && others.isInvariant(read); });
        return isSame;
      };
      if (!stmt.is<Assign, Do, If, Abandon>() || !isUniform()) return false;
      if (assigned && isScalar(assigned)) varying.erase(assigned);
      // A second pass sees what one trip of a loop leaves to the next.
      for (int pass = 0; pass < (stmt.is<Do>() ? 2 : 1); ++pass) {
        const VariableSet before = varying;
        VariableSet after = stmt.is<Do>() ? before : VariableSet();
        for (const Body &inner : bodiesOf(stmt)) {
          varying = before;
          if (!trace(inner, varying)) return false;
          after.merge(varying);
        }
        varying = stmt.is<Assign>() ? before : after;
      }
      return true;
    });
  }

  bool traceSweep(Loop sweep, VariableSet &varying) {
    if (jumpsOut(sweep->body) || !Changes(varying).isInvariant(sweep->range)) return false;
    varying.merge(VariableSet(Changes(sweep).variables()));
    return std::ranges::all_of(scalarFlow(sweep->body).exposed, [&](const Variable *scalar) {
      if (scalar == sweep.index() || isArray(scalar) || !varying.contains(scalar) ||
          roles_.totals.contains(scalar) || region_.symbols.isLocalTo(scalar, sweep->id))
        return true;
      result_.conditions.push_back(isPrivateWhen(scalar, sweep->body, inRegion_));
      return constantOf(result_.conditions.back()) != 0;
    });
  }

  Body sweepForOneColumn(Loop sweep) const {
    const ExprPtr offset = reference(column_.index) - column_.first;
    Body body = sweep->body;
    substitute(body, sweep.index(), convert(simplified(offset + sweep->range.first), sweep.index()->type));
    const ExprPtr span = spanOf(sweep->range);
    if (areEqual(span, sweeps_.widestSpan)) return body;
    return {makeIf(sweep.location(), binary(Op::LessEqual, simplified(offset), span), std::move(body))};
  }

  /// `depth` counts the long loops around the statements.
  Body forOneColumn(const Body &body, int depth = 0) {
    const auto holdsSweep = [&](const Stmt &stmt) {
      return contains(stmt, [&](const Stmt &inner) { return sweeps_.has(inner); });
    };
    result_.sweepsEachLevel |= depth > 0 && std::ranges::count_if(body, holdsSweep) > 1;
    Body result;
    for (const Stmt &stmt : body) {
      const Variable *assigned = assignedBy(stmt);
      const auto *loop = stmt.as<Do>();
      if (sweeps_.has(stmt)) {
        append(result, sweepForOneColumn(Loop(stmt)));
      } else if (loop) {
        // What was local to a level, or promised of it, holds only for all its columns together.
        Body inner = forOneColumn(loop->body, depth + (hasFewTrips(loop->range) ? 0 : 1));
        result.push_back(makeDo(stmt.location, loop->range, std::move(inner), region_.symbols.newId()));
      } else if (const auto *choice = stmt.as<If>()) {
        Body taken = forOneColumn(choice->taken(), depth);
        result.push_back(makeIf(stmt.location, choice->condition, std::move(taken),
                                forOneColumn(choice->otherwise(), depth)));
      } else if (stmt.is<Abandon>() || roles_.totals.contains(assigned) ||
                 (isArray(assigned) && !roles_.scratch.contains(assigned))) {
        // It must run even if there are no columns.
        result_.conditions.push_back(binary(Op::GreaterEqual, column_.last, column_.first));
        const ExprPtr isFirst = binary(Op::Equal, reference(column_.index), column_.first);
        result.push_back(stmt.is<Abandon>() ? stmt : makeIf(stmt.location, isFirst, {stmt}));
      } else {
        result.push_back(stmt);
      }
    }
    return result;
  }

  bool isPrivateToEachSweep(const Variable *array) const {
    const std::size_t uses = accessesTo(array, accessesIn(statements_)).size();
    std::size_t inSweeps = 0;
    for (const Loop sweep : sweeps_.loops) {
      const std::size_t own = accessesTo(array, accessesIn(sweep->body)).size();
      inSweeps += own;
      if (own == 0 || region_.symbols.isLocalTo(array, sweep->id)) continue;
      const Independence test = privacy(array, sweep->body, false, Changes(sweep), inRegion_);
      if (!test.holds || !test.conditions.empty()) return false;
    }
    return inSweeps == uses;
  }

  /// Gives each column a variable of its own. False if columns share its elements.
  bool makeOwn(const Variable *variable, bool varies, int scope, Body &body) {
    Symbols &symbols = region_.symbols;
    if (isScalar(variable)) {
      symbols.scopesOf(variable).insert(scope);
      return true;
    }
    ExprPtr place;
    bool keepsToColumn = true;
    walkExprs(body, [&](const ExprPtr &node) {
      if (node->op != Op::Index || rootOf(node) != variable) return;
      if (!place) place = node->args[1];
      keepsToColumn = keepsToColumn && areEqual(node->args[1], place);
    });
    if (!place) return true;
    keepsToColumn =
        keepsToColumn && constantOf(slope(place, column_.index)) == 1 && Changes(body).isInvariant(place);
    if (!keepsToColumn && varies && !isPrivateToEachSweep(variable)) return false;
    const int dropped = keepsToColumn ? 1 : 0;
    const Variable *own =
        variable->rank() == dropped
            ? &symbols.newVariable(variable->name, variable->type)
            : &symbols.newArray(variable->name, variable->type,
                                {variable->bounds.begin() + dropped, variable->bounds.end()});
    symbols.scopesOf(own).insert(scope);
    const ExprRewriter toOwn = [&](const ExprPtr &node) -> ExprPtr {
      if (node->op != Op::Index || rootOf(node) != variable) return nullptr;
      std::vector<ExprPtr> subscripts;
      for (const ExprPtr &subscript : subscriptsOf(node).subspan(dropped))
        subscripts.push_back(rewrite(subscript, toOwn));
      return subscripts.empty() ? reference(own) : element(reference(own), subscripts);
    };
    rewrite(body, toOwn);
    return true;
  }

  Body statements_;
  const ColumnRoles &roles_;
  Region &region_;
  const Changes inRegion_;
  const Sweeps sweeps_;
  Range column_;
  ColumnForm result_;
};

} // namespace

std::optional<ColumnForm> columnFormOf(Statements statements, const ColumnRoles &roles, Region &region) {
  return ColumnView(statements, roles, region).run();
}

} // namespace f90cuda::regions
