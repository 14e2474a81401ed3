#include "serve/http/server.h"

#include <sys/socket.h>

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <exception>
#include <list>
#include <mutex>
#include <new>
#include <system_error>
#include <thread>

#include "base/interruption.h"
#include "os/process_usage.h"

namespace warrant::serve {
namespace {

// Threads are kept between connections, so there are as many as there once were connections at a time.
class ConnectionPool {
 public:
  explicit ConnectionPool(const HttpService& service) : service_(service), connections_(service.limits.connections) {
    // A request is held as it arrives, as text and as parsed values.
    connections_.value = std::min(connections_.value, os::threads_that_fit(4 * service.limits.body.value));
  }
  ConnectionPool(const ConnectionPool&) = delete;
  ConnectionPool& operator=(const ConnectionPool&) = delete;

  ~ConnectionPool() {
    {
      const std::scoped_lock lock(mutex_);
      stopping_ = true;
      for (Worker& worker : workers_) {
        if (worker.waiting_since) stop_reading(worker);
        worker.wake.notify_one();
      }
    }
    for (Worker& worker : workers_) worker.thread.join();
  }

  void admit(FileDescriptor socket) {
    std::unique_lock lock(mutex_);
    if (free_.empty() && !grow() && evict_slowest()) {
      freed_.wait_for(lock, service_.limits.handover, [this] { return !free_.empty(); });
    }
    if (free_.empty()) {
      lock.unlock();
      return refuse(socket.get());
    }
    Worker& worker = *free_.back();
    free_.pop_back();
    worker.socket = std::move(socket);
    worker.waiting_since = std::chrono::steady_clock::now();
    worker.wake.notify_one();
  }

 private:
  struct Worker {
    FileDescriptor socket;
    std::optional<Deadline> waiting_since;  // Set while the client is the one who keeps it waiting.
    std::condition_variable wake;
    std::thread thread;
  };

  // A request that has arrived in full is still answered; the next read ends the connection.
  static void stop_reading(Worker& worker) {
    ::shutdown(worker.socket.get(), SHUT_RD);
    worker.waiting_since.reset();
  }

  bool grow() {
    if (workers_.size() >= connections_.value) return false;
    Worker& worker = workers_.emplace_back();
    try {
      worker.thread = std::thread([this, &worker] { work(worker); });
    } catch (const std::system_error&) {
      workers_.pop_back();
      return false;
    }
    free_.push_back(&worker);
    return true;
  }

  // Idle and dawdling clients give way to new ones, so they cannot fill the server.
  bool evict_slowest() {
    Worker* slowest = nullptr;
    for (Worker& worker : workers_) {
      if (worker.waiting_since && (slowest == nullptr || worker.waiting_since < slowest->waiting_since)) {
        slowest = &worker;
      }
    }
    if (slowest != nullptr) stop_reading(*slowest);
    return slowest != nullptr;
  }

  // This runs on the thread that accepts, which must not wait for any one client.
  void refuse(int socket) const {
    HttpLimits brief = service_.limits;
    brief.pause.value = 10;
    const std::string why = "the daemon is " + connections_.refuse().value().message;
    const HttpResponse response = error_response(503, "Busy", why).with_header("Retry-After", "1");
    if (service_.turned_away) service_.turned_away(response);
    HttpConnection(socket, brief).turn_away(response);
  }

  void work(Worker& worker) {
    std::unique_lock lock(mutex_);
    while (true) {
      worker.wake.wait(lock, [&] { return worker.socket || stopping_; });
      if (!worker.socket) return;
      lock.unlock();
      try {
        converse(worker);
      } catch (const std::bad_alloc&) {
        ::shutdown(worker.socket.get(), SHUT_RDWR);  // It costs this client its connection, and nobody else anything.
      }
      lock.lock();
      worker.socket.reset();
      worker.waiting_since.reset();
      free_.push_back(&worker);
      freed_.notify_one();
    }
  }

  void converse(Worker& worker) {
    HttpConnection connection(worker.socket.get(), service_.limits);
    while (true) {
      const HttpConnection::Arrival arrival = connection.read();
      if (const auto* refusal = std::get_if<HttpResponse>(&arrival)) {
        if (service_.turned_away) service_.turned_away(*refusal);
        return connection.turn_away(*refusal);
      }
      const auto* request = std::get_if<HttpRequest>(&arrival);
      if (request == nullptr) return;
      mark(worker, std::nullopt);
      const HttpResponse response = answer(*request, worker.socket.get());
      const bool stopping = mark(worker, std::chrono::steady_clock::now());
      if (!connection.answer(response, stopping)) return;
    }
  }

  // Returns whether the server is stopping.
  bool mark(Worker& worker, std::optional<Deadline> waiting_since) {
    const std::scoped_lock lock(mutex_);
    worker.waiting_since = waiting_since;
    return stopping_;
  }

  [[nodiscard]] HttpResponse answer(const HttpRequest& request, int socket) const {
    const InterruptionScope scope({.client_has_left = [socket] { return has_hung_up(socket); },
                                   .daemon_is_stopping = [this] { return stopping_.load(); }});
    try {
      return service_.answer(request);
    } catch (const std::exception& error) {
      return error_response(500, "Internal", error.what());
    }
  }

  const HttpService& service_;
  Limit connections_;
  std::mutex mutex_;
  std::condition_variable freed_;
  std::list<Worker> workers_;
  std::vector<Worker*> free_;
  std::atomic<bool> stopping_ = false;
};

}  // namespace

void serve_http(Listener listener, const HttpService& service, int stop) {
  ConnectionPool pool(service);
  // Destroyed before the pool, so that new clients are refused rather than left waiting while it drains.
  const Listener accepting = std::move(listener);
  while (auto socket = accepting.accept(stop)) pool.admit(std::move(*socket));
}

}  // namespace warrant::serve
