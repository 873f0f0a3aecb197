// The part of Snippets that writes a LibraryCall.
#include "host/write/snippets.h"

#include "f90cuda/abi/notices.h"
#include "ir/build.h"
#include "support/strings.h"

namespace f90cuda::host {
using namespace facts;

std::string Snippets::message(const BufferPlan &buffer) {
  const auto value = [&](const ir::ExprPtr &expr, const char *otherwise = "0") {
    return expr ? printer_.anyKind(expr) : otherwise;
  };
  const auto address = [&](const Path &path) { return path.empty() ? "0" : beginOf(path); };
  std::vector<std::string> words(sizeof(Message) / sizeof(std::int64_t));
  const auto word = [&](std::size_t offset) -> std::string & { return words[offset / sizeof(std::int64_t)]; };
  word(offsetof(Message, flags)) = std::to_string(buffer.flags);
  word(offsetof(Message, address)) = address(buffer.start);
  word(offsetof(Message, end)) = buffer.rest ? endOf(*buffer.rest) : "0";
  word(offsetof(Message, count)) = value(buffer.count, "-1");
  word(offsetof(Message, type)) = value(buffer.type);
  word(offsetof(Message, communicator)) = value(buffer.communicator);
  word(offsetof(Message, root)) = value(buffer.root);
  word(offsetof(Message, otherType)) = value(buffer.otherType);
  word(offsetof(Message, counts)) = address(buffer.counts);
  word(offsetof(Message, displacements)) = address(buffer.displacements);
  return call("message", "[integer(8) :: " + support::joined(words) + "]");
}

std::string Snippets::requests(const RequestPlan &requests) {
  const std::string action = std::to_string(static_cast<int>(requests.action)) + "_8, ";
  if (requests.start.empty()) return call("requests", action + "0_8, 0_8");
  std::string address = beginOf(requests.start);
  if (requests.ifContiguous)
    address =
        names_.intrinsic("merge") + "(0_8, " + address + ", " + scatteredTest(requests.ifContiguous) + ")";
  return call("requests",
              action + address + ", " + printer_.print(ir::convert(requests.count, ir::indexType)));
}

// Buffers are lent even where the routine is not known to be the library's: it may be a wrapper.
std::string Snippets::isNotAware(const std::string &symbol) {
  return markerIsNot({symbol}, Marker::Aware) + " .and. " +
         markerIsNot({symbol}, Marker::ReadsLeadingElements);
}

std::string Snippets::isNotLibrary(const std::string &symbol) {
  const std::string test = markerIsNot({symbol}, Marker::Library);
  return findRoutine(symbol)->isServed ? test + " .and. " + markerIsNot({symbol}, Marker::Served) : test;
}

std::string Snippets::markerIsNot(const MarkerKey &callee, Marker value) {
  return names_.marker(callee) + " /= " + std::to_string(static_cast<int>(value));
}

void Snippets::addLibraryCall(std::vector<Guarded> &statements, const LibraryCall &library) {
  const auto add = [&](Guarded statement, bool onlyIfResident = false) {
    if (onlyIfResident) statement.guards.insert(statement.guards.begin(), flagIsSet("resident"));
    statement.guards.insert(statement.guards.begin(), isNotAware(library.symbol));
    statements.push_back(std::move(statement));
  };
  for (const Notice &argument : library.arguments) add(notice(argument), true);
  for (const Notice &argument : library.unlessServed) {
    Guarded statement = notice(argument);
    statement.guards.insert(statement.guards.begin(), markerIsNot({library.symbol}, Marker::Served));
    add(std::move(statement), true);
  }
  for (const Notice &element : library.unlessLibrary) {
    Guarded statement = notice(element);
    statement.guards.insert(statement.guards.begin(), {flagIsSet("resident"), isNotLibrary(library.symbol)});
    statements.push_back(std::move(statement));
  }
  // A request may still be open when a device is first used.
  for (const BufferPlan &buffer : library.buffers) add({{}, message(buffer)}, !library.requests);
  if (library.requests) add({{}, requests(*library.requests)});
  for (const Notice &argument : library.kept) add(notice(argument, "lend"));
  if (library.keepsEverything) add({{}, call("lend_all")});
  if (library.shares) add({{}, call("lend_unknown_memory")});
  if (library.keepsForeignCallback) add({{}, call("foreign_callback")});
  for (const std::string &callback : library.keptCallbacks)
    add({{isNotAware(callback)}, call("foreign_callback")});
}

/// A served routine keeps to the host under Caller::Library.
void Snippets::addHostOnlyCalls(std::vector<Guarded> &statements, const CallPlan &calling) {
  const auto add = [&](const std::string &symbol, const ir::ExprPtr &ifScattered) {
    Guarded &statement = statements.emplace_back(foreignIf(ifScattered, true));
    statement.guards.insert(statement.guards.begin(), markerIs({symbol}, Marker::Served));
    statement.statement = call("calling", std::to_string(static_cast<int>(Caller::Library)) + "_4");
  };
  for (const LibraryCall &library : calling.libraries)
    if (library.staysOnHost) add(library.symbol, nullptr);
  for (const auto &[array, symbol] : calling.foreignIfScattered)
    if (!symbol.empty() && findRoutine(symbol)->isServed) add(symbol, array);
}

Lines Snippets::afterCalls(const CallPlan &calling) {
  std::vector<Guarded> statements;
  for (const LibraryCall &library : calling.libraries)
    if (library.requests) statements.push_back({{isNotAware(library.symbol)}, call("requests_done")});
  return nest(statements);
}

} // namespace f90cuda::host
