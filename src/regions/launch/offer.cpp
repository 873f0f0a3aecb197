#include "regions/launch/offer.h"

#include "regions/launch/interface.h"

namespace f90cuda::regions {

using namespace loops;

ir::Offer makeOffer(const Region &region, const VariableSet &unassignable, Interface &interface) {
  const Changes changes(region.body);
  ir::Offer offer;
  int words = 0;
  const auto add = [&](const std::string &key, ir::Operand operand) {
    if (!offer.try_emplace(key, words, operand.isWritten, operand.mayMove).second)
      throw Refusal(RefusalCode::HiddenVariable, "two of its variables have one name");
    words += static_cast<int>(operand.words.size());
    interface.operands.push_back(std::move(operand));
  };
  for (const HostData &data : region.host.data) {
    if (data.byAddress()) continue;
    const Variable *root = rootOf(data.designator);
    const bool mayAssign = !unassignable.contains(root) && root->storage != Storage::Index &&
                           (root->intent != ir::Intent::In || !root->value);
    const bool isWritten = (data.isPassedOn || changes.has(data.variable)) && mayAssign &&
                           (isArray(data.variable) || data.isLiveAfter);
    add(keyOf(data), operandFor(data, isWritten));
  }
  for (const HostInquiry &asked : region.host.inquiries)
    if (!asked.route && asked.procedureSymbol.empty()) add(keyOf(asked), {asked.object, {asked.inquiry}});
  return offer;
}

} // namespace f90cuda::regions
