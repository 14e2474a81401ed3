#include "serve/mcp/stdio.h"

#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>

#include "base/file.h"
#include "base/interruption.h"
#include "base/text.h"
#include "serve/limits.h"
#include "serve/mcp/protocol.h"

namespace warrant::serve {
namespace {

// Outside the range that JSON-RPC reserves.
constexpr int kTokenRefused = -31401;
// Past this many unanswered requests we stop reading, and the pipe holds the client back.
constexpr std::size_t kMostQueued = 64;
// A ping that has waited this long for its turn is answered out of turn.
constexpr std::chrono::milliseconds kPingPatience(250);

struct StdioJob {
  Json id;
  RpcResult<Json> message;
  bool cancelled = false;
};

// Cuts a stream into messages, and never holds much more than one request of it.
class LineCutter {
 public:
  explicit LineCutter(std::function<void(StdioJob)> deliver) : deliver_(std::move(deliver)) {}

  void feed(std::string_view bytes) {
    for (std::size_t end = bytes.find('\n'); end != std::string_view::npos; end = bytes.find('\n')) {
      append(bytes.substr(0, end));
      end_line();
      bytes.remove_prefix(end + 1);
    }
    append(bytes);
  }

  void end_line() {
    if (oversized_) {
      deliver_(
          {oversized_->id(), rpc_error(kInvalidRequest, "the request is " + kRequestSize.refuse().value().message)});
    } else if (!trim(line_).empty()) {
      RpcResult<Json> message = parse_rpc_text(line_);
      deliver_({message ? rpc_id_of(*message) : RpcIdFinder().feed(line_).id(), std::move(message)});
    }
    oversized_.reset();
    line_.clear();
  }

 private:
  void append(std::string_view bytes) {
    if (!oversized_ && line_.size() + bytes.size() > kRequestSize.value) oversized_.emplace().feed(line_);
    if (oversized_) {
      oversized_->feed(bytes);
    } else {
      line_ += bytes;
    }
  }

  std::function<void(StdioJob)> deliver_;
  std::string line_;
  std::optional<RpcIdFinder> oversized_;
};

std::string_view method_of(const RpcResult<Json>& message) {
  if (!message || !message->is_object()) return {};
  return string_at(message->get_object(), "method").value_or("");
}

// Calls run on a thread of their own, so that cancellations and pings are read meanwhile.
class StdioSession {
 public:
  StdioSession(Gateway& gateway, const std::string& token, StdioEnds ends)
      : gateway_(gateway), token_(token), ends_(ends) {}

  Status run() {
    std::thread worker([this] { work(); });
    Status outcome = read_until_end();
    {
      const std::scoped_lock lock(mutex_);
      closed_ = true;
    }
    changed_.notify_all();
    worker.join();
    return outcome;
  }

 private:
  [[nodiscard]] bool told_to_stop() const {
    pollfd stop{ends_.stop, POLLIN, 0};
    return ::poll(&stop, 1, 0) > 0;
  }

  [[nodiscard]] bool is_unwanted(const StdioJob& job) {
    pollfd output{ends_.output, 0, 0};
    const std::scoped_lock lock(mutex_);
    return job.cancelled || ::poll(&output, 1, 0) > 0;
  }

  Status read_until_end() {
    LineCutter lines([this](StdioJob job) { accept(std::move(job)); });
    std::array<char, 64 * kKiB> chunk;
    while (true) {
      // With no events asked for, the output reports only that its reader has gone.
      std::array<pollfd, 3> wanted{{{ends_.stop, POLLIN, 0}, {ends_.input, POLLIN, 0}, {ends_.output, 0, 0}}};
      if (::poll(wanted.data(), wanted.size(), -1) <= 0) continue;
      if (wanted[0].revents != 0 || wanted[2].revents != 0) return {};
      const ssize_t count = ::read(ends_.input, chunk.data(), chunk.size());
      if (count == 0) break;
      if (count > 0) lines.feed({chunk.data(), static_cast<std::size_t>(count)});
      if (count < 0 && errno != EINTR && errno != EAGAIN) return fail_errno("cannot read standard input");
    }
    lines.end_line();
    return {};
  }

