#include "tools/claims/grounds.h"

#include <utility>

#include "base/text.h"
#include "claims/conversation/setting.h"
#include "claims/dictionary/dictionary.h"
#include "knowledge/live_knowledge.h"
#include "knowledge/load.h"
#include "tools/claims/outcome.h"
#include "tools/claims/stored_knowledge.h"

namespace warrant::tools {
namespace {

constexpr std::size_t kShortVersion = 12;

JsonArray files_json(const knowledge::Knowledge& known) {
  JsonArray files;
  for (const knowledge::FileVersion& file : knowledge::files_of(known)) {
    files.emplace_back(JsonObject{
        {"path", file.path.string()}, {"format", file.format}, {"digest", file.digest}, {"options", file.options}});
  }
  return files;
}

std::vector<std::string> files_changed_since(const JsonObject& grounds) {
  std::vector<std::string> changed;
  const JsonArray* files = array_at(grounds, "files");
  if (files == nullptr) return changed;
  for (const Json& file : *files) {
    if (!file.is_object()) continue;
    const auto text = [&](std::string_view key) { return std::string(string_at(file.get_object(), key).value_or("")); };
    if (!knowledge::is_current({text("path"), text("format"), text("digest"), text("options")}))
      changed.push_back(text("path"));
  }
  return changed;
}

}  // namespace

Result<std::vector<ledger::Attachment>> Grounds::attachments() const {
  const std::scoped_lock lock(mutex_);
  if (!attachments_.empty()) return attachments_;
  const knowledge::Knowledge& known = *verifier_.knowledge();
  JsonObject grounds{{"version", known.version()},
                     {"files", files_json(known)},
                     {"phrasings", verifier_.phrasings().text},
                     {"dictionary", true}};
  if (!known.stale_files().empty()) grounds["stale"] = json_strings(known.stale_files());
  if (const Path cache = knowledge::cache_folder_of(known); !cache.empty()) grounds["cache"] = cache.native();
  if (Result<ledger::Object> packed = knowledge_object(known)) {
    attachments_.push_back({"knowledge", *std::move(packed)});
  } else if (packed.error().code == kLimitExceeded || !known.stale_files().empty()) {
    // Knowledge that is too large, or whose large file is gone, still gives verdicts. Their entries have its digests.
    grounds["not_stored"] = packed.error().message;
  } else {
    return fail("the knowledge cannot be recorded: {}; try again once it has been reloaded", packed.error().message);
  }
  attachments_.push_back({"grounds", ledger::Object::of(ledger::kGroundsKind, to_canonical_json(grounds))});
  return attachments_;
}

Status Grounds::keep(broker::Call& call) const {
  if (shared_) {
    call.attach("remote_answers",
                ledger::Object::of(ledger::kTranscriptKind, knowledge::pack_transcript(*verifier_.transcript())));
    return shared_->keep(call);
  }
  for (ledger::Attachment& each : WARRANT_TRY(attachments())) call.attach(std::move(each.name), std::move(each.object));
  call.note("knowledge", Json(verifier_.knowledge()->version()));
  return {};
}

std::shared_ptr<const Grounds> LiveGrounds::current() const {
  const std::scoped_lock lock(mutex_);
  const knowledge::KnowledgePtr known = knowledge_->current();
  if (!current_ || current_->verifier().knowledge() != known) {
    current_ = std::make_shared<const Grounds>(known, phrasings_);
  }
  return current_->verifier().knowledge()->has_remote_sources() ? std::make_shared<const Grounds>(current_) : current_;
}

knowledge::Date current_day(broker::Call& call) {
  const knowledge::Date day = claims::today();
  call.note("today", Json(day.to_string()));
  return day;
}

Result<RecordedGrounds> RecordedGrounds::read(const ledger::Ledger& ledger, const ledger::Record& record) {
  const ledger::Object* described = record.attachment("grounds");
  if (described == nullptr) return fail("entry {} judged no claim, so there is none to replay", record.entry.index);
  const JsonObject grounds = WARRANT_TRY(ledger.json(*described));
  const ledger::Object* packed = record.attachment("knowledge");
  if (packed == nullptr) {
    return fail("the knowledge of entry {} was not stored: {}", record.entry.index,
                string_at(grounds, "not_stored").value_or("it is missing"));
  }
  claims::Phrasings phrasings;
  using Lines = claims::Phrasings::Lines;
  WARRANT_TRY(phrasings.parse(string_at(grounds, "phrasings").value_or(""), "the recorded phrasings",
                              grounds.contains("dictionary") ? Lines::kAll : Lines::kWordingsOnly));
  const RestoredKnowledge restored =
      WARRANT_TRY(restore_knowledge(ledger, *packed, claims::with_dictionary({}, phrasings, false)));
  const knowledge::KnowledgePtr known = restored.knowledge->with_stale_files(strings_at(grounds, "stale"));
  const claims::Policy policy = WARRANT_TRY(claims::Policy::recorded(record.invocation.policy));
  auto transcript = std::make_shared<knowledge::Transcript>();
  if (const ledger::Object* answers = record.attachment("remote_answers")) {
    *transcript = WARRANT_TRY(knowledge::unpack_transcript(*WARRANT_TRY(ledger.payload(*answers))));
  }
  const std::string written = format_timestamp(record.invocation.time);
  const knowledge::Date day = WARRANT_TRY(claims::parse_now(
      string_at(record.invocation.facts, "today").value_or(std::string_view(written).substr(0, written.find('T')))));
  return RecordedGrounds{claims::Verifier(known, std::move(phrasings)).with_transcript(transcript),
                         policy,
                         day,
                         files_changed_since(grounds),
                         std::string(string_at(grounds, "version").value_or("")),
                         restored.redacted};
}

Result<broker::Replayed> RecordedGrounds::compare(const ledger::Ledger& ledger, const ledger::Record& record,
                                                  JsonObject fresh) const {
  const JsonObject recorded = WARRANT_TRY(ledger.json(record.output));
  std::vector<std::string> differing;
  for (const auto& member : fresh) {
    const Json* earlier = recorded.if_contains(member.key());
    if (earlier == nullptr || to_canonical_json(*earlier) != to_canonical_json(member.value())) {
      differing.emplace_back(member.key());
    }
  }
  std::string detail =
      fmt::format("It was judged against the stored knowledge, version {}.", version.substr(0, kShortVersion));
  if (redacted) detail += "\nAn erasure has taken rows out of it since.";
  if (!changed_files.empty()) {
    detail += fmt::format("\nSince then {} {} changed, so the claim may fare differently today.",
                          join_in_words(changed_files), changed_files.size() == 1 ? "has" : "have");
  }
  const bool same = fresh.empty() || has_same_outcome(recorded, fresh);
  if (!differing.empty()) {
    detail += fmt::format("\nThe {} in {}.", same ? "outcome is the same, and is told differently" : "results differ",
                          join_in_words(differing));
  }
  return broker::Replayed{.same = same, .output = std::move(fresh), .detail = std::move(detail)};
}

}  // namespace warrant::tools
