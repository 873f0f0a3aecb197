#include "analysis/subscript_slice.h"

#include "analysis/polynomial.h"

#include <ranges>

namespace f90cuda::analysis {

using namespace loops;

namespace {

class Slicer {
public:
  Slicer(const Body &body, const VariableSet &arrays, const AccessMarker &mark)
      : body_(body), arrays_(arrays), mark_(mark) {
    for (std::size_t known = SIZE_MAX; std::exchange(known, fromData_.size()) != fromData_.size();)
      findData(body, false);
  }

  std::optional<Body> run() {
    Body result;
    for (std::size_t known = SIZE_MAX; std::exchange(known, needed_.size()) != needed_.size();)
      result = slice(body_, false);
    return isPossible_ ? std::optional(result) : std::nullopt;
  }

private:
  bool isData(const ExprPtr &expr) const {
    return contains(expr, [&](const Expr &node) {
      return node.op == Op::Index || node.type.isFloating() || fromData_.contains(node.variable);
    });
  }

  bool readsData(const Stmt &stmt) const {
    bool reads = false;
    forEachRead(stmt, [&](const ExprPtr &read) { reads = reads || isData(read); });
    return reads;
  }

  void findData(const Body &body, bool dataDecides) {
    for (const Stmt &stmt : body) {
      const bool depends = dataDecides || readsData(stmt);
      if (const Variable *variable = assignedBy(stmt); variable && depends) fromData_.insert(variable);
      for (const Body &inner : bodiesOf(stmt)) findData(inner, depends);
    }
  }

  void need(const ExprPtr &expr) {
    isPossible_ = isPossible_ && !isData(expr);
    walk(expr, [&](const ExprPtr &node) {
      if (node->op == Op::Variable) needed_.insert(node->variable);
    });
  }

  void addAccess(const ExprPtr &element, bool surelyStores, Body &out) {
    if (element->op != Op::Index || !arrays_.contains(rootOf(element))) return;
    out.push_back(mark_(element, surelyStores));
    forEachExpr(out.back(), [&](const ExprPtr &marked) {
      if (marked->op != Op::Index) return;
      for (const ExprPtr &subscript : subscriptsOf(marked)) need(subscript);
    });
  }

  Body slice(const Body &body, bool dataDecides) {
    Body out;
    for (const Stmt &stmt : body) {
      const std::size_t before = out.size();
      forEachRead(stmt, [&](const ExprPtr &read) {
        walk(read, [&](const ExprPtr &node) { addAccess(node, false, out); });
      });
      if (const auto *assign = stmt.as<Assign>()) addAccess(assign->target, !dataDecides, out);
      isPossible_ = isPossible_ && stmt.is<Assign, Do, While, If, Label, Goto>() &&
                    (!stmt.is<While>() || out.size() == before);
      if (stmt.is<If>() && (dataDecides || readsData(stmt))) {
        for (const Body &branch : bodiesOf(stmt)) append(out, slice(branch, true));
        continue;
      }
      Stmt kept = stmt;
      for (Body &inner : bodiesOf(kept)) inner = slice(inner, dataDecides);
      const bool matters = stmt.is<Label, Goto>() || needed_.contains(assignedBy(stmt)) ||
                           !std::ranges::all_of(bodiesOf(kept), &Body::empty);
      if (!matters) continue;
      isPossible_ = isPossible_ && !dataDecides;
      forEachRead(stmt, [&](const ExprPtr &read) { need(read); });
      out.push_back(std::move(kept));
    }
    return out;
  }

  const Body &body_;
  const VariableSet &arrays_;
  const AccessMarker &mark_;
  VariableSet fromData_;
  VariableSet needed_;
  bool isPossible_ = true;
};

/// Whether the first element that it reaches is the same in every iteration of the loop around it.
bool staysInPlace(const Access &access, const Variable *index) {
  ExprPtr first = access.element;
  for (const Enclosing &outer : access.enclosing | std::views::reverse)
    if (outer.loop()) first = substitute(first, outer.index(), outer.loop()->range.first);
  return std::ranges::none_of(
      subscriptsOf(first), [&](const ExprPtr &subscript) { return mentions(simplified(subscript), index); });
}

/// isl has judged the others already.
bool isIrregular(const Access &access, Changes varying) {
  for (const Enclosing &outer : access.enclosing) {
    if (!outer.loop()) continue;
    if (!varying.isInvariant(outer.loop()->range)) return true;
    varying = varying.without(outer.index());
    for (const ExprPtr &subscript : access.subscripts())
      if (!slope(subscript, outer.index())) return true;
  }
  return !varying.isInvariant(access.subscripts());
}

} // namespace

std::optional<Body> subscriptSlice(const Body &body, const VariableSet &arrays, const AccessMarker &mark) {
  return Slicer(body, arrays, mark).run();
}

bool isInspectableScratch(const Variable *array, const Body &body, Loop loop) {
  const std::vector<Access> accesses = accessesTo(array, accessesIn(body));
  const Changes changes(body);
  const auto asItIs = [](const ExprPtr &element, bool) { return makeAssign({}, element, element); };
  return !accesses.empty() && accesses[0].write && !accesses[0].enclosing.empty() &&
         !std::ranges::all_of(accesses, &Access::write) &&
         std::ranges::all_of(accesses, [&](const Access &use) { return staysInPlace(use, loop.index()); }) &&
         std::ranges::any_of(accesses, [&](const Access &use) { return isIrregular(use, changes); }) &&
         subscriptSlice(body, {array}, asItIs);
}

} // namespace f90cuda::analysis
