#include "claims/conversation/tool_results.h"

#include <algorithm>
#include <deque>
#include <iterator>
#include <map>
#include <unordered_map>
#include <utility>

#include "base/text.h"
#include "claims/conversation/tool_output.h"
#include "claims/conversation/tool_records.h"
#include "knowledge/names.h"
#include "knowledge/tables/header.h"

namespace warrant::claims {
namespace {

// What one call says of one kind of thing.
struct Finding {
  std::size_t call = 0;
  std::string kind;
  Json value;                 // A record that has been replaced is null.
  JsonArray* rows = nullptr;  // Within `value`.
  std::string text;           // In place of `value`.
  bool is_partial = true;
  bool after_change = false;
  const Finding* successor = nullptr;  // What took the place of it, or of some of it.

  [[nodiscard]] std::string file_name() const {
    return fmt::format("{}.call{}.{}", replace_all(kind, " ", "_"), call + 1,
                       text.empty() ? "json" : extension_for(text));
  }
  [[nodiscard]] bool is_spent() const {
    if (rows == nullptr) return value.is_null() && text.empty();
    return !rows->empty() && std::ranges::all_of(*rows, &Json::is_null);
  }
};

struct Sighting {
  Finding* finding;
  Json* record;
  std::string tool;
  JsonObject dates;  // Flight 12 on Monday is not flight 12 on Tuesday.
};

void add_scalars(const Json& value, std::vector<std::string>& scalars) {
  if (value.is_array()) {
    for (const Json& item : value.get_array()) add_scalars(item, scalars);
  } else if (value.is_object()) {
    for (const auto& member : value.get_object()) add_scalars(member.value(), scalars);
  } else if (!value.is_null()) {
    scalars.push_back(scalar_text(value));
  }
}

bool is_state_field(const JsonObject::value_type& member) {
  return member.value().is_bool() || holds_tool_word("states", field_words(member.key()));
}

// list_orders(customer_id) does, but neither search_orders nor list_open_orders.
bool lists_all(const ToolCall& call, const ToolName& name, std::string_view kind) {
  const auto qualifies = [&](const std::string& noun) {
    return !contains(kind, noun) && !is_tool_word("owners", noun) && !is_tool_word("aspects", noun);
  };
  return name.deed == Deed::kReads && std::ranges::none_of(name.nouns, qualifies) &&
         !narrows_list(call.arguments, kind);
}

// What a later record leaves standing of an earlier one.
enum class Kept : std::uint8_t { kIdentity, kAllButState, kAll };

void inherit(JsonObject& later, const JsonObject& earlier, Kept kept) {
  std::map<std::string, const JsonObject::value_type*> fresh;
  for (const auto& member : later) fresh[field_words(member.key())] = &member;
  const bool restates = std::ranges::any_of(later, is_state_field);
  JsonObject joined;
  for (const auto& member : earlier) {
    const std::string key = field_words(member.key());
    if (const auto found = fresh.find(key); found != fresh.end()) {
      joined[member.key()] = found->second->value();
      fresh.erase(found);
      continue;
    }
    const bool is_stale = (kept != Kept::kAll || restates) && is_state_field(member);
    const bool is_identity = is_tool_word("names", key) || &member == own_id(earlier, "");
    if (is_identity || (kept != Kept::kIdentity && !is_stale)) joined.insert(member);
  }
  for (const auto& member : later) {
    if (fresh.contains(field_words(member.key()))) joined.insert(member);
  }
  later = std::move(joined);
}

// The "ok" of a call that went well is not the status of the order that it changed.
void drop_envelope(JsonObject& record) {
  JsonObject own;
  for (const auto& member : record) {
    const std::string key = field_words(member.key());
    const bool says_ok =
        member.value().is_string() && is_tool_word("outcomes", field_words(member.value().get_string()));
    if (!is_tool_word("outcomes", key) && !(says_ok && is_tool_word("states", key))) own.insert(member);
  }
  record = std::move(own);
}

class ResultReader {
 public:
  explicit ResultReader(std::span<const ToolCall> calls) : calls_(calls), main_findings_(calls.size()) {}

