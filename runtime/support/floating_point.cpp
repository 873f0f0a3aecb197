#include "support/floating_point.h"

#include "support/loaded_objects.h"

// NOLINTBEGIN(bugprone-reserved-identifier): the names are libgfortran's.
extern "C" {
[[gnu::weak]] void __ieee_exceptions_MOD_ieee_get_flag();
[[gnu::weak]] int fetestexcept(int);
[[gnu::weak]] int fegetexceptflag(void *, int);
}
// NOLINTEND(bugprone-reserved-identifier)

namespace f90cuda::runtime {
namespace {

constexpr std::string_view fortranReaders[] = {"__ieee_exceptions_MOD_ieee_get_flag",
                                               "__ieee_exceptions_MOD_ieee_get_status"};
constexpr std::string_view cReaders[] = {"fetestexcept", "fegetexceptflag"};

bool isOurs(const LoadedObject &object) {
  return object.isProgram() || object.needs("libf90cuda.so") ||
         object.holds(reinterpret_cast<const void *>(&isOurs));
}

/// A static library's routine is there only if something calls it.
bool holdsReader(const LoadedObject &object) {
  return object.holds(reinterpret_cast<const void *>(&__ieee_exceptions_MOD_ieee_get_flag)) ||
         object.holds(reinterpret_cast<const void *>(&fetestexcept)) ||
         object.holds(reinterpret_cast<const void *>(&fegetexceptflag));
}

} // namespace

unsigned startingModes() {
  static const unsigned modes =
      defaultModes | ((controlAndStatus() & flushModes) == flushModes ? flushModes : 0);
  return modes;
}

bool mayReadExceptionFlags(std::span<const LoadedObject> all) {
  std::vector<LoadedObject> ours;
  std::ranges::copy_if(all, std::back_inserter(ours), isOurs);
  // Libraries that are further away, such as NumPy or a GPU driver's compiler, test their own arithmetic.
  const auto isCalledByUs = [&](const LoadedObject &object) {
    return !object.fileName().starts_with("libquadmath") &&
           std::ranges::any_of(ours, [&](const LoadedObject &user) { return user.needs(object.fileName()); });
  };
  return std::ranges::any_of(ours, holdsReader) || std::ranges::any_of(all, [&](const LoadedObject &object) {
           const bool isNear = isOurs(object) || isCalledByUs(object);
           return (isNear && object.importsAny(cReaders)) ||
                  ((isNear || object.needs("libgfortran")) && object.importsAny(fortranReaders));
         });
}

} // namespace f90cuda::runtime
