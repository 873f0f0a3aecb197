#include "facts/modifications.h"

#include "facts/safe_evaluation.h"
#include "ir/walk.h"

#include <algorithm>

namespace f90cuda::facts {
using namespace ir;
namespace {

bool isOverlaid(const Variable &root) { return root.equivalenced || root.storage == Storage::Common; }

bool mayHaveAlias(const Path &path) {
  const Variable &root = *path.front().variable;
  return root.target || isOverlaid(root) || root.storage == Storage::Associate ||
         std::ranges::any_of(path, [](const Part &part) { return part.variable->pointer; });
}

bool isAssociateName(const Path &path) {
  return path.size() == 1 && path.front().variable->storage == Storage::Associate;
}

bool admits(const std::set<Category> &stored, Category read) {
  return stored.contains(read) || stored.contains(Category::Derived) || stored.contains(Category::Other);
}

} // namespace

void Modifications::addComponents(const Type &type) {
  if (!type.derived || !storedTypes_.insert(type.derived).second) return;
  for (const Variable *member : type.derived->components) {
    stored_.insert(member);
    if (member->isIndirect()) rebound_.insert(member);
    if (!member->pointer) addComponents(member->type);
  }
}

void Modifications::add(const StatementEffects &effects) {
  anything_ |= effects.opaque;
  for (const ExprPtr &object : effects.rebound) rebound_.insert(pathOf(object).back().variable);
  for (const ExprPtr &object : effects.modified) {
    const Path path = pathOf(object);
    const Category category = object->type.category;
    stored_.insert(path.back().variable);
    addComponents(object->type);
    categories_.insert(category);
    if (isAssociateName(path) && !path.front().isArray()) associatedCategories_.insert(category);
    if (mayHaveAlias(path))
      aliasedCategories_.insert(path.front().variable->equivalenced ? Category::Other : category);
  }
}

void Modifications::add(const Modifications &other) {
  stored_.insert(other.stored_.begin(), other.stored_.end());
  rebound_.insert(other.rebound_.begin(), other.rebound_.end());
  categories_.insert(other.categories_.begin(), other.categories_.end());
  aliasedCategories_.insert(other.aliasedCategories_.begin(), other.aliasedCategories_.end());
  associatedCategories_.insert(other.associatedCategories_.begin(), other.associatedCategories_.end());
  anything_ |= other.anything_;
}

bool Modifications::stores(const Path &path) const {
  const Variable &leaf = *path.back().variable;
  const Category category = leaf.type.category;
  const bool subscripted = std::ranges::any_of(path, [](const Part &part) { return part.isArray(); });
  return anything_ || stored_.contains(&leaf) || path.front().variable->isVolatile ||
         admits(associatedCategories_, category) ||
         (isAssociateName(path) && admits(categories_, category)) ||
         ((subscripted || mayHaveAlias(path)) && admits(aliasedCategories_, category));
}

bool Modifications::rebinds(const Path &path) const {
  return std::ranges::any_of(path, [&](const Part &part) {
    const Variable *variable = part.variable;
    if (!variable->isIndirect()) return false;
    // A pointer or allocatable dummy is another name for some variable of the caller's.
    return anything_ || std::ranges::any_of(rebound_, [&](const Variable *other) {
             return other == variable ||
                    (other->storage == Storage::Common && variable->storage == Storage::Common) ||
                    (other->pointer && variable->pointer && other->type == variable->type &&
                     (other->storage == Storage::Dummy || variable->storage == Storage::Dummy));
           });
  });
}

bool Modifications::affects(const ExprPtr &expr) const {
  if (!expr) return false;
  const bool inquiry = isInquiry(*expr);
  const ExprPtr &object = inquiry ? expr->args[0] : expr;
  const auto any = [&](const std::vector<ExprPtr> &list) {
    return std::ranges::any_of(list, [&](const ExprPtr &item) { return affects(item); });
  };
  if (!isDesignator(*object)) return expr->op == Op::Call || expr->op == Op::Unknown || any(expr->args);
  const Path path = pathOf(object);
  return rebinds(path) || (!inquiry && stores(path)) ||
         std::ranges::any_of(path, [&](const Part &part) { return any(part.subscripts); });
}

} // namespace f90cuda::facts
