// What is gathered by walking a statement: its operands, and the reductions among them.
#include "frontend/array_arguments.h"
#include "frontend/flang/bodies.h"
#include "frontend/intrinsics.h"
#include "frontend/unsupported.h"
#include "ir/build.h"
#include "ir/walk.h"

namespace f90cuda::frontend {
namespace {

const semantics::SomeExpr *typedExprOf(const parser::TypedExpr &typed) {
  return typed.get() && typed->v ? &*typed->v : nullptr;
}

/// The public name of the intrinsic that is referenced; empty for any other function.
std::string intrinsicNameOf(const parser::FunctionReference &function) {
  const auto *name = std::get_if<parser::Name>(&partOf<parser::ProcedureDesignator>(function.v).u);
  if (!name || !name->symbol) return {};
  const Symbol &symbol = name->symbol->GetUltimate();
  return symbol.attrs().test(Attr::INTRINSIC) ? publicName(symbol.name().ToString()) : std::string{};
}

struct IntrinsicReferences : TreeVisitor {
  using TreeVisitor::enter;
  bool enter(const parser::FunctionReference &function) override {
    if (!intrinsicNameOf(function).empty()) sources.push_back(function.source);
    return true;
  }
  bool enter(const parser::Expr &expr) override {
    const auto *function = std::get_if<common::Indirection<parser::FunctionReference>>(&expr.u);
    if ((function && intrinsicNameOf(function->value()).empty()) ||
        std::holds_alternative<parser::Expr::DefinedUnary>(expr.u) ||
        std::holds_alternative<parser::Expr::DefinedBinary>(expr.u))
      functions.push_back(expr.source);
    return true;
  }
  std::vector<parser::CharBlock> sources;
  std::vector<parser::CharBlock> functions; ///< The expressions that are just a call of one of the user's.
};

/// Every expression that has a rank, outermost first.
struct ArrayExpressions : TreeVisitor {
  using TreeVisitor::enter;
  bool enter(const parser::AcImpliedDo & /*loop*/) override { return false; }
  bool enter(const parser::Expr &expr) override {
    if (const semantics::SomeExpr *typed = typedExprOf(expr.typedExpr); typed && typed->Rank() > 0)
      found.push_back(&expr);
    return true;
  }
  std::vector<const parser::Expr *> found;
};

/// The outermost designators, and the labels that may be jumped to.
struct DesignatorFinder : TreeVisitor {
  using TreeVisitor::enter;
  void jump(parser::Label target) override { jumps.push_back(static_cast<int>(target)); }
  bool enter(const parser::AcImpliedDo & /*loop*/) override { return false; }
  bool enter(const parser::Variable &variable) override { return see(variable.typedExpr); }
  bool enter(const parser::AllocateObject &object) override { return see(object.typedExpr); }
  bool enter(const parser::Expr &expr) override {
    return !std::holds_alternative<common::Indirection<parser::Designator>>(expr.u) || see(expr.typedExpr);
  }
  bool see(const parser::TypedExpr &typed) {
    if (const semantics::SomeExpr *expr = typedExprOf(typed)) designators.push_back(expr);
    return false;
  }
  std::vector<const semantics::SomeExpr *> designators;
  std::vector<int> jumps;
};

bool isOfDerivedType(const ir::ExprPtr &item) {
  if (item->op == ir::Op::ImpliedDo) return std::ranges::any_of(item->args, isOfDerivedType);
  return item->type.category == ir::Category::Derived;
}

/// Whether an output list can change what a later item of it reads.
bool dependsOnEarlierItems(const ir::Stmt &output, const ir::ExprPtr &value) {
  const auto isMentioned = [&](const ir::ExprPtr &written) {
    return ir::mentions(value, ir::rootOf(written));
  };
  return std::ranges::any_of(output.writes, isMentioned) ||
         std::ranges::any_of(output.reads,
                             [](const auto &item) { return ir::contains(item, hasSideEffects); });
}

} // namespace

/// Sorts the operands of an I/O, allocation or STOP statement. Flang's grammar has a Variable where the
/// statement may define something, and an Expr elsewhere.
class Bodies::Operands : public TreeVisitor {
public:
  Operands(Bodies &bodies, ir::Stmt &stmt, bool isInput) : bodies_(bodies), stmt_(stmt), isInput_(isInput) {}

  bool isAsynchronous() const { return isAsynchronous_; }

