// `warrant why`: the story of one entry, and a check of each link from its objects to the log's signature.
#include <algorithm>

#include "base/terminal.h"
#include "base/text.h"
#include "base/unicode.h"
#include "cli/command.h"
#include "cli/record_options.h"
#include "cli/record_view.h"
#include "cli/state_options.h"
#include "ledger/receipt.h"

namespace warrant::cli {
namespace {

Result<JsonObject> story_json(const ledger::Ledger& ledger, const ledger::Record& record) {
  JsonObject story = entry_summary_json(record);
  if (record.erased_by) {
    const auto erasure = WARRANT_TRY(ledger.read(*record.erased_by));
    if (!erasure || erasure->erased_by) return story;
    story["erased_at"] = format_timestamp(erasure->invocation.time);
    story["reason"] = string_at(WARRANT_TRY(ledger.json(erasure->input)), "reason").value_or("");
    return story;
  }
  story["program"] = record.invocation.program;
  story["policy"] = record.invocation.policy;
  story["facts"] = record.invocation.facts;
  story["input"] = WARRANT_TRY(ledger.json(record.input));
  story["plan"] = WARRANT_TRY(ledger.json(record.plan));
  JsonArray effects;
  for (const ledger::Object& effect : record.effects) effects.emplace_back(WARRANT_TRY(ledger.json(effect)));
  story["effects"] = std::move(effects);
  story["output"] = WARRANT_TRY(ledger.json(record.output));
  JsonArray attachments;
  for (const auto& [name, object] : record.attachments) {
    attachments.push_back({{"name", name}, {"semanticId", object.kind}, {"ref", object.ref()}});
  }
  story["attachments"] = std::move(attachments);
  return story;
}

void print_story_row(std::string_view label, std::string_view text) {
  if (text.empty()) return;
  const std::string_view start = utf8_prefix(text, 400);
  fmt::print("  {:<12}{}{}\n", label, terminal_safe(start),
             start.size() < text.size() ? fmt::format("... ({} bytes; --json gives all)", text.size()) : "");
}

void print_story_members(std::string_view label, const JsonObject& members) {
  for (const auto& member : members) {
    if (member.key() == "world") continue;
    const Json& value = member.value();
    print_story_row(label, fmt::format("{}: {}", std::string_view(member.key()),
                                       value.is_string() ? std::string(value.get_string()) : to_json(value)));
    label = "";
  }
}

std::string effect_in_words(const JsonObject& effect) {
  const std::string_view denial = string_at(effect, "denial").value_or("");
  std::string words = fmt::format("{} {}", string_at(effect, "effect").value_or(""),
                                  !denial.empty()                     ? denial
                                  : bool_at(effect, "failed") == true ? "failed"
                                                                      : "allowed");
  if (const std::int64_t before = integer_at(effect, "budgetBefore").value_or(0); before > 0) {
    words += fmt::format(", budget {} -> {}", before, integer_at(effect, "budgetAfter").value_or(0));
  }
  return words;
}

void print_story(const JsonObject& story) {
  const auto text = [&](std::string_view name) { return string_at(story, name).value_or(""); };
  const std::string entry = to_json(story.at("entry"));
  if (story.contains("erased_by")) {
    fmt::print("Entry {} was erased by entry {}.\n", entry, to_json(story.at("erased_by")));
    print_story_row("when", text("erased_at"));
    return print_story_row("reason", text("reason"));
  }
  fmt::print("Entry {}: {}, {}.\n", entry, terminal_safe(text("tool")), terminal_safe(text("outcome")));
  print_story_row("when", text("time"));
  print_story_row("through", string_at(story.at("header").as_object(), "writtenBy").value_or(""));
  for (const char* name : {"episode", "credential", "reference", "program"}) print_story_row(name, text(name));
  print_story_members("policy", story.at("policy").as_object());
  print_story_members("asked", story.at("input").as_object());
  for (const Json& effect : story.at("effects").as_array())
    print_story_row("effect", effect_in_words(effect.as_object()));
  print_story_members("answered", story.at("output").as_object());
  print_story_members("noted", story.at("facts").as_object());
  for (const Json& link : story.at("attachments").as_array()) {
    print_story_row("kept", fmt::format("{} {}", std::string_view(link.at("ref").as_string()),
                                        std::string_view(link.at("name").as_string())));
  }
}

Result<int> run_why(const Arguments& arguments) {
  const auto ledger = WARRANT_TRY(open_recovered(arguments));
  const ledger::Index index = WARRANT_TRY(parse_entry(*ledger, arguments.value_or("entry", "")));
  const auto checks = WARRANT_TRY(ledger::check_links(*ledger, index));
  const bool sound = std::ranges::all_of(checks, &ledger::LinkCheck::ok);
  // What does not match its hashes is not told as if it had happened.
  JsonObject story{{"entry", index}, {"status", "damaged"}};
  if (checks.front().ok) story = WARRANT_TRY(story_json(*ledger, *WARRANT_TRY(ledger->read(index))));
  if (arguments.has("json")) {
    story["ok"] = sound;
    JsonArray& listed = story["checks"].emplace_array();
    for (const auto& check : checks)
      listed.push_back({{"check", check.what}, {"ok", check.ok}, {"detail", check.detail}});
    print_json(story);
  } else {
    checks.front().ok ? print_story(story) : fmt::print("Entry {} is damaged.\n", index);
    const Painter paint(stdout);
    fmt::print("Checks:\n");
    for (const auto& check : checks) {
      fmt::print("  {}  {}{}{}\n", check.ok ? paint(Colour::kGreen, "ok    ") : paint(Colour::kRed, "FAILED"),
                 check.what, check.ok ? "" : ": ", terminal_safe(check.detail));
    }
  }
  return sound ? kExitSuccess : kExitNegative;
}

const Registration kWhy([] {
  return Command{.name = "why",
                 .summary = "Tell the story of one entry and check each of its links",
                 .example = "warrant why 42",
                 .options = with_state_options({entry_option(), json_option()}),
                 .run = damage_is_negative<run_why>};
});

}  // namespace
}  // namespace warrant::cli
