#include "facts/thread_adoption.h"

#include "facts/statement_effects.h"
#include "facts/thread_reductions.h"
#include "facts/thread_variables.h"
#include "ir/build.h"
#include "ir/walk.h"

#include <llvm/ADT/StringExtras.h>

#include <algorithm>

namespace f90cuda::facts {
using namespace ir;
namespace {

void require(bool holds, const std::string &reason) {
  if (!holds) throw ThreadingObstacle{reason};
}

bool isOneOf(std::string_view word, std::string_view words) {
  return llvm::is_contained(llvm::split(words, ' '), llvm::StringRef(word));
}

std::string spelled(const Clause &clause) { return clause.name + "(" + clause.argument + ")"; }

void checkClauses(const ThreadDirective &directive) {
  for (const auto &[name, argument] : directive.clauses) {
    require(!name.empty(), "it has a clause that is not supported");
    require(name != "default" || isOneOf(argument, "shared none present"),
            "its variables are private by default");
    require(name != "copyin" || directive.lines->isOpenACC, "it has THREADPRIVATE variables");
    require(name != "reduction" || isOneOf(argument.substr(0, argument.find(':')),
                                           "+ - * max min iand ior ieor .and. .or. .eqv. .neqv."),
            "it has a reduction that is not supported");
  }
}

/// Short enough for fixed form, and valid in both forms but for the ampersand that ends a line.
std::vector<std::string> directiveLines(const std::string &construct, const std::vector<std::string> &clauses,
                                        bool fixedForm) {
  constexpr std::size_t longestPiece = 60;
  std::vector<std::string> lines{"!$omp " + construct};
  for (const std::string &clause : clauses)
    for (std::size_t at = 0; at < clause.size(); at += longestPiece) {
      if (!fixedForm) lines.back() += '&';
      lines.push_back((at == 0 ? "!$omp& " : "!$omp&") + clause.substr(at, longestPiece));
    }
  return lines;
}

/// What the constructs around a statement have said.
struct Surroundings {
  bool isRepeated = false; ///< Each of several threads or teams runs it.
  bool hasThreads = false;
  bool isInLoop = false; ///< One inside the outermost construct.
  Variables privates;
  Variables initialized;                              ///< Those of them that are FIRSTPRIVATE.
  std::map<const Variable *, std::string> reductions; ///< With their operators.
  std::vector<Clause> teamClauses;
};

class Adopter {
public:
  Adopter(const ThreadConstruct &outermost, const AdoptionContext &context)
      : outermost_(outermost), context_(context), procedure_(context.procedure) {
    all_.add(outermost.statements, context);
  }

  Adoption run() {
    construct(outermost_, {});
    for (const Variable *variable : changedInLoops_)
      require(!changedByAll_.contains(variable),
              "'" + variable->name + "' carries a thread's own value into a loop");
    return std::move(adoption_);
  }

private:
  Variables listed(const ThreadDirective &directive, std::initializer_list<std::string_view> clauses) const {
    return listedIn(directive, clauses, procedure_);
  }

  void drop(const ThreadConstruct &construct) {
    for (const DirectiveLines *lines : {construct.directive.lines, construct.end})
      for (int line = lines ? lines->firstLine : 1; lines && line <= lines->lastLine; ++line)
        adoption_.threading.droppedLines.push_back(line);
  }

  /// `mayRepeat` says that the statements may find there what they left the time before.
  void requireDead(const Variable &variable, std::span<const Stmt> statements, bool mayRepeat) const {
    Liveness &liveness = context_.liveness;
    const bool isLive = mayRepeat ? liveness.isLiveAfter(statements.back(), &variable)
                                  : liveness.isLiveElsewhere(statements, &variable);
    require(!isLive || isOnlyPrivate(variable, context_),
            "'" + variable.name + "' is private in it, and may be used afterwards");
  }

