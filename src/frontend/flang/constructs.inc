// Constructs, and the lists of statements in them.
#include "frontend/flang/bodies.h"
#include "frontend/statement_text.h"
#include "frontend/unsupported.h"
#include "ir/build.h"

namespace f90cuda::frontend {
namespace {

/// The statement that opens a construct, or one of its branches.
template <typename Node> const auto &headOf(const Node &construct) { return std::get<0>(construct.t); }

template <typename Node> const auto &tailOf(const Node &construct) {
  return std::get<std::tuple_size_v<decltype(construct.t)> - 1>(construct.t);
}

/// Makes each ELSE IF or masked ELSEWHERE the `otherwise` of the branch before it.
ir::Stmt chain(ir::Body branches) {
  for (; branches.size() > 1; branches.pop_back()) {
    branches.back().form = ir::Form::ElseIf;
    branches.back().tail = branches.front().tail;
    branches[branches.size() - 2].otherwise.push_back(std::move(branches.back()));
  }
  return std::move(branches.front());
}

/// Each alternative runs up to the next one, or to END SELECT.
void endAlternatives(ir::Stmt &select) {
  for (std::size_t index = 0; index < select.body.size(); ++index)
    select.body[index].tail =
        (index + 1 < select.body.size() ? select.body[index + 1].head : select.tail) - 1;
}

} // namespace

template <typename Item> ir::Body Bodies::lower(const std::list<Item> &items) {
  ir::Body body;
  for (const Item &item : items) append(body, item);
  return body;
}

ir::Body Bodies::executionPart(const parser::Block &statements, ir::StatementId end) {
  noteIntrinsicReferences(statements);
  ir::Body body = lower(statements);
  appendLabel(body, end);
  return body;
}

void Bodies::appendLabel(ir::Body &body, ir::StatementId end) {
  if (table_[end].label == 0) return;
  body.push_back(start(ir::Kind::Continue, end));
  body.back().head = ir::noStatement;
}

template <typename Node> void Bodies::append(ir::Body &body, const Node &node) {
  if constexpr (isOneOf<Node, parser::ExecutionPartConstruct, parser::ExecutableConstruct,
                        parser::WhereBodyConstruct, parser::ForallBodyConstruct>)
    dispatch(node.u, [&](const auto &item) { this->append(body, item); });
  else if constexpr (isOneOf<Node, parser::SelectTypeConstruct, parser::SelectRankConstruct>)
    appendSelectType(body, node);
  else if constexpr (isOneOf<Node, parser::ChangeTeamConstruct, parser::CriticalConstruct>)
    throw UnsupportedProcedure{"it has an image control statement"};
  else if constexpr (!std::is_same_v<Node, parser::CompilerDirective>)
    throw UnsupportedProcedure{"it has an OpenMP construct"};
}

template <typename Node> void Bodies::append(ir::Body &body, const parser::Statement<Node> &statement) {
  // Flang has replaced a labelled END DO by a CONTINUE without text. The loop restores it.
  if (!statement.source.empty()) body.push_back(simple(statement.statement, table_.find(statement.source)));
}

template <typename Node>
ir::Stmt Bodies::open(ir::Kind kind, const Node &construct, const std::optional<parser::Name> &name) {
  ir::Stmt stmt = start(kind, table_.find(headOf(construct).source));
  stmt.tail = table_.terminalOf(stmt.head);
  if (stmt.tail == ir::noStatement) stmt.tail = table_.find(tailOf(construct).source);
  stmt.isNamed = name.has_value();
  constructs_.push_back({stmt.id, name ? name->ToString() : "", std::is_same_v<Node, parser::DoConstruct>});
  return stmt;
}

void Bodies::close(ir::Body &body, ir::Stmt stmt) {
  constructs_.pop_back();
  const ir::StatementId end = stmt.tail;
  const bool endIsInside = stmt.kind == ir::Kind::Do || stmt.kind == ir::Kind::While ||
                           stmt.kind == ir::Kind::Concurrent || stmt.kind == ir::Kind::Block;
  // The terminal statement of a labelled DO is in the innermost body already, unless it is END DO.
  if (endIsInside && (stmt.body.empty() || stmt.body.back().tail != end)) appendLabel(stmt.body, end);
  body.push_back(std::move(stmt));
  if (!endIsInside) appendLabel(body, end);
}

void Bodies::setCondition(ir::Stmt &stmt, const parser::Expr &condition) {
  stmt.condition = value(condition);
  stmt.conditionText = table_.rangeOf(condition.source);
  if (stmt.kind == ir::Kind::If) findReductions(stmt, condition);
}

const Scope &Bodies::fillHeader(ir::Stmt &stmt, const parser::ConcurrentHeader &header) {
  const auto &[type, controls, mask] = header.t;
  const Scope &scope = partOf<parser::Name>(controls.front()).symbol->owner();
  const auto inside = expressions_.enter(scope);
  for (const parser::ConcurrentControl &control : controls) {
    const auto &[name, first, last, step] = control.t;
    const ir::Variable *index = variable(name);
    stmt.ranges.push_back({index, ir::convert(value(first), index->type),
                           ir::convert(value(last), index->type),
                           step ? ir::convert(value(*step), index->type) : ir::integer(1, index->type)});
  }
  if (mask) stmt.condition = value(*mask);
  return scope;
}

/// REDUCE and SHARED leave a variable as it is: the analysis finds the reductions for itself.
void Bodies::fillLocality(ir::Stmt &stmt, const std::list<parser::LocalitySpec> &specs) {
  for (const parser::LocalitySpec &spec : specs) {
    if (const auto *local = std::get_if<parser::LocalitySpec::Local>(&spec.u))
      for (const parser::Name &name : local->v) stmt.locals.push_back(variable(name));
    if (const auto *initialized = std::get_if<parser::LocalitySpec::LocalInit>(&spec.u))
      for (const parser::Name &name : initialized->v)
        stmt.initializedLocals.push_back(stmt.locals.emplace_back(variable(name)));
  }
}

void Bodies::append(ir::Body &body, const parser::DoConstruct &loop) {
  const auto &[name, label, control] = headOf(loop).statement.t;
  ir::Stmt stmt = open(ir::Kind::While, loop, name);
  const std::string &text = table_[stmt.head].text;
  if (table_.terminalOf(stmt.head) != ir::noStatement) {
    stmt.form = ir::Form::LabelledDo;
    stmt.part = doLabelText(text);
  }

  const Scope *scope = &expressions_.scope();
  const auto *choice = control ? &control->u : nullptr;
  if (const auto *bounds = std::get_if<parser::LoopControl::Bounds>(choice)) {
    stmt.kind = ir::Kind::Do;
    stmt.ranges = {range(*bounds)};
    findReductions(stmt, *bounds);
  } else if (const auto *condition = std::get_if<parser::ScalarLogicalExpr>(choice)) {
    setCondition(stmt, bare(*condition));
    stmt.controlText = whileText(text, stmt.conditionText);
  } else if (const auto *concurrent = std::get_if<parser::LoopControl::Concurrent>(choice)) {
    stmt.kind = ir::Kind::Concurrent;
    stmt.controlText = textAfterParentheses(text);
    scope = &fillHeader(stmt, partOf<parser::ConcurrentHeader>(*concurrent));
    const auto inside = expressions_.enter(*scope);
    fillLocality(stmt, partOf<std::list<parser::LocalitySpec>>(*concurrent));
  }
  const auto inside = expressions_.enter(*scope);
  stmt.body = lower(partOf<parser::Block>(loop));
  close(body, std::move(stmt));
}

void Bodies::append(ir::Body &body, const parser::IfConstruct &conditional) {
  const auto &[head, block, elseIfs, otherwise, end] = conditional.t;
  ir::Body branches;
  const auto addBranch = [&](ir::Stmt stmt, const auto &statement, const parser::Block &items) {
    setCondition(stmt, bare(partOf<parser::ScalarLogicalExpr>(statement)));
    stmt.body = lower(items);
    branches.push_back(std::move(stmt));
  };
  addBranch(open(ir::Kind::If, conditional, headOf(head.statement)), head.statement, block);
  for (const auto &branch : elseIfs)
    addBranch(start(ir::Kind::If, table_.find(headOf(branch).source)), headOf(branch).statement,
              tailOf(branch));
  if (otherwise) {
    branches.back().middle = table_.find(headOf(*otherwise).source);
    branches.back().otherwise = lower(tailOf(*otherwise));
  }
  close(body, chain(std::move(branches)));
}

void Bodies::append(ir::Body &body, const parser::WhereConstruct &where) {
  const auto &[head, block, elsewheres, otherwise, end] = where.t;
  const auto masked = common::ScopedSet(maskDepth_, maskDepth_ + 1);
  ir::Body branches;
  const auto addBranch = [&](ir::Stmt stmt, const auto &statement, const auto &items) {
    stmt.condition = value(partOf<parser::LogicalExpr>(statement));
    stmt.body = lower(items);
    branches.push_back(std::move(stmt));
  };
  addBranch(open(ir::Kind::Where, where, headOf(head.statement)), head.statement, block);
  for (const auto &branch : elsewheres)
    addBranch(start(ir::Kind::Where, table_.find(headOf(branch).source)), headOf(branch).statement,
              tailOf(branch));
  if (otherwise) {
    branches.back().middle = table_.find(headOf(*otherwise).source);
    branches.back().otherwise = lower(tailOf(*otherwise));
  }
  close(body, chain(std::move(branches)));
}

void Bodies::append(ir::Body &body, const parser::ForallConstruct &forall) {
  const auto &[name, header] = headOf(forall).statement.t;
  ir::Stmt stmt = open(ir::Kind::Forall, forall, name);
  const auto inside = expressions_.enter(fillHeader(stmt, header.value()));
  const auto masked = common::ScopedSet(maskDepth_, maskDepth_ + 1);
  stmt.body = lower(std::get<1>(forall.t));
  close(body, std::move(stmt));
}

void Bodies::append(ir::Body &body, const parser::CaseConstruct &select) {
  const auto &[name, choice] = headOf(select).statement.t;
  ir::Stmt stmt = open(ir::Kind::Select, select, name);
  stmt.value = value(choice);
  findReductions(stmt, choice);
  const auto caseValue = [&](const parser::CaseValue &constant) {
    return stmt.value->type.isArithmeticOrLogical() ? ir::convert(value(constant), stmt.value->type)
                                                    : value(constant);
  };
  for (const parser::CaseConstruct::Case &branch : std::get<1>(select.t)) {
    ir::Stmt alternative = start(ir::Kind::Case, table_.find(headOf(branch).source));
    if (const auto *ranges = std::get_if<0>(&headOf(headOf(branch).statement).u))
      for (const parser::CaseValueRange &range : *ranges) {
        if (const auto *single = std::get_if<parser::CaseValue>(&range.u)) {
          alternative.reads.push_back(caseValue(*single));
          continue;
        }
        const auto &[low, high] = std::get<parser::CaseValueRange::Range>(range.u).t;
        alternative.reads.push_back(
            ir::triplet(low ? caseValue(*low) : nullptr, high ? caseValue(*high) : nullptr));
      }
    alternative.body = lower(tailOf(branch));
    stmt.body.push_back(std::move(alternative));
  }
  endAlternatives(stmt);
  close(body, std::move(stmt));
}

ir::ExprPtr Bodies::selector(const parser::Selector &selector) {
  const auto *expr = std::get_if<parser::Expr>(&selector.u);
  if (expr) return expressions_.keepValue(value(*expr), expr->source);
  const auto &object = std::get<parser::Variable>(selector.u);
  return expressions_.keepValue(value(object), object.GetSource());
}

template <typename Node> void Bodies::appendSelectType(ir::Body &body, const Node &select) {
  const auto &[name, associateName, choice] = headOf(select).statement.t;
  ir::Stmt stmt = open(ir::Kind::SelectType, select, name);
  stmt.value = selector(choice);
  for (const auto &branch : std::get<1>(select.t)) {
    ir::Stmt alternative = start(ir::Kind::Block, table_.find(headOf(branch).source));
    const Scope &scope = expressions_.scope().context().FindScope(headOf(branch).source);
    const auto inside = expressions_.enter(scope);
    for (const Symbol &symbol : scope.GetSymbols())
      if (symbol.has<semantics::AssocEntityDetails>())
        alternative.associations.push_back({expressions_.reference(symbol)->variable, stmt.value});
    if (alternative.associations.size() != 1)
      throw UnsupportedProcedure{"an associate name was not resolved"};
    alternative.body = lower(tailOf(branch));
    stmt.body.push_back(std::move(alternative));
  }
  endAlternatives(stmt);
  close(body, std::move(stmt));
}

void Bodies::append(ir::Body &body, const parser::AssociateConstruct &associate) {
  const auto &[name, associations] = headOf(associate).statement.t;
  ir::Stmt stmt = open(ir::Kind::Block, associate, name);
  const Scope &scope = headOf(associations.front()).symbol->owner();
  for (const parser::Association &association : associations) {
    const ir::ExprPtr selected = selector(tailOf(association));
    const auto inside = expressions_.enter(scope);
    stmt.associations.push_back({variable(headOf(association)), selected});
  }
  const auto inside = expressions_.enter(scope);
  stmt.body = lower(partOf<parser::Block>(associate));
  close(body, std::move(stmt));
}

void Bodies::append(ir::Body &body, const parser::BlockConstruct &block) {
  ir::Stmt stmt = open(ir::Kind::Block, block, headOf(block).statement.v);
  const Scope &scope = expressions_.scope().context().FindScope(tailOf(block).source);
  if (scope.kind() != Scope::Kind::BlockConstruct)
    throw UnsupportedProcedure{"the names of a BLOCK were not resolved"};
  if (const std::string name = disagreementIn(std::get<1>(block.t)); !name.empty())
    throw UnsupportedProcedure{"a declaration depends on the value of '" + name + "'"};
  const auto inside = expressions_.enter(scope);
  using UseStatements = std::list<parser::Statement<common::Indirection<parser::UseStmt>>>;
  stmt.hasUse = !partOf<UseStatements>(std::get<1>(block.t).v).empty();
  declarations(stmt.locals, stmt.reads);
  stmt.body = lower(partOf<parser::Block>(block));
  close(body, std::move(stmt));
}

void Bodies::declarations(std::vector<const ir::Variable *> &locals,
                          std::vector<ir::ExprPtr> &specifications) {
  const auto evaluated = [&](const auto &expr) {
    if (const ir::ExprPtr lowered = expressions_.lower(expr); lowered && lowered->op != ir::Op::Constant)
      specifications.push_back(lowered);
  };
  for (const Symbol &symbol : expressions_.scope().GetSymbols()) {
    if (&entityOf(symbol) != &symbol || !isVariable(symbol) || semantics::IsNamedConstant(symbol) ||
        symbol.test(Symbol::Flag::CompilerCreated))
      continue;
    expressions_.reference(symbol);
    const ir::Variable *declared = entities_.variableOf(symbol);
    if (declared->storage != ir::Storage::Dummy && declared->storage != ir::Storage::Result)
      locals.push_back(declared);

    const auto *object = symbol.detailsIf<semantics::ObjectEntityDetails>();
    if (!object || !object->type()) continue;
    for (const semantics::ShapeSpec &bounds : object->shape()) {
      evaluated(bounds.lbound().GetExplicit());
      evaluated(bounds.ubound().GetExplicit());
    }
    if (object->type()->category() == semantics::DeclTypeSpec::Character)
      evaluated(object->type()->characterTypeSpec().length().GetExplicit());
    if (const semantics::DerivedTypeSpec *derived = object->type()->AsDerived())
      for (const auto &[name, parameter] : derived->parameters()) evaluated(parameter.GetExplicit());
  }
}

} // namespace f90cuda::frontend
