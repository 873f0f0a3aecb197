#include "support/stack_trace.h"

#include "support/addresses.h"

#include <cerrno>
#include <charconv>
#include <execinfo.h>
#include <fcntl.h>
#include <link.h>
#include <map>
#include <set>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>
#include <utility>

namespace f90cuda::runtime {
namespace {

/// The standard output of a program, or nothing if it cannot be run.
std::string outputOf(std::vector<std::string> command) {
  std::vector<char *> arguments(command.size() + 1);
  std::ranges::transform(command, arguments.begin(), [](std::string &word) { return word.data(); });
  int ends[2];
  if (pipe2(ends, O_CLOEXEC) != 0) return "";
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
  // An empty environment keeps out a profiler's preloaded libraries, and any server of debug information.
  char *noVariables[] = {nullptr};
  pid_t child = 0;
  const bool started =
      posix_spawnp(&child, arguments[0], &actions, nullptr, arguments.data(), noVariables) == 0;
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);
  std::string output;
  while (started) {
    char text[4096];
    const ssize_t count = read(ends[0], text, sizeof text);
    if (count > 0)
      output.append(text, count);
    else if (count == 0 || errno != EINTR)
      break;
  }
  close(ends[0]);
  if (started) waitpid(child, nullptr, 0);
  return output;
}

struct Binary {
  std::string path;
  Address base = 0;
  Span loaded;
};

int addBinary(dl_phdr_info *library, std::size_t /*size*/, void *binaries) {
  Binary binary{library->dlpi_name, library->dlpi_addr};
  if (binary.path.empty()) binary.path = "/proc/" + std::to_string(getpid()) + "/exe";
  for (int i = 0; i < library->dlpi_phnum; ++i)
    if (const auto &header = library->dlpi_phdr[i]; header.p_type == PT_LOAD)
      binary.loaded = hull(binary.loaded, spanAt(pointerTo(binary.base + header.p_vaddr), header.p_memsz));
  static_cast<std::vector<Binary> *>(binaries)->push_back(binary);
  return 0;
}

std::string_view takeLine(std::string_view &text) {
  const std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(std::min(line.size() + 1, text.size()));
  return line;
}

/// Empty for a function of the runtime's, or one that the compiler added.
std::string describe(std::string_view function, std::string_view location) {
  if (function.find("f90cuda") != std::string_view::npos || function.starts_with("__wrap_")) return "";
  location = location.substr(0, location.find(" (discriminator"));
  if (!location.ends_with(":?") && !location.ends_with(":0"))
    return "the host at " + std::string(location.substr(location.rfind('/') + 1));
  return function == "??" ? "the host" : "the host in " + std::string(function) + " (-g shows the line)";
}

/// Leaves out the addresses that are not in the user's code.
void lookUp(const Binary &binary, const std::set<Address> &addresses, std::map<Address, std::string> &found) {
  std::vector<std::string> command = {"addr2line", "--addresses", "--functions",
                                      "--inlines", "-e",          binary.path};
  const auto first = addresses.lower_bound(binary.loaded.begin);
  const auto end = addresses.lower_bound(binary.loaded.end);
  if (first == end) return;
  for (auto it = first; it != end; ++it) {
    char digits[2 * sizeof(Address)];
    command.emplace_back(digits, std::to_chars(digits, digits + sizeof digits, *it - binary.base, 16).ptr);
  }
  // Each address is echoed, and followed by a function and a location for each level of inlining.
  const std::string output = outputOf(std::move(command));
  std::string_view rest = output;
  for (auto it = first; it != end && takeLine(rest).starts_with("0x"); ++it) {
    std::string caller;
    bool ours = false;
    while (!rest.empty() && !rest.starts_with("0x")) {
      const std::string_view function = takeLine(rest);
      const std::string text = describe(function, takeLine(rest));
      ours = text.empty();
      if (caller.empty()) caller = text;
    }
    // What was inlined into the runtime is the runtime's too.
    if (!ours && !caller.empty()) found[*it] = caller;
  }
}

} // namespace

Stack currentStack() {
  constexpr int deepest = 24;
  void *returns[deepest];
  Stack stack(backtrace(returns, deepest));
  // A call returns to the instruction after it, which may be on the next line.
  std::transform(returns, returns + stack.size(), stack.begin(),
                 [](void *next) { return addressOf(next) - 1; });
  return stack;
}

Stack stackOfFault(Address instruction) {
  Stack stack = currentStack();
  stack.erase(stack.begin(), std::ranges::find(stack, instruction - 1));
  if (!stack.empty()) stack.front() = instruction;
  std::erase_if(stack, [](Address address) {
    const std::string_view path = segmentOf(pointerTo(address)).path;
    return path.find("/libgfortran") != std::string_view::npos ||
           path.find("/libc.so") != std::string_view::npos;
  });
  return stack;
}

std::vector<std::string> describeCallers(const std::vector<Stack> &stacks) {
  std::set<Address> addresses;
  for (const Stack &stack : stacks) addresses.insert(stack.begin(), stack.end());
  std::vector<Binary> binaries;
  dl_iterate_phdr(addBinary, &binaries);

  std::map<Address, std::string> found;
  std::set<const Binary *> asked;
  const auto callerOf = [&](const Stack &stack) -> std::string {
    for (const Address address : stack) {
      // Only as needed, because the outer frames are in libraries whose debug information is slow to read.
      for (const Binary &binary : binaries)
        if (contains(binary.loaded, {address, address + 1}) && asked.insert(&binary).second)
          lookUp(binary, addresses, found);
      if (const auto it = found.find(address); it != found.end()) return it->second;
    }
    return "the host";
  };
  std::vector<std::string> callers(stacks.size());
  std::ranges::transform(stacks, callers.begin(), callerOf);
  return callers;
}

} // namespace f90cuda::runtime
