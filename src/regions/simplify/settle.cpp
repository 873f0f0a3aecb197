#include "regions/simplify/settle.h"

namespace f90cuda::regions {

using namespace loops;

namespace {

class Settler {
public:
  Settler(Region &region, std::vector<Refusal> *passedOver)
      : region_(region), passedOver_(passedOver), changes_(region.body) {}

  /// `reached` is the precomputable part of the conditions around `body`.
  void settle(Body &body, const ExprPtr &reached) {
    Body result;
    for (Stmt &stmt : body) {
      if (const auto *abandon = stmt.as<Abandon>(); abandon && abandon->refusal) {
        if (!passedOver_) throw Refusal(*abandon->refusal);
        passedOver_->push_back(*abandon->refusal);
      } else if (const auto *declaration = stmt.as<DeclareTemporary>()) {
        fixSize(*declaration, stmt.location);
      } else if (auto *choice = stmt.as<If>(); choice && changes_.isPrecomputable(choice->condition)) {
        if (const std::optional<bool> outcome = foresee(*choice, reached))
          append(result, std::move(choice->branch(*outcome)));
        else
          result.push_back(std::move(stmt));
      } else {
        if (choice) acceptWarnings(*choice);
        for (Body &inner : bodiesOf(stmt)) settle(inner, reached);
        result.push_back(std::move(stmt));
      }
    }
    body = std::move(result);
  }

private:
  /// A test of the index alone, as for a report of progress, holds in every execution.
  void acceptWarnings(If &choice) {
    const auto isData = [](const Expr &node) { return node.op == Op::Index || node.type.isFloating(); };
    for (Body &branch : choice.branches) {
      auto *abandon = branch.size() == 1 ? branch[0].as<Abandon>() : nullptr;
      if (!abandon || !abandon->isWarning || !contains(choice.condition, isData)) continue;
      if (abandon->refusal) region_.preconditions.doubts.push_back(*abandon->refusal);
      abandon->refusal.reset();
      region_.preconditions.mayFail = true;
    }
  }

  void fixSize(const DeclareTemporary &declaration, const Location &location) {
    Variable &array = region_.symbols.edit(declaration.array);
    if (!changes_.isPrecomputable(declaration.extents))
      throw Refusal(RefusalCode::UnknownShape,
                    "the size of the temporary '" + array.name + "' changes as it runs", location);
    for (std::size_t dimension = 0; dimension < declaration.extents.size(); ++dimension)
      array.bounds[dimension].upper = declaration.extents[dimension];
  }

  /// Returns the condition's value, if it is constant or the launcher can require one.
  std::optional<bool> foresee(If &choice, const ExprPtr &reached) {
    std::optional<bool> outcome;
    if (const auto known = constantOf(choice.condition)) outcome = *known != 0;
    for (const bool holds : {true, false}) {
      if (outcome == !holds) continue;
      Body &branch = choice.branch(holds);
      const ExprPtr here = binary(Op::And, reached, holds ? choice.condition : logicalNot(choice.condition));
      if (const auto *abandon = branch.size() == 1 ? branch[0].as<Abandon>() : nullptr) {
        if (constantOf(here) == 1 && abandon->refusal) throw Refusal(*abandon->refusal);
        region_.preconditions.require(logicalNot(here));
        region_.preconditions.mayFail |= abandon->refusal.has_value();
        if (abandon->refusal) region_.preconditions.doubts.push_back(*abandon->refusal);
        branch.clear();
        if (!outcome) outcome = !holds;
      }
      settle(branch, here);
    }
    return outcome;
  }

  Region &region_;
  std::vector<Refusal> *passedOver_;
  const Changes changes_;
};

} // namespace

void settle(Region &region, std::vector<Refusal> *passedOver) {
  Settler(region, passedOver).settle(region.body, logical(true));
  region.speculates = hasErrorBranch(region.body);
}

} // namespace f90cuda::regions
