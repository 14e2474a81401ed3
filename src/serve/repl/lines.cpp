#include "serve/repl/lines.h"

#include <unistd.h>

#include <array>
#include <cerrno>
#include <optional>

#include "base/file.h"
#include "base/text.h"
#include "base/unicode.h"
#include "lang/lisp/repl/edn.h"
#include "lang/lisp/repl/protocol.h"

namespace warrant::serve {
namespace {

namespace lisp = lang::lisp;

constexpr Limit kReplLineSize{"repl-request-size", 64 * kMiB, "bytes", "send less in one request"};

class ReplLineReader {
 public:
  explicit ReplLineReader(int input) : input_(input) {}

  // Nothing at the end of the input. Of a line that is too long, only enough is kept to tell.
  Result<std::optional<std::string>> next() {
    std::string line;
    for (;;) {
      const std::size_t end = unread_.find('\n');
      if (line.size() <= kReplLineSize.value) line += unread_.substr(0, end);
      if (end != std::string_view::npos) {
        unread_.remove_prefix(end + 1);
        return std::optional(std::move(line));
      }
      const ssize_t count = ::read(input_, buffer_.data(), buffer_.size());
      if (count < 0 && errno != EINTR) return fail_errno("cannot read the requests");
      unread_ = {buffer_.data(), count < 0 ? 0 : static_cast<std::size_t>(count)};
      if (count == 0) return line.empty() ? std::nullopt : std::optional(std::move(line));
    }
  }

 private:
  int input_;
  std::array<char, 64 * kKiB> buffer_{};
  std::string_view unread_;
};

JsonObject reply_to_line(lisp::Session& session, lisp::Encoding encoding, std::string_view line) {
  if (const Status size = kReplLineSize.check(line.size()); !size)
    return lisp::protocol_error(session, "too-large", size.error().message);
  const bool edn = encoding == lisp::Encoding::kEdn;
  const Result<Json> request = edn ? lisp::read_edn_request(session.runtime(), line) : parse_json(line);
  if (request) return lisp::answer(session, *request);
  const std::string_view advice = line.find('\0') != std::string_view::npos ? "send UTF-8, not UTF-16"
                                  : edn ? R"x(send one map a line, such as {:op "eval" :form "(+ 1 2)"})x"
                                        : R"x(send one object a line, such as {"op":"eval","form":"(+ 1 2)"})x";
  return lisp::protocol_error(session, edn ? "invalid-edn" : "invalid-json",
                              fmt::format("{}; {}", request.error().message, advice));
}

}  // namespace

Status serve_repl_lines(lisp::Session& session, lisp::Encoding encoding, int input, int output) {
  const bool edn = encoding == lisp::Encoding::kEdn;
  const auto send = [&](const JsonObject& message) {
    return write_all(output, (edn ? lisp::to_edn(message) : to_json(message)) + '\n');
  };
  WARRANT_TRY(send({{"status", "ready"}, {"ns", session.current_namespace()}, {"mode", edn ? "edn" : "json"}}));
  for (ReplLineReader lines(input);;) {
    const std::optional<std::string> line = WARRANT_TRY(lines.next());
    if (!line) return {};
    const std::string_view text = strip_byte_order_mark(*line);
    if (trim(text).empty()) continue;
    const JsonObject reply = reply_to_line(session, encoding, text);
    WARRANT_TRY(send(reply));
    if (reply.contains("bye")) return {};
  }
}

}  // namespace warrant::serve
