#include "claims/documents/findings.h"

#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "base/text.h"
#include "claims/confidence.h"
#include "claims/documents/rivals.h"
#include "knowledge/evidence.h"
#include "knowledge/readers/sentences.h"

namespace warrant::claims::prose {
namespace {

using Kind = Comparison::Kind;

const Condition* unmet_condition(const Passage& passage, const Claim& claim, std::size_t index,
                                 const Comparison& comparison) {
  // A rule has its figure, whatever else is asked of those who use it, and whatever section its many words are in.
  const auto is_waived = [&](const Condition& condition) {
    return !comparison.changes.empty() &&
           (condition.kind == Condition::Kind::kLimit || (condition.is_faint && comparison.shared > 1));
  };
  const auto found = std::ranges::find_if(passage.conditions, [&](const Condition& condition) {
    return !is_waived(condition) && !condition.is_met(claim.with_conditions(index, condition.kind));
  });
  return found == passage.conditions.end() ? nullptr : &*found;
}

// "After that" has to follow the same thing on both sides.
bool follows_alike(const Passage& passage, const Statement* before) {
  return !passage.leans_on ||
         (before != nullptr && compare(*before, *passage.leans_on, passage.around).kind == Kind::kSupports);
}

std::string quoted(const Source& source) {
  return fmt::format("{} says \"{}\"", knowledge::describe(source.sentence.origin), source.sentence.text);
}

class Hearing {
 public:
  Hearing(const ClaimText& text, std::span<const SourcePtr> sources)
      : text_(text),
        sources_(sources),
        part_{.text = std::string(text.text.substr(text.span.begin, text.span.end - text.span.begin)),
              .span = text.span} {}

  std::optional<Part> run() {
    if (sources_.empty()) return std::nullopt;
    const std::size_t count = claim_for(*sources_.front()).statements().size();
    std::vector<std::vector<Finding>> findings(count);
    for (const SourcePtr& source : sources_) {
      const Claim& claim = claim_for(*source);
      if (claim.statements().size() != count) continue;
      for (std::size_t index = 0; index < count; ++index) add_findings(*source, claim, index, findings[index]);
    }
    for (const SourcePtr& source : sources_) {
      if (is_quoted(*source, findings)) return grounded({source.get()}, confidence::kExact);
    }
    for (std::vector<Finding>& some : findings) drop_contested(some);
    return decide(findings);
  }

 private:
  // Who "you" is differs from page to page.
  const Claim& claim_for(const Source& source) {
    return claims_.try_emplace(source.voice, text_, *source.voice).first->second;
  }

  static void add_findings(const Source& source, const Claim& claim, std::size_t index,
                           std::vector<Finding>& findings) {
    const Statement& claimed = claim.statements()[index];
    for (const Passage& passage : source.passages) {
      Finding& finding = findings.emplace_back(
          Finding{&source, &passage, &claimed, compare(claimed, passage.statement, passage.around)});
      if (finding.comparison.kind == Kind::kUnrelated) continue;
      finding.unmet = unmet_condition(passage, claim, index, finding.comparison);
      if (passage.is_partial || !follows_alike(passage, claim.before(index)))
        finding.comparison.kind = Kind::kUnrelated;
    }
  }

