#include <arpa/inet.h>
#include <fcntl.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <latch>
#include <thread>

#include "base/text.h"
#include "serve/http/server.h"
#include "support/results.h"

namespace warrant::serve {
namespace {

using test::must;
using testing::AllOf;
using testing::EndsWith;
using testing::HasSubstr;
using testing::StartsWith;

Deadline test_deadline() { return std::chrono::steady_clock::now() + std::chrono::minutes(5); }

std::string post_of(std::string_view path, std::string_view body, std::string_view headers = "Connection: close\r\n") {
  return fmt::format("POST {} HTTP/1.1\r\n{}Content-Length: {}\r\n\r\n{}", path, headers, body.size(), body);
}

// Echoes each request. One for /hold is answered only after `released_`.
class HttpServer : public testing::Test {
 protected:
  // No clock runs out unless a test asks for it.
  HttpServer() {
    HttpLimits& limits = service_.limits;
    limits.pause.value = limits.duration.value = limits.idle.value = 600'000;
    limits.handover = std::chrono::minutes(10);
  }

  void TearDown() override {
    stop_.reset();
    if (thread_.joinable()) thread_.join();
  }

  void start() {
    service_.answer = [this](const HttpRequest& request) {
      if (request.path == "/throw") throw std::runtime_error("out of order");
      if (request.path == "/hold") {
        held_.count_down();
        released_.wait();
      }
      return text_response(fmt::format("{} {} {}", request.path, request.parameter("q").value_or("-"), request.body));
    };
    std::array<int, 2> ends{};
    ASSERT_EQ(::pipe2(ends.data(), O_CLOEXEC), 0);
    stop_.reset(ends[1]);
    Listener listener = must(Listener::open({}));
    port_ = listener.address().port;
    thread_ = std::thread([this, open = std::move(listener), stop = FileDescriptor(ends[0])]() mutable {
      serve_http(std::move(open), service_, stop.get());
    });
  }

  [[nodiscard]] FileDescriptor send(std::string_view bytes) const {
    FileDescriptor socket(::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0));
    sockaddr_in address{.sin_family = AF_INET, .sin_port = htons(port_), .sin_addr = {htonl(INADDR_LOOPBACK)}};
    EXPECT_EQ(::connect(socket.get(), reinterpret_cast<sockaddr*>(&address), sizeof address), 0);
    EXPECT_TRUE(send_all(socket.get(), bytes, test_deadline()));
    return socket;
  }

  // All that comes until the server closes the connection.
  static std::string hear(const FileDescriptor& socket) {
    std::string heard;
    Received received = Received::kBytes;
    while (received == Received::kBytes) received = receive_some(socket.get(), heard, test_deadline());
    EXPECT_EQ(received, Received::kClosed);
    return heard;
  }

