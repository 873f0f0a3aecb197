// Loop bounds, conditions and subscripts as isl sets.
//
// Every unknown is an isl parameter with a name, so that sets line up without any bookkeeping of spaces:
// either a value that the loops do not change, or a loop's index in one of several *instances* of the
// statements.
#pragma once

#include "analysis/accesses.h"

#include <isl/aff.h>
#include <isl/set.h>

#include <optional>
#include <utility>

namespace f90cuda::analysis {

/// Owns an isl object. It converts to a new reference, which is what most isl functions consume.
template <class T, T *(*Copy)(T *), T *(*Free)(T *)> class Isl {
public:
  Isl(T *object = nullptr) : object_(object) {}
  Isl(const Isl &other) : object_(Copy(other.object_)) {}
  Isl(Isl &&other) noexcept : object_(std::exchange(other.object_, nullptr)) {}
  Isl &operator=(Isl other) noexcept {
    std::swap(object_, other.object_);
    return *this;
  }
  ~Isl() { Free(object_); }
  operator T *() const { return Copy(object_); }
  T *get() const { return object_; }

private:
  T *object_;
};

/// Null when isl has run out of its budget; every operation then gives null.
using Set = Isl<isl_set, isl_set_copy, isl_set_free>;
/// Null when the expression is not affine.
using Affine = Isl<isl_pw_aff, isl_pw_aff_copy, isl_pw_aff_free>;

Set both(const Set &left, const Set &right);
Set either(const Set &left, const Set &right);
Set without(const Set &left, const Set &right);
/// False if that is not known.
bool isEmpty(const Set &set);

/// One execution of an access.
struct Instance {
  char name;
  const std::vector<Enclosing> &enclosing;
};

class IntegerSets {
public:
  /// Whatever is invariant under `varying` is a parameter.
  explicit IntegerSets(loops::Changes varying);

  Set everything() const;
  Set nothing() const;
  Affine constant(std::int64_t value) const;
  Affine unknown(const Instance &instance, const std::string &name) const;
  Affine index(const Instance &instance, loops::Loop loop) const;
  Affine affine(const ir::ExprPtr &expr, const Instance &instance);
  /// Where control enters the construct; more than that if `exact` comes back false.
  Set where(const Enclosing &outer, const Instance &instance, bool &exact);
  /// Where control may enter all the constructs around it.
  Set domain(const Instance &instance);
  /// Whether some values of the instance's unknowns put the others in `set`.
  static Set exists(char instance, Set set);
  /// Keeps only the parameters that `region` makes precomputable.
  Set onlyPrecomputable(Set set, const loops::Changes &region) const;
  /// A test that is true at least throughout a set of such parameters. Null if it would be too long.
  ir::ExprPtr toCondition(const Set &set) const;

private:
  Affine parameter(const ir::ExprPtr &expr);
  Affine named(const std::string &name) const;
  Affine operation(const ir::ExprPtr &expr, const Instance &instance);
  Set condition(const ir::ExprPtr &expr, bool holds, const Instance &instance, bool &exact);
  Set iterations(loops::Loop loop, const Instance &instance, bool &exact);
  ir::ExprPtr parameterNamed(const char *name) const;

  loops::Changes varying_;
  std::vector<ir::ExprPtr> parameters_;
};

} // namespace f90cuda::analysis
