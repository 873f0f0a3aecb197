#include "driver/process.h"

#include "support/files.h"

#include <cerrno>
#include <csignal>
#include <fcntl.h>
#include <spawn.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <system_error>
#include <tuple>
#include <unistd.h>

namespace f90cuda::driver {
namespace {

volatile std::sig_atomic_t caughtSignal = 0;

void throwIfInterrupted() {
  if (caughtSignal) throw Interrupted{};
}

std::vector<char *> pointersTo(const Arguments &strings) {
  std::vector<char *> pointers;
  pointers.reserve(strings.size() + 1);
  for (const std::string &string : strings) pointers.push_back(const_cast<char *>(string.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

Arguments environmentWith(const std::string &temporaryFolder) {
  Arguments variables{"TMPDIR=" + temporaryFolder};
  for (char **variable = environ; *variable; ++variable)
    if (!std::string_view(*variable).starts_with("TMPDIR=")) variables.emplace_back(*variable);
  return variables;
}

/// The program and a response file in GCC's syntax that holds its arguments.
Arguments throughResponseFile(const Arguments &arguments, const std::string &path) {
  std::string text;
  for (std::size_t i = 1; i < arguments.size(); ++i) {
    text += '"';
    for (const char c : arguments[i]) {
      if (c == '"' || c == '\\') text += '\\';
      text += c;
    }
    text += "\"\n";
  }
  support::writeFile(path, text);
  return {arguments[0], "@" + path};
}

/// Makes a folder the current one for a while, unless its name is empty. posix_spawn can do that for its
/// child only from glibc 2.29 on. The driver has one thread.
class FolderChange {
public:
  explicit FolderChange(const std::string &folder) {
    if (folder.empty()) return;
    previous_ = open(".", O_PATH | O_DIRECTORY | O_CLOEXEC);
    if (chdir(folder.c_str()) != 0) error = errno;
  }
  ~FolderChange() {
    // A folder that cannot be entered again was of no use before either.
    if (previous_ < 0) return;
    std::ignore = fchdir(previous_);
    close(previous_);
  }
  FolderChange(const FolderChange &) = delete;
  FolderChange &operator=(const FolderChange &) = delete;

  int error = 0;

private:
  int previous_ = -1;
};

double secondsOf(const timeval &time) {
  return static_cast<double>(time.tv_sec) + 1e-6 * static_cast<double>(time.tv_usec);
}

[[noreturn]] void cannotRun(const std::string &program, int cause) {
  throw std::system_error(cause, std::generic_category(), "cannot run '" + program + "'");
}

} // namespace

void catchSignals() {
  for (const int number : {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE}) {
    struct sigaction action{};
    sigaction(number, nullptr, &action);
    if (action.sa_handler == SIG_IGN) continue;
    action = {};
    action.sa_handler = [](int caught) { caughtSignal = caught; };
    sigaction(number, &action, nullptr);
  }
  std::signal(SIGCHLD, SIG_DFL);
  // Adopt the children of a stopped compiler, to wait until they too have stopped writing files.
  prctl(PR_SET_CHILD_SUBREAPER, 1);
}

void raiseCaughtSignal() {
  if (!caughtSignal) return;
  std::signal(caughtSignal, SIG_DFL);
  std::raise(caughtSignal);
}

Process::Process(Command command) : purpose_(std::move(command.purpose)), timings_(command.timings) {
  throwIfInterrupted();
  static int count = 0;
  const std::string prefix = command.scratch + "/process" + std::to_string(++count);
  if (command.captureOutput) outputFile_ = prefix + ".out";
  if (command.captureErrors) errorFile_ = prefix + ".err";

  // A socket, unlike a pipe, can be written without a signal after the reader has died.
  int ends[2] = {-1, -1};
  if (command.takesMessage && socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
    cannotRun(command.arguments[0], errno);
  input_ = ends[0];

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  if (command.takesMessage) posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
  if (command.captureOutput)
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, outputFile_.c_str(), O_WRONLY | O_CREAT, 0600);
  if (command.captureErrors)
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, errorFile_.c_str(), O_WRONLY | O_CREAT, 0600);

  // A group of its own, so that one signal reaches all that it starts. Such a group is in the terminal's
  // background, and must not be suspended for using the terminal.
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t blocked;
  sigemptyset(&blocked);
  sigaddset(&blocked, SIGTTOU);
  sigaddset(&blocked, SIGTTIN);
  posix_spawnattr_setsigmask(&attributes, &blocked);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK);

  const Arguments environment = environmentWith(command.runInScratch ? "." : command.scratch);
  const auto spawn = [&](const Arguments &arguments) {
    const FolderChange change(command.runInScratch ? command.scratch : "");
    if (change.error) return change.error;
    return posix_spawn(&id_, arguments[0].c_str(), &actions, &attributes, pointersTo(arguments).data(),
                       pointersTo(environment).data());
  };
  int error = spawn(command.arguments);
  if (error == E2BIG) error = spawn(throughResponseFile(command.arguments, prefix + ".rsp"));
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (command.takesMessage) close(ends[1]);
  if (error && command.takesMessage) close(input_);
  if (error) cannotRun(command.arguments[0], error);
}

Process::~Process() {
  if (input_ >= 0) close(input_);
  if (!id_) return;
  kill(-id_, SIGTERM);
  while (waitpid(-id_, nullptr, 0) > 0 || errno == EINTR) {
  }
}

void Process::send(std::string_view message) {
  ::send(input_, message.data(), message.size(), MSG_NOSIGNAL);
  close(input_);
  input_ = -1;
}

Completion Process::wait() {
  int state = 0;
  rusage usage{};
  while (true) {
    throwIfInterrupted();
    if (wait4(id_, &state, 0, &usage) == id_) break;
    if (errno != EINTR) throw std::system_error(errno, std::generic_category(), "cannot wait for a program");
  }
  id_ = 0;
  if (timings_) timings_->add(purpose_, secondsOf(usage.ru_utime) + secondsOf(usage.ru_stime));
  throwIfInterrupted();
  Completion completion;
  completion.signal = WIFSIGNALED(state) ? WTERMSIG(state) : 0;
  completion.status = completion.signal ? 128 + completion.signal : WEXITSTATUS(state);
  if (!outputFile_.empty()) completion.output = support::readFile(outputFile_);
  if (!errorFile_.empty()) completion.errors = support::readFile(errorFile_);
  return completion;
}

void tryBecome(const Arguments &arguments) {
  throwIfInterrupted();
  prctl(PR_SET_CHILD_SUBREAPER, 0);
  execv(arguments[0].c_str(), pointersTo(arguments).data());
  if (errno != E2BIG) cannotRun(arguments[0], errno);
}

} // namespace f90cuda::driver
