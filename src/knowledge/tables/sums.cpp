#include "knowledge/tables/sums.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <numeric>
#include <set>
#include <span>

namespace warrant::knowledge {
namespace {

constexpr std::size_t kMostParts = 300;

// 1000 for 43000. Round figures meet by chance, whatever the others in their column show.
double roundness(double figure) {
  double unit = 1;
  while (unit < std::abs(figure) && std::fmod(std::round(figure), unit * 10) == 0) unit *= 10;
  return unit;
}

bool varies(const Summand& entry) {
  constexpr std::size_t kFewest = 6;
  return std::set(entry.figures.begin(), entry.figures.end()).size() >= kFewest;
}

// Parts that are added up one by one, and held against a supposed total.
class RunningSum {
 public:
  explicit RunningSum(const Summand& total) : total_(total), sums_(total.figures.size()), rows_(total.rows) {}

  void add(const Summand& part) {
    for (std::size_t i = 0; i < sums_.size(); ++i) sums_[i] += part.figures[i];
    rows_ += part.rows;
    parts_ += std::ranges::any_of(part.figures, [](double figure) { return figure != 0; }) ? 1 : 0;
  }

  [[nodiscard]] std::size_t parts() const { return parts_; }

  // Negative parts might yet bring it back, but that spares a long table the work of every pair of rows.
  [[nodiscard]] bool is_far_beyond() const {
    return !has_enough([&](std::size_t i) { return std::abs(sums_[i]) < std::abs(total_.figures[i]) * 2 + slack(); });
  }

  // `entries` are the places at which a sum might have been met by chance.
  [[nodiscard]] bool is_reached(std::size_t entries) const {
    // Figures in one row are alike, as those of two years are, so that each further one adds little.
    constexpr double kMostFurtherDigits = 3;
    constexpr double kTellingDigits = 4;
    constexpr double kCloseDigits = 2;
    constexpr double kShortList = 40;
    const auto misses_by = [&](std::size_t i) { return std::abs(sums_[i] - total_.figures[i]); };
    if (parts_ == 0 || !has_enough([&](std::size_t i) { return misses_by(i) <= slack(); })) return false;
    double best = 0;
    double further = -1;
    std::size_t met = 0;
    bool is_exact = true;
    for (std::size_t i = 0; i < sums_.size(); ++i) {
      if (total_.figures[i] == 0 || misses_by(i) > slack()) continue;
      const double digits =
          std::log10(std::abs(total_.figures[i]) / std::max(roundness(total_.figures[i]), 2 * misses_by(i)));
      best = std::max(best, digits);
      further += std::clamp(digits, 0.0, 1.0);
      is_exact = is_exact && misses_by(i) < 0.5;
      ++met;
    }
    // Among hundreds of titles, one that begins with "All" will meet some small sum.
    if (total_.says_total && parts_ > 1) {
      const double chances = std::max(0.0, std::log10(static_cast<double>(entries) / kShortList));
      return (is_exact && chances == 0) || best >= kCloseDigits + chances;
    }
    // Two winners from one country get what two others do, and are no total.
    if (parts_ > 1 && total_.rows * 1.25 > rows_ - total_.rows) return false;
    return (parts_ > 2 || met > 1) && best + std::min(further, kMostFurtherDigits) >=
                                          kTellingDigits + std::log10(static_cast<double>(entries * parts_));
  }

  [[nodiscard]] bool is_met_in_each(double steps) const {
    bool is_telling = false;
    for (std::size_t i = 0; i < sums_.size(); ++i) {
      const double figure = total_.figures[i];
      const double miss = std::abs(sums_[i] - figure);
      if (miss > slack() / 2) return false;
      is_telling = is_telling || std::abs(figure) / std::max(roundness(figure) / 10, std::max(1.0, 2 * miss)) >= steps;
    }
    return is_telling;
  }

 private:
  // Rounding errors mostly cancel, but halves are all rounded up.
  [[nodiscard]] double slack() const { return std::sqrt(rows_) + (rows_ / 10); }

  // Rates and means beside the sums do not add up.
  [[nodiscard]] bool has_enough(const auto& suits) const {
    std::size_t figures = 0;
    std::size_t suiting = 0;
    for (std::size_t i = 0; i < sums_.size(); ++i) {
      if (total_.figures[i] == 0) continue;
      ++figures;
      suiting += suits(i) ? 1 : 0;
    }
    return suiting != 0 && suiting * 3 >= figures;
  }