  using TreeVisitor::enter;
  void jump(parser::Label target) override { stmt_.jumps.push_back(static_cast<int>(target)); }
  bool enter(const parser::Expr &expr) override { return add(stmt_.reads, bodies_.value(expr)); }
  bool enter(const parser::Variable &variable) override { return add(stmt_.writes, bodies_.value(variable)); }
  bool enter(const parser::AllocateObject &object) override {
    return add(stmt_.objects, bodies_.value(object.typedExpr));
  }
  bool enter(const parser::PointerObject &object) override {
    return add(stmt_.objects, bodies_.value(object.typedExpr));
  }
  bool enter(const parser::InputImpliedDo &loop) override { return addImpliedDo(stmt_.writes, loop); }
  bool enter(const parser::OutputImpliedDo &loop) override { return addImpliedDo(stmt_.reads, loop); }
  bool enter(const parser::IoControlSpec::Asynchronous & /*specifier*/) override {
    isAsynchronous_ = true;
    return false;
  }

  bool enter(const parser::AllocOpt::Mold & /*mold*/) override {
    stmt_.hasMold = true;
    return true;
  }

  bool enter(const parser::IoUnit &unit) override {
    const auto *file = std::get_if<parser::Variable>(&unit.u);
    if (!file) return true;
    const ir::ExprPtr value = bodies_.value(*file);
    return add(isInput_ || value->type.isInteger() ? stmt_.reads : stmt_.writes, value);
  }

  bool enter(const parser::Name &name) override {
    if (const auto *group =
            name.symbol ? name.symbol->GetUltimate().detailsIf<semantics::NamelistDetails>() : nullptr)
      for (const Symbol &object : group->objects())
        add(isInput_ ? stmt_.writes : stmt_.reads, bodies_.expressions_.reference(object));
    return false;
  }

private:
  static bool add(std::vector<ir::ExprPtr> &list, ir::ExprPtr operand) {
    list.push_back(std::move(operand));
    return false;
  }

  template <typename Loop> bool addImpliedDo(std::vector<ir::ExprPtr> &list, const Loop &loop) {
    const ir::Range range = bodies_.range(partOf<parser::IoImpliedDoControl>(loop));
    std::vector<ir::ExprPtr> earlier = std::exchange(list, {range.first, range.last, range.step});
    ++depth_;
    descend(std::get<0>(loop.t), *this);
    earlier.push_back(ir::makeExpr({.op = ir::Op::ImpliedDo,
                                    .type = list.back()->type,
                                    .rank = 1,
                                    .args = std::move(list),
                                    .variable = range.index}));
    list = std::move(earlier);
    indices_.push_back(ir::reference(range.index));
    if (--depth_ > 0) return false;
    for (ir::ExprPtr &index : std::exchange(indices_, {})) stmt_.writes.push_back(std::move(index));
    return false;
  }

  Bodies &bodies_;
  ir::Stmt &stmt_;
  bool isInput_;
  bool isAsynchronous_ = false;
  int depth_ = 0;                    ///< Of implied DOs.
  std::vector<ir::ExprPtr> indices_; ///< They are defined too, and are listed after the outermost loop.
};

class Bodies::Reductions : public TreeVisitor {
public:
  Reductions(Bodies &bodies, ir::Stmt &stmt) : bodies_(bodies), stmt_(stmt) {}

