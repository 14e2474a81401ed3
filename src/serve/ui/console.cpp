#include "serve/ui/console.h"

#include <algorithm>

#include "base/digest.h"
#include "base/random.h"
#include "base/text.h"
#include "base/unicode.h"
#include "serve/ui/page.h"

namespace warrant::serve {
namespace {

constexpr std::size_t kSecretBytes = 24;
constexpr std::size_t kRowsInAPage = 100;
constexpr std::chrono::seconds kShortestAuditPause(5);
// An audit reads the whole log, so it may take only this share of the time.
constexpr int kPauseToAuditRatio = 20;

// Compares digests, so that the time taken says nothing about the secret.
bool matches_secret(std::string_view given, std::string_view secret) { return sha256(given) == sha256(secret); }

}  // namespace

Console::Console(const ledger::Ledger& ledger, Site site, Trials* trials)
    : ledger_(ledger),
      site_(std::move(site)),
      trials_(trials),
      timeline_(ledger),
      code_(random_hex(kSecretBytes)),
      token_(random_hex(kSecretBytes)),
      audit_{{"status", "checking"}},
      background_([this](const std::stop_token& stop) { keep_up(stop); }) {}

void Console::keep_up(const std::stop_token& stop) {
  // The rest between steps lets a waiting request take the timeline's lock.
  while (!stop.stop_requested() && timeline_.index_older().value_or(false)) {
    std::this_thread::sleep_for(std::chrono::microseconds(200));
  }
  while (!stop.stop_requested()) {
    const auto start = std::chrono::steady_clock::now();
    JsonObject audit = describe_audit(ledger::audit(ledger_));
    const auto took =
        std::chrono::ceil<std::chrono::seconds>(kPauseToAuditRatio * (std::chrono::steady_clock::now() - start));
    std::unique_lock lock(mutex_);
    audit_ = std::move(audit);
    wake_.wait_for(lock, stop, std::max(took, kShortestAuditPause), [] { return false; });
    watched_ = false;
    wake_.wait(lock, stop, [this] { return watched_; });
  }
}

HttpResponse Console::sign_in(const HttpRequest& request) {
  if (!matches_secret(request.body, code_) || code_spent_.exchange(true)) {
    return error_response(401, "SessionUnknown",
                          "This link has been used or is out of date. Run `warrant ui` again for a new one.");
  }
  return json_response(JsonObject{{"token", token_}});
}

Result<HttpResponse> Console::read_rows(const HttpRequest& request) {
  const auto after = request.parameter("after");
  const auto start = parse_integer(after ? *after : request.parameter("before").value_or(""));
  if (!start || *start < 0) return bad_request("before or after must be a whole number, zero or more");
  RowQuery query{.episode = request.parameter("episode").value_or(""),
                 .reference = request.parameter("reference").value_or(""),
                 .start = static_cast<ledger::Index>(*start),
                 .newer = after.has_value(),
                 .limit = kRowsInAPage};
  const std::string words = fold_case(repair_utf8(request.parameter("words").value_or("")));
  for (const std::string_view word : split(words, '\n')) {
    if (!word.empty()) query.words.emplace_back(word);
  }
  if (const std::string filter = request.parameter("filter").value_or(""); !filter.empty()) {
    const auto* topic = std::ranges::find(kTopicNames, filter);
    if (topic == kTopicNames.end()) return bad_request("filter must be one of " + join(kTopicNames, ", "));
    query.topic = static_cast<Topic>(topic - kTopicNames.begin());
  }
  return json_response(WARRANT_TRY(timeline_.rows(query)));
}

Result<HttpResponse> Console::read(const HttpRequest& request) {
  if (request.path == "/api/rows") return read_rows(request);
  if (request.path == "/api/overview") {
    JsonObject overview = WARRANT_TRY(timeline_.overview());
    const std::scoped_lock lock(mutex_);
    overview["log"] = audit_;
    watched_ = true;
    wake_.notify_one();
    return json_response(std::move(overview));
  }
  if (request.path == "/api/insights") {
    const auto since = parse_integer(request.parameter("since").value_or("0"));
    if (!since) return bad_request("since must be a time in milliseconds");
    return json_response(WARRANT_TRY(
        timeline_.insights(request.parameter("episode").value_or(""), Timestamp(std::chrono::milliseconds(*since)))));
  }
  if (request.path == "/api/catalog") return try_out(request);
  constexpr std::string_view kEntries = "/api/entries/";
  return read_entry(request.path.starts_with(kEntries) ? request.path.substr(kEntries.size()) : "");
}

// `N`, or `N/changes/POSITION`.
Result<HttpResponse> Console::read_entry(std::string_view path) {
  const std::vector<std::string_view> steps = split(path, '/');
  const auto number = parse_integer(steps.empty() ? "" : steps[0]);
  const auto position = steps.size() == 3 && steps[1] == "changes" ? parse_integer(steps[2]) : std::nullopt;
  HttpResponse response = not_found("There is no such entry.");
  if (!number || *number < 0 || (steps.size() > 1 && !position)) return response;
  const auto index = static_cast<ledger::Index>(*number);
  WARRANT_TRY(visit_entries(ledger_, {.from = index, .before = index + 1}, [&](const EntryView& entry) {
    const auto shown = position ? entry.change(static_cast<std::size_t>(*position)) : entry.detail(Diffs::kSmall);
    response = shown ? json_response(*shown) : not_found("The entry has no such change.");
  }));
  return response;
}

HttpResponse Console::try_out(const HttpRequest& request) {
  if (trials_ == nullptr) return not_found("There is no knowledge to try things against. Run `warrant ui -k FILE`.");
  const auto answer = request.method == "POST" ? trials_->judge(request.body)
                                               : trials_->catalog(request.parameter("table").value_or(""));
  return answer ? json_response(*answer) : bad_request(answer.error().message);
}

HttpResponse Console::answer(const HttpRequest& request) {
  if (auto refusal = site_.refusal(request)) return *std::move(refusal);
  if (request.path == "/api/sign-in") return request.method == "POST" ? sign_in(request) : wrong_method("POST");
  const bool is_trial = request.path == "/api/try";
  if (const char* method = is_trial ? "POST" : "GET"; request.method != method) return wrong_method(method);
  // The page itself holds nothing of the record.
  if (request.path == "/")
    return {200, "text/html; charset=utf-8", live_page(), {{"Content-Security-Policy", "frame-ancestors 'none'"}}};
  const std::string authorization = request.header("Authorization").value_or("");
  if (!matches_secret(bearer_token(authorization).value_or(""), token_)) {
    return error_response(401, "SessionUnknown",
                          "This browser is not signed in. Open the link that `warrant ui` prints.");
  }
  if (is_trial) return try_out(request);
  auto response = read(request);
  return response ? *std::move(response) : error_response(503, "Unavailable", response.error().message);
}

}  // namespace warrant::serve