  /// A private copy is a different object from the one that pointers and other procedures see.
  void checkPrivate(const Variable &variable) const {
    if (!all_.mentioned.contains(&variable) && !all_.indices.contains(&variable)) return;
    const auto callsInternal = [&](const Stmt &stmt) {
      bool found = false;
      forEachExpr(stmt, [&](const ExprPtr &expr) {
        found = found || contains(expr, [](const Expr &node) {
                  return node.procedure && node.procedure->kind == ProcedureKind::Internal;
                });
      });
      return found;
    };
    bool isReachable =
        all_.hasCalls && variable.storage != Storage::Local && variable.storage != Storage::Dummy;
    for (const Stmt &stmt : outermost_.statements)
      walk(stmt, [&](const Stmt &inner) { isReachable = isReachable || callsInternal(inner); });
    require(variable.type.isArithmeticOrLogical() && !variable.pointer && !variable.target &&
                !variable.equivalenced && !isReachable,
            "the private '" + variable.name + "' is more than plain numbers of its own");
  }

  /// In TARGET and OpenACC constructs, scalars are FIRSTPRIVATE unless a clause says otherwise.
  void checkCopiedScalars(const ThreadConstruct &construct) const {
    const ThreadDirective &directive = construct.directive;
    Variables returned = listed(directive, {"reduction", "lastprivate"});
    returned.merge(mappedScalars(directive, procedure_));
    VariableUse use;
    use.add(construct.statements, context_);
    for (const Variable *variable : use.modified)
      if (variable->rank() == 0 && !variable->type.derived && !returned.contains(variable))
        requireDead(*variable, construct.statements, !use.indices.contains(variable));
  }

  void construct(const ThreadConstruct &construct, Surroundings around) {
    const ThreadDirective &directive = construct.directive;
    const bool isOpenACC = directive.lines->isOpenACC;
    drop(construct);
    if (directive.hasAny({"barrier", "flush", "atomic", "cache"}) && (isOpenACC || !directive.has("atomic")))
      return;
    for (const std::string &word : directive.words)
      require(isOneOf(word,
                      "parallel do simd workshare single master target teams distribute loop kernels serial"),
              "it has the directive '" + word + "'");
    require(!construct.statements.empty(), "it has an empty construct");
    checkClauses(directive);
    require(!construct.end || construct.end->text.find("copyprivate") == std::string::npos,
            "it has a COPYPRIVATE clause");
    if (directive.hasAny({"target", "kernels", "serial"}) || (isOpenACC && directive.has("parallel")))
      checkCopiedScalars(construct);
    enter(directive, around);
    for (const auto &[variable, operation] : around.reductions)
      require(onlyCombines(construct.statements, *variable, operation),
              "it does more with '" + variable->name + "' than reduce it by " + operation);
    if (directive.takesLoop()) return loop(construct, around);
    if (directive.has("workshare")) return workshare(construct, around);
    if (directive.hasAny({"single", "master"})) return once(construct, around);
    contents(construct.statements, construct, around);
    for (const Variable *variable : listed(directive, {"private", "firstprivate"}))
      if (all_.modified.contains(variable))
        requireDead(*variable, construct.statements, around.initialized.contains(variable));
  }

  void enter(const ThreadDirective &directive, Surroundings &around) const {
    const bool isOpenMP = !directive.lines->isOpenACC;
    if (isOpenMP && directive.has("parallel")) {
      require(!around.hasThreads, "it has a PARALLEL construct inside another");
      around.hasThreads = true;
      for (const Clause &clause : directive.clauses)
        if (isOneOf(clause.name, "if num_threads proc_bind") && !clause.argument.starts_with("target:"))
          around.teamClauses.push_back(clause);
    }
    around.isRepeated |= isOpenMP && directive.hasAny({"parallel", "teams"});
    around.privates.merge(listed(directive, {"private", "firstprivate"}));
    around.initialized.merge(listed(directive, {"firstprivate"}));
    for (const Variable *variable : around.privates) checkPrivate(*variable);
    for (const Clause &clause : directive.clauses)
      for (const Variable *variable : listed({.clauses = {clause}}, {"reduction"}))
        around.reductions[variable] = clause.argument.substr(0, clause.argument.find(':'));
  }

