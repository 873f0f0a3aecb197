// A scalar or an array whose elements are worked out on demand, so that expressions need no temporaries.
#pragma once

#include "loops/stmt.h"

#include <functional>

namespace f90cuda::regions {

using Subscripts = std::vector<ir::ExprPtr>;
/// Gives an element, or an element's mask. It may first add statements to the body.
using Element = std::function<ir::ExprPtr(const Subscripts &, loops::Body &)>;
/// Adds the statements for one element, whose offsets count from 0.
using Fill = std::function<void(const Subscripts &offsets, loops::Body &)>;

struct Value {
  ir::Type type;
  std::vector<ir::ExprPtr> lowers;
  std::vector<ir::ExprPtr> extents; ///< The last is null for an assumed-size array.
  Element at;                       ///< Gives a path if `isVariable`, or else a lowered expression.
  bool isVariable = false;
  bool strided = false; ///< Its elements lie at even steps in memory.
  bool costly = false;  ///< Each element takes a loop.
  /// For an element or a section passed to a dummy of another shape: its array, and where in that it starts.
  std::shared_ptr<const Value> parent;
  Subscripts start;
  ir::ExprPtr whole;           ///< The path, if it is all of a variable or component.
  ir::ExprPtr origin;          ///< The path of what it stands for, if that may be absent or unallocated.
  std::int64_t textLength = 0; ///< If a dummy of constant length stands for the start of a text.
  const ir::Procedure *procedure = nullptr; ///< For a procedure that is passed as an argument.

  int rank() const { return static_cast<int>(extents.size()); }
};

Value fromScalar(const ir::ExprPtr &lowered);
/// `element` takes offsets, which count from 0.
Value fromOffsets(ir::Type type, std::vector<ir::ExprPtr> extents, Element element);
Value listOf(ir::Type type, const std::vector<ir::ExprPtr> &items);
/// The same elements, under other lower bounds.
Value rebased(Value value, const std::vector<ir::ExprPtr> &lowers);

/// A scalar ignores the offsets.
Subscripts subscriptsAt(const Value &value, const Subscripts &offsets);
ir::ExprPtr sizeOf(const Value &value);
/// Throws a Refusal if it is the last extent of an assumed-size array.
ir::ExprPtr known(const ir::ExprPtr &extent);
/// From a position in array element order to offsets, and back.
Subscripts unravel(ir::ExprPtr position, const std::vector<ir::ExprPtr> &extents);
ir::ExprPtr ravel(const Subscripts &offsets, const std::vector<ir::ExprPtr> &extents);
/// The extents of two arrays of one shape, or of an array and a scalar. Either may show that one is short.
std::vector<ir::ExprPtr> conformed(std::vector<ir::ExprPtr> extents, const std::vector<ir::ExprPtr> &others);

/// Whether its value may change with a store to an array, or each time that it is evaluated.
bool isUnstable(const ir::ExprPtr &lowered);

} // namespace f90cuda::regions
