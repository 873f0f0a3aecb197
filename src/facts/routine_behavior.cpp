#include "facts/routine_behavior.h"

#include "facts/library_table.h"

#include <algorithm>
#include <array>
#include <string_view>

namespace f90cuda::facts {
namespace {

using namespace std::string_view_literals;

constexpr std::array inquiries{"allocated"sv,       "associated"sv, "bit_size"sv,      "c_funloc"sv,
                               "c_loc"sv,           "c_sizeof"sv,   "digits"sv,        "epsilon"sv,
                               "extends_type_of"sv, "huge"sv,       "is_contiguous"sv, "kind"sv,
                               "lbound"sv,          "len"sv,        "loc"sv,           "maxexponent"sv,
                               "minexponent"sv,     "new_line"sv,   "null"sv,          "precision"sv,
                               "present"sv,         "radix"sv,      "range"sv,         "rank"sv,
                               "same_type_as"sv,    "shape"sv,      "size"sv,          "sizeof"sv,
                               "storage_size"sv,    "tiny"sv,       "ubound"sv};

constexpr std::array rebinders{"move_alloc"sv, "c_f_procpointer"sv};

constexpr std::array timers{"cpu_time"sv,     "date_and_time"sv, "dsecnds"sv, "dtime"sv,  "etime"sv,
                            "itime"sv,        "mclock"sv,        "mclock8"sv, "secnds"sv, "second"sv,
                            "system_clock"sv, "time"sv,          "time8"sv,   "timef"sv};

/// The GNU functions that store into an argument. No standard function does.
constexpr std::array writingFunctions{"fget"sv,   "fgetc"sv, "fstat"sv, "getcwd"sv,
                                      "hostnm"sv, "lstat"sv, "stat"sv};

constexpr std::array cheapIntrinsics{"abs"sv,   "ceiling"sv, "floor"sv,  "iand"sv, "ieor"sv, "ior"sv,
                                     "ishft"sv, "max"sv,     "merge"sv,  "min"sv,  "mod"sv,  "modulo"sv,
                                     "nint"sv,  "shiftl"sv,  "shiftr"sv, "sign"sv};

bool isIn(const auto &names, const std::string &name) {
  return std::ranges::find(names, name) != names.end();
}

Behavior libraryBehavior(const ir::Expr &call) {
  const ir::Procedure *procedure = call.procedure;
  if (call.callee || !procedure || procedure->hasBody || procedure->end != ir::noStatement)
    return Behavior::Unknown;
  const LibraryRoutine *routine = findRoutine(procedure->symbol);
  if (routine && routine->reach == LibraryRoutine::Reach::Clock) return Behavior::Times;
  return routine && routine->reach == LibraryRoutine::Reach::Query ? Behavior::Writes : Behavior::Unknown;
}

} // namespace

Behavior behaviorOf(const ir::Expr &reference, bool isSubroutine) {
  if (reference.op == ir::Op::Call) return libraryBehavior(reference);
  if (isIn(inquiries, reference.name)) return Behavior::Inquires;
  if (isIn(rebinders, reference.name)) return Behavior::Rebinds;
  if (isIn(timers, reference.name)) return Behavior::Times;
  return isSubroutine || isIn(writingFunctions, reference.name) ? Behavior::Writes : Behavior::Reads;
}

bool isCheapIntrinsic(const std::string &name) { return isIn(cheapIntrinsics, name); }

} // namespace f90cuda::facts
