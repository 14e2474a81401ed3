#include "claims/layers.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <map>
#include <set>
#include <utility>

#include <fmt/format.h>

#include "base/text.h"
#include "base/unicode.h"

namespace warrant::claims {
namespace {

constexpr int kContestedStrength = 1;
constexpr std::size_t kQuotedDetails = 3;

LayerReport passed(double confidence, std::string detail = {}) {
  return {Outcome::kPassed, confidence, Reason::kNone, std::move(detail)};
}
LayerReport failed(Reason reason, std::string detail) { return {Outcome::kFailed, 0, reason, std::move(detail)}; }
LayerReport skipped(std::string detail) { return {.detail = std::move(detail)}; }

int strength_of(double confidence) {
  constexpr std::array kThresholds{0.30, 0.60, 0.85, 0.99};
  return 1 + static_cast<int>(
                 std::ranges::count_if(kThresholds, [&](double threshold) { return confidence >= threshold; }));
}

std::string_view dispute_of(const Part& part) {
  constexpr std::string_view kDispute = "the knowledge disputes this itself";
  const auto note =
      std::ranges::find_if(part.notes, [&](const std::string& each) { return each.starts_with(kDispute); });
  return note == part.notes.end() ? kDispute : std::string_view(*note);
}

// Its runs of digits.
std::set<std::string> figures_of(std::string_view text) {
  std::string digits(text);
  std::ranges::replace_if(digits, [](char c) { return !is_digit(c); }, ' ');
  const std::vector<std::string_view> runs = split_words(digits);
  return {runs.begin(), runs.end()};
}

class Pipeline {
 public:
  Pipeline(std::string_view claim, Decomposed decomposed, const Policy& policy, const WorkCheck& work_check)
      : claim_(claim), read_(std::move(decomposed)), policy_(policy), work_check_(work_check) {
    for (Judged& judged : read_.parts) {
      if (judged.part.status == PartStatus::kGrounded && !judged.incidental) ++evidenced_;
      verdict_.parts.push_back(std::move(judged.part));
    }
  }

  Verdict run() && {
    run_layer(Layer::kDecompose, policy_.layer_ontology_grounding, &Pipeline::decompose);
    // Turned off, these two still stop what is unknown, contradicted or contested.
    run_layer(Layer::kGrounding, policy_.layer_ontology_grounding || grounding().outcome == Outcome::kFailed,
              &Pipeline::grounding);
    run_layer(Layer::kConsistency, policy_.layer_consistency_check || consistency().outcome == Outcome::kFailed,
              &Pipeline::consistency);
    run_layer(Layer::kProbabilistic, policy_.layer_probabilistic_scoring, &Pipeline::probabilistic);
    run_layer(Layer::kProtocol, policy_.layer_protocol_check, &Pipeline::protocol);
    run_layer(Layer::kCertification, policy_.layer_formal_certification, &Pipeline::certification);
    run_layer(Layer::kCrossRepresentation, policy_.layer_cross_representation, &Pipeline::cross_representation);
    run_layer(Layer::kWorkVerification, policy_.layer_work_verification, &Pipeline::work_verification);
    conclude();
    if (verdict_.reason == Reason::kInconsistency && std::ranges::any_of(verdict_.parts, &Part::contested)) {
      verdict_.strength = kContestedStrength;
    }
    return std::move(verdict_);
  }

 private:
  void run_layer(Layer layer, bool on, LayerReport (Pipeline::*step)() const) {
    verdict_.layers.at(static_cast<std::size_t>(layer)) = on ? (this->*step)() : LayerReport{.outcome = Outcome::kOff};
  }

  [[nodiscard]] std::int64_t count(PartStatus status) const {
    return std::ranges::count(verdict_.parts, status, &Part::status);
  }

  [[nodiscard]] std::string details_of(auto wanted) const {
    std::vector<std::string> details;
    std::size_t more = 0;
    for (const Part& part : verdict_.parts) {
      if (!wanted(part) || std::ranges::count(details, part.detail) != 0) continue;
      if (details.size() < kQuotedDetails)
        details.push_back(part.detail);
      else
        ++more;
    }
    if (more != 0) details.push_back(fmt::format("See the parts for {} more.", more));
    return join(details, " ");
  }

