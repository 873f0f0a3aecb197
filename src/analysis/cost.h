// Rough sizes of lowered code, for choosing schedules and for the runtime's placement.
#pragma once

#include "analysis/accesses.h"

#include <functional>
#include <optional>

namespace f90cuda::analysis {

/// A loop with fewer iterations than this, known at compile time, is not worth spreading over threads.
constexpr std::int64_t fewIterations = 32;

/// A body with more operations than this keeps a GPU's memory busy without help.
constexpr int lightBody = 48;

/// The operations of the statement itself, a maths function counting as many.
int operationsOf(const ir::Stmt &stmt);
/// Those of all the statements, each counted once.
int operationsOf(const ir::Body &body);
bool usesDoubles(const ir::Body &body);
/// Whether its innermost loops are plain arithmetic along memory, which any compiler runs in SIMD lanes.
bool vectorizes(const ir::Body &body);
/// How often the innermost statements run, if the bounds are constants.
std::optional<std::int64_t> constantIterations(const ir::Stmt &loop);
bool isShort(const ir::Stmt &loop);
/// Whether it holds a loop that is not short.
bool hasLongLoop(const ir::Body &body);
/// Whether it is a loop whose bounds say little of its trips, as they are only a limit.
bool mayEndEarly(const ir::Stmt &stmt);

enum class Estimate : std::uint8_t { Typical, Most };
/// An integer expression for the operations of `body`. Loops whose bounds fail `usable` count a few trips,
/// and so do those that may end early, if it is to be typical.
ir::ExprPtr estimateWork(const ir::Body &body, const std::function<bool(const ir::ExprPtr &)> &usable,
                         Estimate estimate = Estimate::Typical);
/// How well neighbouring values of `index` suit neighbouring threads: the accesses that it moves by one
/// element, stores counting double, then those that it moves along their second dimension, and so on.
double localityOf(const ir::Variable *index, const ir::Body &body);
double localityOf(const ir::Variable *index, const std::vector<Access> &accesses);

} // namespace f90cuda::analysis