  ToolResults run() && {
    for (std::size_t number = 0; number < calls_.size(); ++number) read(number);
    for (std::size_t number = 0; number < calls_.size(); ++number) {
      const Finding* finding = main_findings_[number];
      while (finding != nullptr && finding->is_spent()) finding = finding->successor;
      if (finding != nullptr) results_.actions[number].source = finding->file_name();
    }
    for (Finding& finding : findings_) {
      if (!finding.is_spent()) results_.files.push_back(file_of(finding));
    }
    return std::move(results_);
  }

 private:
  static knowledge::SuppliedFile file_of(Finding& finding) {
    if (finding.rows != nullptr)
      finding.rows->erase(std::remove(finding.rows->begin(), finding.rows->end(), Json()), finding.rows->end());
    return {.name = finding.file_name(),
            .bytes = finding.text.empty() ? warrant::to_json(finding.value) : finding.text,
            .is_partial = finding.is_partial,
            .after_change = finding.after_change};
  }

  void read(std::size_t number) {
    const ToolCall& call = calls_[number];
    const ToolName name(call.tool);
    ToolOutput output = output_of(call, name);
    Action& action = results_.actions.emplace_back(Action{.tool = call.tool});
    for (const auto& member : call.arguments) add_scalars(member.value(), action.arguments);
    const auto set_aside = [&](std::string_view why) {
      results_.set_aside.push_back(fmt::format("call {} ({}): {}", number + 1, call.tool, why));
    };
    if (call.state == ToolCall::State::kUnanswered) return set_aside("it has no result");
    if (output.kind == ToolOutput::Kind::kFailure)
      return set_aside(name.acts() ? "its result does not show that it succeeded" : "it failed");
    if (output.kind == ToolOutput::Kind::kUnreadable) return set_aside("its result looks like JSON, but is not valid");
    action.succeeded = true;
    if (name.deed == Deed::kEchoes) return set_aside("its result only follows from what the assistant put in");
    if (output.kind == ToolOutput::Kind::kNothing && !name.acts()) return set_aside("its result holds no text or data");

    Finding& finding = findings_.emplace_back(Finding{.call = number, .after_change = name.acts()});
    main_findings_[number] = &finding;
    if (output.kind == ToolOutput::Kind::kJson && (output.value.is_structured() || !name.acts())) {
      finding.value = std::move(output.value);
      read_records(call, name, finding);
    } else {
      finding.kind = kind_of_result(name, call.arguments, {});
      finding.text = std::move(output.text);
      finding.is_partial = !name.asks_for_many || !lists_all(call, name, finding.kind);
    }
    if (name.acts()) return unsettle_named_things(call, name, finding);
    supersede_same_call(call, finding);
  }

  // What a list no longer holds is gone.
  void supersede_same_call(const ToolCall& call, Finding& finding) {
    Finding*& earlier = by_call_[call.tool + "\n" + to_canonical_json(call.arguments)];
    if (earlier != nullptr) {
      // Sightings still point to the rows.
      if (earlier->rows != nullptr && !earlier->rows->empty()) {
        std::ranges::fill(*earlier->rows, Json());
      } else {
        earlier->value = nullptr;
        earlier->rows = nullptr;
      }
      earlier->text.clear();
      earlier->successor = &finding;
    }
    earlier = &finding;
  }

