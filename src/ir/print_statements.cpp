// The part of print.h that prints statements and programs.
#include "ir/build.h"
#include "ir/print.h"

namespace f90cuda::ir {
namespace {

template <class Items, class Show> std::string join(const Items &items, const Show &show) {
  std::string text;
  const char *separator = "";
  for (const auto &item : items) {
    text += separator + show(item);
    separator = ", ";
  }
  return text;
}

std::string list(const std::vector<ExprPtr> &items) {
  return join(items, [](const ExprPtr &item) { return toString(item); });
}

std::string nameOf(const Variable *variable) { return variable ? variable->name : "*"; }

std::string labels(const std::vector<int> &jumps) {
  return join(jumps, [](int label) { return std::to_string(label); });
}

std::string clause(const std::string &name, const std::string &items) {
  return items.empty() ? "" : " " + name + "(" + items + ")";
}

std::string effects(const Stmt &stmt) {
  return clause("reads", list(stmt.reads)) + clause("writes", list(stmt.writes)) +
         clause("jumps", labels(stmt.jumps));
}

std::string control(const Range &range, const std::string &separator) {
  return nameOf(range.index) + " = " + toString(range.first) + separator + toString(range.last) +
         (constantOf(range.step) == 1 ? "" : separator + toString(range.step));
}

std::string concurrentControl(const Stmt &stmt) {
  return "(" + join(stmt.ranges, [](const Range &range) { return control(range, ":"); }) +
         (stmt.condition ? ", " + toString(stmt.condition) : "") + ")" +
         clause("local", join(stmt.locals, nameOf));
}

std::string blockHead(const Stmt &stmt) {
  const std::string associations = join(stmt.associations, [](const Association &association) {
    return nameOf(association.name) + " => " + toString(association.selector);
  });
  return "block" + clause("associate", associations) + clause("local", join(stmt.locals, nameOf)) +
         effects(stmt);
}

std::string headOf(const Stmt &stmt) {
  const std::string value = toString(stmt.value);
  const std::string condition = "(" + toString(stmt.condition) + ")";
  switch (stmt.kind) {
  case Kind::Assign: return toString(stmt.target) + " = " + value;
  case Kind::PointerAssign: return toString(stmt.target) + " => " + value + effects(stmt);
  case Kind::Call: return "call " + value + effects(stmt);
  case Kind::Do: return "do " + join(stmt.ranges, [](const Range &range) { return control(range, ", "); });
  case Kind::While: return stmt.condition ? "do while " + condition : "do";
  case Kind::Concurrent: return "do concurrent " + concurrentControl(stmt);
  case Kind::Forall: return "forall " + concurrentControl(stmt);
  case Kind::If: return "if " + condition + " then";
  case Kind::Where: return "where " + condition;
  case Kind::Select: return "select case (" + value + ")";
  case Kind::Case: return stmt.reads.empty() ? "case default" : "case (" + list(stmt.reads) + ")";
  case Kind::SelectType: return "select type (" + value + ")";
  case Kind::Block: return blockHead(stmt);
  case Kind::Exit: return "exit #" + std::to_string(stmt.construct);
  case Kind::Cycle: return "cycle #" + std::to_string(stmt.construct);
  case Kind::Goto:
    return "go to " + (stmt.value ? "(" + labels(stmt.jumps) + ") " + value : labels(stmt.jumps));
  case Kind::ArithmeticIf: return "if (" + value + ") " + labels(stmt.jumps);
  case Kind::Return: return stmt.value ? "return " + value : "return";
  case Kind::Stop: return "stop" + effects(stmt);
  case Kind::Continue: return "continue";
  case Kind::Io: return "io" + effects(stmt);
  case Kind::Allocate: return "allocate (" + list(stmt.objects) + ")" + effects(stmt);
  case Kind::Deallocate: return "deallocate (" + list(stmt.objects) + ")" + effects(stmt);
  case Kind::Nullify: return "nullify (" + list(stmt.objects) + ")";
  case Kind::Unknown: break;
  }
  return "unknown" + effects(stmt);
}

const char *tailOf(Kind kind) {
  switch (kind) {
  case Kind::Do:
  case Kind::While:
  case Kind::Concurrent: return "end do";
  case Kind::Forall: return "end forall";
  case Kind::If: return "end if";
  case Kind::Where: return "end where";
  case Kind::Select:
  case Kind::SelectType: return "end select";
  case Kind::Block: return "end block";
  default: return nullptr;
  }
}

void collectTargets(const Body &body, std::set<int> &constructs) {
  for (const Stmt &stmt : body) {
    if (stmt.kind == Kind::Exit || stmt.kind == Kind::Cycle) constructs.insert(stmt.construct);
    collectTargets(stmt.body, constructs);
    collectTargets(stmt.otherwise, constructs);
  }
}

/// Only the constructs in `named` show their ids.
std::string lines(const Body &body, const std::string &indent, const std::set<int> &named) {
  std::string text;
  for (const Stmt &stmt : body) {
    text += indent;
    if (stmt.label != 0) text += std::to_string(stmt.label) + " ";
    if (stmt.id != 0 && named.contains(stmt.id)) text += "#" + std::to_string(stmt.id) + ": ";
    text += headOf(stmt) + "\n" + lines(stmt.body, indent + "  ", named);
    if (!stmt.otherwise.empty())
      text += indent + (stmt.kind == Kind::Where ? "elsewhere\n" : "else\n") +
              lines(stmt.otherwise, indent + "  ", named);
    if (const char *tail = tailOf(stmt.kind)) text += indent + tail + "\n";
  }
  return text;
}

std::string lines(const Body &body, const std::string &indent) {
  std::set<int> named;
  collectTargets(body, named);
  return lines(body, indent, named);
}

std::string shapeOf(const Variable &variable) {
  if (variable.shape == Shape::AssumedRank) return "(..)";
  if (variable.bounds.empty()) return "";
  const auto show = [&](const Bounds &bounds) {
    const std::string lower = constantOf(bounds.lower) == 1 ? "" : toString(bounds.lower);
    if (!bounds.upper && variable.shape != Shape::AssumedSize) return lower + ":";
    return (lower.empty() ? "" : lower + ":") + (bounds.upper ? toString(bounds.upper) : "*");
  };
  return "(" + join(variable.bounds, show) + ")";
}

std::string declaration(const Variable &variable) {
  std::string text = toString(variable.type);
  for (const auto &[holds, attribute] : {std::pair{variable.intent == Intent::In, "intent(in)"},
                                         {variable.intent == Intent::Out, "intent(out)"},
                                         {variable.intent == Intent::InOut, "intent(inout)"},
                                         {variable.storage == Storage::Saved, "save"},
                                         {variable.storage == Storage::Common, "common"},
                                         {variable.storage == Storage::Constant, "parameter"},
                                         {variable.allocatable, "allocatable"},
                                         {variable.pointer, "pointer"},
                                         {variable.target, "target"},
                                         {variable.optional, "optional"},
                                         {variable.value, "value"},
                                         {variable.contiguous, "contiguous"},
                                         {variable.isVolatile, "volatile"},
                                         {variable.equivalenced, "equivalenced"},
                                         {variable.isPrivate, "private"}})
    if (holds) text += std::string(", ") + attribute;
  text += " :: " + variable.name + shapeOf(variable);
  return variable.initial ? text + " = " + toString(variable.initial) : text;
}

std::string definition(const Procedure &procedure) {
  std::string text = procedure.pure ? "pure " : "";
  if (procedure.elemental) text += "elemental ";
  if (procedure.recursive) text += "recursive ";
  if (procedure.kind == ProcedureKind::Main)
    text += "program " + procedure.name;
  else
    text += (procedure.result ? "function " : "subroutine ") + procedure.name + "(" +
            join(procedure.dummies, nameOf) + ")";
  text += "\n";
  if (!procedure.obstacle.empty()) text += "  ! left as it is: " + procedure.obstacle + "\n";
  for (const auto &variables : {procedure.dummies, {procedure.result}, procedure.locals})
    for (const Variable *variable : variables)
      if (variable) text += "  " + declaration(*variable) + "\n";
  return text + lines(procedure.body, "  ") + "end\n";
}

} // namespace

std::string toString(const Body &body) { return lines(body, ""); }

std::string toString(const Program &program) {
  std::string text;
  for (const DerivedType &type : program.types) {
    text += "type " + type.name + "\n";
    for (const Variable *component : type.components) text += "  " + declaration(*component) + "\n";
    text += "end type\n";
  }
  for (const Variable &variable : program.variables)
    if (variable.storage == Storage::Module)
      text += declaration(variable) + " ! of module " + variable.module + "\n";
  for (const Procedure &procedure : program.procedures)
    if (procedure.hasBody || !procedure.obstacle.empty()) text += definition(procedure);
  return text;
}

} // namespace f90cuda::ir
