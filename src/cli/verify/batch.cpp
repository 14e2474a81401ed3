#include "cli/verify/batch.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <utility>

#include "base/file.h"
#include "base/text.h"
#include "base/unicode.h"

namespace warrant::cli {
namespace {

constexpr std::size_t kBatchChunk = 64 * kKiB;

// Names that callers guess for a member. To ignore one would be to judge without what the caller meant to give.
constexpr std::array<std::pair<std::string_view, std::string_view>, 9> kGuessedMembers{{{"knowledge", "data"},
                                                                                        {"files", "data"},
                                                                                        {"tables", "data"},
                                                                                        {"conversation", "messages"},
                                                                                        {"history", "messages"},
                                                                                        {"tool_results", "messages"},
                                                                                        {"tool_calls", "messages"},
                                                                                        {"tool_outputs", "messages"},
                                                                                        {"today", "now"}}};
constexpr std::array<std::string_view, 8> kOptionalMembers{"context", "now",      "you",     "currency",
                                                           "data",    "messages", "formula", "triples"};
// Among shorter names a slip is as likely to be a word of the caller's own, as "date" is beside "data".
constexpr std::size_t kShortestMisspelt = 7;

Status check_member_name(std::string_view name) {
  const auto refuse = [&](std::string_view meant) {
    return fail(R"(the member "{}" is unknown; use "{}", or give your own member another name)", name, meant);
  };
  for (const auto& [guess, meant] : kGuessedMembers) {
    if (equals_ignoring_case(name, guess)) return refuse(meant);
  }
  for (const std::string_view known : kOptionalMembers) {
    if (name == known) break;
    const bool may_be_slip = known.size() >= kShortestMisspelt && name.size() <= known.size() + 1;
    if (may_be_slip ? edit_distance(name, known) <= 1 : equals_ignoring_case(name, known)) return refuse(known);
  }
  return {};
}

struct BatchRequest {
  std::string_view tool;
  JsonObject arguments;
};

class Batch {
 public:
  Batch(std::string name, std::string_view tool, const JsonObject& defaults, const Judge& judge)
      : name_(std::move(name)), tool_(tool), defaults_(defaults), judge_(judge) {}

  Status feed(std::string_view bytes) {
    for (std::size_t end = bytes.find('\n'); end != std::string_view::npos; end = bytes.find('\n')) {
      append(bytes.substr(0, end));
      WARRANT_TRY(end_line());
      bytes.remove_prefix(end + 1);
    }
    append(bytes);
    // A caller on a pipe may wait for these answers before it sends more.
    if (std::fflush(stdout) != 0) return fail_errno("cannot write the output");
    return {};
  }

  Result<int> finish() {
    WARRANT_TRY(end_line());
    if (answered_ == 0) return fail("{} has no lines to judge", name_);
    return exit_code_;
  }

 private:
  // One byte past the limit is enough to refuse the line.
  void append(std::string_view bytes) { line_ += bytes.substr(0, kBatchLineSize.value + 1 - line_.size()); }

  Status end_line() {
    ++number_;
    const std::string line = std::exchange(line_, {});
    const std::string_view text = trim(strip_byte_order_mark(line));
    if (text.empty()) return {};
    ++answered_;
    Json id;
    Result<BatchRequest> request = parse_line(line.size(), text, id);
    if (!request) return refuse_line(std::move(id), request.error());
    const Result<Judged> judged = judge_(request->tool, std::move(request->arguments));
    if (!judged)
      return judged.error().code == kBadClaim ? refuse_line(std::move(id), judged.error()) : fail(judged.error());
    if (!tools::is_favourable(judged->judgement)) exit_code_ = std::max(exit_code_, kExitNegative);
    print_answer(std::move(id), judged->json());
    return {};
  }

  // Other members, such as a test's expected answer, are the caller's own.
  Result<BatchRequest> parse_line(std::size_t size, std::string_view text, Json& id) const {
    WARRANT_TRY(kBatchLineSize.check(size));
    const bool is_utf8 = is_valid_utf8(text);
    Result<Json> parsed = is_utf8 ? parse_json(text) : parse_json(repair_utf8(text));
    if (!parsed) return fail("the line is not JSON: {}", replace_all(parsed.error().message, "line 1, ", ""));
    if (!parsed->is_object()) return fail("the line is not a JSON object");
    JsonObject& line = parsed->get_object();
    id = std::move(line["id"]);
    if (!is_utf8) return fail("the line is not valid UTF-8");
    for (const auto& member : line) WARRANT_TRY(check_member_name(member.key()));
    return request_in(line);
  }

