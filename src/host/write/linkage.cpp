#include "host/write/linkage.h"

#include "f90cuda/abi/launch_status.h"
#include "f90cuda/abi/units.h"
#include "facts/library_table.h"
#include "facts/type_properties.h"
#include "host/plan/signatures.h"
#include "ir/walk.h"
#include "store/side_file.h"

#include <algorithm>
#include <sstream>

namespace f90cuda::host {
using namespace facts;
using namespace ir;
namespace {

std::string quoted(const std::string &text) { return "\"" + text + "\""; }
std::string spelled(bool value) { return value ? "true" : "false"; }

std::string textHashOf(const Source &source, const Procedure &procedure) {
  std::string text;
  for (StatementId id = procedure.header; id != noStatement && id < procedure.end; ++id)
    text += source.statements[id].text + "\n";
  return std::to_string(std::hash<std::string>{}(text)) + "UL";
}

/// Symbols are given by asm labels, because a Fortran name need not be a C++ one.
class LinkageWriter {
public:
  LinkageWriter(const Program &program, const FileSummary &file, const LinkageNeeds &needs)
      : program_(program), file_(file), needs_(needs), callees_(needs.callees) {}

  std::string write() {
    findReferences();
    for (const Procedure &procedure : program_.procedures)
      if (isDefinedHere(procedure)) define(procedure);
    if (procedures_.empty() && needs_.entities.empty() && !hasForeignCode_ && !hasAsynchronousData())
      return {};
    std::vector<std::string> callees(callees_.size());
    std::ranges::transform(callees_, callees.begin(), [&](const MarkerKey &key) { return calleeEntry(key); });
    const std::string tables = list("OwnProcedure", "procedures", procedures_) + ", " +
                               list("Callee", "callees", callees) + ", markers, " +
                               list("CommonBytes", "blocks", commonBlocks()) + ", " +
                               list("CommonBytes", "bounds", bounds_);
    integers("markers", needs_.markersSymbol(), callees.size());
    if (needs_.flags > 0) integers("declared", needs_.flagsSymbol(), needs_.flags);
    out_ << "static Unit unit{" << tables << ", " << spelled(hasMain_) << ", " << spelled(hasForeignCode_)
         << ", " << spelled(hasRecursion_) << ", nullptr};\n";
    writeLoading();
    writeLookUps();
    for (const std::string &launcher : needs_.waitingLaunchers)
      out_ << "extern \"C\" __attribute__((weak)) void " << launcher
           << "(long *, int *status) { *status = " << declined << "; }\n";
    return "#include \"f90cuda/units.h\"\n\nnamespace " + needs_.module + " {\nusing namespace f90cuda;\n" +
           out_.str() + "} // namespace " + needs_.module + "\n";
  }

private:
  bool hasAsynchronousData() const {
    return std::ranges::any_of(program_.source.words,
                               [](const std::string &word) { return word.starts_with("asynchronous"); });
  }

  /// Declares a weak symbol, and returns its address in C++.
  std::string weak(const std::string &symbol, const std::string &type = "char",
                   const std::string &value = "") {
    const auto [entry, isNew] = names_.try_emplace(symbol, "symbol" + std::to_string(names_.size() + 1));
    if (isNew)
      out_ << "extern const " << type << " " << entry->second << " __asm__(" << quoted(symbol)
           << ") __attribute__((weak" << (value.empty() ? "))" : ", visibility(\"default\"))) = " + value)
           << ";\n";
    return "&" + entry->second;
  }

  /// Returns the Items.
  std::string list(const std::string &type, const std::string &name,
                   const std::vector<std::string> &entries) {
    if (entries.empty()) return "{}";
    out_ << "static const " << type << " " << name << "[] = {\n";
    for (const std::string &entry : entries) out_ << "    {" << entry << "},\n";
    out_ << "};\n";
    return "{" + name + ", " + name + " + " + std::to_string(entries.size()) + "}";
  }

  void integers(const std::string &name, const std::string &symbol, std::size_t count) {
    out_ << "alignas(64) int " << name << "[" << std::max<std::size_t>(count, 1) << "] __asm__("
         << quoted(symbol) << ") = {};\n";
  }

  /// A procedure that is only passed on is listed too, so that the runtime hears of foreign code.
  void findReferences() {
    for (const Procedure *procedure : file_.translated())
      walkExprs(procedure->body, [&](const ExprPtr &node) {
        const Procedure *named = node->procedure;
        if (!named || node->callee) return;
        if (isDefinedHere(*named)) calledHere_.insert(named);
        if (isDefinedHere(*named) || named->symbol.empty()) return;
        if (std::ranges::find(callees_, named->symbol, &MarkerKey::symbol) == callees_.end())
          callees_.push_back({named->symbol, ""});
      });
  }