  void contents(std::span<Stmt> statements, const ThreadConstruct &owner, const Surroundings &around) {
    for (const ThreadConstruct &inner : owner.inner)
      if (inner.statements.empty()) construct(inner, around);
    block(statements, owner, around);
  }

  void block(std::span<Stmt> statements, const ThreadConstruct &owner, const Surroundings &around) {
    while (!statements.empty()) {
      Stmt &stmt = statements.front();
      const auto inner = std::ranges::find_if(owner.inner, [&](const ThreadConstruct &each) {
        return !each.statements.empty() && each.statements.data() == &stmt;
      });
      if (inner != owner.inner.end()) {
        construct(*inner, around);
        statements = statements.subspan(inner->statements.size());
        continue;
      }
      if (around.isRepeated) repeated(stmt, around);
      Surroundings inside = around;
      inside.isInLoop |= stmt.kind == Kind::Do || stmt.kind == Kind::While;
      block(stmt.body, owner, inside);
      block(stmt.otherwise, owner, inside);
      statements = statements.subspan(1);
    }
  }

  void repeated(const Stmt &stmt, const Surroundings &around) {
    using enum Kind;
    const std::string reason = "every thread runs line " + std::to_string(stmt.location.line);
    VariableUse use;
    use.addHead(stmt, context_);
    require(
        std::ranges::count(std::initializer_list{Assign, If, Do, While, Select, Case, Continue, Exit, Cycle},
                           stmt.kind) != 0 &&
            !use.seesThreads,
        reason);
    for (const Variable *variable : use.mentioned) require(!around.reductions.contains(variable), reason);
    for (const Variable *variable : use.modified) {
      if (use.indices.contains(variable)) requireDead(*variable, outermost_.statements, false);
      require(around.privates.contains(variable) || use.indices.contains(variable), reason);
      changedByAll_.insert(variable);
    }
  }

  /// For statements that one thread runs, or that threads share out. Returns the private variables that they
  /// change.
  Variables checkShared(const ThreadConstruct &construct, const VariableUse &use,
                        const Surroundings &around) {
    const ThreadDirective &directive = construct.directive;
    const Variables own = listed(directive, {"private"});
    const Variables returned = listed(directive, {"lastprivate", "reduction"});
    Variables changed;
    for (const Variable *variable : use.modified) {
      const bool isIndex = use.indices.contains(variable);
      const bool isDeclaredInside = contains(construct.statements.front().body, [&](const Stmt &stmt) {
        return std::ranges::count(stmt.locals, variable) != 0;
      });
      if (returned.contains(variable) || isDeclaredInside ||
          (!isIndex && !around.privates.contains(variable)))
        continue;
      require(!around.initialized.contains(variable), "it changes the FIRSTPRIVATE '" + variable->name + "'");
      checkPrivate(*variable);
      requireDead(*variable, construct.statements, around.isInLoop && !isIndex && !own.contains(variable));
      if (!isIndex && !own.contains(variable)) changedInLoops_.insert(variable);
      changed.insert(variable);
    }
    for (const Variable *variable : listed(directive, {"lastprivate"}))
      require(!around.initialized.contains(variable), "it changes the FIRSTPRIVATE '" + variable->name + "'");
    return changed;
  }

  void once(const ThreadConstruct &construct, const Surroundings &around) {
    VariableUse use;
    use.add(construct.statements, context_);
    require(construct.inner.empty() && !use.seesThreads && !use.hasCalls,
            "its SINGLE or MASTER construct may depend on the threads");
    for (const Variable *variable : use.mentioned)
      require(!around.reductions.contains(variable), "one thread uses its part of a reduction");
    checkShared(construct, use, around);
  }

  void workshare(const ThreadConstruct &construct, const Surroundings &around) {
    once(construct, around);
    VariableUse use;
    use.add(construct.statements, context_);
    for (const Variable *variable : use.modified)
      require(!around.privates.contains(variable), "its WORKSHARE construct changes a private variable");
    for (Stmt &stmt : construct.statements)
      if (isIndivisible(stmt) || (stmt.kind == Kind::Assign && stmt.target->rank > 0))
        direct(stmt, "parallel workshare", around.teamClauses, {"!$omp end parallel workshare"}, true);
  }

