#include "serve/ui/run_view.h"

#include <expat.h>

#include <map>
#include <memory>
#include <vector>

#include "base/text.h"
#include "base/unicode.h"
#include "serve/ui/members.h"

namespace warrant::serve {
namespace {

using FailureMessages = std::multimap<std::string, std::string, std::less<>>;

// The record's list of cases says which tests failed. What they said is only in the JUnit file.
class FailureReader {
 public:
  // By the name of the test, in the order of the file.
  FailureMessages read(std::string_view xml) && {
    const std::unique_ptr<XML_ParserStruct, decltype(&XML_ParserFree)> parser(XML_ParserCreate(nullptr),
                                                                              &XML_ParserFree);
    XML_SetUserData(parser.get(), this);
    XML_SetElementHandler(
        parser.get(),
        [](void* self, const char* name, const char** attributes) {
          static_cast<FailureReader*>(self)->open(name, attributes);
        },
        [](void* self, const char* name) { static_cast<FailureReader*>(self)->close(name); });
    XML_SetCharacterDataHandler(parser.get(), [](void* self, const char* text, int size) {
      static_cast<FailureReader*>(self)->body_.append(text, static_cast<std::size_t>(size));
    });
    xml = trim(strip_byte_order_mark(xml));
    XML_Parse(parser.get(), xml.data(), static_cast<int>(xml.size()), XML_TRUE);
    return std::move(messages_);
  }

 private:
  struct Case {
    std::string name;
    std::vector<std::string> said;
    std::string output;
  };

  void open(std::string_view element, const char** attributes) {
    body_.clear();
    headline_.clear();
    if (element == "testcase") cases_.emplace_back();
    for (; *attributes != nullptr; attributes += 2) {
      const std::string_view name = *attributes;
      if (name == "message") headline_ = attributes[1];
      if (name == "name" && element == "testcase") cases_.back().name = attributes[1];
    }
  }

  void close(std::string_view element) {
    if (cases_.empty()) return;
    Case& current = cases_.back();
    if (element == "failure" || element == "error") {
      current.said.emplace_back(contains(body_, headline_) ? trim(body_) : trim(headline_ + "\n" + body_));
    } else if (element == "system-out" || element == "system-err") {
      current.output += body_;
    } else if (element == "testcase") {
      // CTest says only "Failed", and puts the rest there.
      if (!current.said.empty())
        messages_.emplace(current.name, trim(join(current.said, "\n") + "\n" + current.output));
      cases_.pop_back();
    }
  }

  std::vector<Case> cases_;
  std::string headline_;
  std::string body_;
  FailureMessages messages_;
};

JsonArray failed_tests(const ledger::Ledger& ledger, const ledger::Record& record) {
  JsonArray failures;
  const ledger::Object* attached = record.attachment("cases");
  if (attached == nullptr) return failures;
  FailureMessages messages;
  if (const ledger::Object* junit = record.attachment("junit")) {
    if (const auto xml = ledger.payload(*junit)) messages = FailureReader().read(**xml);
  }
  const JsonObject cases = ledger.json(*attached).value_or(JsonObject());
  for (const JsonObject* each : objects_at(cases, "cases")) {
    if (string_at(*each, "status") != "failed") continue;
    JsonObject failure = only_members(*each, {"name", "suite", "file", "message"});
    if (const auto [first, end] = messages.equal_range(first_string(*each, {"name"})); first != end) {
      failure["message"] = first->second;
      messages.erase(first);
    }
    failures.emplace_back(std::move(failure));
  }
  return failures;
}

}  // namespace

std::optional<std::string> outcome_of_run(const JsonObject& facts) {
  bool ran = false;
  bool failed = false;
  for (const std::string_view kind : {"check", "tests", "run", "exec"}) {
    const JsonObject* noted = object_at(facts, kind);
    if (noted == nullptr) continue;
    ran = true;
    failed = failed || bool_at(*noted, "passed") == false || bool_at(*noted, "complete") == false ||
             integer_at(*noted, "failed") > 0 || (noted->contains("exit_code") && integer_at(*noted, "exit_code") != 0);
  }
  if (!ran) return std::nullopt;
  if (const JsonObject* command = object_at(facts, "exec")) {
    const std::string_view ending = string_at(*command, "ending").value_or("exited");
    if (ending != "exited") return std::string(ending);
    const std::string_view junit = string_at(*command, "junit").value_or("none");
    if (!failed && junit != "none" && junit != "ok") return "no_results";
  }
  return failed ? "failed" : "passed";
}

JsonObject run_card(const ledger::Ledger& ledger, const ledger::Record& record, const JsonObject& output) {
  const JsonObject& facts = record.invocation.facts;
  const JsonObject* command = object_at(facts, "exec");
  JsonObject card =
      command != nullptr ? only_members(*command, {"command", "folder", "exit_code", "ending", "junit"}) : JsonObject();
  card["notices"] = json_strings(strings_at(output, "notices"));
  if (const JsonObject* tests = object_at(facts, "tests"))
    card["tests"] = only_members(*tests, {"passed", "failed", "skipped", "complete"});
  card["failures"] = failed_tests(ledger, record);
  return card;
}

}  // namespace warrant::serve