  void read_records(const ToolCall& call, const ToolName& name, Finding& finding) {
    const JsonObject none;
    if (!finding.value.is_structured())
      finding.value = record_of_value(finding.value, name, kind_of_result(name, call.arguments, none));
    finding.rows = rows_in(finding.value, name);
    std::vector<Json*> records;
    if (finding.rows == nullptr) {
      records.push_back(&finding.value);
      if (name.acts()) drop_envelope(finding.value.get_object());
    } else {
      for (Json& row : *finding.rows) {
        if (row.is_object()) records.push_back(&row);
      }
    }
    finding.kind = kind_of_result(name, call.arguments, records.empty() ? none : records[0]->get_object());
    if (finding.rows != nullptr) finding.is_partial = !lists_all(call, name, finding.kind);
    bool all_from_whole_lists = !records.empty();
    for (Json* record : records) {
      add_asked_fields(record->get_object(), call.arguments, name, finding.kind, finding.rows != nullptr);
      const Kept kept = name.deed == Deed::kMoves                                   ? Kept::kAllButState
                        : name.deed == Deed::kReads || name.deed == Deed::kSearches ? Kept::kAll
                                                                                    : Kept::kIdentity;
      const Finding* replaced =
          enter({&finding, record, call.tool, name.acts() ? none : asked_dates(call.arguments)}, kept);
      all_from_whole_lists = all_from_whole_lists && replaced != nullptr && !replaced->is_partial;
    }
    if (all_from_whole_lists) finding.is_partial = false;
  }

  // Gives the finding whose record this one replaces, if any.
  const Finding* enter(Sighting seen, Kept kept) {
    JsonObject& record = seen.record->get_object();
    const auto* id = own_id(record, seen.finding->kind);
    const std::string identity =
        id != nullptr ? knowledge::name_key(scalar_text(id->value())) : to_canonical_json(record);
    std::vector<Sighting>& earlier = sightings_[seen.finding->kind + "\n" + identity];
    const Finding* replaced = nullptr;
    // Rows of one result that share an id are the tool's own business.
    const bool has_twin = !earlier.empty() && earlier.back().finding == seen.finding;
    for (auto old = earlier.rbegin(); old != earlier.rend() && !has_twin; ++old) {
      if (!old->record->is_object() || (!old->dates.empty() && !seen.dates.empty() && old->dates != seen.dates))
        continue;
      if (old->tool != seen.tool || kept != Kept::kAll) inherit(record, old->record->get_object(), kept);
      *old->record = nullptr;
      old->finding->successor = seen.finding;
      seen.finding->after_change = seen.finding->after_change || old->finding->after_change;
      replaced = old->finding;
    }
    if (!has_twin) std::erase_if(earlier, [](const Sighting& old) { return !old.record->is_object(); });
    earlier.push_back(std::move(seen));
    return replaced;
  }

  // refund_order(order_id) changes that order, though its result may be a refund or just "OK".
  void unsettle_named_things(const ToolCall& call, const ToolName& name, const Finding& main) {
    for (const auto& argument : call.arguments) {
      if (argument.value().is_structured() || !knowledge::has_identifier_word(argument.key())) continue;
      std::string kind = knowledge::without_identifier_words(argument.key());
      if (kind.empty()) kind = main.kind;
      const bool is_main = kind == main.kind;
      if (!contains(" " + join(name.nouns, " ") + " ", " " + kind + " ") && !is_main) continue;
      if (is_main && !main.value.is_null()) continue;
      Finding& finding = findings_.emplace_back(Finding{.call = main.call, .kind = kind, .after_change = true});
      finding.value.emplace_object().insert(argument);
      if (own_id(finding.value.get_object(), kind) == nullptr) {
        finding.value = nullptr;
        continue;
      }
      const Finding* replaced = enter({&finding, &finding.value, call.tool},
                                      is_main && name.deed == Deed::kChanges ? Kept::kIdentity : Kept::kAllButState);
      finding.is_partial = replaced == nullptr || replaced->is_partial;
      if (main.is_spent()) main_findings_[main.call] = &finding;
    }
  }

  std::span<const ToolCall> calls_;
  std::deque<Finding> findings_;
  std::vector<const Finding*> main_findings_;
  std::unordered_map<std::string, Finding*> by_call_;
  std::unordered_map<std::string, std::vector<Sighting>> sightings_;  // By kind and id.
  ToolResults results_;
};

}  // namespace

ToolResults results_of(std::span<const ToolCall> calls) { return ResultReader(calls).run(); }

}  // namespace warrant::claims
