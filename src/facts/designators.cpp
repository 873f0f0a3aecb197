#include "facts/designators.h"

#include "facts/declarations.h"
#include "ir/build.h"
#include "ir/walk.h"

#include <algorithm>

namespace f90cuda::facts {
using namespace ir;

bool Part::hasRank() const {
  if (subscripts.empty()) return isArray();
  return std::ranges::any_of(subscripts, [](const ExprPtr &subscript) { return subscript->rank > 0; });
}

Path pathOf(const ExprPtr &designator) {
  if (designator->op == Op::Variable) return {{designator->variable, {}}};
  Path path = pathOf(designator->args[0]);
  if (designator->op == Op::Component) path.push_back({designator->variable, {}});
  if (designator->op == Op::Index)
    path.back().subscripts.assign(designator->args.begin() + 1, designator->args.end());
  return path;
}

ExprPtr designatorOf(const Path &path) {
  ExprPtr result;
  for (const Part &part : path) {
    result = result ? component(result, part.variable) : reference(part.variable);
    if (!part.subscripts.empty()) result = element(result, part.subscripts);
  }
  return result;
}

ExprPtr wholeOf(const Path &path, std::size_t count) {
  Path prefix(path.begin(), path.begin() + static_cast<std::ptrdiff_t>(count));
  prefix.back().subscripts.clear();
  return designatorOf(prefix);
}

std::size_t storageStart(const Path &path) {
  std::size_t start = path.size() - 1;
  while (start > 0 && !path[start].variable->isIndirect()) --start;
  return start;
}

bool hasVectorSubscript(const Path &path) {
  return std::ranges::any_of(path, [](const Part &part) {
    return std::ranges::any_of(part.subscripts, [](const ExprPtr &subscript) {
      return subscript->rank > 0 && subscript->op != Op::Triplet;
    });
  });
}

bool mayBeStrided(const Variable &array) {
  if (array.storage == Storage::Associate) return true;
  return !array.contiguous &&
         (array.pointer || array.shape == Shape::AssumedShape || array.shape == Shape::AssumedRank);
}

bool mayHaveStridedColumns(const Variable &array) {
  return array.contiguous && array.shape == Shape::AssumedShape && array.rank() > 1;
}

bool isOpenEnded(const Variable &array) {
  return trustOf(array) == Trust::AssumedSize || trustOf(array) == Trust::Token;
}

bool isLoneScalar(const ExprPtr &designator) {
  const Variable &root = *rootOf(designator);
  return designator->op == Op::Variable && !root.isIndirect() && !root.equivalenced &&
         root.shape == Shape::Scalar && root.storage != Storage::Common && root.storage != Storage::Associate;
}

bool isSimplyContiguous(const Path &path) {
  const Part &last = path.back();
  if (mayBeStrided(*last.variable) || hasVectorSubscript(path) ||
      std::any_of(path.begin(), path.end() - 1, [](const Part &part) { return part.hasRank(); }))
    return false;
  bool wholeSoFar = true;
  for (const ExprPtr &subscript : last.subscripts) {
    if (subscript->op != Op::Triplet) {
      wholeSoFar = false;
      continue;
    }
    if (!wholeSoFar || (subscript->args[2] && constantOf(subscript->args[2]) != 1)) return false;
    wholeSoFar = !subscript->args[0] && !subscript->args[1];
  }
  return true;
}

} // namespace f90cuda::facts
