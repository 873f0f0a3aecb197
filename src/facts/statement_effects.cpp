#include "facts/statement_effects.h"

#include "facts/declarations.h"
#include "facts/library_table.h"
#include "facts/routine_behavior.h"
#include "facts/type_properties.h"
#include "facts/visibility.h"
#include "ir/build.h"
#include "ir/walk.h"

#include <algorithm>
#include <utility>

namespace f90cuda::facts {
using namespace ir;
namespace {

constexpr int deepestListed = 4;

bool mayBeAddress(const Expr &value) {
  return value.op != Op::Constant && value.type.isInteger() &&
         (value.type.kind >= 8 || value.op == Op::Convert || value.op == Op::Intrinsic);
}

/// The value of a statement function, in terms of its actual arguments.
ExprPtr expandStatementFunction(const Expr &call) {
  const Procedure &function = *call.procedure;
  return rewrite(function.body.front().value, [&](const ExprPtr &node) -> ExprPtr {
    if (node->op != Op::Variable) return nullptr;
    const auto position = std::ranges::find(function.dummies, node->variable) - function.dummies.begin();
    return position < std::ssize(call.args) && position < std::ssize(function.dummies) ? call.args[position]
                                                                                       : nullptr;
  });
}

class EffectCollector {
public:
  explicit EffectCollector(const EffectContext &context) : context_(context) {}

  StatementEffects take() { return std::move(effects_); }

  void statement(const Stmt &stmt) {
    for (const Range &range : stmt.ranges) {
      values({range.first, range.last, range.step});
      if (stmt.kind == Kind::Do)
        use(reference(range.index), AccessMode::Write);
      else
        effects_.modified.push_back(reference(range.index));
    }
    switch (stmt.kind) {
    case Kind::Assign: assignment(stmt); break;
    case Kind::PointerAssign:
      values(stmt.reads);
      locate(stmt.value);
      view(stmt.value);
      rebind(stmt.target);
      break;
    case Kind::Call: invoke(stmt.value, true); break;
    case Kind::Concurrent:
    case Kind::Forall:
    case Kind::Where: maskedConstruct(stmt); break;
    case Kind::SelectType: select(stmt.value); break;
    case Kind::Io: transfer(stmt); break;
    case Kind::Allocate:
    case Kind::Deallocate:
    case Kind::Nullify: allocation(stmt); break;
    case Kind::Unknown: unknown(stmt.reads); break;
    default:
      values({stmt.value, stmt.condition});
      values(stmt.reads);
      for (const Association &association : stmt.associations) select(association.selector);
    }
  }

  void values(const std::vector<ExprPtr> &list) {
    for (const ExprPtr &expr : list) use(expr, AccessMode::Read);
  }

private:
  /// Evaluates `expr`; if it is a variable, uses all that it holds.
  void use(const ExprPtr &expr, AccessMode mode) {
    if (!expr) return;
    if (isDesignator(*expr)) {
      locate(expr);
      touch(expr, mode);
      touchComponents(expr, mode, 0);
      return;
    }
    switch (expr->op) {
    case Op::LowerBound:
    case Op::UpperBound:
    case Op::Extent:
    case Op::Address: inquire(expr->args[0]); break;
    case Op::And:
    case Op::Or: conditionally([&] { values(expr->args); }); break;
    case Op::Intrinsic: invoke(expr, false); break;
    case Op::Call:
      invoke(expr, false);
      // The target of a pointer result has no designator.
      effects_.opaque |= expr->procedure && expr->procedure->result && expr->procedure->result->pointer;
      break;
    case Op::ImpliedDo:
      values({expr->args[0], expr->args[1], expr->args[2]});
      use(reference(expr->variable), AccessMode::Write);
      loops_.push_back(
          {expr->variable, expr->args[0], expr->args[1], expr->args[2] ? expr->args[2] : integer(1)});
      conditionally([&] {
        std::for_each(expr->args.begin() + 3, expr->args.end(), [&](auto &item) { use(item, mode); });
      });
      loops_.pop_back();
      break;
    case Op::Unknown: unknown(expr->args); break;
    default: values(expr->args);
    }
  }

  void conditionally(const std::function<void()> &collect) {
    const bool before = std::exchange(conditional_, true);
    collect();
    conditional_ = before;
  }

