#include "codegen/compared.h"

#include "codegen/cpp_printer.h"
#include "ir/build.h"
#include "ir/print.h"
#include "ir/walk.h"

#include <algorithm>

namespace f90cuda::codegen {

using namespace ir;
using namespace transform;

namespace {

/// A prefix of the data's designator, as in `bodies({1})%position({0})`.
std::string patternOf(const ExprPtr &designator, const HostData &data) {
  if (designator->op == Op::Component)
    return patternOf(designator->args[0], data) + "%" + designator->variable->name;
  int faster = 0;
  for (const ExprPtr &part : data.parts) {
    std::vector<std::string> places(part->variable->rank());
    for (std::string &place : places) place = "{" + std::to_string(faster++) + "}";
    if (designator->op == Op::Index && equal(designator->args[0], part))
      return patternOf(part, data) + "(" + joined(places) + ")";
  }
  return toString(designator);
}

std::string nameOf(const HostData &data, const LaunchSite &region) {
  std::string name = patternOf(data.designator, data);
  if (rootOf(data.designator) != region.result) return name;
  std::string intrinsic = region.reduction->value->name;
  std::ranges::transform(intrinsic, intrinsic.begin(),
                         [](unsigned char letter) { return std::toupper(letter); });
  return name.replace(0, region.result->name.size(), intrinsic + "(...)");
}

} // namespace

void writeSetAside(const PlannedRegion &region, CodeWriter &out) {
  static const std::map<Category, std::string> categories = {{Category::Integer, "Integer"},
                                                             {Category::Real, "Real"},
                                                             {Category::Complex, "Complex"},
                                                             {Category::Logical, "Logical"}};
  std::vector<std::string> operands;
  for (const Argument &argument : region.interface.arguments) {
    const HostData &data = *argument.data;
    const Variable &variable = *data.variable;
    if (!argument.written && (variable.rank() == 0 || !variable.type.isFloating())) continue;
    std::vector<std::string> fields{quoted(nameOf(data, region.region)),
                                    "Category::" + categories.at(variable.type.category),
                                    variable.name + "Operand"};
    if (variable.rank() == 0) fields.push_back(variable.name);
    if (argument.mayMove) fields.push_back(std::to_string(argument.firstWord));
    operands.push_back("{" + joined(fields) + "}");
  }
  out.line("if (execution.verifying())");
  out.line("  return setAside(execution" + (operands.empty() ? "" : ", {" + joined(operands) + "}") + ");");
}

} // namespace f90cuda::codegen
