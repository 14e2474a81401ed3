#include "ledger/text_search.h"

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "base/unicode.h"
#include "ledger/proof/encoding.h"
#include "ledger/unescape.h"

namespace warrant::ledger {
namespace {

constexpr std::string_view kHexDigits = "0123456789abcdef";
constexpr std::size_t kRememberedSearches = 65536;

// Whether a short match is merely some of the digits of a hash.
bool is_coincidence(std::string_view text, std::size_t at, std::size_t size) {
  constexpr std::size_t kLongEnough = 12;
  constexpr std::size_t kHashLength = 40;
  if (size >= kLongEnough) return false;
  const std::string_view before = text.substr(at - std::min(at, kHashLength), std::min(at, kHashLength));
  const std::string_view from = text.substr(at, kHashLength);
  const std::size_t ahead = std::min(from.find_first_not_of(kHexDigits), from.size());
  const std::size_t behind = before.size() - (before.find_last_not_of(kHexDigits) + 1);
  return ahead >= size && ahead + behind >= kHashLength;
}

std::string as_in_json(std::string_view text) {
  const std::string quoted = to_json(Json(text));
  return quoted.substr(1, quoted.size() - 2);
}

}  // namespace

TextSearch::TextSearch(std::string_view text, Unpacker unpacker)
    : ascii_(std::ranges::all_of(text, [](unsigned char byte) { return byte < 0x80; })),
      unpacker_(std::move(unpacker)) {
  forms_ = {folded(text), folded(as_in_json(text))};
  // As in a spreadsheet's "Unicode text". The last zero is left off, so that both byte orders match.
  if (ascii_ && text.size() > 1) {
    std::string wide;
    for (const char c : forms_.front()) wide.append(wide.empty() ? 0 : 1, '\0').push_back(c);
    forms_.push_back(std::move(wide));
  }
  forms_.erase(std::unique(forms_.begin(), forms_.end()), forms_.end());
}

std::string TextSearch::folded(std::string_view text) const {
  // A name may be wrapped over two lines, or held together by a space that does not break.
  std::string spaced = ascii_ ? replace_all(to_lower(text), "\u00A0", " ") : fold_case(text);
  std::ranges::replace_if(spaced, is_space, ' ');
  spaced.erase(std::unique(spaced.begin(), spaced.end(), [](char a, char b) { return a == ' ' && b == ' '; }),
               spaced.end());
  return spaced;
}

bool TextSearch::is_blank() const { return trim(forms_.front()).empty(); }

bool TextSearch::in_text(std::string_view text) const {
  if (as_written_in(text)) return true;
  std::string decoded;
  if (!is_valid_utf8(text) || text.find('\0') != std::string_view::npos) {
    decoded = decode_text(std::string(text), LegacyText::kReadAsWindows1252).value_or("");
    if (as_written_in(decoded)) return true;
  }
  if (!decoded.empty()) text = decoded;
  const std::string plain = unescaped(text);
  return plain != text && as_written_in(plain);
}

bool TextSearch::as_written_in(std::string_view text) const {
  const std::string haystack = folded(text);
  return std::ranges::any_of(forms_, [&](const std::string& form) {
    for (std::size_t at = haystack.find(form); at != std::string::npos; at = haystack.find(form, at + 1)) {
      if (!is_coincidence(haystack, at, form.size())) return true;
    }
    return false;
  });
}

bool TextSearch::in_json(const Json& value, bool with_names) const {
  if (value.is_string()) return in_text(value.get_string());
  if (value.is_array())
    return std::ranges::any_of(value.get_array(), [&](const Json& item) { return in_json(item, with_names); });
  if (!value.is_object()) return value.is_number() && in_text(to_json(value));
  return std::ranges::any_of(value.get_object(), [&](const auto& member) {
    // The members of a schema are plain words; a name with anything else in it came from the data.
    const std::string_view name = member.key();
    const bool plain = std::ranges::all_of(name, [](char c) { return is_lower(c) || c == '_'; });
    return ((with_names || !plain) && in_text(name)) || in_json(member.value(), with_names);
  });
}

bool TextSearch::in_payload(std::string_view kind, std::string_view payload) const {
  if (unpacker_ && unpacker_(payload, [this](std::string_view text) { return in_text(text); })) return true;
  if (kind != kInputKind && kind != kOutputKind && kind != kResultKind && kind != kGroundsKind) return in_text(payload);
  auto object = parse_stored_json(payload);
  if (!object) return in_text(payload);
  if (kind == kOutputKind) object->erase("world");
  return in_json(*std::move(object), kind == kInputKind);
}

Result<bool> TextSearch::in_record(const Ledger& ledger, const Record& record) {
  const Invocation& call = record.invocation;
  // An id ends with the caller's idempotency key or, failing that, with 16 random hex digits.
  const std::string_view tail = std::string_view(call.id).substr(call.id.rfind(':') + 1);
  const bool random_id = tail.size() == 16 && tail.find_first_not_of(kHexDigits) == std::string_view::npos;
  const std::string_view key = std::string_view(call.id).substr(call.id.find(':') + 1);
  if (in_text(call.reference) || in_text(call.episode) || (random_id ? forms_.front() == tail : in_text(key)) ||
      (call.status == "refused" && in_text(call.tool)) || in_json(call.facts, false) ||
      std::ranges::any_of(record.attachments, [&](const Attachment& each) { return in_text(each.name); })) {
    return true;
  }
  for (const Object& object : record.objects) {
    // These hold nothing that is not in the others.
    if (object.kind == kInvocationKind || object.kind == kEffectKind || object.kind == kPlanKind) continue;
    if (is_knowledge(object.kind)) continue;
    if (object.payload) {
      if (in_payload(object.kind, *object.payload)) return true;
      continue;
    }
    if (!shared_.contains(object.hash)) {
      const bool found = in_payload(object.kind, *WARRANT_TRY(ledger.payload(object)));
      if (shared_.size() == kRememberedSearches) shared_.clear();
      shared_.emplace(object.hash, found);
    }
    if (shared_.at(object.hash)) return true;
  }
  return false;
}

}  // namespace warrant::ledger
