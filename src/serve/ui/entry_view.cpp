#include "serve/ui/entry_view.h"

#include <algorithm>

#include "base/text.h"
#include "base/unicode.h"
#include "serve/ui/diff.h"

namespace warrant::serve {
namespace {

// The page shows the start of anything longer, and says how much it leaves out.
constexpr std::size_t kSubjectBytes = 160;
constexpr std::size_t kRawStringBytes = 2 * kKiB;
constexpr std::size_t kTextBytes = 64 * kKiB;
constexpr std::size_t kDiffBytesOfAnEntry = 256 * kKiB;

std::string excerpt(std::string_view text, std::size_t bytes) {
  const std::string_view start = utf8_prefix(text, bytes);
  if (start.size() == text.size()) return std::string(text);
  return fmt::format("{}… [{} more on the record]", start, count_of(text.size() - start.size(), "byte"));
}

void shorten_strings(Json& value) {
  if (value.is_string() && value.get_string().size() > kRawStringBytes) {
    value = excerpt(value.get_string(), kRawStringBytes);
  } else if (JsonArray* items = value.if_array()) {
    for (Json& item : *items) shorten_strings(item);
  } else if (JsonObject* members = value.if_object()) {
    for (auto& member : *members) shorten_strings(member.value());
  }
}

Json shortened(JsonObject object) {
  Json value(std::move(object));
  shorten_strings(value);
  return value;
}

std::string_view first_string(const JsonObject& object, std::initializer_list<std::string_view> keys) {
  for (const std::string_view key : keys) {
    if (const auto text = string_at(object, key); text && !text->empty()) return *text;
  }
  return {};
}

bool is_verdict(const JsonObject& output) {
  return !first_string(output, {"status", "decision"}).empty() &&
         (array_at(output, "parts") != nullptr || array_at(output, "sentences") != nullptr);
}

// The spans of `verdict` count from `start`, the place of `text` in a longer one.
JsonObject claim_card(std::string_view text, const JsonObject& verdict, std::int64_t start = 0) {
  JsonObject shown;
  for (const std::string_view key : {"status", "detail", "parts"}) {
    if (const Json* member = verdict.if_contains(key)) shown[key] = *member;
  }
  return {{"text", text}, {"offset", start}, {"verdict", std::move(shown)}};
}

// The one claim that a call judged, or each sentence of a report or reply.
JsonArray claims_in(const JsonObject& input, const JsonObject& output) {
  JsonArray claims;
  if (const JsonArray* sentences = array_at(output, "sentences")) {
    for (const Json& each : *sentences) {
      const JsonObject* verdict = each.if_object();
      if (verdict == nullptr || !is_verdict(*verdict)) continue;
      const JsonArray* span = array_at(*verdict, "span");
      const std::int64_t* start = span != nullptr && !span->empty() ? span->front().if_int64() : nullptr;
      claims.emplace_back(claim_card(first_string(*verdict, {"text"}), *verdict, start != nullptr ? *start : 0));
    }
  } else if (is_verdict(output)) {
    const std::string_view asked = first_string(input, {"claim"});
    claims.emplace_back(claim_card(asked.empty() ? first_string(output, {"claim"}) : asked, output));
  }
  return claims;
}

// Whether the check, tests, run or command that an entry notes went well; nothing if it notes none.
std::optional<bool> went_well(const JsonObject& facts) {
  std::optional<bool> well;
  for (const std::string_view kind : {"check", "tests", "run", "exec"}) {
    const JsonObject* noted = object_at(facts, kind);
    if (noted == nullptr) continue;
    const bool failed = bool_at(*noted, "passed") == false || bool_at(*noted, "complete") == false ||
                        integer_at(*noted, "failed") > 0 ||
                        (noted->contains("exit_code") && integer_at(*noted, "exit_code") != 0);
    well = well.value_or(true) && !failed;
  }
  return well;
}

std::string subject_of(const JsonObject& input, const JsonObject& facts) {
  if (const JsonObject* command = object_at(facts, "exec")) return join(strings_at(*command, "command"), " ");
  const std::string_view subject =
      first_string(input, {"claim", "text", "report", "document", "path", "from", "query", "pattern", "module", "agent",
                           "command", "episode", "id", "label"});
  if (const auto operation = string_at(input, "op")) return fmt::format("{} {}", *operation, subject);
  const JsonArray* changes = array_at(facts, "changes");
  return subject.empty() && changes != nullptr ? count_of(changes->size(), "file") + " changed" : std::string(subject);
}

std::string kind_of_change(const JsonObject& change) {
  if (const auto source = string_at(change, "moved_from")) return fmt::format("moved from {}", *source);
  if (const auto target = string_at(change, "moved_to")) return fmt::format("moved to {}", *target);
  return std::string(string_at(change, "change").value_or(""));
}

// One side of a change. A side that does not exist is empty.
Result<std::string> content_of(const ledger::Ledger& ledger, const ledger::Record& record,
                               std::optional<std::string_view> ref) {
  if (!ref) return std::string();
  const auto hash = Digest::from_ref(*ref);
  const auto found =
      std::ranges::find_if(record.attachments, [&](const auto& each) { return each.object.hash == hash; });
  if (found == record.attachments.end()) return fail("The record has only the hash of this file.");
  const auto bytes = WARRANT_TRY(ledger.payload(found->object));
  if (bytes->find('\0') != std::string::npos) return fail("This is a binary file.");
  return *bytes;
}

Result<TextDiff> diff_of(const ledger::Ledger& ledger, const ledger::Record& record, const JsonObject& change) {
  const std::string before = WARRANT_TRY(content_of(ledger, record, string_at(change, "before")));
  const std::string after = WARRANT_TRY(content_of(ledger, record, string_at(change, "after")));
  return diff_lines(before, after);
}

}  // namespace

EntryView::EntryView(const ledger::Ledger& ledger, ledger::Index index, Result<ledger::Record> record)
    : ledger_(ledger), index_(index) {
  if (!record) {
    outcome_ = "broken";
    note_ = record.error().message;
    topics_.set(kProblemsTopic);
    return;
  }
  record_ = *std::move(record);
  if (record_.erased_by) {
    outcome_ = "erased";
    note_ = fmt::format("The content of this entry was erased by entry #{}.", *record_.erased_by);
    return;
  }
  classify();
}

void EntryView::classify() {
  const JsonObject& facts = record_.invocation.facts;
  outcome_ = record_.invocation.status;
  topics_[kChangesTopic] = array_at(facts, "changes") != nullptr && !array_at(facts, "changes")->empty();
  if (const auto well = went_well(facts)) {
    topics_.set(kRunsTopic);
    if (outcome_ == "ok") outcome_ = *well ? "passed" : "failed";
  } else if (outcome_ == "ok" && !topics_[kChangesTopic] && !facts.contains("reads")) {
    const JsonObject output = load(record_.output);
    if (is_verdict(output)) {
      topics_.set(kClaimsTopic);
      outcome_ = first_string(output, {"status", "decision"});
    }
  }
  topics_[kRejectedTopic] = outcome_ == "rejected" || outcome_ == "block";
  topics_[kProblemsTopic] =
      outcome_ != "ok" && outcome_ != "passed" && outcome_ != "verified" && outcome_ != "pending" && outcome_ != "send";
  if (outcome_ == "indeterminate")
    note_ = "This call was cut off while it acted. What it set out to do may not have happened.";
}

JsonObject EntryView::load(const ledger::Object& object) const {
  if (object.kind.empty()) return {};
  auto loaded = ledger_.json(object);
  return loaded ? *std::move(loaded) : JsonObject{{"unreadable", loaded.error().message}};
}

JsonObject EntryView::row() const {
  const ledger::Invocation& call = record_.invocation;
  std::string subject = subject_of(load(record_.input), call.facts);
  if (subject.empty() && topics_[kClaimsTopic]) subject = first_string(load(record_.output), {"claim", "detail"});
  JsonArray filters;
  for (std::size_t topic = 0; topic < topics_.size(); ++topic) {
    if (topics_[topic]) filters.emplace_back(kTopicNames[topic]);
  }
  return {
      {"index", index_},
      {"time", call.time.time_since_epoch().count()},
      {"episode", call.episode},
      {"tool", call.tool},
      {"outcome", outcome_},
      {"subject", subject.size() > kSubjectBytes ? fmt::format("{}…", utf8_prefix(subject, kSubjectBytes)) : subject},
      {"filters", std::move(filters)}};
}

JsonArray EntryView::changes() const {
  JsonArray shown;
  if (!topics_[kChangesTopic]) return shown;
  std::size_t room = kDiffBytesOfAnEntry;
  for (const Json& each : *array_at(record_.invocation.facts, "changes")) {
    if (!each.is_object()) continue;
    const JsonObject& change = each.get_object();
    JsonObject& card = shown.emplace_back(JsonObject()).get_object();
    card = {{"path", string_at(change, "path").value_or("")}, {"kind", kind_of_change(change)}};
    if (change.contains("moved_from") || change.contains("moved_to")) continue;
    const auto diff =
        room > 0 ? diff_of(ledger_, record_, change) : fail("This entry changes more than the page shows.");
    if (!diff) {
      card["note"] = diff.error().message;
      continue;
    }
    std::string_view hunks = diff->hunks;
    if (hunks.size() > room) {
      hunks = hunks.substr(0, hunks.rfind('\n', room) + 1);
      card["note"] = fmt::format("{} of this diff are not shown.", count_of(diff->hunks.size() - hunks.size(), "byte"));
    }
    room -= std::min(room, diff->hunks.size());
    card["diff"] = hunks;
    card["added"] = diff->added;
    card["removed"] = diff->removed;
  }
  return shown;
}

JsonArray EntryView::texts(const JsonObject& output) const {
  JsonArray shown;
  const auto add = [&](std::string_view title, std::string_view text) {
    if (!text.empty()) shown.emplace_back(JsonObject{{"title", title}, {"text", excerpt(text, kTextBytes)}});
  };
  if (const JsonObject* tests = object_at(record_.invocation.facts, "tests")) {
    const auto count = [&](std::string_view key) { return integer_at(*tests, key).value_or(0); };
    add("tests", fmt::format("{} passed, {} failed, {} skipped", count("passed"), count("failed"), count("skipped")));
  }
  if (const JsonArray* errors = array_at(output, "errors")) {
    for (const Json& error : *errors) {
      if (error.is_object()) add("error", first_string(error.get_object(), {"message"}));
    }
  }
  if (const JsonArray* changes = array_at(output, "unmentioned_changes")) {
    std::vector<std::string_view> paths;
    for (const Json& change : *changes) {
      if (change.is_object()) paths.push_back(first_string(change.get_object(), {"path"}));
    }
    add("changed, but not mentioned", join(paths, "\n"));
  }
  for (const std::string_view stream : {"stdout", "stderr"}) {
    if (const ledger::Object* attached = record_.attachment(stream)) {
      const auto bytes = ledger_.payload(*attached);
      add(stream, bytes ? **bytes : bytes.error().message);
    } else {
      add(stream, first_string(output, {stream}));
    }
  }
  return shown;
}

JsonObject EntryView::detail() const {
  JsonObject shown = row();
  shown["note"] = note_;
  if (outcome_ == "broken") return shown;
  shown["record"] = ledger::entry_json(record_.entry);
  if (record_.erased_by) return shown;

  JsonObject input = load(record_.input);
  JsonObject output = load(record_.output);
  const std::string& credential = record_.invocation.credential;
  shown["caller"] = record_.entry.written_by + (credential.empty() ? "" : ", token " + credential.substr(0, 12));
  if (note_.empty()) shown["note"] = first_string(output, {"refused"});
  if (note_.empty() && output.contains("sentences")) shown["note"] = first_string(output, {"detail"});
  shown["claims"] = claims_in(input, output);
  shown["changes"] = changes();
  shown["texts"] = texts(output);
  shown["input"] = shortened(std::move(input));
  shown["output"] = shortened(std::move(output));
  return shown;
}

}  // namespace warrant::serve