  void define(const Procedure &procedure) {
    const bool isTranslated = std::ranges::count(file_.translated(), &procedure) != 0;
    hasForeignCode_ |= !isTranslated;
    hasRecursion_ |= isTranslated && procedure.recursive;
    hasMain_ |= isTranslated && procedure.kind == ProcedureKind::Main;
    if (procedure.kind == ProcedureKind::Main) return;
    Marker marker = Marker::Foreign;
    if (file_.isAware(procedure)) {
      const EntryReads &reads = file_.entryReadsOf(procedure);
      for (const Variable *bound : reads.inCommon)
        if (!bound->isVolatile)
          bounds_.push_back(weak(bound->commonSymbol) + ", " + std::to_string(bound->commonOffset) + ", " +
                            std::to_string(bound->type.bytes()));
      marker = reads.leadingElements ? Marker::ReadsLeadingElements : Marker::Aware;
    }
    if (procedure.symbol.empty() || !procedure.hasBody) return;
    const bool mayBeInlined = procedure.kind == ProcedureKind::Module;
    if (mayBeInlined) weak(bodySymbol(procedure.symbol, store::fingerprintOf(procedure)), "char", "1");
    const std::string hash = textHashOf(program_.source, procedure);
    const std::string definition = "{Marker(" + std::to_string(static_cast<int>(marker)) + "), " +
                                   spelled(!file_.mayOffload(procedure)) + ", " + weak(procedure.symbol) +
                                   ", " + quoted(dummyLetters(procedure)) + ", " + hash + "}";
    procedures_.push_back(weak(markerSymbol(procedure.symbol), "Definition", definition) + ", " + hash +
                          ", " + spelled(mayBeInlined || calledHere_.contains(&procedure)));
  }

  std::string calleeEntry(const MarkerKey &callee) {
    std::string entry = quoted(callee.symbol) + ", " + weak(markerSymbol(callee.symbol), "Definition") +
                        ", " + quoted(callee.actuals) + ", " + spelled(callee.asksIfQuiet);
    const LibraryRoutine *routine = findRoutine(callee.symbol);
    if (!routine) return entry + ", nullptr, false, nullptr, nullptr";
    const bool checksOrigin = !routine->files.empty() && !routine->isTrustedByName();
    const std::string witness = checksOrigin ? routine->witnessOf(callee.symbol) : "";
    return entry + ", " + quoted(checksOrigin ? routine->files : "") + ", " +
           spelled(routine->reach == LibraryRoutine::Reach::Arguments) + ", " +
           (checksOrigin ? weak(callee.symbol) : "nullptr") + ", " +
           (witness.empty() ? "nullptr" : weak(witness));
  }

  /// A THREADPRIVATE block, which counts as volatile, has no one address.
  std::vector<std::string> commonBlocks() {
    std::map<std::string, double> ends;
    std::set<std::string> leftOut;
    for (const Variable &variable : program_.variables) {
      if (variable.storage != Storage::Common || variable.commonSymbol.empty()) continue;
      if (variable.isVolatile) leftOut.insert(variable.commonSymbol);
      double &end = ends[variable.commonSymbol];
      end = std::max(end, static_cast<double>(variable.commonOffset) +
                              (variable.isIndirect() ? 0 : bytesOf(variable)));
    }
    std::vector<std::string> entries;
    for (const auto &[symbol, end] : ends)
      if (!leftOut.contains(symbol))
        entries.push_back(weak(symbol) + ", 0, " + std::to_string(static_cast<std::int64_t>(end)));
    return entries;
  }

  /// A file that asks nothing of the runtime links without it.
  void writeLoading() {
    const bool isOptional = needs_.entities.empty();
    if (isOptional)
      out_ << "#pragma weak " << runtimeSymbol("load") << "\n#pragma weak " << runtimeSymbol("unload")
           << "\n";
    for (const auto &[when, name] : {std::pair{"constructor", "load"}, {"destructor", "unload"}})
      out_ << "__attribute__((" << when << "(101))) static void " << name << "() { "
           << (isOptional ? "if (" + runtimeSymbol("load") + ") " : "") << runtimeSymbol(name)
           << "(&unit); }\n";
    if (!hasAsynchronousData()) return;
    const std::string announce = runtimeSymbol("asynchronous_data");
    out_ << "extern \"C\" __attribute__((weak)) void " << announce << "();\n"
         << "__attribute__((constructor(101))) static void announce() { if (" << announce << ") " << announce
         << "(); }\n";
  }

  /// The separate procedures of the interface module.
  void writeLookUps() {
    const auto define = [&](const std::string &name, const std::string &parameters,
                            const std::string &value) {
      if (!needs_.entities.contains(name)) return;
      out_ << "long " << name << "(" << parameters << ") __asm__("
           << quoted("__" + needs_.module + "_MOD_f90cuda_" + name) << ");\n"
           << "long " << name << "(" << parameters << ") { return " << runtimeSymbol(name) << "(" << value
           << "); }\n";
    };
    if (needs_.entities.contains("is_aware")) {
      out_ << "static const char *const actuals[] = {";
      for (const std::string &letters : needs_.actuals) out_ << quoted(letters) << ", ";
      out_ << "};\n";
    }
    define("is_aware", "const void *procedure, long call", "procedure, actuals[call - 1]");
    define("has_aware_bindings", "const void *const *object", "object[1]");
  }

  const Program &program_;
  const FileSummary &file_;
  const LinkageNeeds &needs_;
  std::vector<MarkerKey> callees_;
  std::set<const Procedure *> calledHere_;
  std::vector<std::string> procedures_;
  std::vector<std::string> bounds_;
  std::map<std::string, std::string> names_;
  std::ostringstream out_;
  bool hasMain_ = false;
  bool hasForeignCode_ = needs_.hidesCalls;
  bool hasRecursion_ = false;
};

} // namespace

std::string makeLinkage(const Program &program, const FileSummary &file, const LinkageNeeds &needs) {
  return LinkageWriter(program, file, needs).write();
}

} // namespace f90cuda::host
