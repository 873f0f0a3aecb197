#include "analysis/effort.h"

#include "loops/refusal.h"

#include <utility>

namespace f90cuda::analysis {
namespace {

// isl takes about a millisecond for each. A body of 3,000 lines has some 1,500.
constexpr int mostProblems = 8000;
constexpr int mostForSearch = 4000;
int problems = 0;

} // namespace

Effort::Effort() : outerProblems_(std::exchange(problems, 0)) {}

Effort::~Effort() { problems = outerProblems_; }

void Effort::spend() {
  if (++problems > mostProblems)
    throw loops::Refusal(loops::RefusalCode::TooLarge, "it has too many accesses to compare with each other");
}

bool Effort::allowsSearch() { return problems < mostForSearch; }

} // namespace f90cuda::analysis
