#include "host/plan/notice.h"

#include "facts/declarations.h"
#include "facts/safe_evaluation.h"
#include "ir/build.h"
#include "ir/walk.h"

#include <algorithm>

namespace f90cuda::host {
using namespace facts;
using namespace ir;
namespace {

/// Subscripts further apart than this are not hullIfClose, so that the two ends of an array stay two
/// elements.
constexpr std::int64_t widestGap = 8;

ExprPtr lowEnd(const ExprPtr &subscript) {
  return subscript->op == Op::Triplet ? subscript->args[0] : subscript;
}
ExprPtr highEnd(const ExprPtr &subscript) {
  return subscript->op == Op::Triplet ? subscript->args[1] : subscript;
}

ExprPtr hull(const ExprPtr &low, const ExprPtr &high) {
  return low && equal(low, high) ? low : triplet(low, high);
}

/// The lowest and highest values of `first:last:step`, either of which is null if that bound is.
std::pair<ExprPtr, ExprPtr> endsOf(const ExprPtr &first, const ExprPtr &last, const ExprPtr &step) {
  const auto stride = step ? constantOf(step) : 1;
  if (stride > 0) return {first, last};
  if (!first || !last) return {};
  if (stride) return {last, first};
  return {minimum(first, last), maximum(first, last)};
}

/// Of a vector subscript such as `[2, 3, 1]`; else null.
ExprPtr hullOfConstants(const Expr &vector) {
  const auto isKnown = [](const ExprPtr &item) { return constantOf(item).has_value(); };
  if (vector.op != Op::ArrayLiteral || vector.args.empty() || !std::ranges::all_of(vector.args, isKnown))
    return nullptr;
  const auto [low, high] = std::ranges::minmax(vector.args, {}, constantOf);
  return triplet(low, high);
}

/// Old programs reach all of a matrix through `a(k, 1)`, so an unknown `k` is not bounded by its dimension.
void coverLinearUse(Part &part, const ExprPtr &unknown) {
  const Shape shape = part.variable->shape;
  const auto rest = std::ranges::subrange(part.subscripts.begin() + 1, part.subscripts.end());
  if ((shape == Shape::Explicit || shape == Shape::AssumedSize) && &unknown == part.subscripts.data() &&
      std::ranges::all_of(rest, [](const ExprPtr &subscript) { return constantOf(subscript) == 1; }))
    std::ranges::fill(rest, triplet(nullptr, nullptr));
}

/// Says that a subscript of the array that holds the storage has no known bound. False if the notice could
/// then be anywhere.
bool loseBound(Notice &notice, const Part &part, std::size_t dimension) {
  const Variable &array = *part.variable;
  const bool leavesArray = part.subscripts.back()->op == Op::Triplet &&
                           (dimension + 1 == part.subscripts.size() || !highEnd(part.subscripts.back()));
  if (!leavesArray && constantOf(array.bounds[dimension].upper) != 1) return true;
  notice.around |= trustOf(array) >= Trust::Declared;
  return trustOf(array) != Trust::Token;
}

/// Replaces the ends of each subscript with what `adapt` makes of them, which is null if it can make nothing.
bool adaptSubscripts(Notice &notice, const std::function<ExprPtr(const ExprPtr &end, bool isHigh)> &adapt) {
  const std::size_t start = storageStart(notice.path);
  for (std::size_t i = 0; i < notice.path.size(); ++i)
    for (ExprPtr &subscript : notice.path[i].subscripts) {
      const ExprPtr low = lowEnd(subscript) ? adapt(lowEnd(subscript), false) : nullptr;
      const ExprPtr high = highEnd(subscript) ? adapt(highEnd(subscript), true) : nullptr;
      const bool same = low == lowEnd(subscript) && high == highEnd(subscript);
      if (same) continue;
      if (i < start) return false;
      const bool isLost = (lowEnd(subscript) && !low) || (highEnd(subscript) && !high);
      subscript = hull(low, high);
      if (!high) coverLinearUse(notice.path[i], subscript);
      if (isLost && i == start &&
          !loseBound(notice, notice.path[i], &subscript - notice.path[i].subscripts.data()))
        return false;
      if (notice.mode == AccessMode::Overwrite) notice.mode = AccessMode::Write;
    }
  return true;
}

/// Bounds the values that expressions take in a loop, by expressions that can be evaluated before it. These
/// have 64 bits, because a loop that ends early may have a limit at which its subscripts would overflow.
class LoopBounds {
public:
  LoopBounds(const std::vector<Range> &ranges, const Modifications &modified, bool headIsEvaluated,
             bool mayEndEarly)
      : ranges_(ranges), modified_(modified), headIsEvaluated_(headIsEvaluated), mayEndEarly_(mayEndEarly) {}