  // Word for word, and with nothing around the sentence that withdraws it.
  bool is_quoted(const Source& source, const std::vector<std::vector<Finding>>& findings) {
    const knowledge::Sentence& sentence = source.sentence;
    const std::string key = knowledge::sentence_key(sentence.text);
    if (key != knowledge::sentence_key(part_.text) &&
        key != knowledge::sentence_key(knowledge::without_markup(part_.text)))
      return false;
    const std::string_view earlier =
        text_.earlier.substr(text_.earlier.size() - std::min(text_.earlier.size(), 2 * sentence.after.size() + 64));
    if (!knowledge::sentence_key(knowledge::without_markup(earlier)).ends_with(knowledge::sentence_key(sentence.after)))
      return false;
    const Claim& claim = claim_for(source);
    const auto opens_with_pointer = [](const Passage& passage) {
      return std::ranges::any_of(passage.statement.terms,
                                 [](const Term& term) { return term.has(Trait::kPointer) && term.fronted; });
    };
    if (sentence.after.empty() && !source.passages.empty() && opens_with_pointer(source.passages.front()) &&
        !follows_alike(source.passages.front(), claim.before(0)))
      return false;
    Terms said;
    for (std::size_t index = 0; index < claim.statements().size(); ++index) {
      append(said, claim.with_conditions(index, Condition::Kind::kHeading));
      append(said, claim.with_conditions(index, Condition::Kind::kLimit));
    }
    for (const Passage& passage : source.passages) {
      if (passage.has_doubtful_heading &&
          std::ranges::any_of(findings, [&](const auto& some) { return rival_of(source, passage, some) != nullptr; }))
        return false;
      // It may have taken a condition from the sentence before it.
      const auto is_unsaid = [&](const Term& term) {
        return term.fronted && term.is_word() && term.party == Party::kNone && !has_word(said, term);
      };
      if (std::ranges::any_of(passage.statement.terms, is_unsaid)) return false;
      for (const Condition& condition : passage.conditions) {
        if (condition.is_met(said) ||
            (!claim.statements().empty() && condition.is_met(claim.with_conditions(0, condition.kind))))
          continue;
        withdrawn_ = {&source, &condition};
        return false;
      }
    }
    return true;
  }

  // Another passage that says otherwise, and so shows that the documents disagree or that a heading matters.
  static const Finding* rival_of(const Source& source, const Passage& passage, std::span<const Finding> findings) {
    const auto found = std::ranges::find_if(findings, [&](const Finding& other) {
      const bool is_elsewhere = other.source->sentence.headings != source.sentence.headings ||
                                other.source->sentence.origin.source != source.sentence.origin.source;
      if (other.comparison.kind != Kind::kConflicts || !is_elsewhere) return false;
      return passage.has_doubtful_heading || (other.unmet == nullptr && passage.conditions.empty());
    });
    return found == findings.end() ? nullptr : &*found;
  }

  std::optional<Part> decide(const std::vector<std::vector<Finding>>& findings) {
    std::vector<const Source*> cited;
    const std::vector<Finding>* open = nullptr;
    for (const std::vector<Finding>& some : findings) {
      const auto support = std::ranges::find_if(some, [](const Finding& each) { return each.is(Kind::kSupports); });
      if (support != some.end()) {
        if (const Finding* const rival = rival_of(*support->source, *support->passage, some))
          return unknown(
              {support->source, rival->source},
              fmt::format("{}, but {}; say which is meant.", quoted(*support->source), quoted(*rival->source)));
        if (std::ranges::count(cited, support->source) == 0) cited.push_back(support->source);
      } else if (const Finding* const conflict = conflict_in(some)) {
        return contradicted(*conflict);
      } else if (const std::vector<const Finding*> joint = joint_support(some); !joint.empty()) {
        for (const Finding* const each : joint) {
          if (std::ranges::count(cited, each->source) == 0) cited.push_back(each->source);
        }
      } else if (open == nullptr) {
        open = &some;
      }
    }
    if (withdrawn_.first != nullptr && (open != nullptr || cited.empty()))
      return dropped(*withdrawn_.first, *withdrawn_.second);
    if (open != nullptr) return unsupported(*open);
    return cited.empty() ? std::nullopt : std::optional(grounded(cited, confidence::kListed));
  }

  std::optional<Part> unsupported(std::span<const Finding> findings) {
    for (const Finding& finding : findings) {
      if (finding.comparison.kind == Kind::kSupports && finding.unmet != nullptr)
        return dropped(*finding.source, *finding.unmet);
    }
    const auto nearness = [](const Finding& each) {
      return std::pair(each.comparison.kind == Kind::kNarrower, each.comparison.shared);
    };
    const auto nearest = std::ranges::max_element(findings, {}, nearness);
    if (nearest == findings.end()) return std::nullopt;
    if (nearest->comparison.kind == Kind::kNarrower) {
      return unknown({nearest->source}, fmt::format("This leaves out \"{}\": {}.", written(nearest->comparison.dropped),
                                                    quoted(*nearest->source)));
    }
    const auto words = static_cast<std::size_t>(std::ranges::count_if(nearest->claimed->terms, &Term::is_content));
    if (nearest->comparison.shared < 2 || 2 * nearest->comparison.shared < words) return std::nullopt;
    return unknown({nearest->source}, fmt::format("No sentence says this. The nearest: {}.", quoted(*nearest->source)));
  }

