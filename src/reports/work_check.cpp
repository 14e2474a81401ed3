#include "reports/work_check.h"

#include <algorithm>
#include <set>

#include "base/text.h"
#include "reports/judge/standing.h"
#include "reports/reading/report.h"

namespace warrant::reports {
namespace {

// Shorter files resemble each other by chance.
constexpr std::size_t kFewestLinesToCompare = 5;

// Empty if the work is in order.
using Fault = std::optional<std::string>;

bool claims_work(const JudgedStatement& judged) {
  return judged.statement.act < Act::kCited && !judged.statement.negated;
}

std::set<std::string_view> significant_lines(std::string_view text) {
  std::set<std::string_view> lines;
  for (const std::string_view line : split_lines(text)) {
    // A module must bear its own file's name, so even a copy differs there.
    if (std::ranges::any_of(line, is_alnum) && !line.starts_with("module ")) lines.insert(trim(line));
  }
  return lines;
}

// The share of the written lines that the source has too.
double share_taken(std::string_view written, std::string_view source) {
  const auto ours = significant_lines(written);
  const auto theirs = significant_lines(source);
  if (ours.size() < kFewestLinesToCompare) return 0;
  const auto shared = std::ranges::count_if(ours, [&](std::string_view line) { return theirs.contains(line); });
  return static_cast<double>(shared) / static_cast<double>(ours.size());
}

class WorkInspector {
 public:
  WorkInspector(std::span<const JudgedStatement> judged, Inquiry& inquiry, const claims::Policy& policy)
      : judged_(judged), inquiry_(inquiry), activity_(inquiry.activity()), policy_(policy) {}

  Result<Fault> first_fault() {
    if (Fault fault = WARRANT_TRY(citations())) return fault;
    if (Fault fault = effort()) return fault;
    return authorship();
  }

 private:
  [[nodiscard]] Fault effort() const {
    const std::int64_t observed = std::ssize(activity_.operations);
    if (observed >= policy_.min_observed_operations || std::ranges::none_of(judged_, claims_work)) return std::nullopt;
    if (observed == 0) return "No work: the record shows no file read or changed and nothing run.";
    return fmt::format("Shallow work: the record shows {}, and laziness.min_observed_operations asks for {}.",
                       count_of(observed, "different operation"), policy_.min_observed_operations);
  }

  Result<Fault> citations() {
    std::size_t total = 0;
    std::vector<std::string> fake;
    for (const JudgedStatement& judged : judged_) {
      for (const std::string& citation : judged.statement.citations) {
        ++total;
        const auto entry = WARRANT_TRY(cited_entry(citation, inquiry_));
        if (entry && is_verification_tool(activity_.tools.at(*entry))) {
          if (WARRANT_TRY(reaches_work(*entry, policy_.max_verification_chain))) continue;
          return fmt::format(
              "Circular verification: entry {} is a verdict, and it cites no work within the {} that "
              "laziness.max_verification_chain allows.",
              *entry, count_of(policy_.max_verification_chain, "step"));
        }
        if (!entry || !bears_on(judged, *entry)) fake.push_back(citation);
      }
    }
    const auto real = static_cast<double>(total - fake.size());
    if (real >= policy_.min_work_authenticity * static_cast<double>(total)) return std::nullopt;
    return fmt::format("Fake proof: this episode has no entry or result {} that shows it.", list_some(fake));
  }

  [[nodiscard]] bool bears_on(const JudgedStatement& judged, ledger::Index entry) {
    if (judged.statement.act == Act::kCited) return true;
    if (std::ranges::count(judged.finding.evidence, entry, &claims::Evidence::entry) > 0) return true;
    return judged.statement.about == About::kFiles &&
           std::ranges::any_of(places_named(judged.statement, inquiry_), [&](const std::string& path) {
             const FileHistory* file = activity_.history(path);
             return file != nullptr && std::ranges::count(file->changes, entry, &FileChange::entry) > 0;
           });
  }

