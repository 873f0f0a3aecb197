#include "regions/lower/texts.h"

#include "facts/declarations.h"
#include "facts/visibility.h"
#include "regions/lower/expressions.h"

namespace f90cuda::regions {

using namespace loops;

namespace {

constexpr const char *noCharacters = "kernels have no type character";

std::string trimmed(const Expr &constant) {
  const auto &text = std::get<std::string>(constant.value);
  return text.substr(0, text.find_last_not_of(' ') + 1);
}

bool isPlainConstant(const Expr &text) {
  const auto isPlainLetter = [](char letter) {
    return letter >= ' ' && letter <= '~' && letter != '\'' && letter != '\\';
  };
  return text.op == Op::Constant && text.type.kind == 1 && std::ranges::all_of(trimmed(text), isPlainLetter);
}

/// Whether it is a variable that shares its storage with nothing, and keeps its length.
bool isLoneText(const ExprPtr &path) {
  if (!path || path->op != Op::Variable || path->rank > 0 || path->type.kind != 1) return false;
  const Variable &text = *path->variable;
  return !text.isIndirect() && !text.optional && !text.equivalenced && !text.isVolatile &&
         text.storage != Storage::Common && text.storage != Storage::Associate &&
         text.storage != Storage::Constant;
}

LastingText &lastingTextFor(Lowering &state, const Value &target) {
  std::vector<LastingText> &texts = state.region.host.lastingTexts;
  const Variable *text = target.whole->variable;
  const auto known = std::ranges::find(texts, text, &LastingText::text);
  if (known != texts.end()) return *known;
  const auto [address, length] = state.flattener.placeOfText(target.whole);
  const Variable *choice = state.region.symbols.newScalar(text->name + "Choice", indexType)->variable;
  return texts.emplace_back(
      LastingText{text, address->variable, length->variable, target.textLength, choice});
}

} // namespace

Value unusableText(const Type &type) {
  return {.type = type, .at = [](const Subscripts &, Body &) -> ExprPtr {
            throw Refusal(RefusalCode::UnsupportedType, noCharacters);
          }};
}

Value lowerText(Lowering &state, const ExprPtr &expr, Body &out) {
  if (expr->op == Op::Variable && !state.scopes.isAbsent(expr) && state.scopes.binding(expr->variable))
    return **state.scopes.binding(expr->variable);
  Value result = unusableText(expr->type);
  const Variable *root = rootOf(expr);
  const bool isCallees = root && !state.scopes.binding(root) && state.scopes.isInlining(root->owner);
  if (expr->op == Op::Constant || (isCallees && expr->op == Op::Variable)) result.whole = expr;
  const bool mayBeAbsent = expr->variable && (expr->variable->optional || expr->variable->isIndirect());
  const bool isHosts = root && !isCallees && root->storage != Storage::Constant;
  // An object with allocatable components is never on a device.
  const bool isPlainPath = expr->variable && (!readsArray(expr) || !facts::isPlain(expr->args[0]->type));
  if (!mayBeAbsent && expr->rank == 0 && !(isHosts && isPlainPath)) return result;
  // A callee can ask for its shape, and whether it is there.
  if (!isHosts) throw Refusal(RefusalCode::UnsupportedType, noCharacters);
  const Value variable = lowerValue(state, expr, out);
  result.lowers = variable.lowers;
  result.extents = variable.extents;
  result.origin = variable.origin;
  if (isPlainPath && expr->rank == 0) result.whole = variable.whole;
  return result;
}

ExprPtr textsMatch(Lowering &state, const ExprPtr &left, const ExprPtr &right, Body &out) {
  const auto wholeOf = [&](const ExprPtr &expr) {
    const Value text = lowerText(state, calls(*expr, Intrinsic::Trim) ? expr->args[0] : expr, out);
    if (!text.whole || text.type.kind != 1 || text.textLength != 0)
      throw Refusal(RefusalCode::UnsupportedType, noCharacters);
    return text.whole;
  };
  ExprPtr path = wholeOf(left);
  ExprPtr constant = wholeOf(right);
  if (path->op == Op::Constant) std::swap(path, constant);
  if (path->op == Op::Constant) return logical(trimmed(*path) == trimmed(*constant));
  // Numbers that share its storage may be on the device.
  const Variable &root = *rootOf(path);
  if (!isPlainConstant(*constant) || state.scopes.isInlining(root.owner) || root.equivalenced ||
      root.storage == Storage::Common || root.storage == Storage::Temporary)
    throw Refusal(RefusalCode::UnsupportedType, noCharacters);
  return state.flattener.holdsText(path, constant);
}

Value textSeenAs(const Variable &dummy, Value actual) {
  if (!dummy.hasAssumedLength) actual.textLength = dummy.opaqueBytes;
  if (dummy.rank() > 0 || dummy.isIndirect() || dummy.value ||
      (!dummy.hasAssumedLength && dummy.opaqueBytes == 0))
    actual.whole = nullptr;
  return actual;
}

void lowerTextAssignment(Lowering &state, const ir::Stmt &stmt, Body &out) {
  const Value target = lowerText(state, stmt.target, out);
  if (!isLoneText(target.whole) || !isPlainConstant(*stmt.value))
    throw Refusal(RefusalCode::UnsupportedType, noCharacters);
  // Nothing that a kernel runs can read a callee's own text.
  const Variable &text = *target.whole->variable;
  if (text.storage == Storage::Local && state.scopes.isInlining(text.owner)) return;
  LastingText &lasting = lastingTextFor(state, target);
  if (lasting.storedLength != target.textLength) throw Refusal(RefusalCode::UnsupportedType, noCharacters);
  lasting.constants.push_back(trimmed(*stmt.value));
  out.push_back(state.emit.set(reference(lasting.choice), integer(std::ssize(lasting.constants))));
}

void offerText(Lowering &state, const Value &text) {
  if (isLoneText(text.whole) && facts::canName(state.source.procedure, text.whole))
    state.flattener.placeOfText(text.whole);
}

void keepTextsApart(Lowering &state) {
  const HostView &host = state.region.host;
  std::vector<ExprPtr> others;
  for (const HostInquiry &asked : host.inquiries)
    if (asked.object->type.category == Category::Character &&
        contains(asked.inquiry, [](const Expr &node) { return node.op == Op::Equal; }))
      others.push_back(asked.object);
  for (const LastingText &stored : host.lastingTexts) {
    const ExprPtr begin = reference(stored.address);
    for (const ExprPtr &other : others) {
      if (rootOf(other) == stored.text)
        throw Refusal(RefusalCode::UnsupportedType,
                      "it both sets and tests the text '" + stored.text->name + "'");
      const auto [address, length] = state.flattener.placeOfText(other);
      state.region.preconditions.require(
          binary(Op::Or, binary(Op::LessEqual, address + length, begin),
                 binary(Op::LessEqual, begin + reference(stored.length), address)));
    }
    others.push_back(reference(stored.text));
  }
}

} // namespace f90cuda::regions