  bool isInvariant(const ExprPtr &expr) const {
    return !modified_.affects(expr) && isAlwaysSafe(expr) &&
           std::ranges::none_of(ranges_, [&](const Range &range) { return ir::mentions(expr, range.index); });
  }

  ExprPtr bound(const ExprPtr &expr, bool isHigh) const {
    if (isInvariant(expr)) return expr;
    if (!expr->type.isInteger()) return nullptr;
    const auto &args = expr->args;
    switch (expr->op) {
    case Op::Variable: return indexBound(expr, isHigh);
    case Op::Parentheses: return bound(args[0], isHigh);
    case Op::Convert: return args[0]->type.kind <= expr->type.kind ? bound(args[0], isHigh) : nullptr;
    case Op::Negate: return combine(Op::Subtract, integer(0, expr->type), bound(args[0], !isHigh));
    case Op::Add: return combine(Op::Add, bound(args[0], isHigh), bound(args[1], isHigh));
    case Op::Subtract: return combine(Op::Subtract, bound(args[0], isHigh), bound(args[1], !isHigh));
    case Op::Multiply:
      return isInvariant(args[0]) ? scaled(args[1], args[0], isHigh) : scaled(args[0], args[1], isHigh);
    default: return nullptr;
    }
  }

private:
  static ExprPtr combine(Op op, const ExprPtr &left, const ExprPtr &right) {
    return left && right ? binary(op, left, right) : nullptr;
  }

  ExprPtr scaled(const ExprPtr &varying, const ExprPtr &factor, bool isHigh) const {
    if (!isInvariant(factor)) return nullptr;
    if (const auto value = constantOf(factor))
      return combine(Op::Multiply, bound(varying, isHigh == (*value >= 0)), factor);
    const ExprPtr one = combine(Op::Multiply, bound(varying, false), factor);
    const ExprPtr other = combine(Op::Multiply, bound(varying, true), factor);
    if (!one || !other) return nullptr;
    return isHigh ? maximum(one, other) : minimum(one, other);
  }

  ExprPtr indexBound(const ExprPtr &index, bool isHigh) const {
    const auto range = std::ranges::find(ranges_, index->variable, &Range::index);
    if (range == ranges_.end()) return nullptr;
    const auto [low, high] = endsOf(range->first, range->last, range->step);
    const ExprPtr &end = isHigh ? high : low;
    const bool usable = isRepeatable(end) && (headIsEvaluated_ || isInvariant(end));
    const bool mayBeVast =
        mayEndEarly_ && index->type.kind >= indexType.kind && end != range->first &&
        constantOf(end).value_or(INT64_MAX) != constantOf(convert(end, {Category::Integer, 4}));
    return usable && !mayBeVast ? convert(end, indexType) : nullptr;
  }

