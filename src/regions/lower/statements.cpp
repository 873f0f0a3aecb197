#include "regions/lower/statements.h"

#include "facts/error_branches.h"
#include "regions/lower/arguments.h"
#include "regions/lower/assignments.h"
#include "regions/lower/calls.h"
#include "regions/lower/expressions.h"
#include "regions/lower/forall.h"
#include "regions/lower/library_calls.h"
#include "regions/lower/locals.h"
#include "regions/lower/texts.h"
#include "regions/lower/where.h"

namespace f90cuda::regions {

using namespace loops;
using ir::Kind;

namespace {

Refusal obstacleIn(const ir::Stmt &stmt, const std::string &line) {
  switch (stmt.kind) {
  case Kind::Io: return {RefusalCode::InputOutput, "it does input or output" + line};
  case Kind::Stop: return {RefusalCode::Stop, "it reaches a STOP" + line};
  case Kind::SelectType:
    return {RefusalCode::UnsupportedConstruct, "it has a SELECT TYPE or SELECT RANK" + line};
  default: return {RefusalCode::UnsupportedConstruct, "the effects of a statement are not known" + line};
  }
}

/// `lowered` is what became of `source`.
void markLoops(facts::Directive directive, const ir::Stmt &source, std::span<Stmt> lowered) {
  if (directive == facts::Directive::Serial)
    modify(lowered, [](Stmt &stmt) {
      if (auto *loop = stmt.as<Do>()) loop->mark = Mark::Serial;
    });
  if (directive != facts::Directive::Parallel || lowered.empty()) return;
  auto *loop = lowered.back().as<Do>();
  for (std::size_t level = 0; loop && level < source.ranges.size(); ++level) {
    loop->mark = Mark::Parallel;
    loop = loop->body.size() == 1 ? loop->body[0].as<Do>() : nullptr;
  }
}

/// Runs `lower`, which lowers `head` and may return a condition, and lets a function in it have side effects.
ExprPtr allowingEffects(Lowering &state, const ExprPtr &head, Body &out,
                        const std::function<ExprPtr(Body &)> &lower) {
  const Scoped effects(state.effects, SideEffects(head));
  Body code;
  ExprPtr result = lower(code);
  state.effects.checkOrder(code, result, state.region.host, state.emit.line());
  append(out, std::move(code));
  return result;
}

ExprPtr lowerCondition(Lowering &state, const ExprPtr &condition, Body &out) {
  return allowingEffects(state, condition, out,
                         [&](Body &code) { return lowerScalar(state, condition, code); });
}

Stmt jumpTo(const Lowering &state, const std::map<int, int> &labels, int key) {
  const auto found = labels.find(key);
  if (found == labels.end()) throw Refusal(RefusalCode::EarlyExit, "a jump leaves it" + state.emit.line());
  return makeGoto(found->second);
}

Body lowerScope(Lowering &state, const ir::Body &body) {
  const auto inside = state.scopes.enterConstruct();
  Body lowered;
  lowerStatements(state, body, lowered);
  state.scopes.releaseTargets(state.source.procedure);
  return lowered;
}

/// A branch that cannot be lowered becomes an Abandon.
Body lowerBranch(Lowering &state, const ir::Body &body) {
  if (facts::returnsAnError(body)) return {makeAbandon()};
  const auto targets = state.scopes.targets;
  const Location location = state.emit.location;
  const Scoped inBranch(state.isInBranch, true);
  try {
    return lowerScope(state, body);
  } catch (Refusal &refusal) {
    if (state.statementsLeft < 0) throw;
    refusal.at(std::exchange(state.emit.location, location));
    state.scopes.targets = targets;
    const ir::Procedure *callee = state.scopes.frame().procedure;
    if (facts::isErrorBranch(body, callee ? *callee : state.source.procedure)) return {makeAbandon()};
    return {Stmt{{Abandon{refusal, facts::printsWarning(body)}}}};
  }
}

void lowerIf(Lowering &state, const ir::Stmt &stmt, Body &out) {
  const ExprPtr condition = lowerCondition(state, stmt.condition, out);
  if (const auto outcome = constantOf(condition))
    return lowerStatements(state, *outcome != 0 ? stmt.body : stmt.otherwise, out);
  Body taken = lowerBranch(state, stmt.body);
  out.push_back(state.emit.when(condition, std::move(taken), lowerBranch(state, stmt.otherwise)));
}

void lowerDo(Lowering &state, const ir::Stmt &stmt, Body &out) {
  const Range &range = stmt.ranges[0];
  const ExprPtr index = lowerScalar(state, reference(range.index), out);
  if (index->op != Op::Variable || !index->type.isInteger())
    throw Refusal(RefusalCode::UnsupportedConstruct,
                  "the DO variable '" + range.index->name + "' is not a plain integer");
  const auto bound = [&](const ExprPtr &expr) { return convert(lowerScalar(state, expr, out), index->type); };
  out.push_back(state.emit.loop({index->variable, bound(range.first), bound(range.last), bound(range.step)},
                                [&](Body &body) { body = lowerIteration(state, stmt); }));
}

void lowerWhile(Lowering &state, const ir::Stmt &stmt, Body &out) {
  While loop{.id = state.region.symbols.newId()};
  const auto inside = state.emit.enter({loop.id, true});
  const ExprPtr condition = stmt.condition ? lowerCondition(state, stmt.condition, loop.body) : nullptr;
  if (loop.body.empty())
    loop.condition = condition;
  else
    loop.body.push_back(
        state.emit.when(logicalNot(condition), {makeGoto(state.scopes.frame().exits.at(stmt.id))}));
  append(loop.body, lowerIteration(state, stmt));
  out.push_back({{std::move(loop)}, stmt.location});
}

void lowerSelect(Lowering &state, const ir::Stmt &stmt, Body &out) {
  const bool isText = stmt.value->type.category == Category::Character;
  const ExprPtr selector =
      isText ? nullptr : state.emit.saved(lowerScalar(state, stmt.value, out), "selector", out);
  const auto compare = [&](Op op, const ExprPtr &limit) {
    if (!limit) return logical(true);
    if (isText && op != Op::Equal)
      throw Refusal(RefusalCode::UnsupportedType, "a CASE is a range of characters");
    if (isText) return textsMatch(state, stmt.value, limit, out);
    return binary(selector->type.isInteger() ? op : Op::Equivalent, selector, lowerScalar(state, limit, out));
  };
  Body chain;
  for (const ir::Stmt &alternative : stmt.body)
    if (alternative.reads.empty()) chain = lowerBranch(state, alternative.body);
  for (auto alternative = stmt.body.rbegin(); alternative != stmt.body.rend(); ++alternative) {
    if (alternative->reads.empty()) continue;
    ExprPtr matches = logical(false);
    for (const ExprPtr &item : alternative->reads)
      matches = binary(Op::Or, matches,
                       item->op == Op::Triplet ? binary(Op::And, compare(Op::GreaterEqual, item->args[0]),
                                                        compare(Op::LessEqual, item->args[1]))
                                               : compare(Op::Equal, item));
    Body taken = lowerBranch(state, alternative->body);
    Body rest = std::exchange(chain, {});
    chain.push_back(state.emit.when(matches, std::move(taken), std::move(rest)));
  }
  append(out, std::move(chain));
}

void lowerBlock(Lowering &state, const ir::Stmt &stmt, Body &out) {
  Frame &frame = state.scopes.frame();
  const Scoped invariants(frame.invariants, {});
  for (const ir::Association &association : stmt.associations) {
    if (mayHideBounds(association.selector) && association.selector->op != Op::Convert)
      throw Refusal(RefusalCode::UnknownShape,
                    "the bounds of '" + association.name->name + "' are not known");
    frame.bindings[association.name] = lowerActual(state, association.selector, out);
  }
  const auto inside = state.scopes.enterConstruct();
  for (const Variable *local : stmt.locals) {
    if (local->storage == Storage::Local && local->type.category == Category::Character)
      frame.bindings[local] = unusableText(local->type);
    else if (local->storage == Storage::Local)
      declare(state, *local, out);
    else if (local->storage == Storage::Saved)
      throw Refusal(RefusalCode::SavedState, "a BLOCK keeps state in '" + local->name + "'");
  }
  Body body;
  lowerStatements(state, stmt.body, body);
  state.scopes.releaseTargets(state.source.procedure);
  checkInvariants(frame.invariants, body, state.region.host);
  append(out, std::move(body));
}

void lowerJump(Lowering &state, const ir::Stmt &stmt, Body &out) {
  const std::map<int, int> &labels = state.scopes.frame().labels;
  if (!stmt.value) return out.push_back(jumpTo(state, labels, stmt.jumps[0]));
  const ExprPtr selector = state.emit.saved(lowerScalar(state, stmt.value, out), "selector", out);
  const bool bySign = stmt.kind == Kind::ArithmeticIf;
  for (std::size_t choice = 0; choice < stmt.jumps.size(); ++choice) {
    const Stmt jump = jumpTo(state, labels, stmt.jumps[choice]);
    if (bySign && choice == 2) return out.push_back(jump);
    const ExprPtr test =
        bySign ? binary(choice == 0 ? Op::Less : Op::LessEqual, selector, number(0, selector->type))
               : binary(Op::Equal, selector, integer(static_cast<std::int64_t>(choice) + 1));
    out.push_back(state.emit.when(test, {jump}));
  }
}

void lowerCallStatement(Lowering &state, const ir::Stmt &stmt, Body &out) {
  const Expr &call = *stmt.value;
  if (!stmt.jumps.empty() || call.op == Op::Unknown) throw obstacleIn(stmt, state.emit.line());
  const Scoped asSubroutine(state.subroutineCall, &call);
  if (call.op != Op::Intrinsic)
    lowerCall(state, call, out);
  else if (calls(call, Intrinsic::RandomNumber))
    lowerRandomNumber(state, call.args[0], out);
  else
    throw Refusal(RefusalCode::UnsupportedIntrinsic,
                  "it calls the intrinsic '" + call.name + "'" + state.emit.line());
}

/// Whether a branch aims a pointer, which is then known only inside that branch.
bool aimsPointer(const ir::Stmt &choice) {
  const auto aims = [](const ir::Stmt &stmt) {
    return stmt.kind == Kind::PointerAssign || aimsPointer(stmt);
  };
  return choice.kind == Kind::If &&
         (std::ranges::any_of(choice.body, aims) || std::ranges::any_of(choice.otherwise, aims));
}

/// Such an IF, with the statements after it in both its branches. Nothing if they cannot stand twice.
std::optional<ir::Stmt> withRestInside(const Lowering &state, std::span<const ir::Stmt> statements) {
  if (statements.size() == 1 || !aimsPointer(statements[0])) return std::nullopt;
  bool isPlain = true;
  for (const ir::Stmt &stmt : statements)
    walk(stmt, [&](const ir::Stmt &inner) {
      isPlain = isPlain && inner.label == 0 &&
                state.source.directives.before(inner) == facts::Directive::None &&
                (inner.kind != Kind::Exit || inner.construct != statements[0].id);
    });
  if (!isPlain) return std::nullopt;
  ir::Stmt choice = statements[0];
  for (ir::Body *branch : {&choice.body, &choice.otherwise})
    branch->insert(branch->end(), statements.begin() + 1, statements.end());
  return choice;
}

void lowerByKind(Lowering &state, const ir::Stmt &stmt, Body &out) {
  const Frame &frame = state.scopes.frame();
  switch (stmt.kind) {
  case Kind::Assign:
    if (stmt.target->type.category == Category::Character) return lowerTextAssignment(state, stmt, out);
    allowingEffects(state, stmt.value, out, [&](Body &code) {
      lowerAssignment(state, stmt, code);
      return nullptr;
    });
    return;
  case Kind::Allocate:
  case Kind::Deallocate:
  case Kind::PointerAssign:
  case Kind::Nullify: return lowerAllocation(state, stmt, out);
  case Kind::Do: return lowerDo(state, stmt, out);
  case Kind::While: return lowerWhile(state, stmt, out);
  case Kind::Concurrent: return lowerConcurrent(state, stmt, out);
  case Kind::Forall: return lowerForall(state, stmt, out);
  case Kind::If: return lowerIf(state, stmt, out);
  case Kind::Where: return lowerWhere(state, stmt, out);
  case Kind::Select: return lowerSelect(state, stmt, out);
  case Kind::Block: return lowerBlock(state, stmt, out);
  case Kind::Exit: return out.push_back(jumpTo(state, frame.exits, stmt.construct));
  case Kind::Cycle: return out.push_back(jumpTo(state, frame.cycles, stmt.construct));
  case Kind::Goto:
  case Kind::ArithmeticIf: return lowerJump(state, stmt, out);
  case Kind::Return:
    if (frame.returnLabel == 0 || stmt.value)
      throw Refusal(RefusalCode::EarlyExit, "a RETURN leaves it" + state.emit.line());
    return out.push_back(makeGoto(frame.returnLabel));
  case Kind::Continue: return;
  case Kind::Call: return lowerCallStatement(state, stmt, out);
  default: throw obstacleIn(stmt, state.emit.line());
  }
}

void lowerOrPassOver(Lowering &state, const ir::Stmt &stmt, Body &out) {
  if (!state.source.passedOver || state.isInBranch) return lowerStatement(state, stmt, out);
  const Location location = state.emit.location;
  try {
    lowerStatement(state, stmt, out);
  } catch (Refusal &refusal) {
    if (state.statementsLeft < 0) throw;
    state.source.passedOver->push_back(refusal.at(std::exchange(state.emit.location, location)));
    out.clear();
  }
}

} // namespace

void declareLabels(Lowering &state, const ir::Body &body) {
  walk(body, [&](const ir::Stmt &stmt) {
    if (stmt.label != 0) state.scopes.frame().labels[stmt.label] = state.region.symbols.newId();
  });
}

void lowerStatement(Lowering &state, const ir::Stmt &stmt, Body &out) {
  if (--state.statementsLeft < 0)
    throw Refusal(RefusalCode::TooLarge, "it is too large, with the procedures that it calls");
  Location outer = std::exchange(state.emit.location, stmt.location);
  const Scoped notBinding(state.isBinding, false);
  const bool isConstruct = stmt.kind == Kind::While || !stmt.body.empty() || !stmt.otherwise.empty();
  const int exit = isConstruct ? state.region.symbols.newId() : 0;
  if (isConstruct) state.scopes.frame().exits[stmt.id] = exit;
  if (stmt.holdsOpenACC) state.region.skippedOpenACC = stmt.location;
  const std::size_t start = out.size();
  lowerByKind(state, stmt, out);
  const std::span<Stmt> lowered = std::span(out).subspan(start);
  markLoops(state.source.directives.before(stmt), stmt, lowered);
  if (isConstruct && jumpsTo(exit, Statements(lowered))) out.push_back(makeLabel(exit));
  state.emit.location = std::move(outer);
}

void lowerStatements(Lowering &state, const ir::Body &body, Body &out) {
  bool hasJumped = false;
  bool isUnreachable = false;
  for (auto stmt = body.begin(); stmt != body.end(); ++stmt) {
    if (stmt->label != 0) {
      out.push_back(makeLabel(state.scopes.frame().labels.at(stmt->label)));
      if (hasJumped || std::any_of(stmt, body.end(), facts::mayJump))
        state.scopes.releaseTargets(state.source.procedure);
      isUnreachable = false;
    }
    // What a RETURN or a GO TO usually skips is an error branch too, if it stops.
    const auto isLabelled = [](const ir::Stmt &next) { return next.label != 0; };
    if (!isUnreachable && hasJumped &&
        facts::leadsToStop({stmt, std::find_if(stmt + 1, body.end(), isLabelled)})) {
      out.push_back(makeAbandon());
      isUnreachable = true;
    }
    if (isUnreachable) continue;
    VariableSet invariants;
    for (const auto &[variable, target] : state.scopes.targets)
      invariants.insert(target.invariants.begin(), target.invariants.end());
    Body code;
    const std::optional<ir::Stmt> whole = withRestInside(state, {stmt, body.end()});
    lowerOrPassOver(state, whole ? *whole : *stmt, code);
    checkInvariants(invariants, code, state.region.host);
    isUnreachable = !code.empty() && code.back().is<Goto>();
    append(out, std::move(code));
    if (whole) return;
    hasJumped = hasJumped || facts::mayJump(*stmt);
  }
}

Body lowerIteration(Lowering &state, const ir::Stmt &loop) {
  const int next = state.scopes.frame().cycles[loop.id] = state.region.symbols.newId();
  Body body = lowerScope(state, loop.body);
  body.push_back(makeLabel(next));
  return body;
}

} // namespace f90cuda::regions
