#include "agents/protection/constitution.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <type_traits>

#include "base/text.h"

namespace warrant::agents {

using lang::tardy::Rule;

// A rule as plain bytes, followed by their hash.
struct Constitution::Article {
  Rule::Kind kind{};
  Type type{};
  Trust trust{};
  std::array<std::uint8_t, 5> padding{};
  std::int64_t low = 0;
  std::int64_t high = 0;
  std::array<std::uint8_t, 24> function{};  // the start of a custom function's digest
  Digest hash;

  [[nodiscard]] Digest computed_hash() const {
    return sha256({reinterpret_cast<const char*>(this), sizeof(Article) - sizeof(Digest)});
  }
};

namespace {

bool in_range(const Subject& subject, std::int64_t low, std::int64_t high) {
  // A long double holds every 64-bit integer and every double exactly.
  const long double number = subject.type == Type::kInt
                                 ? static_cast<long double>(parse_integer(*subject.value).value_or(0))
                                 : static_cast<long double>(parse_double(*subject.value).value_or(0));
  return number >= static_cast<long double>(low) && number <= static_cast<long double>(high);
}

}  // namespace

Result<Constitution> Constitution::enact(std::span<const Rule> rules, const lang::tardy::Program& program,
                                         Vault& vault) {
  static_assert(std::has_unique_object_representations_v<Article>);
  Constitution constitution(rules, program);
  constitution.hashed_ = constitution.draft();
  constitution.engraving_ = WARRANT_TRY(vault.engrave(constitution.hashed_));
  Sha256 set;
  for (std::size_t i = 0; i < rules.size(); ++i) set.update(constitution.article(i).hash.view());
  constitution.hash_ = set.finish();
  return constitution;
}

std::string Constitution::draft() const {
  std::string bytes;
  for (const Rule& rule : rules_) {
    Article made{.kind = rule.kind, .type = rule.type, .trust = rule.trust, .low = rule.low, .high = rule.high};
    if (rule.kind == Rule::Kind::kCustom) {
      std::memcpy(made.function.data(), program_->custom(rule).digest.bytes.data(), made.function.size());
    }
    made.hash = made.computed_hash();
    bytes.append(reinterpret_cast<const char*>(&made), sizeof made);
  }
  return bytes;
}

Constitution::Article Constitution::article(std::size_t index) const {
  Article copy;
  std::memcpy(&copy, engraving_.data() + index * sizeof copy, sizeof copy);
  return copy;
}

bool Constitution::intact() const {
  if (engraving_ == hashed_) return true;
  Sha256 set;
  for (std::size_t i = 0; i < rules_.size(); ++i) {
    const Article stored = article(i);
    if (stored.computed_hash() != stored.hash) return false;
    set.update(stored.hash.view());
  }
  return set.finish() == hash_;
}

Status Constitution::restore(Vault& vault) {
  const Constitution fresh = WARRANT_TRY(enact(rules_, *program_, vault));
  if (fresh.hash_ != hash_) return fail("its constitution has been tampered with, and no sound copy is left");
  *this = fresh;
  return {};
}

Status Constitution::admit(const Subject& subject) const {
  for (std::size_t i = 0; i < rules_.size(); ++i) {
    if (const Status held = test(i, subject); !held) {
      return fail("the invariant `{}` does not hold: {}", describe(rules_[i]), held.error().message);
    }
  }
  return {};
}

Status Constitution::test(std::size_t index, const Subject& subject) const {
  const Article rule = article(index);
  if (!suits(rule.kind, subject.type)) return {};
  if (rule.kind == Rule::Kind::kTrustMin && subject.trust < rule.trust) {
    return fail("the value's trust is {}", wire_name(subject.trust));
  }
  if (rule.kind == Rule::Kind::kTypeCheck && subject.type != rule.type &&
      (rule.type != Type::kStr || subject.type != Type::kFact)) {
    return fail("the value's type is {}", spelling(subject.type));
  }
  if (!subject.value) return {};
  if (rule.kind == Rule::Kind::kRange && !in_range(subject, rule.low, rule.high)) {
    return fail("the value is {}", *subject.value);
  }
  if (rule.kind == Rule::Kind::kNonEmpty && trim(*subject.value).empty()) return fail("the value is empty");
  if (rule.kind == Rule::Kind::kGrounded && !subject.grounded) return fail("the knowledge does not support the value");
  if (rule.kind == Rule::Kind::kCustom) return program_->custom(rules_[index]).test(subject.type, *subject.value);
  return {};
}

bool Constitution::demands_grounding() const {
  return std::ranges::count(rules_, Rule::Kind::kGrounded, &Rule::kind) > 0;
}

Trust Constitution::least_trust() const { return std::ranges::max(rules_, {}, &Rule::trust).trust; }

JsonObject Constitution::json() const {
  JsonArray invariants;
  for (std::size_t i = 0; i < rules_.size(); ++i) {
    invariants.push_back(JsonObject{{"rule", describe(rules_[i])}, {"hash", article(i).hash.hex()}});
  }
  return {{"hash", hash_.hex()}, {"invariants", std::move(invariants)}};
}

}  // namespace warrant::agents