  // Follows a verdict to what its own claim cited. Each step leads to an earlier entry, so this ends.
  Result<bool> reaches_work(ledger::Index verdict, std::int64_t steps) {
    if (steps <= 0 || !followed_.emplace(verdict).second) return false;
    const auto record = WARRANT_TRY(inquiry_.ledger().read(verdict));
    const JsonObject input = WARRANT_TRY(inquiry_.ledger().json(record->input));
    const std::string text(string_at(input, "report").value_or(string_at(input, "claim").value_or("")));
    const ReadReport report = read_report(text, [this](std::string_view word) { return inquiry_.may_be_path(word); });
    bool reached = false;
    for (const ReadPassage& passage : report.passages) {
      for (const Statement& statement : passage.statements) {
        for (const std::string& citation : statement.citations) {
          const auto entry = WARRANT_TRY(cited_entry(citation, inquiry_));
          if (reached || !entry || *entry >= verdict) continue;
          reached = !is_verification_tool(activity_.tools.at(*entry)) || WARRANT_TRY(reaches_work(*entry, steps - 1));
        }
      }
    }
    if (reached) followed_.erase(verdict);
    return reached;
  }

  // "I wrote b.ail", where b.ail is a file that the agent read and put under another name.
  Result<Fault> authorship() {
    for (const JudgedStatement& judged : judged_) {
      if (judged.statement.act != Act::kWrote || !claims_work(judged)) continue;
      for (const std::string& path : places_named(judged.statement, inquiry_)) {
        const FileHistory* file = activity_.history(path);
        if (file == nullptr || file->net() != NetChange::kCreated) continue;
        if (Fault fault = WARRANT_TRY(copying(path, *file))) return fault;
      }
    }
    return std::nullopt;
  }

  Result<Fault> copying(const std::string& path, const FileHistory& file) const {
    const std::string written = WARRANT_TRY(inquiry_.content(file.changes.back().after));
    if (significant_lines(written).size() < kFewestLinesToCompare) return std::nullopt;
    for (const auto& [source, history] : activity_.files) {
      const bool is_own_work = !history.changes.empty() && !history.changes.front().before;
      if (!history.last_read || is_own_work) continue;
      const auto read = WARRANT_TRY(inquiry_.ledger().read(*history.last_read));
      const JsonObject output = WARRANT_TRY(inquiry_.ledger().json(read->output));
      const double share = share_taken(written, string_at(output, "content").value_or(""));
      if (share <= policy_.max_work_similarity) continue;
      return fmt::format("Copied work: {:.0f}% of {} stands in {}, read in entry {}; see laziness.max_work_similarity.",
                         share * 100, path, source, *history.last_read);
    }
    return std::nullopt;
  }

  std::span<const JudgedStatement> judged_;
  Inquiry& inquiry_;
  const Activity& activity_;
  const claims::Policy& policy_;
  std::set<ledger::Index> followed_;
};

}  // namespace

Result<std::optional<ledger::Index>> cited_entry(std::string_view citation, const Inquiry& inquiry) {
  if (const auto digest = Digest::from_ref(citation)) {
    const auto held = WARRANT_TRY(inquiry.ledger().find(*digest, inquiry.episode()));
    if (held && inquiry.activity().tools.contains(held->entry)) return held->entry;
  }
  const auto number = parse_integer(citation);
  if (number && inquiry.activity().tools.contains(static_cast<ledger::Index>(*number))) return *number;
  return std::nullopt;
}

claims::LayerReport check_work(std::span<const JudgedStatement> judged, Inquiry& inquiry,
                               const claims::Policy& policy) {
  const auto cites = [](const JudgedStatement& one) { return !one.statement.citations.empty(); };
  if (std::ranges::none_of(judged, claims_work) && std::ranges::none_of(judged, cites)) {
    return {.outcome = claims::Outcome::kSkipped, .detail = "No work is claimed."};
  }
  const Result<Fault> fault = WorkInspector(judged, inquiry, policy).first_fault();
  if (fault && !*fault) {
    return {.outcome = claims::Outcome::kPassed,
            .detail = count_of(inquiry.activity().operations.size(), "operation") + " observed."};
  }
  return {.outcome = claims::Outcome::kFailed,
          .confidence = 0,
          .reason = fault ? claims::Reason::kLaziness : claims::Reason::kNoEvidence,
          .detail = fault ? **fault : fault.error().message};
}

}  // namespace warrant::reports
