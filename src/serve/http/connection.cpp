// The only file that includes Beast, which is slow to compile.
#include "serve/http/connection.h"

#include <sys/socket.h>

#include <algorithm>
#include <iterator>

#include <boost/beast/http/error.hpp>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/status.hpp>
#include <boost/beast/http/string_body.hpp>

#include "base/text.h"
#include "serve/http/socket.h"

namespace warrant::serve {
namespace {

namespace http = boost::beast::http;
using RequestParser = http::request_parser<http::string_body>;

Deadline deadline_of(const Limit& limit) {
  return std::chrono::steady_clock::now() + std::chrono::milliseconds(limit.value);
}

HttpResponse over_limit(int status, std::string_view error_class, const Limit& limit) {
  return error_response(status, error_class, "the request is " + limit.refuse().value().message);
}

HttpResponse unreadable(const boost::beast::error_code& error, const HttpLimits& limits) {
  if (error == http::error::body_limit) return over_limit(413, "TooLarge", limits.body);
  if (error == http::error::header_limit) return over_limit(431, "TooLarge", limits.head);
  return bad_request(fmt::format("this is not a plain HTTP/1.1 request: {}", error.message()));
}

// Parses as much of `unread` as it can, and drops that much of it.
boost::beast::error_code feed(RequestParser& parser, std::string& unread) {
  boost::beast::error_code error;
  std::size_t used = 0;
  while (!error && used < unread.size() && !parser.is_done()) {
    used += parser.put(boost::asio::const_buffer(unread.data() + used, unread.size() - used), error);
  }
  unread.erase(0, used);
  return error == http::error::need_more ? boost::beast::error_code() : error;
}

HttpRequest take_request(RequestParser& parser) {
  auto& message = parser.get();
  HttpRequest request{.method = std::string(message.method_string()), .body = std::move(message.body())};
  request.set_target(message.target());
  for (const auto& field : message) request.headers.emplace_back(field.name_string(), field.value());
  return request;
}

std::string serialize_response(const HttpResponse& response, bool keep_alive, bool head_only) {
  const std::string_view reason = http::obsolete_reason(static_cast<http::status>(response.status));
  std::string bytes = fmt::format(
      "HTTP/1.1 {} {}\r\nContent-Length: {}\r\nConnection: {}\r\n"
      "Cache-Control: no-store\r\nX-Content-Type-Options: nosniff\r\n",
      response.status, reason, response.body.size(), keep_alive ? "keep-alive" : "close");
  if (!response.content_type.empty()) bytes.append("Content-Type: ").append(response.content_type).append("\r\n");
  for (const auto& [name, value] : response.headers) bytes.append(name).append(": ").append(value).append("\r\n");
  bytes += "\r\n";
  if (!head_only) bytes += response.body;
  return bytes;
}

}  // namespace

HttpConnection::Arrival HttpConnection::read() {
  const Limit& patience = std::exchange(first_, false) ? limits_.pause : limits_.idle;
  if (unread_.empty() && receive_some(socket_, unread_, deadline_of(patience)) != Received::kBytes) return Closed{};

  RequestParser parser;
  parser.header_limit(static_cast<std::uint32_t>(limits_.head.value));
  parser.body_limit(limits_.body.value);
  const Deadline finish = deadline_of(limits_.duration);
  bool invited = false;
  while (true) {
    if (const auto error = feed(parser, unread_)) return unreadable(error, limits_);
    if (parser.is_done()) break;
    // What the parser has left is an unfinished head or chunk line, and it bounds only the former.
    if (unread_.size() > limits_.head.value) return over_limit(431, "TooLarge", limits_.head);
    if (parser.is_header_done() && !std::exchange(invited, true) &&
        equals_ignoring_case(parser.get()[http::field::expect], "100-continue") &&
        !send_all(socket_, "HTTP/1.1 100 Continue\r\n\r\n", finish)) {
      return Closed{};
    }
    const Deadline resume = deadline_of(limits_.pause);
    const Received received = receive_some(socket_, unread_, std::min(resume, finish));
    if (received == Received::kClosed) return Closed{};
    if (received == Received::kTimedOut) {
      return over_limit(408, "Timeout", resume < finish ? limits_.pause : limits_.duration);
    }
  }
  keep_alive_ = parser.keep_alive();
  HttpRequest request = take_request(parser);
  head_only_ = request.method == "HEAD";
  if (head_only_) request.method = "GET";
  return request;
}

bool HttpConnection::answer(const HttpResponse& response, bool last) {
  const bool keep_alive = keep_alive_ && !last;
  const std::string bytes = serialize_response(response, keep_alive, head_only_);
  return send_all(socket_, bytes, deadline_of(limits_.duration)) && keep_alive;
}

void HttpConnection::turn_away(const HttpResponse& response) {
  const Deadline deadline = deadline_of(limits_.pause);
  if (!send_all(socket_, serialize_response(response, false, false), deadline)) return;
  ::shutdown(socket_, SHUT_WR);
  // Closing with bytes unread resets the connection, and the client would lose the explanation.
  while (receive_some(socket_, unread_, deadline) == Received::kBytes) unread_.clear();
}

}  // namespace warrant::serve
