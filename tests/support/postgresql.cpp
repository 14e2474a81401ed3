#include "support/postgresql.h"

#include <netinet/in.h>
#include <pwd.h>
#include <sys/socket.h>
#include <unistd.h>

#include <csignal>
#include <thread>

#include "base/text.h"
#include "support/results.h"

namespace warrant::test {
namespace {

// Binds a free port without listening on it. The server can then share it, and while the server is down the kernel
// gives it to nobody else.
std::string reserve_loopback_port(const FileDescriptor& socket) {
  const int on = 1;
  sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  socklen_t size = sizeof address;
  auto* generic = reinterpret_cast<sockaddr*>(&address);
  WARRANT_CHECK(::bind(socket.get(), generic, size) == 0 && ::getsockname(socket.get(), generic, &size) == 0);
  WARRANT_CHECK(::setsockopt(socket.get(), SOL_SOCKET, SO_REUSEADDR, &on, sizeof on) == 0);
  return std::to_string(ntohs(address.sin_port));
}

// Debian keeps the server's programs off the PATH.
Path postgresql_programs() {
  Path newest;
  std::error_code ignored;
  for (const auto& version : std::filesystem::directory_iterator("/usr/lib/postgresql", ignored)) {
    if (std::filesystem::exists(version.path() / "bin/initdb")) newest = std::max(newest, version.path() / "bin");
  }
  return newest;
}

void run_to_success(const os::Program& program) {
  const os::Finished finished = must(os::run(program));
  if (!finished.succeeded()) throw std::runtime_error(join(program.argv, " ") + ": " + finished.err);
}

}  // namespace

PostgresqlServer::PostgresqlServer()
    : reservation_(::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)), port_(reserve_loopback_port(reservation_)) {
  const Path password = scratch_.write("password", kPassword);
  if (::geteuid() == 0) {
    const passwd* user = ::getpwnam("postgres");
    if (user == nullptr) throw std::runtime_error("PostgreSQL is not installed; scripts/test installs it");
    for (const Path& path : {scratch_.path(), password})
      WARRANT_CHECK(::chown(path.c_str(), user->pw_uid, user->pw_gid) == 0);
  }
  run_to_success(tool("initdb", {"-D", "data", "-U", "warrant", "-A", "password", "--pwfile=password", "--no-sync",
                                 "-E", "UTF8", "--locale=C"}));
  start();
}

PostgresqlServer::~PostgresqlServer() { crash(); }

// The server refuses to run as root.
os::Program PostgresqlServer::tool(std::string_view name, std::vector<std::string> arguments) const {
  arguments.insert(arguments.begin(), postgresql_programs() / name);
  if (::geteuid() == 0) {
    arguments.insert(arguments.begin(), {"setpriv", "--reuid=postgres", "--regid=postgres", "--clear-groups"});
  }
  return scratch_.program(std::move(arguments));
}

void PostgresqlServer::start() {
  server_.emplace(must(os::Child::start(tool("postgres", {"-D", "data", "-p", port_, "-h", "127.0.0.1", "-k", "", "-c",
                                                          "log_min_messages=panic", "-c", "shared_buffers=32MB"}))));
  for (int tries = 0; tries < 6000; ++tries) {
    if (must(os::run(tool("pg_isready", {"-h", "127.0.0.1", "-p", port_}))).succeeded()) return;
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
  }
  throw std::runtime_error("PostgreSQL did not start");
}

void PostgresqlServer::crash() {
  if (!server_) return;
  server_->send_signal(SIGQUIT);
  server_->wait();
  server_.reset();
}

std::string PostgresqlServer::url(std::string_view database, std::string_view password) const {
  return fmt::format("postgresql://warrant:{}@127.0.0.1:{}/{}", password, port_, database);
}

std::string PostgresqlServer::new_database() {
  const std::string name = fmt::format("record{}", ++databases_);
  run_to_success(tool("psql", {"-X", url("postgres"), "-c", "CREATE DATABASE " + name}));
  return url(name) + "?connect_timeout=300";
}

}  // namespace warrant::test