  [[nodiscard]] LayerReport decompose() const {
    if (!read_.unreadable.empty()) return failed(Reason::kDecompositionError, read_.unreadable);
    if (!read_.is_prose) return passed(1, "its facts were stated whole, and needed no reading");
    const auto split = std::ranges::find_if(read_.parts, &Judged::has_rivals);
    if (split != read_.parts.end())
      return failed(Reason::kAmbiguity, verdict_.parts[static_cast<std::size_t>(split - read_.parts.begin())].detail);
    if (std::ranges::all_of(verdict_.parts, [](const Part& part) { return part.reading.empty(); }))
      return skipped("no formula was read");
    return passed(1, "the best readings agree");
  }

  [[nodiscard]] LayerReport grounding() const {
    for (const auto& [status, reason] : {std::pair(PartStatus::kContradicted, Reason::kContradiction),
                                         {PartStatus::kStale, Reason::kStale},
                                         {PartStatus::kNotAsserted, Reason::kNotAsserted},
                                         {PartStatus::kAmbiguous, Reason::kAmbiguity}}) {
      const PartStatus wanted = status;
      if (count(wanted) != 0)
        return failed(reason, details_of([&](const Part& part) { return part.status == wanted; }));
    }
    const std::int64_t grounded = count(PartStatus::kGrounded);
    if (grounded != std::ssize(verdict_.parts)) {
      return failed(evidenced_ == 0 ? Reason::kOntologyGap : Reason::kNoEvidence,
                    details_of([](const Part& part) { return part.status != PartStatus::kGrounded; }));
    }
    if (evidenced_ == 0) return failed(Reason::kNoEvidence, "The claim states no fact of the knowledge.");
    if (evidenced_ < policy_.min_evidence_triples) {
      return failed(Reason::kNoEvidence, fmt::format("The policy asks for {} supported facts, and the claim has {}.",
                                                     policy_.min_evidence_triples, evidenced_));
    }
    if (!read_.off_topic.empty()) return failed(Reason::kOffTopic, read_.off_topic);
    double lowest = 1;
    for (const Part& part : verdict_.parts) lowest = std::min(lowest, part.confidence);
    return lowest < policy_.grounding_threshold
               ? failed(Reason::kNoEvidence, fmt::format("A part is grounded at {:.2f}, under the policy's {:.2f}.",
                                                         lowest, policy_.grounding_threshold))
               : passed(lowest);
  }

  [[nodiscard]] LayerReport consistency() const {
    std::map<TextTriple, bool> denied;
    for (const Part& part : verdict_.parts) {
      if (part.triple == TextTriple{} || part.status == PartStatus::kNotAsserted) continue;
      const bool both_ways = denied.try_emplace(part.triple, part.negated).first->second != part.negated;
      if (!both_ways && !part.contested) continue;
      return failed(Reason::kInconsistency,
                    both_ways ? fmt::format("The claim both states and denies \"{}\".", join(part.triple, ", "))
                              : fmt::format("\"{}\" is contested: {}.", part.text, dispute_of(part)));
    }
    return denied.empty() ? skipped("no fact was read") : passed(1);
  }

  [[nodiscard]] LayerReport probabilistic() const {
    const std::int64_t grounded = count(PartStatus::kGrounded);
    if (grounded == 0) return skipped("no part is supported");
    double sum = 0;
    for (const Part& part : verdict_.parts) sum += part.status == PartStatus::kGrounded ? part.confidence : 0;
    constexpr double kRoundingError = 1e-9;
    const double mean = (sum / static_cast<double>(grounded)) + kRoundingError;
    if (mean >= policy_.min_confidence) return passed(mean);
    return failed(
        Reason::kLowConfidence,
        fmt::format("The confidence is {:.2f}, under the policy's {:.2f}; use the knowledge's own names and words.",
                    mean, policy_.min_confidence));
  }

  [[nodiscard]] bool is_well_formed() const {
    const std::string opening = replace_all(utf8_prefix(trim(claim_), 1024), "\u00A0", " ");
    const std::vector<std::string_view> words = split_words(opening);
    // An item of one word takes the rest from its lead-in.
    return (words.size() >= 2 || verdict_.parts.size() > 1) && count_code_points(join(words, "")) >= 3;
  }

