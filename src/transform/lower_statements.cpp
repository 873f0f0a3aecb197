// Control flow.
#include "ir/print.h"
#include "transform/lower_sizes.h"
#include "transform/lowering.h"

#include <algorithm>

namespace f90cuda::transform {

using namespace ir;

namespace {

constexpr int deepestStop = 3; ///< How many calls down a STOP is looked for.

using Statements = std::span<const Stmt>;

bool mayJump(const Stmt &stmt) {
  bool jumps = false;
  walk(stmt, [&](const Stmt &inner) {
    jumps = jumps || !inner.jumps.empty() || inner.kind == Kind::Return || inner.kind == Kind::Exit ||
            inner.kind == Kind::Cycle;
  });
  return jumps;
}

bool surelyStops(Statements body, int depth) {
  return std::ranges::any_of(body, [&](const Stmt &stmt) {
    if (stmt.kind != Kind::Call) return stmt.kind == Kind::Stop;
    if (stmt.value->op == Op::Intrinsic) return stmt.value->name == "abort" || stmt.value->name == "exit";
    const Procedure *callee = stmt.value->procedure;
    return callee && (callee->name == "mpi_abort" || (depth > 0 && surelyStops(callee->body, depth - 1)));
  });
}

bool leadsToStop(Statements rest) {
  return surelyStops({rest.begin(), std::ranges::find_if(rest, mayJump)}, deepestStop);
}

bool stopsAt(int label, const Body &body) {
  const auto labelled = std::ranges::find(body, label, &Stmt::label);
  if (labelled != body.end()) return leadsToStop({labelled, body.end()});
  return std::ranges::any_of(
      body, [&](const Stmt &stmt) { return stopsAt(label, stmt.body) || stopsAt(label, stmt.otherwise); });
}

/// A branch that stops, or that gives up with a message.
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

std::string obstacleIn(const Stmt &stmt) {
  const std::string line = " (line " + std::to_string(stmt.location.line) + ")";
  switch (stmt.kind) {
  case Kind::Io: return "it does input or output" + line;
  case Kind::Stop: return "it reaches a STOP" + line;
  case Kind::SelectType: return "it has a SELECT TYPE or SELECT RANK" + line;
  default: return "the effects of a statement are not known" + line;
  }
}

/// `lowered` is what became of `source`.
void markLoops(Draft &draft, const Stmt &source, Statements lowered) {
  const Directive directive =
      draft.options.directives ? draft.options.directives->before(source) : Directive::None;
  if (directive == Directive::Serial)
    for (const Stmt &stmt : lowered)
      walk(stmt, [&](const Stmt &inner) {
        if (inner.kind == Kind::Do) draft.directives[inner.id] = directive;
      });
  if (directive != Directive::Parallel || lowered.empty() || lowered.back().kind != Kind::Do) return;
  const std::vector<const Stmt *> nest = analysis::perfectNest(lowered.back());
  for (std::size_t level = 0; level < std::min(nest.size(), source.ranges.size()); ++level)
    draft.directives[nest[level]->id] = directive;
}

} // namespace

void lower(Draft &draft, const std::vector<const Stmt *> &statements) { Lowering(draft).run(statements); }

void Lowering::run(const std::vector<const Stmt *> &region) {
  frames_.emplace_back();
  if (region.size() == 1) only_ = region[0];
  for (const Stmt *stmt : region) {
    for (const Body *body : {&stmt->body, &stmt->otherwise})
      for (const Stmt &inner : *body) declareLabels(inner);
    statement(*stmt, draft_.body);
  }
  const analysis::Changes changes(draft_.body);
  for (const HostData &data : draft_.data)
    if (flattener_.fixedScalars().contains(data.variable) && changes.has(data.variable))
      throw Refusal("'" + draft_.describe(data.variable) +
                    "' selects an object with allocatable or pointer components");
  const auto checkNotHeld = [&](const ExprPtr &object) {
    if (held_.contains(rootOf(object)))
      throw Refusal("it uses '" + rootOf(object)->name + "' before it allocates or associates it");
  };
  for (const HostData &data : draft_.data) checkNotHeld(data.designator);
  for (const HostFact &fact : draft_.facts) checkNotHeld(fact.object);
  boundTemporaries(draft_.body);
}

Stmt Lowering::set(const ExprPtr &target, const ExprPtr &value) const {
  return assignment(location_, target, convert(value, target->type));
}

void Lowering::declareLabels(const Stmt &stmt) {
  walk(stmt, [&](const Stmt &inner) {
    if (inner.label != 0) frame().labels[inner.label] = draft_.newId();
  });
}

void Lowering::jumpTo(const std::map<int, int> &labels, int key, Body &out) {
  const auto found = labels.find(key);
  if (found == labels.end()) throw Refusal("a jump leaves it (line " + std::to_string(location_.line) + ")");
  out.push_back(jump(found->second));
}

void Lowering::statements(const Body &body, Body &out) {
  bool hasJumped = false;
  bool isUnreachable = false;
  for (auto stmt = body.begin(); stmt != body.end(); ++stmt) {
    if (stmt->label != 0) {
      out.push_back(landing(frame().labels.at(stmt->label)));
      if (hasJumped || std::any_of(stmt, body.end(), mayJump)) releaseHeld();
      isUnreachable = false;
    }
    // What a RETURN or a GO TO usually skips is an error branch too, if it stops.
    const auto nextLabel =
        std::find_if(stmt + 1, body.end(), [](const Stmt &next) { return next.label != 0; });
    if (!isUnreachable && hasJumped && leadsToStop({stmt, nextLabel})) {
      out.push_back(abandon(""));
      isUnreachable = true;
    }
    if (isUnreachable) continue;
    analysis::VariableSet pinned;
    for (const auto &[variable, held] : held_) pinned.insert(held.pinned.begin(), held.pinned.end());
    Body code;
    statement(*stmt, code);
    if (!pinned.empty()) checkPins(pinned, code);
    isUnreachable = !code.empty() && code.back().kind == Kind::Goto;
    append(out, std::move(code));
    hasJumped = hasJumped || mayJump(*stmt);
  }
}

void Lowering::scope(const Body &body, Body &out) {
  const Scoped deeper(depth_, depth_ + 1);
  statements(body, out);
  releaseHeld();
}

void Lowering::statement(const Stmt &stmt, Body &out) {
  if (--statementsLeft_ < 0) throw Refusal("it is too large, with the procedures that it calls");
  const Scoped location(location_, stmt.location);
  const Scoped notBinding(binding_, false);
  const bool isConstruct = stmt.kind == Kind::While || !stmt.body.empty() || !stmt.otherwise.empty();
  if (isConstruct) frame().exits[stmt.id] = draft_.newId();
  const std::size_t start = out.size();
  switch (stmt.kind) {
  case Kind::Assign:
    allowingEffects(stmt.value, out, [&](Body &code) {
      assign(stmt, code);
      return nullptr;
    });
    break;
  case Kind::Allocate:
  case Kind::Deallocate:
  case Kind::PointerAssign:
  case Kind::Nullify: allocation(stmt, out); break;
  case Kind::Do: doConstruct(stmt, out); break;
  case Kind::While: whileConstruct(stmt, out); break;
  case Kind::Concurrent: concurrentConstruct(stmt, out); break;
  case Kind::Forall: forallConstruct(stmt, out); break;
  case Kind::If: ifConstruct(stmt, out); break;
  case Kind::Where:
    if (!fusedWhere(stmt, out)) whereConstruct(stmt, nullptr, out);
    break;
  case Kind::Select: selectConstruct(stmt, out); break;
  case Kind::Block: blockConstruct(stmt, out); break;
  case Kind::Exit: jumpTo(frame().exits, stmt.construct, out); break;
  case Kind::Cycle: jumpTo(frame().cycles, stmt.construct, out); break;
  case Kind::Goto:
  case Kind::ArithmeticIf: computedJump(stmt, out); break;
  case Kind::Return:
    if (frame().returnLabel == 0 || stmt.value)
      throw Refusal("a RETURN leaves it (line " + std::to_string(location_.line) + ")");
    out.push_back(jump(frame().returnLabel));
    break;
  case Kind::Continue: break;
  case Kind::Call:
    if (!stmt.jumps.empty() || stmt.value->op == Op::Unknown) throw Refusal(obstacleIn(stmt));
    if (stmt.value->op == Op::Intrinsic)
      intrinsicCall(*stmt.value, out);
    else
      call(*stmt.value, out);
    break;
  default: throw Refusal(obstacleIn(stmt));
  }
  markLoops(draft_, stmt, Statements(out).subspan(start));
  if (!isConstruct) return;
  const int exit = frame().exits[stmt.id];
  if (contains(out, [&](const Stmt &inner) { return inner.kind == Kind::Goto && inner.jumps[0] == exit; }))
    out.push_back(landing(exit));
}

Body Lowering::branch(const Body &body) {
  const std::size_t frames = frames_.size();
  const std::size_t loops = loops_.size();
  const std::map<const Variable *, Held> held = held_;
  try {
    Body lowered;
    scope(body, lowered);
    return lowered;
  } catch (const Refusal &refusal) {
    if (statementsLeft_ < 0) throw;
    frames_.resize(frames);
    loops_.resize(loops);
    held_ = held;
    const Procedure &procedure = frame().procedure ? *frame().procedure : draft_.procedure;
    return {abandon(isErrorBranch(body, procedure) ? "" : refusal.reason)};
  }
}

void Lowering::ifConstruct(const Stmt &stmt, Body &out) {
  const ExprPtr condition =
      allowingEffects(stmt.condition, out, [&](Body &code) { return scalar(stmt.condition, code); });
  if (const auto known = constantOf(condition))
    return statements(*known != 0 ? stmt.body : stmt.otherwise, out);
  Body taken = branch(stmt.body);
  out.push_back(conditional(stmt.location, condition, std::move(taken), branch(stmt.otherwise)));
}

Stmt Lowering::loop(Range range, const std::function<void(Body &)> &fill) {
  Stmt result = draft_.newLoop(location_, std::move(range), {});
  loops_.push_back(result.id);
  fill(result.body);
  loops_.pop_back();
  return result;
}

Body Lowering::iteration(const Stmt &source) {
  const int next = frame().cycles[source.id] = draft_.newId();
  Body body;
  scope(source.body, body);
  body.push_back(landing(next));
  return body;
}

void Lowering::doConstruct(const Stmt &stmt, Body &out) {
  const Range &range = stmt.ranges[0];
  const ExprPtr index = scalar(reference(range.index), out);
  if (index->op != Op::Variable || !index->type.isInteger())
    throw Refusal("the DO variable '" + range.index->name + "' is not a plain integer");
  const auto bound = [&](const ExprPtr &expr) { return convert(scalar(expr, out), index->type); };
  out.push_back(loop({index->variable, bound(range.first), bound(range.last), bound(range.step)},
                     [&](Body &body) { body = iteration(stmt); }));
}

void Lowering::whileConstruct(const Stmt &stmt, Body &out) {
  Stmt result{.kind = Kind::While, .location = stmt.location, .id = draft_.newId()};
  loops_.push_back(result.id);
  const auto test = [&](Body &code) { return scalar(stmt.condition, code); };
  const ExprPtr condition = stmt.condition ? allowingEffects(stmt.condition, result.body, test) : nullptr;
  if (result.body.empty())
    result.condition = condition;
  else
    result.body.push_back(
        conditional(stmt.location, logicalNot(condition), {jump(frame().exits.at(stmt.id))}));
  append(result.body, iteration(stmt));
  loops_.pop_back();
  out.push_back(std::move(result));
}

void Lowering::selectConstruct(const Stmt &stmt, Body &out) {
  const bool isText = stmt.value->type.category == Category::Character;
  const ExprPtr selector = isText ? nullptr : saved(scalar(stmt.value, out), "selector", out);
  const auto compare = [&](Op op, const ExprPtr &limit) {
    if (!limit) return logical(true);
    if (isText && op != Op::Equal) throw Refusal("a CASE is a range of characters");
    if (isText) return textsMatch(stmt.value, limit, out);
    return binary(selector->type.isInteger() ? op : Op::Equivalent, selector, scalar(limit, out));
  };
  Body chain;
  for (const Stmt &alternative : stmt.body)
    if (alternative.reads.empty()) chain = branch(alternative.body);
  for (auto alternative = stmt.body.rbegin(); alternative != stmt.body.rend(); ++alternative) {
    if (alternative->reads.empty()) continue;
    ExprPtr matches = logical(false);
    for (const ExprPtr &item : alternative->reads)
      matches = binary(Op::Or, matches,
                       item->op == Op::Triplet ? binary(Op::And, compare(Op::GreaterEqual, item->args[0]),
                                                        compare(Op::LessEqual, item->args[1]))
                                               : compare(Op::Equal, item));
    chain = {conditional(stmt.location, matches, branch(alternative->body), std::move(chain))};
  }
  append(out, std::move(chain));
}

void Lowering::blockConstruct(const Stmt &stmt, Body &out) {
  const Scoped pins(frame().pinned, {});
  for (const Association &association : stmt.associations) {
    if (mayHideBounds(association.selector) && association.selector->op != Op::Convert)
      throw Refusal("the bounds of '" + association.name->name + "' are not known");
    frame().bindings[association.name] = actual(association.selector, out);
  }
  const Scoped deeper(depth_, depth_ + 1);
  for (const Variable *local : stmt.locals) {
    if (local->storage == Storage::Local && local->type.category != Category::Character)
      declare(*local, out);
    else if (local->storage == Storage::Saved)
      throw Refusal("a BLOCK keeps state in '" + local->name + "'");
  }
  Body body;
  statements(stmt.body, body);
  releaseHeld();
  checkPins(frame().pinned, body);
  append(out, std::move(body));
}

void Lowering::computedJump(const Stmt &stmt, Body &out) {
  if (!stmt.value) return jumpTo(frame().labels, stmt.jumps[0], out);
  const ExprPtr selector = saved(scalar(stmt.value, out), "selector", out);
  const bool bySign = stmt.kind == Kind::ArithmeticIf;
  for (std::size_t choice = 0; choice < stmt.jumps.size(); ++choice) {
    Body taken;
    jumpTo(frame().labels, stmt.jumps[choice], taken);
    if (bySign && choice == 2) return append(out, std::move(taken));
    const ExprPtr test =
        bySign ? binary(choice == 0 ? Op::Less : Op::LessEqual, selector, number(0, selector->type))
               : binary(Op::Equal, selector, integer(static_cast<std::int64_t>(choice) + 1));
    out.push_back(conditional(location_, test, std::move(taken)));
  }
}

void Lowering::intrinsicCall(const Expr &subroutine, Body &out) {
  if (subroutine.name != "random_number")
    throw Refusal("it calls the intrinsic '" + subroutine.name + "' (line " + std::to_string(location_.line) +
                  ")");
  randomNumber(subroutine.args[0], out);
}

} // namespace f90cuda::transform