  void accept(StdioJob job) {
    const std::string_view method = method_of(job.message);
    if (method == "notifications/cancelled") return cancel(job.message->get_object());
    std::unique_lock lock(mutex_);
    if (method == "ping" && !changed_.wait_for(lock, kPingPatience, [this] { return jobs_.empty(); })) {
      lock.unlock();
      return send(answer(job));
    }
    changed_.wait(lock, [this] { return jobs_.size() < kMostQueued; });
    jobs_.push_back(std::move(job));
    lock.unlock();
    changed_.notify_all();
  }

  // A call that has begun is interrupted if it is long. It is recorded, and its answer is dropped.
  void cancel(const JsonObject& notification) {
    const JsonObject* params = object_at(notification, "params");
    const Json* id = params != nullptr ? params->if_contains("requestId") : nullptr;
    if (id == nullptr || id->is_null()) return;
    const std::scoped_lock lock(mutex_);
    for (StdioJob& job : jobs_) job.cancelled = job.cancelled || job.id == *id;
  }

  // The running job stays at the front of the queue, where `cancel` finds it.
  void work() {
    std::unique_lock lock(mutex_);
    while (true) {
      changed_.wait(lock, [this] { return !jobs_.empty() || closed_; });
      if (jobs_.empty()) return;
      StdioJob& job = jobs_.front();
      Json reply;
      if (!job.cancelled && !told_to_stop()) {
        lock.unlock();
        const InterruptionScope scope({.client_has_left = [&] { return is_unwanted(job); },
                                       .daemon_is_stopping = [this] { return told_to_stop(); }});
        reply = answer(job);
        lock.lock();
      }
      if (!job.cancelled) {
        lock.unlock();
        send(reply);
        lock.lock();
      }
      jobs_.pop_front();
      changed_.notify_all();
    }
  }

  // The token is checked for each request, so that revoking it takes effect at once.
  RpcResult<broker::Caller> caller() {
    if (token_.empty()) return broker::Caller::anonymous();
    auto authentication = gateway_.authenticate(token_);
    if (!authentication) return host_failure(authentication.error());
    if (authentication->status == broker::Authentication::Status::kValid) return std::move(authentication->caller);
    return rpc_error(kTokenRefused, std::string(explain(authentication->status).message));
  }

  Json answer(StdioJob& job) {
    if (!job.message) return rpc_response(job.id, tl::unexpected(job.message.error()));
    const auto asking = caller();
    if (asking) return answer_mcp(gateway_, *asking, std::move(*job.message), nullptr).message;
    if (job.id.is_null() && job.message->is_object()) return nullptr;
    return rpc_response(job.id, tl::unexpected(asking.error()));
  }

  void send(const Json& reply) {
    if (reply.is_null()) return;
    std::string line = to_json(reply);
    if (const auto fits = kStdioReplySize.check(line.size()); !fits) {
      const std::string why = "the call was made and recorded, but its result is " + fits.error().message;
      line = to_json(rpc_response(rpc_id_of(reply), rpc_error(kInternalError, why)));
    }
    line += '\n';
    const std::scoped_lock lock(output_mutex_);
    // If the client has gone, the reading thread notices.
    [[maybe_unused]] const Status written = write_all(ends_.output, line);
  }

  Gateway& gateway_;
  const std::string& token_;
  StdioEnds ends_;
  std::mutex output_mutex_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<StdioJob> jobs_;
  bool closed_ = false;
};

}  // namespace

Status serve_stdio(Gateway& gateway, const std::string& token, StdioEnds ends) {
  if (!token.empty()) {
    using Token = broker::Authentication::Status;
    const Token status = WARRANT_TRY(gateway.authenticate(token)).status;
    if (status == Token::kMalformed)
      return fail("WORLD_SESSION must hold a token of 64 hex digits from `warrant session mint`");
    if (status != Token::kValid) {
      return fail("WORLD_SESSION: {}; mint one with `warrant session mint`, on the same --state",
                  explain(status).message);
    }
  }
  return StdioSession(gateway, token, ends).run();
}

}  // namespace warrant::serve
