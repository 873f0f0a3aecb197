#include "support/stack_trace.h"

#include "support/addresses.h"

#include <cerrno>
#include <charconv>
#include <execinfo.h>
#include <fcntl.h>
#include <link.h>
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

std::string_view takeLine(std::string_view &text) {
  const std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(std::min(line.size() + 1, text.size()));
  return line;
}

/// Whether it is a function of the runtime's, or one that the compiler added.
bool isOurs(std::string_view function) {
  return function.find("f90cuda") != std::string_view::npos || function.starts_with("__wrap_");
}

Frame frameOf(std::string_view function, std::string_view location) {
  location = location.substr(0, location.find(" (discriminator"));
  const std::size_t colon = location.rfind(':');
  Frame frame{std::string(function == "??" ? "" : function)};
  std::from_chars(location.data() + colon + 1, location.data() + location.size(), frame.line);
  if (frame.line != 0) frame.file = location.substr(0, colon);
  return frame;
}

} // namespace

Stack currentStack() {
  void *returns[deepestStack];
  Stack stack(backtrace(returns, deepestStack));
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

std::string pathOfBinary(const char *name) {
  return *name != '\0' ? name : "/proc/" + std::to_string(getpid()) + "/exe";
}

Symbolizer::Symbolizer(const std::vector<Stack> &stacks) {
  for (const Stack &stack : stacks)
    for (const Address address : stack) frames_[address];
  const auto add = [](dl_phdr_info *library, std::size_t /*size*/, void *binaries) {
    Binary binary{pathOfBinary(library->dlpi_name), library->dlpi_addr};
    for (int i = 0; i < library->dlpi_phnum; ++i)
      if (const auto &header = library->dlpi_phdr[i]; header.p_type == PT_LOAD)
        binary.loaded = hull(binary.loaded, spanAt(pointerTo(binary.base + header.p_vaddr), header.p_memsz));
    static_cast<std::vector<Binary> *>(binaries)->push_back(binary);
    return 0;
  };
  dl_iterate_phdr(add, &binaries_);
}

std::string Symbolizer::binaryAt(Address address) const {
  for (const Binary &binary : binaries_)
    if (contains(binary.loaded, {address, address + 1})) return binary.path;
  return "";
}

const std::vector<Frame> &Symbolizer::framesAt(Address address) {
  for (Binary &binary : binaries_)
    if (contains(binary.loaded, {address, address + 1}) && !std::exchange(binary.wasAsked, true))
      lookUp(binary);
  return frames_[address];
}

void Symbolizer::lookUp(const Binary &binary) {
  std::vector<std::string> command = {"addr2line",  "--addresses", "--functions", "--inlines",
                                      "--demangle", "-e",          binary.path};
  const auto first = frames_.lower_bound(binary.loaded.begin);
  const auto end = frames_.lower_bound(binary.loaded.end);
  for (auto it = first; it != end; ++it) {
    char digits[2 * sizeof(Address)];
    command.emplace_back(digits,
                         std::to_chars(digits, digits + sizeof digits, it->first - binary.base, 16).ptr);
  }
  if (first == end) return;
  // Each address is echoed, and followed by a function and a location for each level of inlining.
  const std::string output = outputOf(std::move(command));
  std::string_view rest = output;
  for (auto it = first; it != end && takeLine(rest).starts_with("0x"); ++it) {
    std::vector<Frame> &frames = it->second;
    while (!rest.empty() && !rest.starts_with("0x")) {
      const std::string_view function = takeLine(rest);
      frames.push_back(frameOf(function, takeLine(rest)));
      // What was inlined into the runtime is the runtime's too.
      if (isOurs(function)) frames.clear();
    }
  }
}

std::string describe(const Frame &frame) {
  if (frame.line != 0)
    return "the host at " + frame.file.substr(frame.file.rfind('/') + 1) + ":" + std::to_string(frame.line);
  return frame.function.empty() ? "the host" : "the host in " + frame.function + " (-g shows the line)";
}

std::string describeCaller(const Stack &stack) {
  Symbolizer symbolizer({stack});
  // Only as far as needed, because the outer frames are in libraries whose debug information is slow to read.
  for (const Address address : stack)
    if (const std::vector<Frame> &frames = symbolizer.framesAt(address); !frames.empty())
      return describe(frames.front());
  return describe({});
}

} // namespace f90cuda::runtime