  /// Works out where `expr` is, without using its data.
  void locate(const ExprPtr &expr) {
    if (!expr) return;
    if (!isDesignator(*expr)) {
      if (expr->op == Op::Call)
        invoke(expr, false);
      else
        use(expr, AccessMode::Read);
    } else if (expr->op != Op::Variable) {
      const Expr *call = std::exchange(call_, nullptr);
      locate(expr->args[0]);
      values({expr->args.begin() + 1, expr->args.end()});
      call_ = call;
    }
  }

  void inquire(const ExprPtr &expr) {
    if (expr && isDesignator(*expr))
      locate(expr);
    else
      use(expr, AccessMode::Read);
  }

  SourceAccess &touch(const ExprPtr &designator, AccessMode mode) {
    if (mode != AccessMode::Read) effects_.modified.push_back(designator);
    return effects_.accesses.emplace_back(SourceAccess{
        .designator = designator, .mode = mode, .loops = loops_, .conditional = conditional_, .call = call_});
  }

  void touchComponents(const ExprPtr &object, AccessMode mode, int depth) {
    const Type &type = object->type;
    if (!type.polymorphic && !holdsAllocatables(type)) return;
    if (type.polymorphic || object->rank > 0 || depth == deepestListed) {
      touch(object, mode).unlisted = true;
      return;
    }
    for (const Variable *member : type.derived->components) {
      if (member->pointer || (!member->allocatable && !holdsAllocatables(member->type))) continue;
      if (!isAccessible(context_.procedure, *member)) {
        touch(object, mode).unlisted = true;
        return;
      }
      const ExprPtr part = component(object, member);
      if (member->allocatable) touch(part, mode);
      touchComponents(part, mode, depth + 1);
    }
  }

  void unknown(const std::vector<ExprPtr> &designators) {
    effects_.opaque = true;
    for (const ExprPtr &seen : designators) {
      use(seen, AccessMode::Write);
      takeAddress(seen);
    }
  }

  /// C_F_POINTER can make any view of it.
  void takeAddress(const ExprPtr &object) {
    if (object && isDesignator(*object) && object->rank > 0 && object->type.derived &&
        !isPlain(object->type) && (rootOf(object)->target || rootOf(object)->pointer))
      effects_.viewed.push_back(object);
  }

  void view(const ExprPtr &target) {
    if (!target || !isDesignator(*target)) return;
    Path path = pathOf(target);
    const auto array = std::ranges::find_if(path, &Part::hasRank);
    if (array == path.end() || array + 1 == path.end() || isPlain(array->variable->type)) return;
    effects_.viewed.push_back(wholeOf(path, array - path.begin() + 1));
  }

  void rebind(const ExprPtr &object) {
    locate(object);
    if (object && isDesignator(*object)) effects_.rebound.push_back(object);
  }

  void destroy(const ExprPtr &object) {
    if (object && isDesignator(*object) && mayFinalize(object->type)) effects_.finalized.push_back(object);
  }

  void assignment(const Stmt &stmt) {
    use(stmt.value, AccessMode::Read);
    const ExprPtr &target = stmt.target;
    if (!isDesignator(*target)) {
      use(target, AccessMode::Write);
      effects_.opaque = true;
      return;
    }
    locate(target);
    // The allocatable components of the left side are freed and allocated afresh, and never stored into.
    const Path path = pathOf(target);
    const bool whole = target->op == Op::Variable || target->op == Op::Component || target->op == Op::Index;
    const bool exact = whole && !conditional_ && target->type.isArithmeticOrLogical() &&
                       (target->rank == 0 || isSimplyContiguous(path));
    touch(target, exact ? AccessMode::Overwrite : AccessMode::Write);
    if (path.back().variable->allocatable && path.back().subscripts.empty())
      effects_.rebound.push_back(target);
    effects_.opaque |= target->type.derived && target->type.derived->definedAssignment;
    destroy(target);
  }

  void maskedConstruct(const Stmt &stmt) {
    if (stmt.kind == Kind::Where) use(stmt.condition, AccessMode::Read);
    loops_.insert(loops_.end(), stmt.ranges.begin(), stmt.ranges.end());
    conditionally([&] {
      if (stmt.kind != Kind::Where) use(stmt.condition, AccessMode::Read);
      for (const Variable *local : stmt.initializedLocals) use(reference(local), AccessMode::Read);
      if (!isIndivisible(stmt)) return;
      for (const Body *body : {&stmt.body, &stmt.otherwise})
        for (const Stmt &inner : *body) statement(inner);
    });
    loops_.resize(loops_.size() - stmt.ranges.size());
  }

