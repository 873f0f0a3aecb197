// The translated files of this process: which of the procedures that they call are aware.
#include "entry/units.h"

#include "f90cuda/abi/notices.h"
#include "f90cuda/abi/units.h"
#include "memory/object_table.h"
#include "support/addresses.h"
#include "support/foreign_code.h"
#include "support/lock.h"
#include "support/this_process.h"

#include <atomic>
#include <cstring>
#include <dlfcn.h>
#include <fnmatch.h>
#include <string>
#include <sys/resource.h>
#include <utility>

namespace f90cuda::runtime {
namespace {

constinit Unit *units = nullptr;
constinit std::atomic<bool> anyBounds = false;

/// Whether the symbol still means the procedure that the marker describes. The dynamic loader prefers the
/// program's own version of a library's routine, which may have no marker.
bool isInForce(const Definition &definition) {
  return !definition.address || segmentOf(definition.address).file == segmentOf(&definition).file;
}

/// A library that binds its own symbols does not see them replaced, but its callers do.
bool isInForceFor(const Unit &caller, const Callee &callee) {
  const void *file = segmentOf(callee.definition).file;
  const void *found = file == segmentOf(&caller).file ? nullptr : dlsym(RTLD_DEFAULT, callee.symbol);
  return isInForce(*callee.definition) && (!found || segmentOf(found).file == file);
}

bool isFromLibrary(const Callee &callee) {
  if (*callee.libraries == '\0' || callee.witness) return true;
  const char *path = segmentOf(callee.address).path;
  const char *slash = std::strrchr(path, '/');
  for (const char *next = callee.libraries; *path != '\0' && *next != '\0'; next += std::strspn(next, " ")) {
    const std::string pattern(next, std::strcspn(next, " "));
    if (fnmatch(pattern.c_str(), slash ? slash + 1 : path, 0) == 0) return true;
    next += pattern.size();
  }
  return false;
}

Marker markerOf(const Unit &caller, const Callee &callee) {
  const Definition *definition = callee.definition;
  if (!definition) {
    ForeignCode::callsMpi |= callee.witness != nullptr;
    if (callee.libraries && isFromLibrary(callee))
      return callee.usesOnlyArguments ? Marker::Library : Marker::Foreign;
    ForeignCode::found();
    return Marker::Foreign;
  }
  if (definition->marker == Marker::Sealed) return Marker::Sealed;
  if (isInForceFor(caller, callee))
    return argumentsAgree(callee.actuals, definition->dummies) ? definition->marker : Marker::Foreign;
  ForeignCode::found();
  return Marker::Foreign;
}

Marker answerFor(const Unit &caller, const Callee &callee) {
  const Marker marker = markerOf(caller, callee);
  if (!callee.asksIfQuiet) return marker;
  const bool isAware = marker == Marker::Aware || marker == Marker::ReadsLeadingElements;
  return marker == Marker::Sealed || (isAware && callee.definition->isQuiet) ? Marker::Quiet
                                                                             : Marker::Foreign;
}

/// Null unless an aware procedure is there.
const Definition *definitionAt(const void *address) {
  for (const Unit *unit = units; unit; unit = unit->next)
    for (const OwnProcedure &procedure : unit->procedures)
      if (const Definition *definition = procedure.definition;
          definition->address == address && definition->marker == Marker::Aware && isInForce(*definition))
        return definition;
  return nullptr;
}

// gfortran's table of a type has seven fixed words and then the bindings, with nothing to mark their end.
// They end, at the latest, before a word that is neither null nor the address of code. Reading on into
// whatever follows can only make the type seem foreign.
[[gnu::no_sanitize_address]] bool bindsOnlyAware(const void *table) {
  constexpr int fixedWords = 7;
  constexpr int mostBindings = 8192;
  const auto *end = static_cast<const void *const *>(pointerTo(roundDown(segmentOf(table).span.end, 8)));
  const auto *first = static_cast<const void *const *>(table) + fixedWords;
  for (const auto *word = first; word < end && word < first + mostBindings; ++word)
    if (*word && !definitionAt(*word)) return !segmentOf(*word).isCode;
  return end != nullptr;
}

/// This thread's latest answers.
template <class Find> bool remembered(const void *subject, const void *detail, Find find) {
  struct Answer {
    const void *subject;
    const void *detail;
    bool yes;
  };
  static constinit thread_local Answer answers[61] = {};
  Answer &answer = answers[(addressOf(subject) + addressOf(detail)) % std::size(answers)];
  if (answer.subject != subject || answer.detail != detail) answer = {subject, detail, locked(find)};
  return answer.yes;
}

/// Foreign code may have exit handlers, which may use any data. The C library destroys a thread's own objects
/// before it runs any handler, however the program comes to end.
struct BeforeExitHandlers {
  ~BeforeExitHandlers() {
    if (ForeignCode::exists() && ForeignCode::mayHaveExitHandlers && !Lock::held()) f90cuda2_write_all();
  }
};

/// Guards and notices make frames larger, and a recursion that fitted gfortran's build must still fit.
void widenStack() {
  // The kernel leaves at least 128 MiB free below the stack.
  constexpr rlim_t room = 120 * mebibyte;
  if (rlimit limit{}; getrlimit(RLIMIT_STACK, &limit) == 0 && limit.rlim_cur < room) {
    limit.rlim_cur = std::min(room, limit.rlim_max);
    setrlimit(RLIMIT_STACK, &limit);
  }
}

Span spanOf(const CommonBytes &part) { return spanAt(part.block + part.offset, part.bytes); }

} // namespace

std::set<std::string> foreignCallees() {
  std::set<std::string> symbols;
  for (const Unit *unit = units; unit; unit = unit->next)
    for (const Callee &callee : unit->callees)
      if (!callee.asksIfQuiet &&
          static_cast<Marker>(unit->markers[&callee - unit->callees.first]) == Marker::Foreign)
        symbols.insert(callee.symbol);
  return symbols;
}

bool markAsServed(const int *markers, const char *symbol) {
  const Unit *unit = units;
  while (unit && unit->markers != markers) unit = unit->next;
  if (!unit) return false;
  bool isServed = false;
  for (const Callee &callee : unit->callees)
    if (std::strcmp(callee.symbol, symbol) == 0 && !callee.asksIfQuiet && !callee.definition &&
        callee.address && isFromLibrary(callee)) {
      unit->markers[&callee - unit->callees.first] = static_cast<int>(Marker::Served);
      isServed = true;
    }
  return isServed;
}

} // namespace f90cuda::runtime