  const std::vector<Range> &ranges_;
  const Modifications &modified_;
  bool headIsEvaluated_;
  bool mayEndEarly_;
};

/// Whether finding its address loads something through a pointer, which may be undefined.
bool loadsThroughPointer(const Path &path) {
  const std::size_t start = storageStart(path);
  const Variable &last = *path[start].variable;
  return (last.pointer && last.type.polymorphic && last.rank() > 0) ||
         std::any_of(path.begin(), path.begin() + static_cast<std::ptrdiff_t>(start),
                     [](const Part &part) { return part.variable->pointer; });
}

/// Whether gfortran gives the right address and size for it.
bool isAddressable(const Path &path) {
  const Type &leaf = path.back().variable->type;
  if (leaf.polymorphic || leaf.category == Category::Other || (leaf.derived && leaf.derived->parameterized))
    return false;
  const std::size_t start = storageStart(path);
  for (std::size_t i = 0; i < path.size(); ++i) {
    const Variable &variable = *path[i].variable;
    if (variable.shape == Shape::AssumedRank || (i < start && path[i].hasRank())) return false;
    if (i >= start && path[i].isArray() && variable.type.polymorphic) return false;
  }
  return true;
}

/// How far `to` lies beyond `from`, if that is a constant.
std::optional<std::int64_t> distance(const ExprPtr &from, const ExprPtr &to) {
  return constantOf(convert(to, indexType) - convert(from, indexType));
}

bool sameObject(const Notice &a, const Notice &b) {
  return std::ranges::equal(a.path, b.path, {}, &Part::variable, &Part::variable) &&
         equal(a.ifScattered, b.ifScattered) &&
         std::ranges::equal(a.conditions, b.conditions, [](auto &x, auto &y) { return equal(x, y); });
}

bool contains(const ExprPtr &outer, const ExprPtr &inner) {
  const auto reaches = [](const ExprPtr &from, const ExprPtr &to) {
    return from && to && distance(from, to) >= 0;
  };
  return (!lowEnd(outer) || reaches(lowEnd(outer), lowEnd(inner))) &&
         (!highEnd(outer) || reaches(highEnd(inner), highEnd(outer)));
}

bool containsAll(const Notice &outer, const Notice &inner) {
  for (std::size_t i = 0; i < outer.path.size(); ++i)
    if (!std::ranges::equal(outer.path[i].subscripts, inner.path[i].subscripts, contains)) return false;
  return true;
}

/// The hull of two ranges whose ends are close. Single elements are left apart: in any dimension but the
/// first, a whole column lies between two neighbours.
ExprPtr hullIfClose(const ExprPtr &a, const ExprPtr &b, bool sweeps) {
  if (contains(a, b)) return a;
  if (contains(b, a)) return b;
  if (!sweeps || !lowEnd(a) || !lowEnd(b) || !highEnd(a) || !highEnd(b)) return nullptr;
  const auto low = distance(lowEnd(a), lowEnd(b));
  const auto high = distance(highEnd(a), highEnd(b));
  if (!low || !high || std::abs(*low) > widestGap || std::abs(*high) > widestGap) return nullptr;
  return hull(*low >= 0 ? lowEnd(a) : lowEnd(b), *high >= 0 ? highEnd(b) : highEnd(a));
}

bool join(Notice &into, const Notice &other) {
  if (!sameObject(into, other)) return false;
  const bool identical = containsAll(into, other) && containsAll(other, into);
  if (!identical && (into.mode != other.mode || into.mode == AccessMode::Overwrite))
    return covers(into, other) && into.mode == AccessMode::Write;
  Notice result = into;
  const std::size_t start = storageStart(into.path);
  for (std::size_t i = 0; i < into.path.size() && !identical; ++i)
    for (std::size_t d = 0; d < into.path[i].subscripts.size(); ++d) {
      const ExprPtr &mine = into.path[i].subscripts[d];
      const ExprPtr &theirs = other.path[i].subscripts[d];
      const bool sweeps = i >= start && (d == 0 || (mine->op == Op::Triplet && theirs->op == Op::Triplet));
      result.path[i].subscripts[d] = hullIfClose(mine, theirs, sweeps);
      if (!result.path[i].subscripts[d]) return false;
    }
  if (into.mode != other.mode) result.mode = AccessMode::Write;
  result.isSpeculative |= other.isSpeculative;
  result.around |= other.around;
  into = std::move(result);
  return true;
}

int depthOf(const ExprPtr &expr) {
  if (!expr) return 0;
  int deepest = 0;
  for (const ExprPtr &arg : expr->args) deepest = std::max(deepest, depthOf(arg));
  return deepest + (expr->op == Op::Index || expr->op == Op::Variable ? 1 : 0);
}

std::vector<ExprPtr> evaluatedBy(const Notice &notice) {
  std::vector<ExprPtr> all = notice.conditions;
  for (const Part &part : notice.path) all.insert(all.end(), part.subscripts.begin(), part.subscripts.end());
  return all;
}

/// Greater than that of any notice for what this one reads in order to find its address.
int dependencyDepth(const Notice &notice) {
  int deepest = notice.mode == AccessMode::Overwrite ? 1 << 20 : 0;
  for (const ExprPtr &expr : evaluatedBy(notice)) deepest = std::max(deepest, depthOf(expr));
  return deepest;
}

} // namespace

std::optional<Notice> noticeFor(const ExprPtr &designator, AccessMode mode) {
  Notice notice{.path = pathOf(designator), .mode = mode};
  const Variable &leaf = *notice.path.back().variable;
  if (leaf.type.category == Category::Other && notice.path.size() > 1 && !leaf.isIndirect())
    notice.path.pop_back();
  if (!isAddressable(notice.path)) return std::nullopt;
  const Part *holder = &notice.path[storageStart(notice.path)];
  for (Part &part : notice.path) {
    if (part.subscripts.empty()) part.subscripts.assign(part.variable->rank(), triplet(nullptr, nullptr));
    for (ExprPtr &subscript : part.subscripts) {
      if (subscript->rank == 0) continue;
      if (const ExprPtr constants = hullOfConstants(*subscript)) {
        subscript = constants;
        continue;
      }
      const auto &args = subscript->args;
      const auto [low, high] =
          subscript->op == Op::Triplet ? endsOf(args[0], args[1], args[2]) : std::pair<ExprPtr, ExprPtr>{};
      const bool isVector = subscript->op != Op::Triplet;
      subscript = triplet(low, high);
      if (isVector && &part == holder && !loseBound(notice, part, &subscript - part.subscripts.data()))
        return std::nullopt;
    }
  }
  if (!adaptSubscripts(notice, [](const ExprPtr &end, bool) { return isRepeatable(end) ? end : nullptr; }))
    return std::nullopt;
  return notice;
}

std::optional<Notice> noticeFor(const SourceAccess &access, const Modifications &modified) {
  std::optional<Notice> notice = access.unlisted ? std::nullopt : noticeFor(access.designator, access.mode);
  if (!notice) return std::nullopt;
  notice->isSpeculative = access.conditional;
  const Modifications none;
  for (auto range = access.loops.rbegin(); range != access.loops.rend(); ++range) {
    const std::vector<Range> ranges{*range};
    const LoopBounds bounds(ranges, none, false, false);
    if (!adaptSubscripts(*notice, [&](const ExprPtr &end, bool isHigh) { return bounds.bound(end, isHigh); }))
      return std::nullopt;
  }
  const auto ifStable = [&](const ExprPtr &end, bool) {
    return modified.affects(end) || (access.conditional && !isAlwaysSafe(end)) ? nullptr : end;
  };
  if (!adaptSubscripts(*notice, ifStable)) return std::nullopt;
  if (access.ifScattered) notice->ifScattered = access.designator;
  return notice;
}

std::optional<Notice> hoisted(Notice notice, const std::vector<Range> &ranges, const Modifications &modified,
                              bool certain, bool mayEndEarly) {
  const LoopBounds bounds(ranges, modified, ranges.size() == 1, mayEndEarly);
  if (notice.ifScattered || modified.rebinds(notice.path)) return std::nullopt;
  if (!std::ranges::all_of(notice.conditions, [&](auto &condition) { return bounds.isInvariant(condition); }))
    return std::nullopt;
  if (!adaptSubscripts(notice, [&](const ExprPtr &end, bool isHigh) { return bounds.bound(end, isHigh); }))
    return std::nullopt;
  if (loadsThroughPointer(notice.path)) {
    if (!certain || ranges.size() != 1 || !constantOf(ranges[0].step)) return std::nullopt;
    const auto [low, high] = endsOf(ranges[0].first, ranges[0].last, ranges[0].step);
    if (!isRepeatable(low) || !isRepeatable(high)) return std::nullopt;
    notice.conditions.push_back(binary(Op::LessEqual, low, high));
  }
  if (notice.mode == AccessMode::Overwrite) notice.mode = AccessMode::Write;
  notice.isSpeculative = true;
  return notice;
}

bool isAffected(const Notice &notice, const Modifications &modified) {
  return notice.ifScattered || modified.rebinds(notice.path) ||
         std::ranges::any_of(evaluatedBy(notice),
                             [&](const ExprPtr &expr) { return modified.affects(expr); });
}

bool mentions(const Notice &notice, const Variable *variable) {
  return notice.path.front().variable == variable ||
         std::ranges::any_of(evaluatedBy(notice),
                             [&](const ExprPtr &expr) { return ir::mentions(expr, variable); });
}

bool covers(const Notice &given, const Notice &wanted) {
  return (given.mode != AccessMode::Read || wanted.mode == AccessMode::Read) &&
         (given.around || !wanted.around) && sameObject(given, wanted) && containsAll(given, wanted);
}

std::vector<Notice> merged(const std::vector<Notice> &notices) {
  std::multimap<int, Notice> sorted;
  for (const Notice &notice : notices) sorted.emplace(dependencyDepth(notice), notice);
  std::vector<Notice> result;
  for (const auto &[depth, notice] : sorted)
    if (std::ranges::none_of(result, [&](Notice &earlier) { return join(earlier, notice); }))
      result.push_back(notice);
  return result;
}

} // namespace f90cuda::host