  void select(const ExprPtr &selector) {
    view(selector);
    if (selector && isDesignator(*selector) && !hasVectorSubscript(pathOf(selector)))
      locate(selector);
    else
      use(selector, AccessMode::Read);
  }

  void transfer(const Stmt &stmt) {
    for (const auto *items : {&stmt.reads, &stmt.writes})
      for (const ExprPtr &item : *items)
        if (item && item->op == Op::Variable && item->rank > 0) effects_.transferred.push_back(item);
    values(stmt.reads);
    // An input item's subscripts may be read by the same statement.
    conditionally([&] {
      for (const ExprPtr &item : stmt.writes) use(item, AccessMode::Write);
    });
  }

  void allocation(const Stmt &stmt) {
    values({stmt.reads.begin(), stmt.reads.end() - (stmt.hasMold ? 1 : 0)});
    if (stmt.hasMold) inquire(stmt.reads.back());
    for (const ExprPtr &status : stmt.writes) use(status, AccessMode::Write);
    for (const ExprPtr &object : stmt.objects) {
      rebind(object);
      if (stmt.kind == Kind::Deallocate) destroy(object);
    }
  }

  void invoke(const ExprPtr &expr, bool isSubroutine) {
    if (expr->op != Op::Call && expr->op != Op::Intrinsic) return use(expr, AccessMode::Write);
    const std::optional<ArgumentEffect> effect = argumentEffectOf(*expr, isSubroutine);
    const Expr *outer = std::exchange(call_, nullptr);
    if (!effect)
      call(expr, isSubroutine);
    else
      knownRoutine(*expr, *effect);
    call_ = outer;
  }

  void knownRoutine(const Expr &routine, ArgumentEffect effect) {
    using enum ArgumentEffect;
    const std::vector<ExprPtr> &args = routine.args;
    effects_.readsClock |= effect == Times;
    for (std::size_t i = 0; i < args.size(); ++i) {
      if (!args[i]) continue;
      if (effect == InquiresAll || (effect == Inquires && i == 0)) {
        inquire(args[i]);
        if (calls(routine, Intrinsic::CLoc)) takeAddress(args[i]);
      } else if ((effect == Rebinds && i < 2) || (calls(routine, Intrinsic::CFPointer) && i == 1)) {
        rebind(args[i]);
        if (calls(routine, Intrinsic::MoveAlloc) && i == 1) destroy(args[i]);
      } else if (calls(routine, Intrinsic::Merge)) {
        conditionally([&] { use(args[i], AccessMode::Read); });
      } else {
        effects_.opaque |= args[i]->op == Op::ProcedureName;
        use(args[i], effect == Reads || effect == Inquires ? AccessMode::Read : AccessMode::Write);
      }
    }
  }

  void call(const ExprPtr &expr, bool isSubroutine) {
    const Procedure *callee = expr->procedure;
    if (callee && callee->kind == ProcedureKind::StatementFunction && !callee->body.empty()) {
      values(expr->args);
      return use(expandStatementFunction(*expr), AccessMode::Read);
    }
    locate(expr->callee);
    const bool elementwise = callee && callee->elemental &&
                             std::ranges::any_of(expr->args, [](auto &arg) { return arg && arg->rank > 0; });
    const LibraryRoutine *library =
        callee && !expr->callee && !callee->hasBody ? findRoutine(callee->symbol) : nullptr;
    CallSite site{expr, isSubroutine, conditional_};
    for (std::size_t i = 0; i < expr->args.size(); ++i) {
      const ExprPtr &actual = expr->args[i];
      if (!actual) continue;
      const bool known = callee && callee->explicitInterface && i < callee->dummies.size();
      site.scalarArguments &= actual->rank == 0 && actual->type.category <= Category::Character &&
                              (isDesignator(*actual) ? isLoneScalar(actual) : !mayBeAddress(*actual));
      call_ = isDesignator(*actual) ? expr.get() : nullptr;
      const BufferRole *buffer = library ? library->bufferAt(i) : nullptr;
      if (buffer && actual->rank == 0 && call_ && rootOf(actual)->storage != Storage::Constant)
        passScalarBuffer(actual,
                         (buffer->flags & Message::Receives) != 0 ? AccessMode::Write : AccessMode::Read);
      else
        pass(actual, known ? callee->dummies[i] : nullptr, elementwise);
    }
    effects_.calls.push_back(site);
  }

