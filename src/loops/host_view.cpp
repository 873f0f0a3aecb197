#include "loops/host_view.h"

#include "ir/print.h"

namespace f90cuda::loops {
namespace {

template <class Entries> auto *entryOf(Entries &entries, const Variable *variable) {
  const auto found = std::ranges::find(entries, variable, &Entries::value_type::variable);
  return found == entries.end() ? nullptr : &*found;
}

} // namespace

HostData *HostView::find(const Variable *variable) { return entryOf(data, variable); }
const HostData *HostView::find(const Variable *variable) const { return entryOf(data, variable); }
const HostInquiry *HostView::findInquiry(const Variable *variable) const {
  return entryOf(inquiries, variable);
}

bool HostView::isLiveAfter(const Variable *variable) const {
  const HostData *host = find(variable);
  return host && host->isLiveAfter;
}

std::string HostView::describe(const Variable *variable) const {
  const HostData *host = find(variable);
  if (!host) return variable->name;
  return toString(host->parts.empty() ? host->designator : host->parts[0]);
}

} // namespace f90cuda::loops