  [[nodiscard]] LayerReport protocol() const {
    return is_well_formed() ? passed(1)
                            : failed(Reason::kProtocolError, "A claim needs at least two words and three characters.");
  }

  [[nodiscard]] LayerReport certification() const {
    std::vector<const TextTriple*> triples;
    std::map<std::string_view, int> uses;
    for (const Part& part : verdict_.parts) {
      if (part.triple == TextTriple{}) continue;
      triples.push_back(&part.triple);
      for (const std::string_view name : std::set<std::string_view>{part.triple[0], part.triple[2]}) ++uses[name];
    }
    if (triples.empty()) return skipped("no fact was read");
    const auto linked = std::ranges::count_if(
        triples, [&](const TextTriple* triple) { return uses[(*triple)[0]] > 1 || uses[(*triple)[2]] > 1; });
    if (triples.size() == 1 || 2 * linked >= std::ssize(triples)) return passed(1);
    return failed(Reason::kNoEvidence,
                  "Fewer than half of the claim's facts share a thing with another; submit them separately.");
  }

  // The words and the formula must carry the same figures: a year that only repeats a table's title is not checked.
  [[nodiscard]] LayerReport cross_representation() const {
    std::set<std::string> read;
    for (const Part& part : verdict_.parts) read.merge(figures_of(part.reading));
    if (std::ranges::all_of(verdict_.parts, [](const Part& part) { return part.reading.empty(); }))
      return skipped("no formula was read");
    for (const Part& part : verdict_.parts) {
      for (const std::string& figure : figures_of(part.reading.empty() ? "" : part.text)) {
        if (!read.contains(figure))
          return failed(Reason::kCrossRepConflict, fmt::format("The words have {}, and no formula does.", figure));
      }
    }
    return passed(1);
  }

  [[nodiscard]] LayerReport work_verification() const {
    return work_check_ ? work_check_(claim_, verdict_.parts, policy_) : skipped("there is no record of work");
  }

  [[nodiscard]] double lowest_confidence() const {
    double lowest = 1;
    for (const LayerReport& layer : verdict_.layers)
      lowest = std::min(lowest, layer.outcome == Outcome::kPassed ? layer.confidence : 1);
    return lowest;
  }

  // The first to fail, but a contradiction and then a text that is no sentence say more than what comes before them.
  [[nodiscard]] std::optional<Layer> layer_to_report() const {
    if (verdict_.layer(Layer::kGrounding).reason == Reason::kContradiction) return Layer::kGrounding;
    if (verdict_.layer(Layer::kProtocol).outcome == Outcome::kFailed && read_.unreadable.empty())
      return Layer::kProtocol;
    const auto* const first = std::ranges::find(verdict_.layers, Outcome::kFailed, &LayerReport::outcome);
    return first == verdict_.layers.end() ? std::nullopt
                                          : std::optional(static_cast<Layer>(first - verdict_.layers.begin()));
  }

  void conclude() {
    verdict_.failed_at = layer_to_report();
    const auto counted =
        std::ranges::count_if(verdict_.layers, [](const LayerReport& layer) { return layer.outcome != Outcome::kOff; });
    if (verdict_.failed_at) {
      verdict_.reason = verdict_.layer(*verdict_.failed_at).reason;
      verdict_.detail = verdict_.layer(*verdict_.failed_at).detail;
    } else if (counted < policy_.min_passing_layers) {
      verdict_.reason = Reason::kLowConfidence;
      verdict_.detail = fmt::format("The policy asks for {} passing layers, and only {} are on.",
                                    policy_.min_passing_layers, counted);
    } else {
      verdict_.status = Status::kVerified;
      verdict_.confidence =
          std::min(lowest_confidence(), std::ranges::min_element(verdict_.parts, {}, &Part::confidence)->confidence);
      verdict_.strength = strength_of(verdict_.confidence);
      verdict_.detail = "Every part of the claim has evidence.";
    }
  }

  std::string_view claim_;
  Decomposed read_;
  const Policy& policy_;
  const WorkCheck& work_check_;
  std::int64_t evidenced_ = 0;
  Verdict verdict_;
};

}  // namespace

Verdict run_layers(std::string_view claim, Decomposed decomposed, const Policy& policy, const WorkCheck& work_check) {
  return Pipeline(claim, std::move(decomposed), policy, work_check).run();
}

}  // namespace warrant::claims
