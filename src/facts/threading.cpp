#include "facts/threading.h"

#include "facts/thread_adoption.h"
#include "ir/build.h"
#include "ir/intrinsics.h"
#include "ir/walk.h"

#include <algorithm>

namespace f90cuda::facts {
using namespace ir;
namespace {

/// What the statements name, for the one that is not understood and stands for them.
std::vector<ExprPtr> namesIn(std::span<const Stmt> statements) {
  std::vector<ExprPtr> names;
  Expr passed{.op = Op::Unknown};
  std::set<const void *> seen;
  std::set<const Variable *> escaping;
  const auto isNameable = [&](const Variable *variable) {
    // A pointer may be undefined, and a notice would follow it.
    return variable && !variable->pointer && variable->storage != Storage::Index &&
           variable->storage != Storage::Associate && variable->storage != Storage::Constant;
  };
  const auto see = [&](const ExprPtr &node) {
    if (node->op == Op::Variable && isNameable(node->variable) && seen.insert(node->variable).second)
      names.push_back(node);
    if (node->procedure && !node->callee && seen.insert(node->procedure).second)
      names.push_back(makeExpr({.op = Op::ProcedureName, .procedure = node->procedure}));
    if (node->op == Op::Call || node->op == Op::Unknown || calls(*node, Intrinsic::Loc))
      for (const ExprPtr &arg : node->args) escaping.insert(rootOf(arg));
  };
  for (const Stmt &outer : statements)
    walk(outer, [&](const Stmt &stmt) {
      if (stmt.hasUse) throw ThreadingObstacle{"it has a USE statement inside a directive's construct"};
      seen.insert(stmt.locals.begin(), stmt.locals.end());
      for (const Range &range : stmt.ranges) see(reference(range.index));
      forEachExpr(stmt, [&](const ExprPtr &expr) { walk(expr, see); });
    });
  std::ranges::copy_if(names, std::back_inserter(passed.args), [&](const ExprPtr &name) {
    return name->variable && escaping.contains(name->variable);
  });
  names.push_back(makeExpr(std::move(passed)));
  return names;
}

/// Puts `whole` in the place of the statements from its own `id` to `lastId`.
void collapse(Body &body, const Stmt &whole, int lastId) {
  const auto first = std::ranges::find(body, whole.id, &Stmt::id);
  if (first != body.end()) {
    body.erase(first + 1, std::ranges::find(body, lastId, &Stmt::id) + 1);
    *first = whole;
    return;
  }
  for (Stmt &stmt : body)
    for (Body *inner : {&stmt.body, &stmt.otherwise}) collapse(*inner, whole, lastId);
}

class Settler {
public:
  Settler(Program &program, Procedure &procedure, std::span<const DirectiveLines> lines,
          const Aliases &aliases, DirectiveDialect dialect)
      : source_(program.source), procedure_(procedure), lines_(lines), aliases_(aliases), dialect_(dialect),
        liveness_(program, procedure), constructs_(constructsOf(procedure, source_, lines)) {}

  ProcedureThreading settle(std::vector<Remark> &remarks) {
    for (const ThreadConstruct &construct : constructs_) {
      outermost(construct);
      if (construct.directive.lines->isOpenACC) startDeviceAt(construct.directive.lines->firstLine);
    }
    for (const auto &[stmt, variables] : clauseReads_)
      for (const Variable *variable : variables) stmt->reads.push_back(reference(variable));
    for (const auto &[whole, lastId] : kept_) collapse(procedure_.body, whole, lastId);
    std::ranges::copy(remarks_, std::back_inserter(remarks));
    return std::move(threading_);
  }

private:
  void drop(const DirectiveLines &lines) {
    for (int line = lines.firstLine; line <= lines.lastLine; ++line) threading_.droppedLines.push_back(line);
  }

  void startDeviceAt(int line) {
    procedure_.holdsOpenACC = true;
    markHolders(procedure_.body, line);
    // Added declarations go just before the first executable statement.
    if (line < source_.statements[procedure_.firstExecutable].firstLine)
      threading_.startsDeviceOnEntry = true;
    else
      threading_.deviceStarts.push_back(line);
  }

  void markHolders(Body &body, int line) const {
    for (Stmt &stmt : body) {
      stmt.holdsOpenACC |= stmt.head != noStatement && line > source_.statements[stmt.head].firstLine &&
                           line < source_.statements[stmt.tail].lastLine;
      markHolders(stmt.body, line);
      markHolders(stmt.otherwise, line);
    }
  }