  void pass(const ExprPtr &actual, const Variable *dummy, bool elementwise) {
    const bool mayHoldArrays = holdsArrays(actual->type) || actual->type.polymorphic;
    if (!isDesignator(*actual) || rootOf(actual)->storage == Storage::Constant) {
      use(actual, AccessMode::Read);
      effects_.temporaries |= mayHoldArrays || (!elementwise && actual->rank > 0);
      return;
    }
    // gfortran copies the arguments of an elemental call where they may overlap.
    effects_.temporaries |= elementwise && mayHoldArrays && actual->rank > 0;
    if (dummy && (dummy->pointer || dummy->target)) view(actual);
    if (actual->type.derived && (elementwise || (dummy && dummy->value))) effects_.passed.push_back(actual);
    if (dummy && dummy->value) return use(actual, AccessMode::Read);
    const AccessMode mode = dummy && dummy->intent == Intent::In ? AccessMode::Read : AccessMode::Write;
    locate(actual);
    if (mode == AccessMode::Write) effects_.modified.push_back(actual);
    if (dummy && dummy->intent == Intent::Out && !dummy->pointer) destroy(actual);
    if (dummy && dummy->isIndirect()) {
      if (mode == AccessMode::Write) effects_.rebound.push_back(actual);
      effects_.passed.push_back(actual);
      return;
    }
    // Default initialisation happens before the callee's first statement.
    if (dummy ? dummy->intent == Intent::Out && actual->type.derived : hasDefaults(actual->type))
      touch(actual, AccessMode::Write);
    if (elementwise)
      touch(actual, mode);
    else if (actual->rank > 0 || pathOf(actual).back().variable->shape == Shape::AssumedRank)
      passArray(actual, dummy, mode);
    else
      passScalar(actual, dummy, mode);
  }

  /// MPI's interfaces take anything for a buffer, whatever they declare.
  void passScalarBuffer(const ExprPtr &actual, AccessMode mode) {
    locate(actual);
    effects_.modified.push_back(actual);
    const std::size_t earlier = effects_.accesses.size();
    passScalar(actual, nullptr, mode);
    if (effects_.accesses.size() > earlier) effects_.accesses.back().startsBuffer = true;
  }

  void passArray(const ExprPtr &actual, const Variable *dummy, AccessMode mode) {
    const ArgumentCopy copy = copyOf(actual, dummy, context_.aliases);
    const bool calleeIsSilent =
        actual->type.category == Category::Character || (dummy && dummy->shape == Shape::Scalar);
    if (calleeIsSilent) touch(actual, mode);
    if (copy != ArgumentCopy::Always) effects_.passed.push_back(actual);
    if (copy == ArgumentCopy::Never) return;
    SourceAccess &access = touch(actual, mode);
    access.copied = true;
    access.ifScattered = copy == ArgumentCopy::IfScattered;
    if (copy == ArgumentCopy::IfScattered) return;
    effects_.temporaries = true;
    touchComponents(actual, mode, 0);
  }

  void passScalar(const ExprPtr &actual, const Variable *dummy, AccessMode mode) {
    const Path path = pathOf(actual);
    const bool isElement = path.back().isArray();
    const bool isText = actual->type.category == Category::Character;
    const bool wantsArray = dummy && dummy->shape != Shape::Scalar;
    effects_.passed.push_back(actual);
    if (wantsArray && isElement && !isText) return;
    effects_.opaque |= wantsArray && !isElement && !isText && dummy->shape != Shape::AssumedRank;
    if (isSmall(actual->type) || (actual->type.polymorphic && dummy && isSmall(dummy->type)))
      touch(actual, mode);
  }

  const EffectContext &context_;
  StatementEffects effects_;
  std::vector<Range> loops_;
  bool conditional_ = false;
  const Expr *call_ = nullptr;
};

} // namespace

StatementEffects effectsOf(const Stmt &stmt, const EffectContext &context) {
  EffectCollector collector(context);
  collector.statement(stmt);
  return collector.take();
}

StatementEffects effectsOf(const std::vector<ExprPtr> &values, const EffectContext &context) {
  EffectCollector collector(context);
  collector.values(values);
  return collector.take();
}

bool isIndivisible(const Stmt &stmt) { return stmt.kind == Kind::Where || stmt.kind == Kind::Forall; }

void walkDivisible(const Body &body, const std::function<void(const Stmt &)> &visit) {
  for (const Stmt &stmt : body) {
    visit(stmt);
    if (isIndivisible(stmt)) continue;
    walkDivisible(stmt.body, visit);
    walkDivisible(stmt.otherwise, visit);
  }
}

} // namespace f90cuda::facts
