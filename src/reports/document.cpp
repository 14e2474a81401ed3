#include "reports/document.h"

#include <algorithm>
#include <map>
#include <set>

#include "base/diagnostic.h"
#include "base/spacing.h"
#include "base/text.h"
#include "base/unicode.h"

namespace warrant::reports {
namespace {

using claims::Part;
using claims::PartStatus;
using claims::Reason;

// Whether two parts about one subject and relation exclude each other. Most relations can have several values, so
// that takes a denial, two figures, two outcomes, or a source that has said which one is right.
bool exclude_each_other(const Part& a, const Part& b, Rivalry rivalry) {
  const std::string& first = a.triple[2];
  const std::string& second = b.triple[2];
  if (equals_ignoring_case(first, second)) return a.negated != b.negated;
  const auto holds = [](const Part& part) { return part.status == PartStatus::kGrounded; };
  if (a.negated || b.negated || (holds(a) && holds(b))) return false;
  const auto is_refuted = [](const Part& part) { return part.status == PartStatus::kContradicted; };
  const bool is_settled = (holds(a) && is_refuted(b)) || (holds(b) && is_refuted(a));
  const bool are_figures = !first.empty() && !second.empty() && is_digit(first[0]) && is_digit(second[0]);
  return rivalry == Rivalry::kAlways || (rivalry == Rivalry::kAsForFacts && (is_settled || are_figures));
}

std::vector<JudgedDocument::Conflict> conflicts_among(const std::vector<JudgedDocument::Sentence>& sentences,
                                                      const Examination* examination) {
  // Comparing with a few different earlier claims keeps this linear.
  constexpr std::size_t kRivalsKept = 16;
  std::map<std::string, std::vector<std::pair<std::size_t, const Part*>>> said;
  std::vector<JudgedDocument::Conflict> conflicts;
  for (std::size_t i = 0; i < sentences.size(); ++i) {
    for (const Part& part : sentences[i].verdict.parts) {
      if (part.triple[0].empty() || part.status == PartStatus::kNotAsserted) continue;
      auto& rivals = said[fold_case(part.triple[0] + '\n' + part.triple[1])];
      const Rivalry rivalry = examination != nullptr ? examination->rivalry_of(part) : Rivalry::kAsForFacts;
      const auto rival = std::ranges::find_if(rivals, [&](const auto& earlier) {
        return earlier.first != i && exclude_each_other(*earlier.second, part, rivalry);
      });
      if (rival != rivals.end()) conflicts.push_back({rival->first, i, part.triple[0]});
      const bool is_repeat = std::ranges::any_of(rivals, [&](const auto& earlier) {
        return earlier.second->triple[2] == part.triple[2] && earlier.second->negated == part.negated;
      });
      if (!is_repeat && rivals.size() < kRivalsKept) rivals.emplace_back(i, &part);
    }
  }
  return conflicts;
}

std::set<std::string_view> sentences_to_correct(const Examination* examination) {
  std::set<std::string_view> sentences;
  if (examination == nullptr) return sentences;
  for (const Examination::Heard& heard : examination->heard()) {
    for (const JudgedStatement& judged : heard.statements) {
      if (judged.finding.needs_correction) sentences.insert(heard.sentence);
    }
  }
  return sentences;
}

// The gravest sentence speaks for the document.
const JudgedDocument::Sentence* gravest_sentence(const JudgedDocument& document) {
  const auto gravity = [](const JudgedDocument::Sentence& sentence) {
    if (sentence.claims_nothing || sentence.verdict.verified()) return 0;
    return sentence.verdict.reason == Reason::kContradiction ? 3 : sentence.is_at_fault ? 2 : 1;
  };
  const auto found = std::ranges::max_element(document.sentences, {}, gravity);
  return found != document.sentences.end() && gravity(*found) > 0 ? &*found : nullptr;
}

std::string summary_of(const JudgedDocument& document) {
  std::map<std::string, std::size_t> reasons;
  std::size_t claimed = 0;
  std::size_t verified = 0;
  for (const auto& sentence : document.sentences) {
    if (sentence.claims_nothing) continue;
    ++claimed;
    ++(sentence.verdict.verified() ? verified : reasons[std::string(claims::name_of(sentence.verdict.reason))]);
  }
  if (claimed == 0) return "The text claims nothing.";
  std::string summary = fmt::format("{} of {} verified", verified, count_of(claimed, "sentence"));
  for (const auto& [reason, count] : reasons) summary += fmt::format("; {} {}", count, reason);
  return summary + ".";
}

std::string indented(std::string_view text) {
  std::string result;
  for (const std::string_view line : split_lines(text)) result += fmt::format("  {}\n", line);
  return result;
}

}  // namespace

bool JudgedDocument::verified() const {
  return conflicts.empty() && gravest_sentence(*this) == nullptr &&
         !std::ranges::all_of(sentences, &Sentence::claims_nothing);
}

bool JudgedDocument::has_faults() const {
  return !conflicts.empty() || std::ranges::any_of(sentences, &Sentence::is_at_fault);
}

Result<JudgedDocument> judge_document(std::string_view text, const claims::Verifier& verifier,
                                      const claims::Policy& policy, Examination* examination,
                                      const claims::VerifyOptions& setting) {
  if (trim(text).empty()) return fail("the report is empty");
  claims::VerifyOptions options =
      examination != nullptr ? examination->verify_options(verifier) : claims::VerifyOptions();
  options.now = setting.now;
  options.you = setting.you;
  options.currency = setting.currency;
  const std::string lines = with_line_feeds(text);
  auto sentences = WARRANT_TRY(verifier.verify_sentences(lines, policy, options));
  const std::set<std::string_view> to_correct = sentences_to_correct(examination);

  JudgedDocument document;
  const SourceFile source("", lines);
  for (auto& [words, span, courtesy, verdict] : sentences) {
    const Reason reason = verdict.reason;
    const bool claims_nothing = courtesy || (!verdict.verified() && SentenceReader::claims_nothing(words));
    const bool is_at_fault = !claims_nothing && !verdict.verified() &&
                             (reason == Reason::kContradiction || reason == Reason::kInconsistency ||
                              reason == Reason::kStale || reason == Reason::kLaziness || to_correct.contains(words));
    document.sentences.push_back(
        {std::move(words), span, source.position(span.begin).line, claims_nothing, is_at_fault, std::move(verdict)});
  }
  document.conflicts = conflicts_among(document.sentences, examination);
  if (examination != nullptr) {
    document.unmentioned = examination->unmentioned_changes();
    document.unadmitted = WARRANT_TRY(examination->unadmitted());
  }
  return document;
}

JsonObject document_json(const JudgedDocument& document) {
  const JudgedDocument::Sentence* gravest = gravest_sentence(document);
  const Reason reason = gravest != nullptr      ? gravest->verdict.reason
                        : document.verified()   ? Reason::kNone
                        : document.has_faults() ? Reason::kInconsistency
                                                : Reason::kNotAsserted;
  JsonArray sentences;
  for (const auto& sentence : document.sentences) {
    if (sentence.claims_nothing) continue;
    JsonObject item{
        {"text", sentence.text}, {"line", sentence.line}, {"span", JsonArray{sentence.span.begin, sentence.span.end}}};
    for (auto& member : claims::to_json(sentence.verdict)) item[member.key()] = std::move(member.value());
    sentences.emplace_back(std::move(item));
  }
  JsonArray conflicts;
  for (const auto& [first, second, subject] : document.conflicts) {
    const auto& a = document.sentences[first];
    const auto& b = document.sentences[second];
    conflicts.push_back(
        {{"subject", subject}, {"lines", JsonArray{a.line, b.line}}, {"sentences", JsonArray{a.text, b.text}}});
  }
  JsonObject json{{"status", document.verified() ? "verified" : "rejected"},
                  {"reason", claims::name_of(reason)},
                  {"detail", summary_of(document) + (gravest != nullptr ? " " + gravest->verdict.detail : "")}};
  json["sentences"] = std::move(sentences);
  json["conflicts"] = std::move(conflicts);
  if (document.unmentioned) {
    JsonArray& changes = json["unmentioned_changes"].emplace_array();
    for (const auto& [path, change, entry] : *document.unmentioned) {
      changes.push_back({{"path", path}, {"change", change}, {"entry", entry}});
    }
    JsonArray& omissions = json["unadmitted"].emplace_array();
    for (const Omission& omission : document.unadmitted) {
      omissions.push_back({{"kind", omission.kind}, {"detail", omission.detail}, {"entry", omission.entry}});
    }
  }
  return json;
}

std::string render_document(const JudgedDocument& document, std::string_view name, const Painter& paint) {
  const auto place = [&](std::size_t line) {
    return paint(Colour::kBold, fmt::format("{}:{}:", terminal_safe(name), line));
  };
  std::string text;
  for (const auto& sentence : document.sentences) {
    if (sentence.claims_nothing) continue;
    text += fmt::format("{} {}\n{}", place(sentence.line), terminal_safe(sentence.text),
                        indented(claims::render(sentence.verdict, paint)));
  }
  for (const auto& [first, second, subject] : document.conflicts) {
    text += fmt::format("{} {} line {} about {}\n", place(document.sentences[second].line),
                        paint(Colour::kRed, "disagrees with"), document.sentences[first].line, terminal_safe(subject));
  }
  if (document.unmentioned && !document.unmentioned->empty()) {
    text += "\n" + paint(Colour::kYellow, "Changes that the report does not mention:") + "\n";
    for (const auto& [path, change, entry] : *document.unmentioned) {
      text += fmt::format("  {:<9}{} (entry {})\n", change, terminal_safe(path), entry);
    }
  }
  if (!document.unadmitted.empty()) text += "\n" + paint(Colour::kYellow, "The report does not say:") + "\n";
  for (const Omission& omission : document.unadmitted) {
    text += fmt::format("  {} (entry {})\n", terminal_safe(omission.detail), omission.entry);
  }
  return text + "\n" + paint(document.verified() ? Colour::kGreen : Colour::kRed, summary_of(document)) + "\n";
}

}  // namespace warrant::reports
