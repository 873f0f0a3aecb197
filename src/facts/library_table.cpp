#include "facts/library_table.h"

#include "support/files.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/GlobPattern.h>

#include <algorithm>
#include <cstdlib>
#include <map>
#include <memory>
#include <stdexcept>

namespace f90cuda::facts {
namespace {

using Reach = LibraryRoutine::Reach;
using Words = llvm::SmallVector<llvm::StringRef>;

constexpr const char *builtIn =
#include "libraries.inc"
    ;

Words wordsOf(llvm::StringRef text, llvm::StringRef separators = " \t\r") {
  Words words;
  llvm::SplitString(text, words, separators);
  return words;
}

/// A colon that ends a word is a word of its own.
Words wordsOfLine(llvm::StringRef line) {
  Words words;
  for (llvm::StringRef word : wordsOf(line.split('#').first)) {
    const bool hasColon = word.consume_back(":");
    if (!word.empty()) words.push_back(word);
    if (hasColon) words.emplace_back(":");
  }
  return words;
}

[[noreturn]] void refuse(const llvm::Twine &problem) { throw std::runtime_error(problem.str()); }

/// Reads `send` or `receive`, with what follows it after plus signs.
int bufferFlags(llvm::StringRef role) {
  static const std::map<llvm::StringRef, int> flags{
      {"send", 0}, {"receive", Message::Receives}, {"each", Message::PerRank}, {"root", Message::OnlyAtRoot}};
  int result = 0;
  for (const llvm::StringRef word : wordsOf(role, "+")) {
    if (!flags.contains(word)) refuse("'" + role + "' is not a role");
    result |= flags.at(word);
  }
  return result;
}

void addRole(LibraryRoutine &routine, llvm::StringRef role, std::size_t place) {
  static const std::map<llvm::StringRef, ArgumentIndex BufferRole::*> ofBuffers{
      {"count", &BufferRole::count},
      {"counts", &BufferRole::counts},
      {"displacements", &BufferRole::displacements},
      {"type", &BufferRole::type}};
  static const std::map<llvm::StringRef, ArgumentIndex LibraryRoutine::*> ofRoutine{
      {"root", &LibraryRoutine::root},
      {"comm", &LibraryRoutine::communicator},
      {"number", &LibraryRoutine::requestCount}};
  static const std::map<llvm::StringRef, RequestAction> actions{
      {"post", RequestAction::Post}, {"prepare", RequestAction::Prepare}, {"start", RequestAction::Start},
      {"wait", RequestAction::Wait}, {"test", RequestAction::Test},       {"free", RequestAction::Free}};
  if (role == "in") {
    routine.readOnly.insert(place);
  } else if (role == "input" || role == "output") {
    routine.arrays.push_back({place, role == "output" ? Message::Receives : 0});
    if (role == "input") routine.readOnly.insert(place);
  } else if (role.starts_with("send") || role.starts_with("receive")) {
    routine.buffers.push_back({place, bufferFlags(role)});
  } else if (role == "broadcast") {
    routine.buffers.push_back({place, Message::Receives | Message::NotAtRoot});
    routine.buffers.push_back({place, Message::OnlyAtRoot});
  } else if (ofBuffers.contains(role)) {
    // The datatype is the last that is said of a buffer.
    if (routine.buffers.empty() || routine.buffers.back().type) refuse("'" + role + "' follows no buffer");
    for (BufferRole &buffer : routine.buffers)
      if (!buffer.type) buffer.*ofBuffers.at(role) = place;
  } else if (ofRoutine.contains(role)) {
    routine.*ofRoutine.at(role) = place;
  } else if (actions.contains(role)) {
    routine.requests = place;
    routine.action = actions.at(role);
  } else if (role == "ignored") {
    routine.ignored.insert(place);
  } else if (role != "_") {
    refuse("'" + role + "' is not a role");
  }
}

void check(const LibraryRoutine &routine) {
  if (!routine.arrays.empty() && !routine.isServed) refuse("'input' and 'output' need 'served'");
  for (const BufferRole &buffer : routine.buffers) {
    if (!buffer.type || (!buffer.count && !buffer.counts)) refuse("a buffer needs a 'count' and a 'type'");
    const bool rooted = (buffer.flags & (Message::OnlyAtRoot | Message::NotAtRoot)) != 0;
    if (rooted && !routine.root) refuse("a buffer needs a 'root'");
    if ((rooted || buffer.counts || (buffer.flags & Message::PerRank) != 0) && !routine.communicator)
      refuse("a buffer needs a 'comm'");
  }
}

LibraryRoutine routineOf(llvm::ArrayRef<llvm::StringRef> roles, const std::string &files) {
  static const std::map<llvm::StringRef, Reach> reaches{{"query", Reach::Query},
                                                        {"clock", Reach::Clock},
                                                        {"unknown", Reach::Unknown},
                                                        {"keeps", Reach::Keeps},
                                                        {"shares", Reach::Shares}};
  LibraryRoutine routine{.files = files};
  const auto consume = [&](llvm::StringRef word) {
    const bool isFirst = !roles.empty() && roles.front() == word;
    if (isFirst) roles = roles.drop_front();
    return isFirst;
  };
  routine.isServed = consume("served");
  if (routine.isServed && consume("unknown")) routine.reach = Reach::Unknown;
  if (roles.size() == 1 && reaches.contains(roles[0]))
    routine.reach = reaches.at(roles[0]);
  else if (roles.size() == 1 && roles[0] == "reads")
    routine.onlyReads = true;
  else
    for (std::size_t place = 0; place < roles.size(); ++place) addRole(routine, roles[place], place);
  check(routine);
  return routine;
}

std::function<bool(const std::string &)> matcherOf(llvm::StringRef name, llvm::StringRef spelling) {
  constexpr std::size_t mostAlternatives = 1024;
  const auto [prefix, suffix] = spelling.split('%');
  // The pattern points into its text.
  const auto text = std::make_shared<std::string>(llvm::StringRef((prefix + name + suffix).str()).lower());
  auto pattern = llvm::GlobPattern::create(*text, mostAlternatives);
  if (!pattern) refuse("'" + name + "' is not a pattern: " + llvm::toString(pattern.takeError()));
  return [text, glob = std::move(*pattern)](const std::string &routine) { return glob.match(routine); };
}

/// `name`, or `module::name`.
std::string nameOf(llvm::StringRef symbol) {
  if (const auto [module, name] = symbol.split("_MOD_"); module.starts_with("__") && !name.empty())
    return (module.drop_front(2) + "::" + name).str();
  symbol.consume_back("_");
  return symbol.lower();
}

} // namespace

const BufferRole *LibraryRoutine::bufferAt(std::size_t place) const {
  for (const std::vector<BufferRole> *list : {&buffers, &arrays})
    if (const auto found = std::ranges::find(*list, place, &BufferRole::place); found != list->end())
      return &*found;
  return nullptr;
}

std::string LibraryRoutine::witnessOf(const std::string &symbol) const {
  for (const llvm::StringRef word : wordsOf(files))
    if (word.ends_with("%") && !symbol.starts_with("__")) return word.drop_back().str() + symbol;
  return "";
}

void LibraryTable::add(const std::string &text, const std::string &name) {
  llvm::StringRef rest = text;
  rest.consume_front("\xEF\xBB\xBF");
  llvm::StringRef spelling = "%";
  std::string files;
  const auto addLine = [&](const Words &words) {
    const auto *colon = std::ranges::find(words, ":");
    if (colon != words.end() && colon != words.begin()) {
      const LibraryRoutine routine = routineOf(Words(colon + 1, words.end()), files);
      for (const llvm::StringRef pattern : llvm::make_range(words.begin(), colon))
        entries_.push_back({matcherOf(pattern, spelling), routine});
    } else if (words[0] == "library") {
      spelling = "%";
      files.clear();
    } else if (words[0] == "from" && words.size() > 1) {
      files = llvm::join(words.begin() + 1, words.end(), " ");
      if (files.find_first_of("\"\\/") != std::string::npos)
        refuse("'from' takes file names, without folders");
    } else if (words[0] == "spelling" && words.size() == 2 && words[1].count('%') == 1) {
      spelling = words[1];
    } else {
      refuse("expected 'NAME... : ROLE...', 'library NAME', 'from FILE...' or 'spelling PATTERN'");
    }
  };
  for (int line = 1; line == 1 || !rest.empty(); ++line) {
    const auto [first, others] = rest.split('\n');
    rest = others;
    const Words words = wordsOfLine(first);
    try {
      if (line == 1 && words != Words{"f90cuda-libraries", "1"}) refuse("expected 'f90cuda-libraries 1'");
      if (line > 1 && !words.empty()) addLine(words);
    } catch (const std::runtime_error &error) {
      refuse(name + ":" + std::to_string(line) + ": " + error.what());
    }
  }
}

const LibraryRoutine *LibraryTable::find(const std::string &symbol) const {
  const std::string name = nameOf(symbol);
  const auto found = std::ranges::find_if(entries_, [&](const Entry &entry) { return entry.matches(name); });
  return found == entries_.end() ? nullptr : &found->routine;
}

const LibraryTable &libraryTable() {
  static const LibraryTable loaded = [] {
    LibraryTable all;
    const char *paths = std::getenv("F90CUDA_LIBRARIES");
    for (const llvm::StringRef path : wordsOf(paths ? paths : "", ":"))
      all.add(support::readFile(path.str()), path.str());
    all.add(builtIn, "libraries.txt");
    return all;
  }();
  return loaded;
}

const LibraryRoutine *findRoutine(const std::string &symbol) {
  static std::map<std::string, const LibraryRoutine *> answers;
  const auto [answer, isNew] = answers.try_emplace(symbol);
  if (isNew && !symbol.empty()) answer->second = libraryTable().find(symbol);
  return answer->second;
}

} // namespace f90cuda::facts