  using TreeVisitor::enter;
  bool enter(const parser::AcImpliedDo & /*loop*/) override { return false; }
  bool enter(const parser::OutputImpliedDo & /*loop*/) override { return false; }
  bool enter(const parser::Expr &expr) override {
    const auto *function = std::get_if<common::Indirection<parser::FunctionReference>>(&expr.u);
    if (!function || !isReductionName(intrinsicNameOf(function->value()))) return true;
    const ir::ExprPtr value = bodies_.value(expr);
    if (!isWholeReduction(*value)) return true;
    if (stmt_.kind == ir::Kind::Io && dependsOnEarlierItems(stmt_, value)) return false;

    // Folding may have removed it from the statement.
    ir::ExprPtr subtree;
    ir::forEachExpr(stmt_, [&](const ir::ExprPtr &root) {
      ir::walk(root, [&](const ir::ExprPtr &node) {
        if (!subtree && ir::equal(node, value)) subtree = node;
      });
    });
    if (subtree) stmt_.reductions.push_back({subtree, bodies_.table_.rangeOf(expr.source)});
    return false;
  }

private:
  Bodies &bodies_;
  ir::Stmt &stmt_;
};

ir::ExprPtr Bodies::valueOf(const parser::TypedExpr &typed) {
  const semantics::SomeExpr *expr = typedExprOf(typed);
  return expr ? expressions_.lower(*expr) : unknown({}, 0, {});
}

ir::ExprPtr Bodies::valueOf(const parser::Expr &expr) {
  const ir::ExprPtr result = valueOf(expr.typedExpr);
  const bool isKnown = typedExprOf(expr.typedExpr) && disagreementIn(expr).empty();
  return isKnown ? result : unknown(result->type, result->rank, designatorsIn(expr));
}

ir::ExprPtr Bodies::valueOf(const parser::Variable &variable) { return valueOf(variable.typedExpr); }

const ir::Variable *Bodies::variable(const parser::Name &name) {
  const ir::Variable *result = name.symbol ? expressions_.reference(*name.symbol)->variable : nullptr;
  if (!result) throw UnsupportedProcedure{"the name '" + name.ToString() + "' was not resolved"};
  return result;
}

template <typename Bounds> ir::Range Bodies::range(const Bounds &bounds) {
  const ir::Variable *index = variable(bare(bounds.name));
  if (!index->type.isInteger())
    throw UnsupportedProcedure{"the DO variable '" + index->name + "' is not an integer"};
  return {index, ir::convert(value(bounds.lower), index->type), ir::convert(value(bounds.upper), index->type),
          bounds.step ? ir::convert(value(*bounds.step), index->type) : ir::integer(1, index->type)};
}

template <typename Node> std::vector<ir::ExprPtr> Bodies::designatorsIn(const Node &node) {
  DesignatorFinder finder;
  descend(node, finder);
  std::vector<ir::ExprPtr> parts;
  parts.reserve(finder.designators.size());
  for (const semantics::SomeExpr *expr : finder.designators) parts.push_back(expressions_.lower(*expr));
  return unknown({}, 0, parts)->args;
}

template <typename Node> void Bodies::fillUnknown(ir::Stmt &stmt, const Node &node) {
  DesignatorFinder finder;
  descend(node, finder);
  stmt = {.kind = ir::Kind::Unknown,
          .location = stmt.location,
          .id = stmt.id,
          .label = stmt.label,
          .reads = designatorsIn(node),
          .jumps = finder.jumps,
          .head = stmt.head,
          .tail = stmt.tail};
}

template <typename Node> void Bodies::fillOperands(ir::Stmt &stmt, ir::Kind kind, const Node &node) {
  stmt.kind = kind;
  Operands operands{*this, stmt, std::is_same_v<Node, parser::ReadStmt>};
  descend(node, operands);
  if (kind != ir::Kind::Io) return;
  const bool mayCallUser = hasDefinedIo_ && (std::ranges::any_of(stmt.reads, isOfDerivedType) ||
                                             std::ranges::any_of(stmt.writes, isOfDerivedType));
  if (!mayCallUser && !operands.isAsynchronous()) return;
  std::vector<ir::ExprPtr> seen = stmt.reads; // These include the objects of a namelist group.
  seen.insert(seen.end(), stmt.writes.begin(), stmt.writes.end());
  fillUnknown(stmt, node);
  stmt.reads = unknown({}, 0, seen)->args;
}

template <typename Node> void Bodies::findReductions(ir::Stmt &stmt, const Node &node) {
  if (maskDepth_ > 0 || stmt.kind == ir::Kind::Unknown) return;
  Reductions reductions{*this, stmt};
  descend(node, reductions);
  const auto addTo = [&](std::vector<ir::Subexpression> &parts, const ir::ExprPtr &part) {
    ArrayExpressions arrays;
    descend(node, arrays);
    std::vector<parser::CharBlock> texts;
    for (const parser::Expr *expr : arrays.found)
      if ((texts.empty() || !texts.back().Contains(expr->source)) && ir::equal(value(*expr), part))
        texts.push_back(expr->source);
    // Folding may have removed another that is spelled alike, or left a reduction in the text.
    if (texts.size() != 1) return;
    const ir::TextRange range = table_.rangeOf(texts.front());
    const auto overlaps = [&](const ir::Subexpression &other) {
      return other.text.begin < range.end && range.begin < other.text.end;
    };
    if (std::ranges::none_of(parts, overlaps)) parts.push_back({part, range});
  };
  for (const ir::ExprPtr &argument : arrayArgumentsOf(stmt)) addTo(stmt.reductions, argument);
  for (const ir::ExprPtr &call : arrayCallsOf(stmt)) addTo(stmt.arrayCalls, call);
  std::ranges::sort(stmt.arrayCalls, {}, [](const ir::Subexpression &call) { return call.text.begin; });
}

void Bodies::noteIntrinsicReferences(const parser::Block &statements) {
  IntrinsicReferences references;
  descend(statements, references);
  for (const parser::CharBlock source : references.sources) expressions_.noteIntrinsicReference(source);
  for (const parser::CharBlock source : references.functions) expressions_.noteFunctionReference(source);
}

} // namespace f90cuda::frontend
