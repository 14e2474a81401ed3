// Answers the ontology protocol on a Unix socket, with a thread for each connection.
#pragma once

#include <atomic>
#include <list>
#include <string>
#include <thread>

#include "base/file.h"
#include "base/result.h"
#include "knowledge/live_knowledge.h"
#include "knowledge/remote/line_socket.h"

namespace warrant::serve {

class OntologyServer {
 public:
  // `listener` comes from LineSocket::listen(path).
  OntologyServer(FileDescriptor listener, std::string path, const knowledge::LiveKnowledge& knowledge);
  OntologyServer(const OntologyServer&) = delete;
  OntologyServer& operator=(const OntologyServer&) = delete;
  // Lets the requests under way finish, and removes the socket.
  ~OntologyServer();

  // Returns once `stop` is readable.
  void run(int stop);

 private:
  struct Client {
    explicit Client(FileDescriptor connection) : socket(std::move(connection)) {}

    knowledge::LineSocket socket;
    std::atomic<bool> done = false;
    std::jthread thread;
  };

  void accept_client();
  void answer(knowledge::LineSocket& socket) const;

  FileDescriptor listener_;
  std::string path_;
  const knowledge::LiveKnowledge& knowledge_;
  std::list<Client> clients_;
};

}  // namespace warrant::serve