  [[nodiscard]] BatchRequest request_in(JsonObject& line) const {
    BatchRequest request{tool_, defaults_};
    const auto take = [&](std::string_view key, std::string_view argument) {
      Json* member = line.if_contains(key);
      if (member == nullptr || member->is_null()) return false;
      request.arguments[argument] = std::move(*member);
      return true;
    };
    const auto take_all = [&](std::initializer_list<std::string_view> keys) {
      return std::ranges::count_if(keys, [&](std::string_view key) { return take(key, key); }) != 0;
    };
    take_all({"reference", "now", "you", "currency", "data", "messages"});
    if (tool_ == tools::kCheckReply ? take_all({"text"}) : take_all({"claim", "triples", "formula"})) {
      take_all({"context"});
      return request;
    }
    if (take(tools::kCheckReply, "text")) {
      take_all({"context"});
      return {tools::kCheckReply, std::move(request.arguments)};
    }
    if (take(tools::kCompute, "formula")) return {tools::kCompute, std::move(request.arguments)};
    if (take(tools::kLookup, "query")) {
      request.tool = tools::kLookup;
      take_all({"offset"});
    } else if (take(tools::kDescribeKnowledge, "table")) {
      request.tool = tools::kDescribeKnowledge;
      if (request.arguments.at("table") == true) request.arguments.erase("table");
    }
    for (const std::string_view key : {"now", "you", "currency"}) request.arguments.erase(key);
    return request;
  }

  // The answer has the shape of a verdict, so that a caller who looks only at that is safe.
  Status refuse_line(Json id, const Error& error) {
    print_notice(fmt::format("{}:{}: {}", name_, number_, error.message));
    exit_code_ = kExitUsage;
    JsonObject answer = tool_ == tools::kCheckReply ? JsonObject{{"decision", "review"}}
                                                    : JsonObject{{"status", "rejected"}, {"reason", "protocol_error"}};
    answer["detail"] = error.message;
    answer["error"] = error.message;
    answer["line"] = number_;
    print_answer(std::move(id), std::move(answer));
    return {};
  }

  static void print_answer(Json id, JsonObject members) {
    JsonObject answer;
    answer.reserve(members.size() + 1);
    answer["id"] = std::move(id);
    for (auto& member : members) answer[member.key()] = std::move(member.value());
    print_json(std::move(answer));
  }

  std::string name_;
  std::string_view tool_;
  const JsonObject& defaults_;
  const Judge& judge_;
  std::string line_;
  std::size_t number_ = 0;
  std::size_t answered_ = 0;
  int exit_code_ = kExitSuccess;
};

// Empty at the end.
Result<std::string> read_chunk(int descriptor, std::string_view name) {
  std::string chunk(kBatchChunk, '\0');
  ssize_t count = ::read(descriptor, chunk.data(), chunk.size());
  while (count < 0 && errno == EINTR) count = ::read(descriptor, chunk.data(), chunk.size());
  if (count < 0) return fail_errno(name);
  chunk.resize(static_cast<std::size_t>(count));
  return chunk;
}

// JSON starts with an ASCII character, so UTF-16 has a zero among its first bytes, with or without a mark.
bool opens_as_utf16(std::string_view bytes) { return bytes.substr(0, 4).find('\0') != std::string_view::npos; }

}  // namespace

Result<int> run_batch(const std::string& path, std::string_view tool, const JsonObject& defaults, const Judge& judge) {
  const std::string name = path == "-" ? "standard input" : path;
  const FileDescriptor input(path == "-" ? ::dup(STDIN_FILENO) : ::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (!input) return fail_errno(name);
  Batch batch(name, tool, defaults, judge);
  std::string chunk = WARRANT_TRY(read_chunk(input.get(), name));
  if (opens_as_utf16(chunk)) {
    Result<std::string> text = decode_text(chunk + WARRANT_TRY(read_all(input.get())));
    if (!text) return fail("{}: {}", name, text.error().message);
    chunk = *std::move(text);
  }
  while (!chunk.empty()) {
    WARRANT_TRY(batch.feed(chunk));
    chunk = WARRANT_TRY(read_chunk(input.get(), name));
  }
  return batch.finish();
}

}  // namespace warrant::cli