  HttpService service_;
  std::latch held_{1};
  std::latch released_{1};
  FileDescriptor stop_;
  std::uint16_t port_ = 0;
  std::thread thread_;
};

TEST_F(HttpServer, AnswersPipelinedAndChunkedRequestsInOrder) {
  start();
  EXPECT_THAT(hear(send(post_of("/a%20b?x=1&q=c+d%26%", "one", "") +
                        "POST /two HTTP/1.1\r\nTransfer-Encoding: chunked\r\nConnection: "
                        "close\r\n\r\n2\r\ntw\r\n1\r\no\r\n0\r\n\r\n")),
              AllOf(HasSubstr("/a b c d&% oneHTTP/1.1 200"), EndsWith("/two - two")));
  EXPECT_THAT(hear(send("HEAD /a HTTP/1.0\r\n\r\n")), AllOf(HasSubstr("Content-Length: 5\r\n"), EndsWith("\r\n\r\n")));
}

TEST_F(HttpServer, InvitesABodyThatWaitsForIt) {
  start();
  const auto socket =
      send("POST /a HTTP/1.1\r\nExpect: 100-continue\r\nConnection: close\r\nContent-Length: 2\r\n\r\n");
  std::string invitation;
  receive_some(socket.get(), invitation, test_deadline());
  EXPECT_EQ(invitation, "HTTP/1.1 100 Continue\r\n\r\n");
  EXPECT_TRUE(send_all(socket.get(), "hi", test_deadline()));
  EXPECT_THAT(hear(socket), EndsWith("/a - hi"));
}

TEST_F(HttpServer, TurnsAwayWhatIsMalformedAndSurvivesAHandlerThatThrows) {
  start();
  for (const char* bytes : {"\x16\x03\x01 a TLS greeting\r\n\r\n", "POST / HTTP/1.1\r\nContent-Length: -1\r\n\r\n",
                            "POST / HTTP/1.1\r\nContent-Length: 1\r\nTransfer-Encoding: chunked\r\n\r\n"}) {
    EXPECT_THAT(hear(send(bytes)), StartsWith("HTTP/1.1 400")) << bytes;
  }
  EXPECT_THAT(hear(send(post_of("/throw", ""))), StartsWith("HTTP/1.1 500"));
}

TEST_F(HttpServer, TakesARequestUpToItsSizeLimits) {
  start();
  EXPECT_THAT(hear(send(post_of("/", std::string(kRequestSize.value, 'a')))).substr(0, 20), StartsWith("HTTP/1.1 200"));
  EXPECT_THAT(hear(send(post_of("/", std::string(kRequestSize.value + 1, 'a')))),
              AllOf(StartsWith("HTTP/1.1 413"), HasSubstr("request-size")));
  EXPECT_THAT(hear(send("POST / HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n400001\r\n")),
              StartsWith("HTTP/1.1 413"));

  const auto with_head_of = [](std::size_t size) {
    return post_of("/", "", fmt::format("Connection: close\r\nA: {}\r\n", std::string(size, 'a')));
  };
  EXPECT_THAT(hear(send(with_head_of(kRequestHeadSize.value - 100))), StartsWith("HTTP/1.1 200"));
  EXPECT_THAT(hear(send(with_head_of(kRequestHeadSize.value))),
              AllOf(StartsWith("HTTP/1.1 431"), HasSubstr("request-head-size")));
  EXPECT_THAT(hear(send("POST / HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n1;" + std::string(kMiB, 'a'))),
              StartsWith("HTTP/1.1 431"));
}

TEST_F(HttpServer, GivesUpOnARequestThatTakesTooLong) {
  service_.limits.duration.value = 50;
  start();
  EXPECT_THAT(hear(send("GET / HT")), AllOf(StartsWith("HTTP/1.1 408"), HasSubstr("request-time")));
}

TEST_F(HttpServer, ServesOthersWhileClientsStall) {
  start();
  std::vector<FileDescriptor> stalled(100);
  for (FileDescriptor& socket : stalled) socket = send("POST / HTTP/1.1\r\nContent-Length: 9\r\n\r\n{");
  EXPECT_THAT(hear(send(post_of("/a", "hi"))), EndsWith("/a - hi"));
}

TEST_F(HttpServer, ClosesAnIdleConnection) {
  service_.limits.idle.value = 50;
  start();
  EXPECT_THAT(hear(send(post_of("/a", "", ""))), HasSubstr("Connection: keep-alive"));
}

TEST_F(HttpServer, WhenFullDropsASlowClientForANewOneButNeverARunningRequest) {
  service_.limits.connections.value = 1;
  start();
  const auto slow = send("GET / HT");
  const auto running = send(post_of("/hold", ""));
  EXPECT_EQ(hear(slow), "");
  held_.wait();
  EXPECT_THAT(hear(send("")), AllOf(StartsWith("HTTP/1.1 503"), HasSubstr("connections limit")));
  released_.count_down();
  EXPECT_THAT(hear(running), StartsWith("HTTP/1.1 200"));
}

TEST_F(HttpServer, WhenStoppedDropsIdleClientsAndAnswersRunningRequests) {
  start();
  const auto idle = send("");
  const auto running = send(post_of("/hold", "", ""));
  held_.wait();
  stop_.reset();
  EXPECT_EQ(hear(idle), "");
  released_.count_down();
  EXPECT_THAT(hear(running), AllOf(StartsWith("HTTP/1.1 200"), HasSubstr("Connection: close")));
}

}  // namespace
}  // namespace warrant::serve
