// Statements that stand alone, one-line IF, WHERE and FORALL among them.
#include "frontend/array_arguments.h"
#include "frontend/flang/bodies.h"
#include "frontend/statement_text.h"
#include "frontend/unsupported.h"
#include "ir/build.h"
#include "ir/walk.h"

namespace f90cuda::frontend {
namespace {

template <typename T>
constexpr bool isIo = isOneOf<T, parser::ReadStmt, parser::WriteStmt, parser::PrintStmt, parser::OpenStmt,
                              parser::CloseStmt, parser::InquireStmt, parser::BackspaceStmt,
                              parser::EndfileStmt, parser::RewindStmt, parser::FlushStmt>;

template <typename T>
constexpr bool isImageControl =
    isOneOf<T, parser::EventPostStmt, parser::EventWaitStmt, parser::FailImageStmt, parser::FormTeamStmt,
            parser::LockStmt, parser::UnlockStmt, parser::NotifyWaitStmt, parser::SyncTeamStmt>;

template <typename T>
constexpr bool isSync = isOneOf<T, parser::SyncAllStmt, parser::SyncImagesStmt, parser::SyncMemoryStmt>;

/// With one image, a SYNC statement only clears its STAT=. False if its operands might do more.
bool reduceToStatus(ir::Stmt &sync) {
  const auto doesMore = [](const ir::ExprPtr &operand) { return ir::contains(operand, hasSideEffects); };
  if (std::ranges::any_of(sync.reads, doesMore) || std::ranges::any_of(sync.writes, doesMore)) return false;
  for (const ir::ExprPtr &written : std::exchange(sync.writes, {})) {
    if (!written->type.isInteger()) continue;
    sync.kind = ir::Kind::Assign;
    sync.target = written;
    sync.value = ir::integer(0, written->type);
  }
  sync.reads.clear();
  return true;
}

/// Finds whether an ALLOCATE has cobounds, which would be taken for bounds.
struct Coarrays : TreeVisitor {
  using TreeVisitor::enter;
  bool enter(const parser::AllocateCoarraySpec &spec) override {
    isInCobounds = true;
    descend(spec.t, *this);
    return isInCobounds = false;
  }
  bool enter(const parser::Expr & /*expr*/) override {
    hasCobounds |= isInCobounds;
    return false;
  }
  bool isInCobounds = false;
  bool hasCobounds = false;
};

/// An assignment never reallocates a coarray, so it stands for `array(:)`.
ir::ExprPtr asFixed(const ir::ExprPtr &target) {
  if (!target->variable || !target->variable->allocatable) return target;
  if (target->rank == 0) return nullptr;
  return ir::element(target, std::vector(target->rank, ir::triplet(nullptr, nullptr)));
}

/// Null if the types do not allow an intrinsic assignment, which some extensions accept.
ir::ExprPtr assignedValue(const ir::ExprPtr &value, ir::Type target) {
  const ir::Type source = value->type;
  if (!target.isArithmeticOrLogical()) return value;
  const auto isLogical = [](ir::Type type) { return type.category == ir::Category::Logical; };
  if (!source.isArithmeticOrLogical() || isLogical(source) != isLogical(target)) return nullptr;
  return ir::convert(value, target);
}

template <typename Stmt> const evaluate::Assignment *typedAssignmentOf(const Stmt &assignment) {
  const auto *typed = assignment.typedAssignment.get();
  return typed && typed->v && disagreementIn(assignment).empty() ? &*typed->v : nullptr;
}

} // namespace

ir::Stmt Bodies::start(ir::Kind kind, ir::StatementId head) {
  const ir::SourceStatement &source = table_[head];
  return {.kind = kind,
          .location = source.location,
          .id = nextId_++,
          .label = source.label,
          .head = head,
          .tail = head};
}

template <typename Node> ir::Stmt Bodies::simple(const Node &node, ir::StatementId head) {
  ir::Stmt stmt = start(ir::Kind::Continue, head);
  fill(stmt, bare(node));
  return stmt;
}

template <typename Node> void Bodies::fill(ir::Stmt &stmt, const Node &node) {
  if constexpr (isOneOf<Node, parser::ActionStmt, parser::ForallAssignmentStmt>) {
    dispatch(node.u, [&](const auto &action) { this->fill(stmt, action); });
  } else if constexpr (isOneOf<Node, parser::ContinueStmt, parser::FormatStmt, parser::DataStmt,
                               parser::NamelistStmt>) {
    stmt.kind = ir::Kind::Continue;
    if constexpr (!std::is_same_v<Node, parser::ContinueStmt>) stmt.form = ir::Form::Declaration;
  } else if constexpr (isOneOf<Node, parser::ExitStmt, parser::CycleStmt>) {
    stmt.kind = std::is_same_v<Node, parser::ExitStmt> ? ir::Kind::Exit : ir::Kind::Cycle;
    stmt.construct = constructNamed(node.v);
  } else if constexpr (isIo<Node>) {
    fillOperands(stmt, ir::Kind::Io, node);
    if constexpr (std::is_same_v<Node, parser::WriteStmt>) findReductions(stmt, node.items);
    if constexpr (std::is_same_v<Node, parser::PrintStmt>) findReductions(stmt, std::get<1>(node.t));
  } else if constexpr (isSync<Node>) {
    fillOperands(stmt, ir::Kind::Continue, node);
    if (!reduceToStatus(stmt)) fillUnknown(stmt, node);
  } else if constexpr (std::is_same_v<Node, parser::AllocateStmt>) {
    Coarrays coarrays;
    descend(node, coarrays);
    coarrays.hasCobounds ? fillUnknown(stmt, node) : fillOperands(stmt, ir::Kind::Allocate, node);
  } else if constexpr (std::is_same_v<Node, parser::DeallocateStmt>) {
    fillOperands(stmt, ir::Kind::Deallocate, node);
  } else if constexpr (std::is_same_v<Node, parser::NullifyStmt>) {
    fillOperands(stmt, ir::Kind::Nullify, node);
  } else if constexpr (std::is_same_v<Node, parser::StopStmt>) {
    fillOperands(stmt, ir::Kind::Stop, node);
  } else if constexpr (isOneOf<Node, parser::PauseStmt, parser::WaitStmt>) {
    fillUnknown(stmt, node);
  } else if constexpr (isOneOf<Node, parser::AssignStmt, parser::AssignedGotoStmt>) {
    throw UnsupportedProcedure{"it assigns a label to a variable"};
  } else if constexpr (std::is_same_v<Node, parser::EntryStmt>) {
    throw UnsupportedProcedure{"it has an ENTRY"};
  } else {
    throw UnsupportedProcedure{isImageControl<Node> ? "it has an image control statement"
                                                    : "a DO loop has no end"};
  }
}

int Bodies::constructNamed(const std::optional<parser::Name> &name) const {
  const auto found = std::find_if(constructs_.rbegin(), constructs_.rend(), [&](const Construct &construct) {
    return name ? construct.name == name->ToString() : construct.isLoop;
  });
  if (found == constructs_.rend()) throw UnsupportedProcedure{"an EXIT or CYCLE is outside its construct"};
  return found->id;
}

void Bodies::fill(ir::Stmt &stmt, const parser::AssignmentStmt &assignment) {
  const evaluate::Assignment *typed = typedAssignmentOf(assignment);
  if (!typed) return fillUnknown(stmt, assignment);
  if (const auto *defined = std::get_if<evaluate::ProcedureRef>(&typed->u)) {
    stmt.kind = ir::Kind::Call;
    stmt.value = expressions_.call(*defined);
  } else {
    stmt.kind = ir::Kind::Assign;
    stmt.target = expressions_.lower(typed->lhs);
    stmt.value = assignedValue(expressions_.lower(typed->rhs), stmt.target->type);
    // `a = real(b)` gives `a` the bounds of an expression, even if there is nothing to convert.
    if (const ir::Variable *whole = stmt.target->variable; whole && whole->allocatable && whole->rank() > 0)
      stmt.value = expressions_.keepValue(stmt.value, partOf<parser::Expr>(assignment).source);
    if (evaluate::GetCorank(typed->lhs) > 0 || evaluate::ExtractCoarrayRef(typed->lhs))
      stmt.target = asFixed(stmt.target);
    if (!stmt.target) return fillUnknown(stmt, assignment);
  }
  if (!stmt.value || (!stmt.target && stmt.value->op == ir::Op::Unknown))
    return fillUnknown(stmt, assignment);
  findReductions(stmt, assignment);
}

void Bodies::fill(ir::Stmt &stmt, const parser::PointerAssignmentStmt &assignment) {
  const evaluate::Assignment *typed = typedAssignmentOf(assignment);
  if (!typed) return fillUnknown(stmt, assignment);
  fillOperands(stmt, ir::Kind::PointerAssign, partOf<parser::PointerAssignmentStmt::Bounds>(assignment));
  stmt.target = expressions_.lower(typed->lhs);
  stmt.value = expressions_.lower(typed->rhs);
}

void Bodies::fill(ir::Stmt &stmt, const parser::CallStmt &call) {
  if (!call.typedCall.get() || !disagreementIn(call).empty()) return fillUnknown(stmt, call);
  stmt.kind = ir::Kind::Call;
  stmt.value = expressions_.call(*call.typedCall);
  if (stmt.value->op == ir::Op::Unknown) return fillUnknown(stmt, call);
  for (const std::optional<evaluate::ActualArgument> &argument : call.typedCall->arguments())
    if (argument && argument->isAlternateReturn())
      stmt.jumps.push_back(static_cast<int>(argument->GetLabel()));
  findReductions(stmt, call);
}

template <typename Node> void Bodies::fillOneLine(ir::Stmt &stmt, const Node &action, ir::TextRange text) {
  stmt.form = ir::Form::OneLine;
  stmt.part = text;
  stmt.body.push_back(simple(action, stmt.head));
  stmt.body.back().label = 0;
}

void Bodies::fill(ir::Stmt &stmt, const parser::IfStmt &conditional) {
  const auto &[condition, action] = conditional.t;
  stmt.kind = ir::Kind::If;
  setCondition(stmt, bare(condition));
  fillOneLine(stmt, action.statement, table_.rangeOf(action.source));
}

void Bodies::fill(ir::Stmt &stmt, const parser::WhereStmt &where) {
  const auto &[mask, assignment] = where.t;
  stmt.kind = ir::Kind::Where;
  stmt.condition = value(mask);
  const std::string &text = table_[stmt.head].text;
  const auto opening = static_cast<int>(text.rfind('(', table_.rangeOf(bare(mask).source).begin - 1));
  const auto masked = common::ScopedSet(maskDepth_, maskDepth_ + 1);
  fillOneLine(stmt, assignment, textAfterParentheses(text, opening));
}

void Bodies::fill(ir::Stmt &stmt, const parser::ForallStmt &forall) {
  const auto &[header, assignment] = forall.t;
  stmt.kind = ir::Kind::Forall;
  const auto inside = expressions_.enter(fillHeader(stmt, header.value()));
  const auto masked = common::ScopedSet(maskDepth_, maskDepth_ + 1);
  fillOneLine(stmt, assignment.statement, table_.rangeOf(assignment.source));
}

void Bodies::fill(ir::Stmt &stmt, const parser::GotoStmt &jump) {
  stmt.kind = ir::Kind::Goto;
  stmt.jumps = {static_cast<int>(jump.v)};
}

void Bodies::fill(ir::Stmt &stmt, const parser::ComputedGotoStmt &jump) {
  const auto &[labels, choice] = jump.t;
  stmt.kind = ir::Kind::Goto;
  stmt.value = value(choice);
  stmt.jumps.assign(labels.begin(), labels.end());
}

void Bodies::fill(ir::Stmt &stmt, const parser::ArithmeticIfStmt &jump) {
  const auto &[number, negative, zero, positive] = jump.t;
  stmt.kind = ir::Kind::ArithmeticIf;
  stmt.value = value(number);
  stmt.jumps = {static_cast<int>(negative), static_cast<int>(zero), static_cast<int>(positive)};
}

void Bodies::fill(ir::Stmt &stmt, const parser::ReturnStmt &exit) {
  stmt.kind = ir::Kind::Return;
  if (exit.v) stmt.value = value(*exit.v);
}

ir::Stmt Bodies::definition(const Symbol &function, ir::StatementId head) {
  const auto &details = function.get<semantics::SubprogramDetails>();
  ir::Stmt stmt = start(ir::Kind::Assign, head);
  stmt.target = ir::reference(entities_.variableOf(details.result()));
  if (details.stmtFunction())
    stmt.value = assignedValue(expressions_.lower(*details.stmtFunction()), stmt.target->type);
  if (!stmt.value) stmt.value = unknown(stmt.target->type, 0, {});
  return stmt;
}

} // namespace f90cuda::frontend