  Part dropped(const Source& source, const Condition& condition) {
    return unknown({&source}, fmt::format("This leaves out a condition: {} only {}.", quoted(source), condition.place));
  }

  Part cite(PartStatus status, const std::vector<const Source*>& sources) {
    part_.status = status;
    for (const Source* const source : sources) {
      const knowledge::Origin& origin = source->sentence.origin;
      part_.evidence.push_back({.triple = {std::string(origin.source), "says", std::string(source->sentence.text)},
                                .source = std::string(origin.source),
                                .line = origin.line,
                                .section = std::string(origin.part)});
    }
    return std::move(part_);
  }

  Part unknown(const std::vector<const Source*>& sources, std::string_view detail) {
    part_.detail = replace_all(detail, ".\".", ".\"");
    return cite(PartStatus::kUnknown, sources);
  }

  Part grounded(const std::vector<const Source*>& sources, double confidence) {
    Part part = cite(PartStatus::kGrounded, sources);
    part.triple = part.evidence.front().triple;
    part.confidence = confidence;
    return part;
  }

  Part contradicted(const Finding& finding) {
    const std::vector<Pair>& changes = finding.comparison.changes;
    part_.detail = quoted(*finding.source);
    part_.confidence = confidence::kListed;
    const auto is_in_span = [&](const Term& term) {
      return term.span.begin >= text_.span.begin && term.span.end <= text_.span.end &&
             term.written.ends_with(text_.text.substr(term.span.begin, term.span.end - term.span.begin));
    };
    if (changes.size() == 1 && is_in_span(*changes[0].claimed) && !trim(changes[0].stated->written).empty() &&
        !changes[0].claimed->amount->is_free && !changes[0].stated->amount->is_free)
      part_.correction = correction_of(*changes[0].claimed, *changes[0].stated, finding.source->sentence.text);
    return cite(PartStatus::kContradicted, {finding.source});
  }

  // The figures alone where the words around them are the same, so that "30-day" keeps its form.
  [[nodiscard]] std::optional<Excerpt> correction_of(const Term& claimed, const Term& stated,
                                                     std::string_view sentence) const {
    if (stated.span.end > sentence.size()) return std::nullopt;
    const auto figures = [](std::string_view text, TextSpan span) {
      const std::string_view whole = text.substr(span.begin, span.end - span.begin);
      const std::size_t first = whole.find_first_of("0123456789");
      return first == std::string_view::npos
                 ? TextSpan()
                 : TextSpan{span.begin + first, span.begin + whole.find_last_of("0123456789") + 1};
    };
    TextSpan ours = figures(text_.text, claimed.span);
    TextSpan theirs = figures(sentence, stated.span);
    const bool is_alike =
        !claimed.is_date() && std::ranges::equal(claimed.amount->value.units, stated.amount->value.units) &&
        (claimed.amount->value.bound == Bound::kBetween) == (stated.amount->value.bound == Bound::kBetween) &&
        !claimed.amount->value.scaled && !stated.amount->value.scaled && !claimed.amount->is_ordinal;
    if (!is_alike || ours.end == 0 || theirs.end == 0) std::tie(ours, theirs) = std::pair(claimed.span, stated.span);
    return Excerpt{std::string(sentence.substr(theirs.begin, theirs.end - theirs.begin)), ours};
  }

  const ClaimText& text_;
  std::span<const SourcePtr> sources_;
  Part part_;
  std::map<const Voice*, Claim> claims_;
  std::pair<const Source*, const Condition*> withdrawn_;  // A sentence that was quoted without its condition.
};

}  // namespace

std::optional<Part> judge_against(const ClaimText& claim, std::span<const SourcePtr> sources) {
  return Hearing(claim, sources).run();
}

}  // namespace warrant::claims::prose