  const Summand& total_;
  std::vector<double> sums_;
  double rows_;
  std::size_t parts_ = 0;
};

// Takes the entries in one direction, in which parts come before their sum.
class SumNester {
 public:
  explicit SumNester(const std::vector<Summand>& entries) : entries_(entries), is_sum_(entries.size()) {}

  void take(std::size_t entry) {
    Branch branch{.entry = entry};
    for (std::size_t parts = 0; const std::size_t count = next_breakdown(entries_[entry], parts);) {
      if (parts == 1 && branch.has_parts) break;
      absorb(branch, count, parts);
      if (parts == 1) break;
    }
    if (!branch.has_parts) branch.leaves = {entry};
    open_.push_back(std::move(branch));
  }

  // One payment may be the sum of two others. A table that has totals has them for most of its rows.
  std::vector<bool> finish(bool are_periods) {
    std::size_t alone = 0;
    for (const Branch& branch : open_) alone += is_sum_[branch.entry] ? 0 : branch.leaves.size();
    for (std::size_t i = 0; alone * 3 > entries_.size() && i < entries_.size(); ++i)
      is_sum_[i] = is_sum_[i] && (entries_[i].says_total || (are_periods && varies(entries_[i])));
    return std::move(is_sum_);
  }

 private:
  // An entry that is no part yet.
  struct Branch {
    std::size_t entry = 0;
    bool has_parts = false;
    std::vector<std::size_t> leaves;
    std::vector<std::size_t> unproven;  // They equal their only part, which a sum over them must bear out.
  };

  // How many of the latest open entries add up to the total, or 0.
  std::size_t next_breakdown(const Summand& total, std::size_t& parts) const {
    RunningSum sum(total);
    const std::size_t longest = std::min(open_.size(), kMostParts);
    for (std::size_t count = 1; count <= longest && !sum.is_far_beyond(); ++count) {
      sum.add(entries_[open_[open_.size() - count].entry]);
      parts = sum.parts();
      if (sum.is_reached(entries_.size())) return count;
    }
    return 0;
  }

  void absorb(Branch& into, std::size_t count, std::size_t parts) {
    std::vector<std::size_t> leaves;
    for (const Branch& part : std::span(open_).last(count)) {
      leaves.insert(leaves.end(), part.leaves.begin(), part.leaves.end());
      into.unproven.insert(into.unproven.end(), part.unproven.begin(), part.unproven.end());
    }
    open_.resize(open_.size() - count);
    into.has_parts = true;
    into.unproven.push_back(into.entry);
    if (leaves.size() > into.leaves.size()) std::swap(leaves, into.leaves);
    for (const std::size_t coarser : leaves) is_sum_[coarser] = true;
    if (parts == 1) return;
    for (const std::size_t entry : into.unproven) is_sum_[entry] = true;
    into.unproven.clear();
  }

  const std::vector<Summand>& entries_;
  std::vector<bool> is_sum_;
  std::vector<Branch> open_;
};

std::vector<bool> sum_among_parts(const std::vector<Summand>& entries) {
  const auto size = [](const Summand& entry) {
    return std::pair(entry.says_total, std::accumulate(entry.figures.begin(), entry.figures.end(), 0.0));
  };
  const auto largest = std::ranges::max_element(entries, {}, size);
  RunningSum sum(*largest);
  for (const Summand& entry : entries) {
    if (&entry != &*largest) sum.add(entry);
  }
  std::vector<bool> is_sum(entries.size());
  is_sum[static_cast<std::size_t>(largest - entries.begin())] = sum.parts() > 1 && sum.is_reached(entries.size());
  return is_sum;
}

}  // namespace

std::vector<bool> find_sums(const std::vector<Summand>& entries, bool are_periods) {
  if (entries.empty()) return {};
  std::vector<bool> most = sum_among_parts(entries);
  for (const bool is_forward : {true, false}) {
    SumNester nester(entries);
    for (std::size_t i = 0; i < entries.size(); ++i) nester.take(is_forward ? i : entries.size() - 1 - i);
    std::vector<bool> found = nester.finish(are_periods);
    if (std::ranges::count(found, true) > std::ranges::count(most, true)) most = std::move(found);
  }
  return most;
}

bool may_sum_the_others(const std::vector<Summand>& entries, std::size_t entry) {
  constexpr double kFewestSteps = 100;
  RunningSum sum(entries[entry]);
  for (const Summand& other : entries) {
    if (&other != &entries[entry]) sum.add(other);
  }
  return sum.parts() > 2 && entries[entry].rows <= 1 && sum.is_met_in_each(kFewestSteps);
}

}  // namespace warrant::knowledge
