#include "ir/intrinsics.h"

#include "ir/build.h"

#include <unordered_map>

namespace f90cuda::ir {
namespace {

using enum ArgumentEffect;

constexpr IntrinsicInfo table[] = {
#define INTRINSIC(ID, NAME, FAMILY, ...)                                                                     \
  {.id = Intrinsic::ID, .name = (NAME), .family = IntrinsicFamily::FAMILY, __VA_ARGS__},
#include "ir/intrinsics.def"
#undef INTRINSIC
    {},
};

} // namespace

const IntrinsicInfo &infoOf(Intrinsic id) { return table[static_cast<std::size_t>(id)]; }

const IntrinsicInfo &infoOf(const Expr &expr) {
  return expr.op == Op::Intrinsic ? infoOf(expr.name) : infoOf(Intrinsic::Unlisted);
}

const IntrinsicInfo &infoOf(std::string_view name) {
  static const auto byName = [] {
    std::unordered_map<std::string_view, Intrinsic> ids;
    for (const IntrinsicInfo &info : table) ids.emplace(info.name, info.id);
    return ids;
  }();
  const auto found = byName.find(name);
  return infoOf(found == byName.end() ? Intrinsic::Unlisted : found->second);
}

ExprPtr intrinsic(Intrinsic id, Type type, std::vector<ExprPtr> args) {
  return intrinsic(std::string(infoOf(id).name), type, std::move(args));
}

} // namespace f90cuda::ir
