#include "host/linkage.h"

#include "libraries/table.h"
#include "modules/modules.h"

#include <sstream>
#include <utility>

namespace f90cuda::host {
using namespace ir;
namespace {

constexpr const char *registry = R"(
// Each loaded file lists its aware procedures, and the bytes of COMMON that their declarations read.
struct Entry {
  const char *address;
  long offset, bytes;
};
struct List {
  const Entry *begin, *end;
  List *next;
};
List *procedureLists __asm__("f90cuda1_procedure_lists") __attribute__((weak, visibility("default")));
List *boundLists __asm__("f90cuda1_bound_lists") __attribute__((weak, visibility("default")));

struct Listing : List {
  List *&head;
  template <unsigned long count>
  Listing(List *&first, const Entry (&entries)[count]) : List{entries, entries + count, first}, head(first) { head = this; }
  ~Listing() {
    List **link = &head;
    while (*link != this) link = &(*link)->next;
    *link = next;
  }
};
)";

constexpr const char *readBounds = R"(
void readRange(long begin, long end) __asm__("f90cuda1_read");
void readBounds() __asm__("@read_bounds");
void readBounds() {
  for (const List *list = boundLists; list; list = list->next)
    for (const Entry *entry = list->begin; entry != list->end; ++entry) {
      const long begin = (long)entry->address + entry->offset;
      readRange(begin, entry->address ? begin + entry->bytes : __LONG_MAX__);
    }
}
)";

constexpr const char *lendAll = R"(
void lendAll() __asm__("f90cuda1_lend_all");
__attribute__((constructor(101))) static void expectUnseenReceives() { lendAll(); }
)";

constexpr const char *lookUp = R"(
static bool isListed(unsigned long procedure) {
  for (const List *list = procedureLists; list; list = list->next)
    for (const Entry *entry = list->begin; entry != list->end; ++entry)
      if ((unsigned long)entry->address == procedure) return true;
  return false;
}

// The latest answers, each in one word with its question.
static int remembered(unsigned long key, bool (*find)(unsigned long)) {
  static unsigned long answers[61];
  unsigned long *slot = &answers[key % 61];
  unsigned long answer = __atomic_load_n(slot, __ATOMIC_RELAXED);
  if (answer >> 1 != key) __atomic_store_n(slot, answer = key << 1 | find(key), __ATOMIC_RELAXED);
  return answer & 1;
}
)";

constexpr const char *isAwareProcedure = R"(
long isAwareProcedure(unsigned long address) __asm__("@is_aware");
long isAwareProcedure(unsigned long address) { return remembered(address, isListed); }
)";

// gfortran's table of a type has seven fixed words and then the bindings, with nothing to mark their end.
// Reading on into whatever follows can only make the type seem foreign.
constexpr const char *hasAwareBindings = R"(
struct Segment {
  unsigned long address, end;
  bool isCode;
};
static Segment segmentOf(unsigned long address) {
  Segment segment{address, 0, false};
  dl_iterate_phdr([](dl_phdr_info *object, size_t, void *data) {
    Segment &found = *static_cast<Segment *>(data);
    for (auto *header = object->dlpi_phdr; header != object->dlpi_phdr + object->dlpi_phnum; ++header) {
      const unsigned long begin = object->dlpi_addr + header->p_vaddr;
      if (header->p_type != PT_LOAD || found.address - begin >= header->p_memsz) continue;
      found = {found.address, begin + header->p_memsz, (header->p_flags & PF_X) != 0};
      return 1;
    }
    return 0;
  }, &segment);
  return segment;
}

// The bindings end, at the latest, before a word that is neither null nor the address of code.
__attribute__((no_sanitize_address)) static bool bindsOnlyListed(unsigned long table) {
  const auto *end = (const unsigned long *)(segmentOf(table).end & ~7UL);
  const auto *first = (const unsigned long *)table + 7;
  for (auto *word = first; word < end && word < first + 8192; ++word)
    if (*word != 0 && !isListed(*word)) return !segmentOf(*word).isCode;
  return end != nullptr;
}

long hasAwareBindings(const unsigned long *object) __asm__("@has_aware_bindings");
long hasAwareBindings(const unsigned long *object) { return remembered(object[1], bindsOnlyListed); }
)";

/// Symbols are given by asm labels, because a Fortran name need not be a C++ one.
class Writer {
public:
  explicit Writer(const LinkageNeeds &needs) : needs_(needs) {}

  /// Declares a weak symbol, and returns its name in C++.
  std::string weak(const std::string &symbol, const std::string &initializer = "") {
    const auto [entry, isNew] = names_.try_emplace(symbol, "symbol" + std::to_string(names_.size() + 1));
    if (isNew)
      out_ << "extern const char " << entry->second << " __asm__(\"" << symbol << "\") __attribute__((weak"
           << (initializer.empty() ? "))" : ", visibility(\"default\"))) = " + initializer) << ";\n";
    return entry->second;
  }

