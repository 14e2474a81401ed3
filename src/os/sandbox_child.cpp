// The child's side of a sandbox: giving up its rights, then running the job.
#include <fcntl.h>
#include <sched.h>
#include <seccomp.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <new>

#include "os/protected_paths.h"
#include "os/sandbox.h"
#include "os/sandbox_wire.h"

namespace warrant::os {
namespace {

const SandboxJob* first_sandbox_job = nullptr;

// Every system call that is not named here fails with EPERM.
bool install_syscall_filter() {
  const std::unique_ptr<void, decltype(&::seccomp_release)> filter(::seccomp_init(SCMP_ACT_ERRNO(EPERM)),
                                                                   &::seccomp_release);
  if (!filter) return false;
  bool complete = ::seccomp_attr_set(filter.get(), SCMP_FLTATR_ACT_BADARCH, SCMP_ACT_KILL_PROCESS) == 0 &&
                  ::seccomp_attr_set(filter.get(), SCMP_FLTATR_CTL_TSYNC, 1) == 0;
  const auto settle = [&](std::uint32_t action, int call, std::initializer_list<scmp_arg_cmp> conditions) {
    const auto count = static_cast<unsigned>(conditions.size());
    complete = complete && ::seccomp_rule_add_array(filter.get(), action, call, count, conditions.begin()) == 0;
  };
  for (const int call : {SYS_read,
                         SYS_write,
                         SYS_brk,
                         SYS_munmap,
                         SYS_mremap,
                         SYS_madvise,
                         SYS_futex,
                         SYS_clock_gettime,
                         SYS_clock_nanosleep,
                         SYS_gettimeofday,
                         SYS_getrandom,
                         SYS_getrusage,
                         SYS_sched_yield,
                         SYS_sched_getaffinity,
                         SYS_rt_sigaction,
                         SYS_rt_sigprocmask,
                         SYS_rt_sigreturn,
                         SYS_sigaltstack,
                         SYS_set_robust_list,
                         SYS_rseq,
                         SYS_restart_syscall,
                         SYS_getpid,
                         SYS_gettid,
                         SYS_exit,
                         SYS_exit_group}) {
    settle(SCMP_ACT_ALLOW, call, {});
  }
  // Shared and stack-like mappings would not count towards the memory limit.
  settle(SCMP_ACT_ALLOW, SYS_mmap, {{3, SCMP_CMP_MASKED_EQ, MAP_SHARED | MAP_GROWSDOWN, 0}});
  settle(SCMP_ACT_ALLOW, SYS_mprotect, {{2, SCMP_CMP_MASKED_EQ, PROT_EXEC, 0}});
  // Threads, which the prover's timer needs, but no processes. A filter cannot see the flags of clone3, and the C
  // library falls back to clone when told that it does not exist.
  settle(SCMP_ACT_ALLOW, SYS_clone, {{0, SCMP_CMP_MASKED_EQ, CLONE_THREAD, CLONE_THREAD}});
  settle(SCMP_ACT_ERRNO(ENOSYS), SYS_clone3, {});
  // abort() signals its own process.
  settle(SCMP_ACT_ALLOW, SYS_tgkill, {{0, SCMP_CMP_EQ, static_cast<scmp_datum_t>(::getpid()), 0}});
  return complete && ::seccomp_load(filter.get()) == 0;
}

// PR_SET_PDEATHSIG would not do: it fires when the parent's thread ends, not its process.
bool die_with_parent() {
  return ::fcntl(sandbox_wire::kLifeline, F_SETOWN, ::getpid()) == 0 &&
         ::fcntl(sandbox_wire::kLifeline, F_SETSIG, SIGKILL) == 0 &&
         ::fcntl(sandbox_wire::kLifeline, F_SETFL, O_ASYNC) == 0;
}

bool cap_resources(rlim_t memory_bytes) {
  const rlimit none{0, 0};
  rlimit memory{};
  if (::getrlimit(RLIMIT_DATA, &memory) != 0) return false;
  memory.rlim_cur = memory.rlim_max = std::min(memory.rlim_max, memory_bytes);
  return ::setrlimit(RLIMIT_CORE, &none) == 0 && (!kSandboxCapsMemory || ::setrlimit(RLIMIT_DATA, &memory) == 0);
}

template <typename Call, typename Byte>
void transfer_or_exit(Call call, int socket, Byte* bytes, std::size_t size) {
  while (size > 0) {
    const ssize_t count = call(socket, bytes, size);
    if (count < 0 && errno == EINTR) continue;
    if (count <= 0) ::_exit(0);
    bytes += count;
    size -= static_cast<std::size_t>(count);
  }
}

}  // namespace

std::string ParentChannel::receive() const {
  sandbox_wire::Length length = 0;
  transfer_or_exit(::read, socket_, reinterpret_cast<char*>(&length), sizeof length);
  std::string message(length, '\0');
  transfer_or_exit(::read, socket_, message.data(), message.size());
  return message;
}

void ParentChannel::send(std::string_view message) const {
  if (message.size() > kSandboxMessageBytes.value) exit_out_of_memory();
  const auto length = static_cast<sandbox_wire::Length>(message.size());
  std::string frame(sizeof length, '\0');
  std::memcpy(frame.data(), &length, sizeof length);
  frame += message;
  transfer_or_exit(::write, socket_, frame.data(), frame.size());
}

SandboxJob::SandboxJob(std::string_view name, void (*run)(ParentChannel&), void (*prepare)()) noexcept
    : name_(name), run_(run), prepare_(prepare), next_(first_sandbox_job) {
  first_sandbox_job = this;
}

void exit_out_of_memory() { ::_exit(sandbox_wire::kExitOutOfMemory); }

void become_sandbox_if_asked(int argc, char** argv) {
  become_watcher_if_asked(argc, argv);
  if (argc != sandbox_wire::kArgumentCount || argv[0] != sandbox_wire::kProgramName) return;
  const SandboxJob* job = first_sandbox_job;
  while (job != nullptr && job->name_ != argv[1]) job = job->next_;
  if (job == nullptr || !die_with_parent()) ::_exit(sandbox_wire::kExitBadStart);

  if (job->prepare_ != nullptr) job->prepare_();
  std::set_new_handler(exit_out_of_memory);
  if (!cap_resources(std::strtoull(argv[2], nullptr, 10))) ::_exit(sandbox_wire::kExitBadStart);
  if (!install_syscall_filter() && argv[3] == sandbox_wire::kGuarded) {
    ::_exit(sandbox_wire::kExitNoGuard);
  }
  ParentChannel parent(sandbox_wire::kSocket);
  job->run_(parent);
  ::_exit(0);
}

}  // namespace warrant::os