  void outermost(const ThreadConstruct &construct) {
    const ThreadDirective &directive = construct.directive;
    const bool isOpenACC = directive.lines->isOpenACC;
    if (directive.has("target") &&
        (!dialect_.staysOnHost || directive.lines->text.find("nowait") != std::string::npos))
      throw ThreadingObstacle{"gfortran may run its TARGET construct elsewhere, or later"};
    if (directive.hasAny({"data", "host_data", "update", "wait"})) {
      drop(*directive.lines);
      if (construct.end) drop(*construct.end);
      for (const ThreadConstruct &inner : construct.inner) outermost(inner);
      return;
    }
    const bool startsThreads = directive.hasAny({"parallel", "target", "teams", "kernels", "serial"});
    if (!startsThreads && directive.words != std::vector<std::string>{"simd"})
      throw ThreadingObstacle{std::string("it has an ") + (isOpenACC ? "OpenACC" : "OpenMP") +
                              " directive outside any parallel construct"};
    try {
      Adoption adoption = adopt(construct, {procedure_, aliases_, liveness_, source_.fixedForm, constructs_});
      threading_.statements.merge(adoption.threading.statements);
      std::ranges::copy(adoption.threading.droppedLines, std::back_inserter(threading_.droppedLines));
      threading_.hidesCalls |= adoption.threading.hidesCalls;
      clauseReads_.merge(adoption.clauseReads);
    } catch (const ThreadingObstacle &obstacle) {
      keep(construct, obstacle.reason);
    }
  }

  void keep(const ThreadConstruct &construct, const std::string &reason) {
    // Added code would take the label of the first statement out of the construct.
    if (construct.statements.empty() || construct.statements.front().label != 0)
      throw ThreadingObstacle{reason};
    const Stmt &first = construct.statements.front();
    const Stmt &last = construct.statements.back();
    DirectedStatement &directed = threading_.statements[first.id];
    for (const DirectiveLines &lines : lines_) {
      const bool opens = lines.firstLine >= construct.directive.lines->firstLine &&
                         lines.firstLine < source_.statements[first.head].firstLine;
      const bool closes =
          lines.firstLine > source_.statements[last.tail].lastLine && lines.firstLine <= construct.lastLine;
      if (!opens && !closes) continue;
      std::ranges::copy(lines.written, std::back_inserter(opens ? directed.opening : directed.closing));
      drop(lines);
    }
    Stmt whole{.kind = Kind::Unknown,
               .location = first.location,
               .id = first.id,
               .reads = namesIn(construct.statements),
               .head = first.head,
               .tail = last.tail};
    threading_.hidesCalls |= std::ranges::any_of(whole.reads, &Expr::procedure);
    kept_.emplace_back(std::move(whole), last.id);
    remarks_.push_back({first.location,
                        Outcome::Serial,
                        std::string(construct.directive.lines->isOpenACC ? "OpenACC" : "OpenMP") +
                            " construct stays on the host: " + reason,
                        {{first.location, "threaded", reason,
                          "Use a plain worksharing loop, or compile this file without the directives."}}});
  }

  const Source &source_;
  Procedure &procedure_;
  std::span<const DirectiveLines> lines_;
  const Aliases &aliases_;
  DirectiveDialect dialect_;
  Liveness liveness_;
  std::vector<ThreadConstruct> constructs_;
  ProcedureThreading threading_;
  std::map<Stmt *, std::vector<const Variable *>> clauseReads_;
  std::vector<std::pair<Stmt, int>> kept_;
  std::vector<Remark> remarks_;
};

const Procedure *outermostHostOf(const Procedure *procedure) {
  return procedure->host ? outermostHostOf(procedure->host) : procedure;
}

/// A host and the procedures in it share variables with no call in between, so all or none are translated.
void leaveAsItIs(Program &program, const Procedure &cause, const std::string &reason) {
  for (Procedure &procedure : program.procedures) {
    if (!procedure.hasBody || outermostHostOf(&procedure) != outermostHostOf(&cause)) continue;
    procedure.obstacle = &procedure == &cause
                             ? reason
                             : "it shares variables with '" + cause.name + "', which is left as it is";
    procedure.hasBody = false;
    procedure.body.clear();
  }
}

} // namespace

Threading settleDirectives(Program &program, DirectiveDialect dialect, std::vector<Remark> &remarks) {
  const Source &source = program.source;
  const std::vector<DirectiveLines> all = executableDirectives(source, dialect);
  if (all.empty()) return {};
  const Aliases aliases(program);
  Threading threading;
  for (Procedure &procedure : program.procedures) {
    if (!procedure.hasBody || procedure.end == noStatement) continue;
    const auto after = [&](int line) {
      return std::ranges::upper_bound(all, line, {}, &DirectiveLines::firstLine);
    };
    const int start =
        procedure.firstExecutable > 0 ? source.statements[procedure.firstExecutable - 1].lastLine : 0;
    const auto first = after(start);
    const auto last = after(source.statements[procedure.end].firstLine);
    if (first >= last) continue;
    try {
      threading[&procedure] = Settler(program, procedure, {first, last}, aliases, dialect).settle(remarks);
    } catch (const ThreadingObstacle &obstacle) {
      leaveAsItIs(program, procedure, obstacle.reason);
    }
  }
  return threading;
}

} // namespace f90cuda::facts