  void list(const std::string &name, const std::vector<std::string> &entries) {
    if (entries.empty()) return;
    out_ << "static const Entry " << name << "s[] = {";
    for (const std::string &entry : entries) out_ << "{" << entry << "}, ";
    out_ << "};\nstatic Listing " << name << "Listing __attribute__((init_priority(101)))(" << name
         << "Lists, " << name << "s);\n";
  }

  void markerTable() {
    if (needs_.callees.empty()) return;
    std::string body;
    for (std::size_t i = 0; i < needs_.callees.size(); ++i) {
      const std::string marker = weak("f90cuda1_marker_" + needs_.callees[i]);
      const std::string store = " markers[" + std::to_string(i) + "] = ";
      body += "  if (&" + marker + ")" + store + marker + ";\n";
      const libraries::Routine *routine = libraries::findRoutine(needs_.callees[i]);
      if (!routine || routine->reach != libraries::Routine::Reach::Arguments) continue;
      body += "  else" + originTest(needs_.callees[i], *routine) + store +
              std::to_string(static_cast<int>(Marker::Library)) + ";\n";
    }
    out_ << "// Until this table is filled, every callee in another file counts as foreign.\n"
         << "alignas(64) int markers[" << needs_.callees.size() << "] __asm__(\"" << needs_.table
         << "\") = {};\n"
         << "__attribute__((constructor(101))) static void readMarkers() {\n"
         << body << "}\n";
  }

  /// An @ stands for the prefix of the support module's symbols.
  void code(std::string text) {
    if (const std::size_t at = text.find('@'); at != std::string::npos)
      text.replace(at, 1, "__" + needs_.module + "_MOD_f90cuda_");
    out_ << text;
  }

  std::string text() const { return out_.str(); }

private:
  std::string originTest(const std::string &symbol, const libraries::Routine &routine) {
    if (routine.files.empty()) return "";
    if (!std::exchange(testsOrigins_, true))
      out_ << "bool isFrom(const void *address, const char *files) __asm__(\"f90cuda1_is_from\");\n";
    return " if (isFrom(&" + weak(symbol) + ", \"" + routine.files + "\"))";
  }

  const LinkageNeeds &needs_;
  std::map<std::string, std::string> names_;
  std::ostringstream out_;
  bool testsOrigins_ = false;
};

} // namespace

std::string makeLinkage(const Program &program, const Survey &survey, const LinkageNeeds &needs) {
  Writer writer(needs);
  std::vector<std::string> procedures;
  std::vector<std::string> bounds;
  for (const Procedure &procedure : program.procedures) {
    if (!isDefinedHere(procedure) || procedure.kind == ProcedureKind::Main) continue;
    if (procedure.kind == ProcedureKind::Module && procedure.hasBody && !procedure.symbol.empty())
      writer.weak("f90cuda1_body_" + procedure.symbol + "_" + modules::fingerprintOf(procedure), "1");
    if (!survey.isAware(procedure)) continue;
    const EntryReads &reads = survey.entryReadsOf(procedure);
    for (const Variable *bound : reads.inCommon)
      bounds.push_back("&" + writer.weak(bound->commonSymbol) + ", " + std::to_string(bound->commonOffset) +
                       ", " + std::to_string(bound->type.bytes()));
    if (procedure.symbol.empty()) continue;
    const Marker marker = reads.leadingElements ? Marker::ReadsLeadingElements : Marker::Aware;
    writer.weak("f90cuda1_marker_" + procedure.symbol, std::to_string(static_cast<int>(marker)));
    if (!reads.leadingElements) procedures.push_back("&" + writer.weak(procedure.symbol) + ", 0, 0");
  }
  writer.markerTable();
  if (survey.hasUnseenReceives()) writer.code(lendAll);

  const bool readsBounds = needs.entities.contains("read_bounds");
  const bool asksForProcedures = needs.entities.contains("is_aware");
  const bool asksForTypes = needs.entities.contains("has_aware_bindings");
  if (!procedures.empty() || !bounds.empty() || readsBounds || asksForProcedures || asksForTypes)
    writer.code(registry);
  writer.list("procedure", procedures);
  writer.list("bound", bounds);
  if (readsBounds) writer.code(readBounds);
  if (asksForProcedures || asksForTypes) writer.code(lookUp);
  if (asksForProcedures) writer.code(isAwareProcedure);
  if (asksForTypes) writer.code(hasAwareBindings);
  if (writer.text().empty()) return {};
  return (asksForTypes ? "#include <link.h>\n\nnamespace " : "namespace ") + needs.module + " {\n" +
         writer.text() + "} // namespace " + needs.module + "\n";
}

} // namespace f90cuda::host
