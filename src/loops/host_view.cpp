#include "loops/host_view.h"

#include "ir/print.h"

namespace f90cuda::loops {
namespace {

template <class Entries> auto *entryOf(Entries &entries, const Variable *variable) {
  const auto found = std::ranges::find(entries, variable, &Entries::value_type::variable);
  return found == entries.end() ? nullptr : &*found;
}

/// Two variables of one name may both be in reach.
std::string qualified(const ExprPtr &expr) {
  std::string text = toString(expr);
  walk(expr, [&](const ExprPtr &node) {
    if (node->op == Op::Variable)
      text += " " + (node->variable->owner ? node->variable->owner->name : "") + "/" + node->variable->module;
  });
  return text;
}

} // namespace

std::string keyOf(const HostData &data) {
  return std::to_string(data.parts.size()) + " " + qualified(data.designator);
}
std::string keyOf(const HostInquiry &asked) {
  return toString(asked.inquiry) + " of " + qualified(asked.object);
}

HostData *HostView::find(const Variable *variable) { return entryOf(data, variable); }
const HostData *HostView::find(const Variable *variable) const { return entryOf(data, variable); }
const HostInquiry *HostView::findInquiry(const Variable *variable) const {
  return entryOf(inquiries, variable);
}

VariableList HostView::lastingScalars() const {
  VariableList scalars;
  for (const LastingPointer &pointer : lastingPointers)
    scalars.insert(scalars.end(), {pointer.isAimed, pointer.subscript});
  for (const LastingText &text : lastingTexts) scalars.push_back(text.choice);
  return scalars;
}

bool HostView::isLiveAfter(const Variable *variable) const {
  const HostData *host = find(variable);
  return host ? host->isLiveAfter : loops::has(lastingScalars(), variable);
}

std::string HostView::describe(const Variable *variable) const {
  const HostData *host = find(variable);
  if (!host) return variable->name;
  return toString(host->parts.empty() ? host->designator : host->parts[0]);
}

} // namespace f90cuda::loops