using namespace f90cuda;
using namespace f90cuda::runtime;

void f90cuda2_load(Unit *unit) {
  locked([&] {
    unit->next = std::exchange(units, unit);
    if (unit->hasMain) ForeignCode::mainIsTranslated();
    if (unit->hasForeignCode) ForeignCode::found();
    if (unit->hasRecursion) widenStack();
    if (onInitialThread()) static thread_local const BeforeExitHandlers atExit;
    if (unit->bounds.first) anyBounds = true;
    for (const CommonBytes &block : unit->blocks)
      if (block.block) knownObjects().declareCommon(spanOf(block));
    for (const auto &[definition, textHash, isAssumed] : unit->procedures)
      if (isAssumed && (definition->textHash != textHash || !isInForce(*definition)))
        f90cuda2_routine_replaced();
    int *marker = unit->markers;
    for (const Callee &callee : unit->callees) *marker++ = static_cast<int>(answerFor(*unit, callee));
  });
}

void f90cuda2_unload(Unit *unit) {
  const Lock lock;
  Unit **link = &units;
  while (*link != unit) link = &(*link)->next;
  *link = unit->next;
}

void f90cuda2_foreign_code() { locked(ForeignCode::found); }

void f90cuda2_no_exit_handlers() { ForeignCode::mayHaveExitHandlers = false; }

void f90cuda2_routine_replaced() {
  const Lock lock;
  f90cuda2_write_all();
  if (!std::exchange(ForeignCode::replacesARoutine, true))
    warn("another definition replaces a routine that translated code relies on, so all loops run as written: "
         "put routines that may be replaced in files of their own, outside modules");
}

bool f90cuda2_is_aware(const void *procedure, const char *actuals) {
  return remembered(procedure, actuals, [&] {
    const Definition *definition = procedure ? definitionAt(procedure) : nullptr;
    return definition && argumentsAgree(actuals, definition->dummies);
  });
}

bool f90cuda2_has_aware_bindings(const void *table) {
  return remembered(table, nullptr, [&] { return bindsOnlyAware(table); });
}

void f90cuda2_read_bounds() {
  if (!anyBounds.load(std::memory_order_relaxed)) return;
  for (const Unit *unit = units; unit; unit = unit->next)
    for (const CommonBytes &bound : unit->bounds) {
      const Span span = spanOf(bound);
      f90cuda2_read(static_cast<std::int64_t>(span.begin),
                    bound.block ? static_cast<std::int64_t>(span.end) : INT64_MAX);
    }
}
