#include "claims/conversation/inquiry.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include "base/text.h"
#include "base/unicode.h"
#include "claims/conversation/messages.h"
#include "claims/conversation/setting.h"
#include "claims/conversation/tool_output.h"
#include "claims/conversation/tool_results.h"
#include "knowledge/supplied/supplied.h"

namespace warrant::claims {
namespace {

using knowledge::SuppliedFile;

// Older turns no longer say what "it" means, and every call would pay for reading them.
constexpr std::size_t kRecalledBytes = 16 * kKiB;

const Json* given_member(const JsonObject& arguments, std::string_view name) {
  const Json* member = arguments.if_contains(name);
  return member == nullptr || member->is_null() ? nullptr : member;
}

// The message that `text` answers comes last. `text` itself may be among the turns, and must not vouch for itself.
std::string context_of(std::vector<Turn> turns, std::string_view text) {
  const auto question = std::ranges::find_if(turns.rbegin(), turns.rend(), &Turn::from_user);
  if (question != turns.rend()) std::rotate(question.base() - 1, question.base(), turns.end());
  std::erase_if(turns, [&](const Turn& turn) { return !turn.from_user && turn.text == trim(text); });
  std::vector<std::string_view> recalled;
  std::size_t size = 0;
  for (auto turn = turns.rbegin(); turn != turns.rend(); ++turn) {
    size += turn->text.size();
    if (size > kRecalledBytes && !recalled.empty()) break;
    recalled.push_back(turn->text);
  }
  std::ranges::reverse(recalled);
  return join(recalled, "\n\n");
}

Result<std::vector<SuppliedFile>> files_in(const Json& data) {
  if (!data.is_object())
    return fail("{}",
                R"("data" must be an object from file names to their contents, such as {"orders.json": [{"id": 7}]})");
  WARRANT_TRY(kSuppliedFiles.check(data.get_object().size()));
  std::vector<SuppliedFile> files;
  for (const auto& member : data.get_object()) {
    const std::string_view spec = member.key();
    const std::size_t mark = std::min(spec.find('?'), spec.size());
    const Json& content = member.value();
    SuppliedFile file{.name = std::string(trim(spec.substr(0, mark))),
                      .bytes = content.is_string() ? std::string(content.get_string()) : warrant::to_json(content),
                      .options = std::string(spec.substr(std::min(mark + 1, spec.size())))};
    if (file.name.empty()) return fail(R"(a file in "data" has no name)");
    if (!content.is_string() && !content.is_structured())
      return fail(R"({} in "data" must be the text of a file, or a JSON object or list)", file.name);
    const bool is_json = content.is_structured() || parse_json(file.bytes).value_or(Json()).is_structured();
    if (!contains(file.name, ".")) file.name += fmt::format(".{}", is_json ? "json" : extension_for(file.bytes));
    // Rows that are given as a value are JSON, whatever file they once came from.
    if (content.is_structured() && !file.name.ends_with(".json")) file.options += "&format=json";
    files.push_back(std::move(file));
  }
  return files;
}

// The caller answers for `data`. What a tool gives back is out of their hands, so it fails no call.
Result<knowledge::KnowledgePtr> lay_over(const knowledge::KnowledgePtr& base, std::vector<SuppliedFile> files,
                                         std::size_t first_result, std::string_view text, Inquiry& inquiry) {
  Result<knowledge::KnowledgePtr> known = knowledge::with_supplied(base, files, text);
  const auto results = files.begin() + static_cast<std::ptrdiff_t>(first_result);
  const auto set_aside = [&](const SuppliedFile& file, const Error& error) {
    inquiry.set_aside.push_back(contains(error.message, file.name) ? error.message : file.name + ": " + error.message);
    for (Action& action : inquiry.options.actions) {
      if (action.source == file.name) action.source.clear();
    }
    return true;
  };
  if (!known) {
    files.erase(std::remove_if(results, files.end(),
                               [&](const SuppliedFile& file) {
                                 const Result<void> read = knowledge::check_supplied(*base, file);
                                 return !read && set_aside(file, read.error());
                               }),
                files.end());
    known = knowledge::with_supplied(base, files, text);
  }
  if (!known && files.size() > first_result) {
    for (std::size_t i = first_result; i < files.size(); ++i) set_aside(files[i], known.error());
    files.resize(first_result);
    known = knowledge::with_supplied(base, files, text);
  }
  for (const SuppliedFile& file : files) inquiry.supplied.insert(file.name);
  return known;
}

void mark_evidence(const Inquiry& inquiry, std::vector<Evidence>& evidence) {
  for (Evidence& each : evidence) {
    mark_evidence(inquiry, each.premises);
    each.supplied = inquiry.supplied.contains(each.source) || std::ranges::any_of(each.premises, &Evidence::supplied);
  }
}

}  // namespace

bool supplies_knowledge(const JsonObject& arguments) {
  return given_member(arguments, "data") != nullptr || given_member(arguments, "messages") != nullptr;
}

Result<Inquiry> Inquiry::open(const Verifier& verifier, const JsonObject& arguments, std::string_view text,
                              VerifyOptions options) {
  Inquiry inquiry{verifier, std::move(options)};
  WARRANT_TRY(read_setting(arguments, inquiry.options));
  if (!inquiry.options.now) inquiry.options.now = today();
  std::vector<SuppliedFile> files;
  if (const Json* data = given_member(arguments, "data")) files = WARRANT_TRY(files_in(*data));
  const std::size_t first_result = files.size();
  std::string& context = inquiry.options.context;
  if (const Json* messages = given_member(arguments, "messages")) {
    Conversation conversation = WARRANT_TRY(read_messages(*messages));
    if (!trim(context).empty()) conversation.turns.push_back({true, context});
    context = context_of(conversation.turns, text);
    std::erase_if(conversation.turns, [](const Turn& turn) { return !turn.from_user; });
    inquiry.options.from_user = context_of(std::move(conversation.turns), text);
    ToolResults results = results_of(conversation.calls);
    std::ranges::move(results.files, std::back_inserter(files));
    inquiry.options.actions = std::move(results.actions);
    inquiry.set_aside = std::move(results.set_aside);
  }
  if (files.empty()) return inquiry;
  std::size_t size = 0;
  for (const SuppliedFile& file : files) size += file.bytes.size();
  WARRANT_TRY(kSuppliedSize.check(size));
  const std::string mentions =
      fmt::format("{}\n{}\n{}\n{}", text, inquiry.options.you, verifier.phrasings().speaker, context);
  inquiry.verifier =
      verifier.over(WARRANT_TRY(lay_over(verifier.knowledge(), std::move(files), first_result, mentions, inquiry)));
  return inquiry;
}

void Inquiry::mark(Verdict& verdict) const {
  for (Part& part : verdict.parts) mark_evidence(*this, part.evidence);
}

void Inquiry::mark(ReplyVerdict& reply) const {
  for (Verifier::Sentence& sentence : reply.sentences) mark(sentence.verdict);
}

void Inquiry::mark(JsonObject& answer) const {
  for (const std::string_view key : {"evidence", "facts", "premises"}) {
    Json* list = answer.if_contains(key);
    if (list == nullptr || !list->is_array()) continue;
    for (Json& each : list->get_array()) mark(each.as_object());
  }
  if (supplied.contains(string_at(answer, "source").value_or(""))) answer["supplied"] = true;
}

}  // namespace warrant::claims
