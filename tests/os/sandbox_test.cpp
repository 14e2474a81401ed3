#include "os/sandbox.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <thread>

#include "support/results.h"
#include "support/scratch.h"

namespace warrant::os {
namespace {

using test::must;
using namespace std::chrono_literals;

// Answers each "VERB ARGUMENT" with what became of it.
std::string attempt(const std::string& verb, const std::string& argument) {
  const auto outcome = [](long result) { return result >= 0 ? "done" : errno == EPERM ? "forbidden" : "failed"; };
  struct stat status{};
  if (verb == "read") return outcome(::open(argument.c_str(), O_RDONLY));
  if (verb == "create") return outcome(::creat((argument + ".new").c_str(), 0600));
  if (verb == "stat") return outcome(::stat(argument.c_str(), &status));
  if (verb == "unlink") return outcome(::unlink(argument.c_str()));
  if (verb == "exec") return outcome(::execl(argument.c_str(), "program", nullptr));
  if (verb == "socket") return outcome(::socket(AF_UNIX, SOCK_STREAM, 0));
  if (verb == "fork") return outcome(::fork());
  if (verb == "signal") return outcome(::kill(::getpid(), 0));
  if (verb == "share")
    return outcome(::mmap(nullptr, 1, PROT_READ, MAP_SHARED | MAP_ANONYMOUS, -1, 0) == MAP_FAILED ? -1 : 0);
  if (verb == "descriptor") return outcome(::write(std::stoi(argument), "x", 1));
  if (verb == "variable") return std::getenv(argument.c_str()) == nullptr ? "unset" : "set";
  if (verb == "allocate") return std::to_string(std::string(std::stoull(argument), 'x').size());
  if (verb == "thread") std::thread([] {}).join();
  if (verb == "sleep") std::this_thread::sleep_for(1h);
  if (verb == "abort") std::abort();
  return argument;
}

const SandboxJob kAttempts("attempts", [](ParentChannel& parent) {
  while (true) {
    const std::string request = parent.receive();
    const std::size_t gap = request.find(' ');
    parent.send(attempt(request.substr(0, gap), request.substr(gap + 1)));
  }
});

// The answer, or the code of the error.
std::string ask(Sandbox& child, const std::string& request, std::chrono::milliseconds patience = 5min) {
  const auto deadline = std::chrono::steady_clock::now() + patience;
  if (const Status sent = child.send(request, deadline); !sent) return sent.error().code;
  const auto answer = child.receive(deadline);
  return answer ? *answer : answer.error().code;
}

TEST(Sandbox, ReachesNothingOutside) {
  const test::Scratch scratch;
  const std::string file = scratch.write("file", "kept");
  const FileDescriptor inheritable(::fcntl(FileDescriptor(::open(file.c_str(), O_WRONLY)).get(), F_DUPFD, 50));
  Sandbox child = must(Sandbox::start(kAttempts, {}));
  for (const char* verb : {"read", "create", "stat", "unlink", "exec", "socket", "fork", "signal", "share"}) {
    EXPECT_EQ(ask(child, verb + (" " + file)), "forbidden") << verb;
  }
  EXPECT_EQ(ask(child, "descriptor " + std::to_string(inheritable.get())), "failed");
  EXPECT_EQ(ask(child, "variable PATH"), "unset");
  EXPECT_EQ(scratch.read("file"), "kept");
  EXPECT_FALSE(std::filesystem::exists(file + ".new"));
}

TEST(Sandbox, MayUseThreads) {
  Sandbox child = must(Sandbox::start(kAttempts, {}));
  EXPECT_EQ(ask(child, "thread joined"), "joined");
}

TEST(Sandbox, MessagesPassUpToTheLimit) {
  Sandbox child = must(Sandbox::start(kAttempts, {}));
  const std::string request = "echo " + std::string(kSandboxMessageBytes.value - 5, 'x');
  EXPECT_EQ(ask(child, request).size(), request.size() - 5);
  EXPECT_EQ(ask(child, request + "x"), kLimitExceeded);
}

TEST(Sandbox, TheParentSeesWhyItEnded) {
  Sandbox sleeper = must(Sandbox::start(kAttempts, {}));
  EXPECT_EQ(ask(sleeper, "sleep ", 50ms), kSandboxTimeout);
  Sandbox crasher = must(Sandbox::start(kAttempts, {}));
  EXPECT_EQ(ask(crasher, "abort "), kSandboxCrashed);
}

TEST(Sandbox, MemoryIsCapped) {
  if (!kSandboxCapsMemory) GTEST_SKIP() << "a sanitizer's shadow memory rules out a cap";
  Sandbox child = must(Sandbox::start(kAttempts, {.memory_bytes = 64 * kMiB}));
  EXPECT_EQ(ask(child, "allocate 30000000"), "30000000");
  EXPECT_EQ(ask(child, "allocate 70000000"), kSandboxMemory);
}

TEST(Sandbox, ASpareOutlivesTheThreadThatStartedIt) {
  SandboxSupply supply(kAttempts, {});
  std::thread([&] { supply.restock(); }).join();
  Sandbox child = must(supply.take());
  EXPECT_EQ(ask(child, "echo here"), "here");
}

}  // namespace
}  // namespace warrant::os
