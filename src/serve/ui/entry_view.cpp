#include "serve/ui/entry_view.h"

#include <algorithm>

#include "base/text.h"
#include "base/unicode.h"
#include "serve/ui/members.h"
#include "serve/ui/run_view.h"

namespace warrant::serve {
namespace {

// The page shows the start of anything longer, and says how much it leaves out.
constexpr std::size_t kSubjectBytes = 160;
constexpr std::size_t kRawStringBytes = 2 * kKiB;
// So much of each entry's arguments is kept in memory to be searched.
constexpr std::size_t kSearchedBytes = 8 * kKiB;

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

void gather_strings(const Json& value, std::string& text) {
  if (text.size() >= kSearchedBytes) return;
  if (value.is_string()) {
    text.append(utf8_prefix(value.get_string(), kSearchedBytes - text.size())).append("\n");
  } else if (const JsonArray* items = value.if_array()) {
    for (const Json& item : *items) gather_strings(item, text);
  } else if (const JsonObject* members = value.if_object()) {
    for (const auto& member : *members) gather_strings(member.value(), text);
  }
}

// Some tools do their job by saying that what they ran went wrong.
bool tells_of_failure(const JsonObject& output) {
  return bool_at(output, "ok") == false || integer_at(output, "exit_code").value_or(0) != 0;
}

std::string subject_of(const JsonObject& input, const JsonObject& facts) {
  if (const JsonObject* command = object_at(facts, "exec")) return join(strings_at(*command, "command"), " ");
  if (std::string claim = claim_in_words(input); !claim.empty()) return claim;
  const std::string_view subject =
      first_string(input, {"text", "code", "form", "report", "document", "path", "from", "query", "pattern", "module",
                           "agent", "command", "episode", "id", "label"});
  if (const auto operation = string_at(input, "op")) return fmt::format("{} {}", *operation, subject);
  const JsonArray* changes = array_at(facts, "changes");
  return subject.empty() && changes != nullptr ? count_of(changes->size(), "file") + " changed" : std::string(subject);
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
  input_ = load(record_.input);
  output_ = load(record_.output);
  classify();
}

void EntryView::classify() {
  const JsonObject& facts = record_.invocation.facts;
  outcome_ = record_.invocation.status;
  topics_[kChangesTopic] = array_at(facts, "changes") != nullptr && !array_at(facts, "changes")->empty();
  if (const auto ran = outcome_of_run(facts)) {
    topics_.set(kRunsTopic);
    if (outcome_ == "ok") outcome_ = *ran;
  } else if (outcome_ == "ok" && is_verdict(output_)) {
    topics_.set(kClaimsTopic);
    outcome_ = first_string(output_, {"status", "decision"});
  } else if (outcome_ == "ok" && tells_of_failure(output_)) {
    outcome_ = "failed";
  }
  topics_[kRejectedTopic] = outcome_ == "rejected" || outcome_ == "block";
  constexpr std::array<std::string_view, 6> kUntroubled{"ok", "passed", "verified", "pending", "send", "background"};
  topics_[kProblemsTopic] = std::ranges::count(kUntroubled, outcome_) == 0;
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
  std::string subject = subject_of(input_, call.facts);
  if (const auto words = strings_at(output_, "argv"); !words.empty() && !topics_[kRunsTopic])
    subject = join(words, " ");
  if (subject.empty()) subject = first_string(output_, {"claim", "detail", "refused"});
  JsonArray filters;
  for (std::size_t topic = 0; topic < topics_.size(); ++topic) {
    if (topics_[topic]) filters.emplace_back(kTopicNames[topic]);
  }
  return {
      {"index", index_},
      {"time", call.time.time_since_epoch().count()},
      {"episode", call.episode},
      {"tool", call.tool},
      {"reference", call.reference},
      {"outcome", outcome_},
      {"subject", subject.size() > kSubjectBytes ? fmt::format("{}…", utf8_prefix(subject, kSubjectBytes)) : subject},
      {"filters", std::move(filters)}};
}

EntrySummary EntryView::summary() const {
  const ledger::Invocation& call = record_.invocation;
  EntrySummary summary{.index = index_, .time = call.time, .episode = call.episode, .topics = topics_};
  std::string words = fmt::format("{}\n{}\n{}\n{}\n{}\n", call.tool, call.episode, call.reference, outcome_,
                                  first_string(output_, {"detail", "refused"}));
  for (const JsonObject* change : objects_at(call.facts, "changes"))
    words.append(first_string(*change, {"path"})).append("\n");
  std::string arguments;
  if (const JsonObject* run = object_at(call.facts, "exec")) arguments = join(strings_at(*run, "command"), " ") + "\n";
  // What was said comes before the data that was sent along, which may fill the room.
  arguments.append(utf8_prefix(first_string(input_, {"claim", "text", "report"}), kSearchedBytes)).append("\n");
  for (const auto& member : input_) {
    if (member.key() != "claim" && member.key() != "text" && member.key() != "report")
      gather_strings(member.value(), arguments);
  }
  summary.words = fold_case(words + arguments);
  if (!topics_[kClaimsTopic]) return summary;
  summary.decision = first_string(output_, {"decision"});
  summary.findings = findings_in(input_, output_);
  return summary;
}

std::optional<JsonObject> EntryView::change(std::size_t position) const {
  return change_card(ledger_, record_, position);
}

JsonArray EntryView::texts() const {
  JsonArray shown;
  const auto add = [&](std::string_view title, std::string_view text) {
    if (!text.empty()) shown.emplace_back(JsonObject{{"title", title}, {"text", text}});
  };
  if (const JsonObject* error = object_at(output_, "error")) add("error", first_string(*error, {"message"}));
  for (const JsonObject* error : objects_at(output_, "errors")) add("error", first_string(*error, {"message"}));
  std::vector<std::string_view> paths;
  for (const JsonObject* change : objects_at(output_, "unmentioned_changes"))
    paths.push_back(first_string(*change, {"path"}));
  add("changed, but not mentioned", join(paths, "\n"));
  add("corrected", first_string(output_, {"corrected"}));
  add("out", first_string(output_, {"out"}));
  for (const std::string_view stream : {"stdout", "stderr"}) {
    if (const ledger::Object* attached = record_.attachment(stream)) {
      const auto bytes = ledger_.payload(*attached);
      add(stream, bytes ? **bytes : bytes.error().message);
    } else {
      add(stream, first_string(output_, {stream}));
    }
  }
  return shown;
}

JsonObject EntryView::detail(Diffs diffs) const {
  JsonObject shown = row();
  shown["note"] = note_;
  if (outcome_ == "broken") return shown;
  shown["record"] = ledger::entry_json(record_.entry);
  if (record_.erased_by) return shown;

  const std::string& credential = record_.invocation.credential;
  shown["caller"] = record_.entry.written_by + (credential.empty() ? "" : ", token " + credential.substr(0, 12));
  if (note_.empty()) shown["note"] = first_string(output_, {"refused"});
  if (note_.empty() && output_.contains("sentences")) shown["note"] = first_string(output_, {"detail"});
  if (topics_[kRunsTopic]) shown["run"] = run_card(ledger_, record_, output_);
  shown["claims"] = claim_cards(input_, output_);
  shown["changes"] = change_cards(ledger_, record_, diffs);
  shown["texts"] = texts();
  shown["input"] = shortened(input_);
  shown["output"] = shortened(output_);
  return shown;
}

}  // namespace warrant::serve
