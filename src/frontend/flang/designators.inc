#include "frontend/flang/expressions.h"
#include "frontend/unsupported.h"
#include "ir/build.h"
#include "ir/walk.h"

namespace f90cuda::frontend {
namespace {

bool denotes(const Scope &scope, parser::CharBlock name, const Symbol &entity) {
  const Symbol *found = scope.FindSymbol(name);
  return found && &entityOf(*found) == &entity;
}

/// Empty if the scope has no name for it.
std::string nameIn(const Scope &scope, const Symbol &symbol) {
  const Symbol &entity = entityOf(symbol);
  for (const parser::CharBlock name : {symbol.name(), entity.name()})
    if (denotes(scope, name, entity)) return name.ToString();
  for (const Scope *outer = &scope; !outer->IsTopLevel(); outer = &outer->parent())
    for (const auto &[name, candidate] : *outer)
      if (&entityOf(*candidate) == &entity && denotes(scope, name, entity)) return name.ToString();
  return {};
}

} // namespace

bool Expressions::spell(const Symbol &symbol, const ir::Variable &variable) {
  const auto known = procedure_->spellings.find(&variable);
  const bool isKnown = known != procedure_->spellings.end();
  if (isKnown && denotes(*scope_, known->second, entityOf(symbol))) return true;
  const std::string name = nameIn(*scope_, symbol);
  if (name.empty()) return false;
  if (isKnown) throw UnsupportedProcedure{"'" + known->second + "' and '" + name + "' name one variable"};
  procedure_->spellings[&variable] = name;
  return true;
}

ir::ExprPtr Expressions::reference(const Symbol &symbol) {
  const ir::Variable *variable = entities_.variableOf(symbol);
  if (!procedure_) return ir::reference(variable);
  // There is only one image, so a coarray is an ordinary variable.
  if (symbol.Corank() > 0 && (variable->type.polymorphic || variable->type.category == ir::Category::Other))
    throw UnsupportedProcedure{"'" + variable->name + "' is a polymorphic coarray, a lock or an event"};
  // Folding SIZE or LEN can bring in a variable of a declaration that is hidden here.
  return spell(symbol, *variable) ? ir::reference(variable) : unknown(variable->type, variable->rank(), {});
}

ir::ExprPtr Expressions::node(const evaluate::DataRef &data) { return alternative(data.u); }

ir::ExprPtr Expressions::node(const evaluate::NamedEntity &entity) {
  return entity.IsSymbol() ? reference(entity.GetLastSymbol()) : node(entity.GetComponent());
}

ir::ExprPtr Expressions::node(const evaluate::Component &component) {
  const Symbol &symbol = component.GetLastSymbol();
  if (procedure_ && symbol.Corank() > 0)
    throw UnsupportedProcedure{"'" + symbol.name().ToString() + "' is a coarray"};
  return ir::component(node(component.base()), entities_.componentOf(symbol));
}

ir::ExprPtr Expressions::node(const evaluate::ArrayRef &element) {
  const ir::ExprPtr array = node(element.base());
  Values subscripts;
  for (const evaluate::Subscript &subscript : element.subscript()) {
    if (const auto *triplet = std::get_if<evaluate::Triplet>(&subscript.u)) {
      const ir::ExprPtr stride = lower(triplet->GetStride());
      subscripts.push_back(ir::triplet(lower(triplet->GetLower()), lower(triplet->GetUpper()),
                                       ir::constantOf(stride) == 1 ? nullptr : stride));
    } else {
      subscripts.push_back(lower(std::get<evaluate::IndirectSubscriptIntegerExpr>(subscript.u).value()));
    }
  }
  return ir::element(array, subscripts);
}

ir::ExprPtr Expressions::node(const evaluate::CoarrayRef &remote) {
  const ir::ExprPtr local = node(remote.base());
  Values parts{local};
  for (const auto &image : remote.cosubscript()) parts.push_back(lower(image));
  const bool isPlain =
      !remote.stat() && !remote.team() && std::none_of(parts.begin() + 1, parts.end(), ir::hasCall);
  return isPlain ? local : unknown(local->type, local->rank, parts);
}

ir::ExprPtr Expressions::node(const evaluate::Substring &substring) {
  const Values ends{lower(substring.GetLower()), lower(substring.GetUpper())};
  if (const auto *data = substring.GetParentIf<evaluate::DataRef>()) {
    const ir::ExprPtr parent = node(*data);
    return ir::makeExpr({.op = ir::Op::Substring,
                         .type = parent->type,
                         .rank = parent->rank,
                         .args = {parent, ends[0], ends[1]}});
  }
  // Part of a literal is a value, and no designator.
  const evaluate::StaticDataObject &text = **substring.GetParentIf<evaluate::StaticDataObject::Pointer>();
  const ir::Type type{ir::Category::Character, text.itemBytes()};
  const ir::ExprPtr parent = ir::makeExpr(
      {.op = ir::Op::Constant, .type = type, .value = std::string(text.data().begin(), text.data().end())});
  return ir::intrinsic("substring", type, {parent, ends[0], ends[1]});
}

ir::ExprPtr Expressions::node(const evaluate::ComplexPart &part) {
  const ir::ExprPtr parent = node(part.complex());
  const bool isReal = part.part() == evaluate::ComplexPart::Part::RE;
  return ir::makeExpr({.op = isReal ? ir::Op::RealPart : ir::Op::ImaginaryPart,
                       .type = {ir::Category::Real, parent->type.kind},
                       .rank = parent->rank,
                       .args = {parent}});
}

ir::ExprPtr Expressions::node(const evaluate::DescriptorInquiry &inquiry) {
  using Field = evaluate::DescriptorInquiry::Field;
  const ir::ExprPtr object = node(inquiry.base());
  const auto scalar = [&](const char *name, Values args) {
    return ir::makeExpr(
        {.op = ir::Op::Intrinsic, .type = ir::indexType, .args = std::move(args), .name = name});
  };
  const bool isAssumedRank = object->variable && object->variable->shape == ir::Shape::AssumedRank;
  const auto ofDimension = [&](ir::Op op, const char *name) {
    return isAssumedRank ? scalar(name, {object, ir::integer(inquiry.dimension() + 1), nullptr})
                         : ir::inquiry(op, object, inquiry.dimension());
  };
  switch (inquiry.field()) {
  case Field::LowerBound: return ofDimension(ir::Op::LowerBound, "lbound");
  case Field::Extent: return ofDimension(ir::Op::Extent, "size");
  case Field::Rank: return scalar("rank", {object});
  case Field::Len: return scalar("len", {object, nullptr});
  default: return unknown(ir::indexType, 0, {object});
  }
}

ir::ExprPtr Expressions::node(const evaluate::TypeParamInquiry &inquiry) {
  return unknown(ir::indexType, 0, {inquiry.base() ? node(*inquiry.base()) : nullptr});
}

} // namespace f90cuda::frontend
