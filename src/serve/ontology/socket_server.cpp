#include "serve/ontology/socket_server.h"

#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <tuple>
#include <utility>

#include "base/json.h"
#include "base/text.h"
#include "knowledge/limits.h"
#include "knowledge/remote/ontology_service.h"
#include "os/process_usage.h"

namespace warrant::serve {
namespace {

// A client that stops reading loses its connection after this long.
Status send_reply(knowledge::LineSocket& socket, const JsonObject& reply) {
  return socket.send_line(to_json(reply), std::chrono::steady_clock::now() + std::chrono::seconds(30));
}

}  // namespace

OntologyServer::OntologyServer(FileDescriptor listener, std::string path, const knowledge::LiveKnowledge& knowledge)
    : listener_(std::move(listener)), path_(std::move(path)), knowledge_(knowledge) {}

OntologyServer::~OntologyServer() {
  ::unlink(path_.c_str());
  for (const Client& client : clients_) client.socket.stop_reading();
}

void OntologyServer::run(int stop) {
  std::array<pollfd, 2> watched = {{{.fd = stop, .events = POLLIN}, {.fd = listener_.get(), .events = POLLIN}}};
  while (watched[0].revents == 0) {
    if (::poll(watched.data(), watched.size(), -1) > 0 && watched[1].revents != 0) accept_client();
  }
}

void OntologyServer::accept_client() {
  clients_.remove_if([](const Client& client) { return client.done.load(); });
  FileDescriptor connection(::accept4(listener_.get(), nullptr, nullptr, SOCK_CLOEXEC));
  if (!connection) return;
  Limit most = knowledge::kSocketClients;
  most.value = std::min(most.value, os::threads_that_fit(2 * knowledge::kSocketRequestSize.value));
  if (const Status room = most.check(clients_.size() + 1); !room) {
    knowledge::LineSocket refused(std::move(connection));
    std::ignore = send_reply(refused, {{"error", room.error().message}});
    return;
  }
  Client& client = clients_.emplace_back(std::move(connection));
  client.thread = std::jthread([this, &client] {
    answer(client.socket);
    client.socket.hang_up();
    client.done = true;
  });
}

void OntologyServer::answer(knowledge::LineSocket& socket) const {
  for (bool open = true; open;) {
    Result<std::string> line = socket.read_line(knowledge::kSocketRequestSize, knowledge::Deadline::max());
    if (!line && line.error().code == knowledge::kHungUp) {
      line = socket.unfinished();  // The last request may lack its line break.
      open = false;
    }
    if (line && trim(*line).empty()) continue;
    const knowledge::KnowledgePtr known = knowledge_.current();
    const JsonObject reply = !line ? JsonObject{{"error", "bad request: " + line.error().message}}
                             : known->stale_files().empty()
                                 ? knowledge::answer_ontology_request(*known, *line)
                                 : JsonObject{{"error", "stale: a file has changed, and the change is not loaded"}};
    if (!send_reply(socket, reply)) return;
  }
}

}  // namespace warrant::serve
