#include "f90cuda/inspection.h"

#include "f90cuda/abi/notices.h"
#include "support/thresholds.h"

#include <algorithm>
#include <list>
#include <optional>
#include <span>
#include <vector>

namespace f90cuda {

struct Findings {
  struct Finding {
    std::vector<Index> inputs;
    std::optional<bool> passes;
  };
  std::list<Finding> latestFirst;
};

bool Inspections::mayPass(const Index *inputs, int count, bool isCheap) {
  if (!findings_) findings_ = new Findings;
  auto &all = findings_->latestFirst;
  const std::span given(inputs, count);
  const auto known = std::ranges::find_if(
      all, [&](const Findings::Finding &finding) { return std::ranges::equal(finding.inputs, given); });
  if (known != all.end()) {
    all.splice(all.begin(), all, known);
    return known->passes.value_or(true);
  }
  all.push_front({{given.begin(), given.end()}, std::nullopt});
  if (all.size() > runtime::threshold::keptInspections) all.pop_back();
  const bool isForcedOrResident = f90cuda2_least_work == INT64_MIN;
  return isCheap || isForcedOrResident;
}

bool Inspections::hasPassed() const { return findings_->latestFirst.front().passes.value_or(false); }

bool Inspections::record(bool passes) {
  findings_->latestFirst.front().passes = passes;
  return passes;
}

} // namespace f90cuda
