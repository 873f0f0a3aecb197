#include "host/write/interface_module.h"

#include "f90cuda/abi/notices.h"
#include "support/strings.h"

#include <llvm/Support/FormatVariadic.h>

#include <algorithm>
#include <sstream>

namespace f90cuda::host {
namespace {

enum class ModulePart : std::uint8_t { Variables, Interfaces, Procedures };

struct ModuleEntity {
  ModulePart part;
  std::string text;
  std::vector<std::string> needs;
};

std::string boundTo(const std::string &name) { return "bind(c, name='" + runtimeSymbol(name) + "')"; }
std::string spelled(Caller caller) { return std::to_string(static_cast<int>(caller)); }

// The flags are VOLATILE because gfortran believes that a PURE function leaves them alone.
ModuleEntity flag(const std::string &name, int kind) {
  return {ModulePart::Variables,
          "integer(" + std::to_string(kind) + "), " + boundTo(name) + ", volatile :: f90cuda_" + name};
}

// Every interface claims to be PURE, so that it can be used in PURE procedures and in DO CONCURRENT.
ModuleEntity routine(const std::string &name, const std::string &dummies = "",
                     const std::string &type = "integer(8), value") {
  return {ModulePart::Interfaces, "pure subroutine f90cuda_" + name + "(" + dummies + ") " + boundTo(name) +
                                      "\n" + (dummies.empty() ? "" : "  " + type + " :: " + dummies + "\n") +
                                      "end subroutine"};
}

/// TARGET tells gfortran that the addresses among the corners escape.
ModuleEntity strided(const std::string &name, const std::string &more = "") {
  return {ModulePart::Interfaces, "pure subroutine f90cuda_" + name + "_strided(bytes, n, corners" + more +
                                      ") " + boundTo(name + "_strided") +
                                      "\n  integer(8), value :: bytes, n" + more +
                                      "\n  integer(8), target, intent(in) :: corners(*)\nend subroutine"};
}

const std::map<std::string, ModuleEntity> &entities() {
  static const std::map<std::string, ModuleEntity> table{
      {"resident", flag("resident", 4)},
      {"tracking", flag("tracking", 4)},
      {"caller", flag("caller", 4)},
      {"entered",
       {ModulePart::Variables, "integer(8), " + boundTo("token") + ", volatile :: f90cuda_entered"}},
      {"least_work", flag("least_work", 8)},
      {"read", routine("read", "first, last")},
      {"write", routine("write", "first, last")},
      {"read_around", routine("read_around", "first, last")},
      {"write_around", routine("write_around", "first, last")},
      {"hold", routine("hold", "first, last, how")},
      {"hold_strided", strided("hold", ", how")},
      {"may_store", routine("may_store", "first, last")},
      {"may_store_strided", strided("may_store")},
      {"may_be_handle", routine("may_be_handle", "first, last")},
      {"read_bounds", routine("read_bounds")},
      {"overwrite", routine("overwrite", "first, last")},
      {"result", routine("result", "first, last, token")},
      {"result_part", routine("result_part", "first, last, token")},
      {"foresees", flag("foresees", 4)},
      {"progress",
       {ModulePart::Interfaces, "pure subroutine f90cuda_progress(count, limits) " + boundTo("progress") + R"(
  integer(8), value :: count
  real(8), intent(in) :: limits(*)
end subroutine)"}},
      {"undefined", routine("undefined", "first, last")},
      {"undefined_strided", strided("undefined")},
      {"copy", routine("copy", "first, last, to")},
      {"original_is_threaded", routine("original_is_threaded")},
      {"calling_when", routine("calling_when", "aware, caller", "integer(4), value")},
      {"declare", routine("declare", "first, last")},
      {"declare_static",
       {ModulePart::Interfaces,
        "pure subroutine f90cuda_declare_static(first, last, done) " + boundTo("declare_static") + R"(
  integer(8), value :: first, last
  integer(4), target, intent(in) :: done
end subroutine)"}},
      {"scope_end", routine("scope_end", "first, last")},
      {"write_all", routine("write_all")},
      {"wait", routine("wait")},
      {"start", routine("start")},
      {"calling", routine("calling", "caller", "integer(4), value")},
      {"enter", routine("enter")},
      {"leave", routine("leave", "token")},
      {"lend", routine("lend", "first, last")},
      {"lend_strided", strided("lend")},
      {"lend_all", routine("lend_all")},
      {"lend_unknown_memory", routine("lend_unknown_memory")},
      {"foreign_callback", routine("foreign_callback")},
      {"message", routine("message", "words", "integer(8), dimension(*), target, intent(in)")},
      {"requests", routine("requests", "action, first, count")},
      {"requests_done", routine("requests_done")},
      {"compare", routine("compare", "words", "integer(8), dimension(*), intent(in)")},
      {"read_strided", strided("read")},
      {"write_strided", strided("write")},
      {"address", {ModulePart::Interfaces, "pure function f90cuda_address(object) " + boundTo("address") + R"(
!GCC$ ATTRIBUTES NO_ARG_CHECK :: object
  integer(4), target, intent(in) :: object
  integer(8) :: f90cuda_address
end function)"}},
      {"is_readable",
       {ModulePart::Interfaces, "pure function f90cuda_is_readable(address) " + boundTo("is_readable") + R"(
  integer(8), value :: address
  integer(4) :: f90cuda_is_readable
end function)"}},
      // NO_ARG_CHECK refuses a type that has bindings.
      {"object_address",
       {ModulePart::Procedures,
        R"(pure function f90cuda_object_address(object)
  class(*), target, intent(in) :: object
  integer(8) :: f90cuda_object_address
  f90cuda_object_address = f90cuda_address(object)
end function)",
        {"address"}}},
      // These two are defined in linkage.cpp.
      {"is_aware", {ModulePart::Interfaces, R"(pure module function f90cuda_is_aware(address, actuals)
  integer(8), value :: address, actuals
  logical :: f90cuda_is_aware
end function)"}},
      {"has_aware_bindings",
       {ModulePart::Interfaces, R"(pure module function f90cuda_has_aware_bindings(object)
  class(*), intent(in) :: object
  logical :: f90cuda_has_aware_bindings
end function)"}},
      // In Fortran, so that gfortran can inline the tests, and mostly make no call.
      {"calling_if",
       {ModulePart::Procedures,
        R"(pure subroutine f90cuda_calling_if(aware, caller)
  logical, value :: aware
  integer(4), value :: caller
  if (.not. aware) caller = )" +
            spelled(Caller::Foreign) + R"(_4
  if (caller /= f90cuda_caller .or. caller == )" +
            spelled(Caller::WithTemporaries) + " .or. caller >= " + spelled(Caller::PassingOn) +
            R"() call f90cuda_calling(caller)
  if (f90cuda_resident /= 0) call f90cuda_read_bounds()
end subroutine)",
        {"caller", "calling", "resident", "read_bounds"}}}};
  return table;
}

/// An allocatable array may have gaps between its columns: see HostData::mayHaveGaps. Without the INTRINSIC
/// statement here, gfortran drops the module's own for SIZE.
constexpr const char *arrayRoutines = R"(pure subroutine f90cuda_copy{0}(to, from)
  {1}, target, intent(inout) :: to({2})
  {1}, target, intent(in) :: from({2})
  intrinsic :: size, storage_size
  integer(8) :: first, last, bytes
  if (size(from, kind=8) == 0) return
  bytes = storage_size(from, 8)/8
  first = f90cuda_address(from({3}))
  last = f90cuda_address(from({4})) + bytes
  if (last - first == bytes*size(from, kind=8)) then
    call f90cuda_copy(first, last, f90cuda_address(to({3})))
  else
    call f90cuda_read(first, last)
    to = from
  end if
end subroutine
pure subroutine f90cuda_keep{0}(to, from)
  {1}, allocatable, target, intent(out) :: to({2})
  {1}, target, intent(in) :: from({2})
  intrinsic :: size
  allocate (to({4}))
  call f90cuda_copy{0}(to, from)
end subroutine)";

std::string arrayRoutinesFor(std::size_t number, const std::string &type, int rank) {
  std::vector<std::string> extents(rank);
  for (int d = 0; d < rank; ++d) extents[d] = "size(from, " + std::to_string(d + 1) + ", 8)";
  const auto each = [&](const char *text) { return support::joined(std::vector<std::string>(rank, text)); };
  return llvm::formatv(arrayRoutines, number, type, each(":"), each("1"), support::joined(extents));
}

void appendText(Lines &lines, const std::string &text, const std::string &indent) {
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);) lines.push_back(indent + line);
}

template <class Item> int indexIn(std::vector<Item> &list, const Item &item) {
  if (std::ranges::find(list, item) == list.end()) list.push_back(item);
  return static_cast<int>(std::ranges::find(list, item) - list.begin()) + 1;
}

} // namespace

InterfaceModule::InterfaceModule(const std::string &unit) : needs_{.unit = unit} {
  constexpr std::size_t longestName = 63;
  const std::string prefix = "f90cuda_unit_";
  const bool fits = prefix.size() + unit.size() <= longestName;
  needs_.module = prefix + (fits ? unit : std::to_string(std::hash<std::string>{}(unit)));
}

std::string InterfaceModule::require(const std::string &entity) {
  if (entity != "markers" && entity != "declared" && needs_.entities.insert(entity).second)
    for (const std::string &needed : entities().at(entity).needs) require(needed);
  return "f90cuda_" + entity;
}

std::string InterfaceModule::requireLauncher(const std::string &symbol) {
  return "f90cuda_region" + std::to_string(indexIn(launchers_, symbol));
}

std::string InterfaceModule::requireWeight(const std::string &launcher) {
  return "f90cuda_weight" + std::to_string(indexIn(needs_.waitingLaunchers, launcher));
}

std::string InterfaceModule::requireArrayRoutine(const std::string &name, const std::string &type, int rank) {
  for (const char *needed : {"address", "copy", "read"}) require(needed);
  return "f90cuda_" + name + std::to_string(indexIn(arrayTypes_, {type, rank}));
}

int InterfaceModule::markerIndex(const MarkerKey &callee) { return indexIn(needs_.callees, callee); }

int InterfaceModule::actualsIndex(const std::string &letters) { return indexIn(needs_.actuals, letters); }

Lines InterfaceModule::module() const {
  if (needs_.entities.empty() && intrinsics_.empty()) return {};
  Lines lines{"module " + needs_.module, "  implicit none"};
  const auto appendPart = [&](ModulePart part, const std::string &indent) {
    for (const std::string &name : needs_.entities)
      if (const ModuleEntity &entity = entities().at(name); entity.part == part)
        appendText(lines, entity.text, indent);
  };
  for (const std::string &name : intrinsics_) lines.push_back("  intrinsic :: " + name);
  appendPart(ModulePart::Variables, "  ");
  if (!needs_.callees.empty())
    lines.push_back("  integer(4), bind(c, name='" + needs_.markersSymbol() + "') :: f90cuda_markers(" +
                    std::to_string(needs_.callees.size()) + ")");
  if (needs_.flags > 0)
    lines.push_back("  integer(4), bind(c, name='" + needs_.flagsSymbol() + "') :: f90cuda_declared(" +
                    std::to_string(needs_.flags) + ")");
  for (std::size_t i = 0; i < needs_.waitingLaunchers.size(); ++i)
    lines.push_back("  integer(4), bind(c, name='" + weightSymbol(needs_.waitingLaunchers[i]) +
                    "') :: f90cuda_weight" + std::to_string(i + 1));
  lines.emplace_back("  interface");
  appendPart(ModulePart::Interfaces, "    ");
  for (std::size_t i = 0; i < launchers_.size(); ++i)
    appendText(lines,
               "pure subroutine f90cuda_region" + std::to_string(i + 1) + "(words, status) bind(c, name='" +
                   launchers_[i] + R"(')
  integer(8), target, intent(inout) :: words(*)
  integer(4), intent(inout) :: status
end subroutine)",
               "    ");
  lines.insert(lines.end(), {"  end interface", "contains"});
  appendPart(ModulePart::Procedures, "  ");
  for (std::size_t i = 0; i < arrayTypes_.size(); ++i)
    appendText(lines, arrayRoutinesFor(i + 1, arrayTypes_[i].first, arrayTypes_[i].second), "  ");
  if (lines.back() == "contains") lines.pop_back();
  lines.emplace_back("end module");
  return lines;
}

} // namespace f90cuda::host
