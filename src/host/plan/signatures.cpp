#include "host/plan/signatures.h"

#include "f90cuda/abi/markers.h"
#include "facts/declarations.h"
#include "facts/designators.h"
#include "facts/type_properties.h"
#include "ir/walk.h"

#include <algorithm>
#include <bit>

namespace f90cuda::host {
using namespace facts;
using namespace ir;
namespace {

char sizeLetter(const Type &type) {
  return static_cast<char>('0' + std::bit_width(static_cast<unsigned>(type.bytes()) - 1));
}

char letterOf(const Variable *dummy) {
  if (!dummy || dummy->value || dummy->isIndirect() || dummy->type.polymorphic ||
      dummy->type.category == Category::Other)
    return AnyArgument;
  if (dummy->type.category == Category::Character) return TextDummy;
  if (dummy->type.derived)
    return dummy->shape == Shape::Scalar && isSmall(dummy->type) ? SmallStructure : LargeDummy;
  return dummy->shape == Shape::Scalar ? sizeLetter(dummy->type) : static_cast<char>(ArrayArgument);
}

/// Whether the caller gives notices for a scalar that is not an element.
bool isNoticedScalar(const Path &path) {
  const Variable &last = *path.back().variable;
  return last.pointer || (path.size() == 1 && !last.allocatable);
}

/// `declared` is the dummy of an interface block, by which the caller goes.
char letterOf(const ExprPtr &actual, const Variable *declared) {
  if (!actual || actual->op == Op::Constant || (declared && declared->value)) return AnyArgument;
  const Type &type = actual->type;
  if (type.category == Category::Character || !isPlain(type)) return SilentActual;
  // The runtime leaves nothing on a device of a temporary array, or of a number that is in no object.
  if (!isDesignator(*actual) || rootOf(actual)->storage == Storage::Constant)
    return type.derived && actual->rank == 0 && !holdsArrays(type) ? SilentActual : AnyArgument;
  if (isLoneScalar(actual) && rootOf(actual)->storage != Storage::Dummy && !type.derived) return AnyArgument;
  const Path path = pathOf(actual);
  const bool isElement = path.back().isArray();
  if (actual->rank > 0 || (isElement && declared && declared->shape != Shape::Scalar)) return ArrayArgument;
  const bool inArray =
      std::any_of(path.begin() + static_cast<std::ptrdiff_t>(storageStart(path)), path.end(),
                  [](const Part &part) { return part.isArray() && isPlain(part.variable->type); });
  if (!type.derived)
    return inArray || isNoticedScalar(path) ? sizeLetter(type) : static_cast<char>(SilentActual);
  if (!inArray && !holdsArrays(type)) return SilentActual;
  return isSmall(type) ? SmallStructure : ArrayArgument;
}

} // namespace

std::string actualLetters(const Expr &call) {
  const Procedure *callee = call.procedure;
  std::string letters;
  if (!callee || !call.name.empty() ||
      (!call.callee && (callee->kind == ProcedureKind::Module || callee->kind == ProcedureKind::Internal)))
    return letters;
  for (std::size_t i = 0; i < call.args.size(); ++i)
    letters += letterOf(
        call.args[i], callee->explicitInterface && i < callee->dummies.size() ? callee->dummies[i] : nullptr);
  letters.erase(letters.find_last_not_of(AnyArgument) + 1);
  return letters;
}

std::string dummyLetters(const Procedure &procedure) {
  std::string letters;
  for (const Variable *dummy : procedure.dummies) letters += letterOf(dummy);
  return letters;
}

} // namespace f90cuda::host
