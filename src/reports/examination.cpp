#include "reports/examination.h"

#include <algorithm>
#include <set>

#include "base/spacing.h"
#include "base/text.h"
#include "base/unicode.h"
#include "claims/limits.h"
#include "reports/judge/objections.h"
#include "reports/judge/standing.h"

namespace warrant::reports {
namespace {

// The record is exact, and every word of the claim was accounted for.
constexpr double kRecordConfidence = 0.99;

claims::Part part_of(const JudgedStatement& judged, std::string_view sentence) {
  const auto& [statement, finding] = judged;
  const bool is_read = statement.act < Act::kBeyond;
  return {.text = std::string(sentence.substr(statement.span.begin, statement.span.end - statement.span.begin)),
          .span = statement.span,
          .status = finding.status,
          .triple = is_read ? triple_of(statement) : claims::TextTriple{},
          .negated = statement.negated,
          .confidence = finding.holds() ? kRecordConfidence : 0,
          .evidence = finding.evidence,
          .detail = finding.detail,
          .notes = finding.notes};
}

// Whether `name` stands in the text as a whole name, so that "data.py" does not mention "a.py".
bool mentions_name(std::string_view text, std::string_view name) {
  const auto continues = [](char c) { return is_alnum(c) || c == '_' || c == '-'; };
  for (std::size_t at = text.find(name); at != std::string_view::npos; at = text.find(name, at + 1)) {
    const std::size_t end = at + name.size();
    if ((at == 0 || !continues(text[at - 1])) && (end == text.size() || !continues(text[end]))) return true;
  }
  return false;
}

}  // namespace

Examination::Examination(Inquiry inquiry, std::string report)
    : inquiry_(std::move(inquiry)), report_(std::move(report)) {
  // The verifier refuses such a text, and says why.
  if (report_.size() > claims::kClaimSize.value || find_invalid_utf8(report_)) return;
  ReadReport read =
      read_report(with_line_feeds(report_), [this](std::string_view word) { return inquiry_.may_be_path(word); });
  admissions_ = std::move(read.admissions);
  for (ReadPassage& passage : read.passages) heard_.push_back(judge_passage(std::move(passage)));
}

Examination::Heard Examination::judge_passage(ReadPassage passage) {
  Heard heard{.sentence = std::move(passage.text)};
  for (Statement& statement : passage.statements) {
    Finding finding = find(statement);
    heard.statements.push_back({std::move(statement), std::move(finding)});
  }
  return heard;
}

claims::VerifyOptions Examination::verify_options(const claims::Verifier& verifier) {
  const bool has_other_sources = !verifier.knowledge()->sources().empty();
  const auto self = shared_from_this();
  return {.witness = [self, has_other_sources](std::string_view text) { return self->hear(text, has_other_sources); },
          .work_check = [self](std::string_view claim, std::span<const claims::Part> /*parts*/,
                               const claims::Policy& policy) { return self->inspect_work(claim, policy); }};
}

std::optional<std::vector<claims::Part>> Examination::hear(std::string_view sentence, bool has_other_sources) {
  // The verifier drops courtesies, and its knowledge may end a sentence elsewhere.
  const auto is_it = [&](const Heard& heard) { return heard.sentence == sentence; };
  const auto known = std::find_if(heard_.begin() + static_cast<std::ptrdiff_t>(next_heard_), heard_.end(), is_it);
  if (known != heard_.end()) next_heard_ = static_cast<std::size_t>(known - heard_.begin()) + 1;
  SentenceReader reader([this](std::string_view word) { return inquiry_.may_be_path(word); });
  Heard heard = known != heard_.end() ? *known : judge_passage({std::string(sentence), reader.read(sentence)});
  // A fragment is a part only where it shows a fault that no whole clause does.
  std::set<std::string> faults;
  std::erase_if(heard.statements, [&](const JudgedStatement& judged) {
    const bool is_new_fault = judged.finding.needs_correction && faults.insert(judged.finding.detail).second;
    return judged.statement.partial && !is_new_fault;
  });
  const bool is_about_work =
      std::ranges::any_of(heard.statements, [](const auto& judged) { return judged.statement.act < Act::kBeyond; });
  if (heard.statements.empty() || (has_other_sources && !is_about_work)) return std::nullopt;
  std::vector<claims::Part> parts;
  parts.reserve(heard.statements.size());
  for (const JudgedStatement& judged : heard.statements) {
    parts.push_back(part_of(judged, sentence));
    rivalries_[parts.back().triple] = reports::rivalry_of(judged.statement);
  }
  if (is_about_work) witnessed_.push_back(std::move(heard));
  return parts;
}

Rivalry Examination::rivalry_of(const claims::Part& part) const {
  const auto found = rivalries_.find(part.triple);
  return found != rivalries_.end() ? found->second : Rivalry::kAsForFacts;
}

Result<std::vector<Omission>> Examination::unadmitted() {
  std::vector<Omission> omissions = WARRANT_TRY(omissions_of(inquiry_, admissions_));
  std::erase_if(omissions, [](const Omission& omission) { return omission.is_admitted; });
  return omissions;
}

Finding Examination::find(const Statement& statement) {
  if (statement.act == Act::kBeyond) return undecided("The record cannot speak to this.");
  if (statement.act == Act::kNotAsserted) {
    return {.status = claims::PartStatus::kNotAsserted, .detail = "This is a question, hedge, plan or condition."};
  }
  if (statement.act != Act::kCited) {
    Result<Finding> finding = weigh(statement, inquiry_, admissions_);
    return finding ? std::move(*finding) : undecided(finding.error().message);
  }
  std::vector<Finding> findings;
  for (const std::string& citation : statement.citations) {
    const auto entry = cited_entry(citation, inquiry_).value_or(std::nullopt);
    findings.push_back(
        entry ? grounded({entry_evidence(*entry, {"the entry", "is a call of", inquiry_.activity().tools.at(*entry)})})
              : undecided(fmt::format("This episode has no entry or result {}.", citation)));
  }
  return all_of(std::move(findings));
}

// The verifier may hear every sentence before it runs the layers for each, so take those that belong to this claim.
claims::LayerReport Examination::inspect_work(std::string_view claim, const claims::Policy& policy) {
  std::vector<JudgedStatement> statements;
  for (; inspected_ < witnessed_.size(); ++inspected_) {
    const Heard& heard = witnessed_[inspected_];
    const std::size_t at = claim.find(heard.sentence);
    if (at == std::string_view::npos) break;
    claim.remove_prefix(at + heard.sentence.size());
    statements.insert(statements.end(), heard.statements.begin(), heard.statements.end());
  }
  return check_work(statements, inquiry_, policy);
}

std::vector<UnmentionedChange> Examination::unmentioned_changes() {
  std::vector<std::string> named;   // Files and folders that the report says were changed.
  std::vector<std::string> denied;  // To say that a file was left alone is not to mention its change.
  for (const Heard& heard : heard_) {
    for (const JudgedStatement& judged : heard.statements) {
      const Statement& statement = judged.statement;
      if (statement.about != About::kFiles || statement.act > Act::kRead || statement.except) continue;
      std::ranges::move(places_named(statement, inquiry_),
                        std::back_inserter(statement.negated || statement.act == Act::kRead ? denied : named));
    }
  }
  std::vector<UnmentionedChange> changes;
  for (const auto& file : inquiry_.activity().files) {
    const std::string& path = file.first;
    const NetChange net = file.second.net();
    if (net == NetChange::kNone || net == NetChange::kUndone || file.second.by_product) continue;
    const auto holds_it = [&](const std::string& place) { return is_within(path, place); };
    const bool is_spoken_of =
        mentions_name(report_, Path(path).filename().native()) && std::ranges::none_of(denied, holds_it);
    if (is_spoken_of || std::ranges::any_of(named, holds_it)) continue;
    const FileChange overall{.before = file.second.changes.front().before, .after = file.second.changes.back().after};
    changes.push_back({path, std::string(overall.verb()), file.second.changes.back().entry});
  }
  return changes;
}

}  // namespace warrant::reports
