// Rough sizes of lowered code, for choosing schedules and for the runtime's placement.
#pragma once

#include "analysis/accesses.h"
#include "analysis/thresholds.h"

namespace f90cuda::analysis {

/// The operations of the statement itself, a maths function counting as many.
int ownOperationsOf(const loops::Stmt &stmt);
/// Those of all the statements, each counted once.
int operationsOf(loops::Statements statements);
bool usesDoubles(const loops::Body &body);
/// Whether its innermost loops are plain arithmetic along memory, which any compiler runs in SIMD lanes.
bool vectorizes(const loops::Body &body);

/// Whether it surely makes few iterations. So does a statement that holds no loop.
bool isShort(const loops::Stmt &stmt);
bool hasFewTrips(const ir::Range &range);
/// Whether it holds a loop that is not short.
bool hasLongLoop(loops::Statements statements);
/// Whether it is a loop whose bounds say little of its trips, as they are only a limit.
bool mayEndEarly(const loops::Stmt &stmt);

/// The number of elements.
ir::ExprPtr sizeOf(const std::vector<ir::Bounds> &bounds);
/// Whether a private array goes in registers or local memory, and not in a block of memory for all the
/// workers.
bool isLocalArray(const ir::Variable *array);

enum class Estimate : std::uint8_t { Typical, Most };
/// An integer expression for the operations of `body`. Loops whose bounds fail `usable` count a few trips,
/// and so do those that may end early, if it is to be typical.
ir::ExprPtr estimateWork(const loops::Body &body, const std::function<bool(const ir::ExprPtr &)> &usable,
                         Estimate estimate = Estimate::Typical);

/// How well neighbouring values of `index` suit neighbouring threads: the accesses that it moves by one
/// element, stores counting double, then those that it moves along their second dimension, and so on.
double localityOf(const ir::Variable *index, const loops::Body &body);
double localityOf(const ir::Variable *index, const std::vector<Access> &accesses);

} // namespace f90cuda::analysis