  /// Directives inside a loop stay where they are, so one thread must do what they would.
  void checkInside(const ThreadConstruct &loop, const Surroundings &around) {
    for (const ThreadConstruct &inner : loop.inner) {
      const ThreadDirective &directive = inner.directive;
      require(directive.hasAny({"atomic", "critical", "flush"}) ||
                  directive.words == std::vector<std::string>{"simd"},
              "it has the directive '" + directive.words.front() + "' inside a loop");
      if (directive.has("simd")) checkClauses(directive);
      for (const Variable *variable : listed(directive, {"private"})) {
        checkPrivate(*variable);
        requireDead(*variable, inner.statements, false);
      }
      checkInside(inner, around);
    }
  }

  void loop(const ThreadConstruct &construct, Surroundings around) {
    const ThreadDirective &directive = construct.directive;
    Stmt &stmt = construct.statements.front();
    VariableUse use;
    use.add(construct.statements, context_);
    const bool isThreaded =
        !directive.lines->isOpenACC && (directive.has("do") || (directive.has("loop") && around.isRepeated));
    if (!isThreaded && directive.words != std::vector<std::string>{"simd"}) {
      // gfortran runs it on one thread too.
      require(!around.hasThreads && (directive.lines->isOpenACC || !use.seesThreads),
              "its loop may depend on the teams");
      checkShared(construct, use, around);
      around.isRepeated = false;
      around.isInLoop = false;
      return contents(stmt.body, construct, around);
    }
    require(isThreaded ? around.hasThreads || directive.has("loop") : !around.isRepeated,
            "its loop directive does not share out the loop");
    checkInside(construct, around);
    std::vector<Clause> clauses = isThreaded ? around.teamClauses : std::vector<Clause>{};
    for (const Variable *variable : checkShared(construct, use, around))
      if (!use.indices.contains(variable)) clauses.push_back({"private", procedure_.spellings.at(variable)});
    for (const auto &[variable, operation] : around.reductions)
      if (use.mentioned.contains(variable))
        clauses.push_back({"reduction", operation + ":" + procedure_.spellings.at(variable)});
    // Variables are in the order of their addresses, which differs from one compilation to the next.
    std::ranges::sort(clauses, {}, spelled);
    for (const Clause &clause : directive.clauses)
      if (isOneOf(clause.name, "lastprivate schedule collapse safelen simdlen aligned"))
        clauses.push_back(clause);
    adoption_.threading.hidesCalls |= use.hasCalls;
    direct(stmt,
           !isThreaded             ? "simd"
           : directive.has("simd") ? "parallel do simd"
                                   : "parallel do",
           clauses, {}, isThreaded);
  }

  void direct(Stmt &stmt, const std::string &construct, const std::vector<Clause> &clauses,
              std::vector<std::string> closing, bool isThreaded) {
    std::vector<std::string> texts;
    for (const Clause &clause : clauses) {
      texts.push_back(spelled(clause));
      if (!isOneOf(clause.name, "if num_threads schedule")) continue;
      for (const Variable *variable : readBy(clause, procedure_)) {
        require(!all_.modified.contains(variable),
                "it changes '" + variable->name + "', which a clause reads");
        adoption_.clauseReads[&stmt].push_back(variable);
      }
    }
    adoption_.threading.statements[stmt.id] = {directiveLines(construct, texts, context_.fixedForm),
                                               std::move(closing), isThreaded};
  }

  const ThreadConstruct &outermost_;
  const AdoptionContext &context_;
  const Procedure &procedure_;
  VariableUse all_;
  Variables changedByAll_;   ///< The private variables that repeated statements change.
  Variables changedInLoops_; ///< Those that shared-out statements change, without a clause of their own.
  Adoption adoption_;
};

} // namespace

Adoption adopt(const ThreadConstruct &construct, const AdoptionContext &context) {
  return Adopter(construct, context).run();
}

} // namespace f90cuda::facts
