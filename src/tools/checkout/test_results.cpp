#include "tools/checkout/test_results.h"

#include <expat.h>

#include <algorithm>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "base/file.h"
#include "base/limit.h"
#include "base/text.h"
#include "base/unicode.h"

namespace warrant::tools {
namespace {

constexpr Limit kJunitDepth{"junit-depth", 64, "levels", "nest the suites less deeply"};

class JunitReader {
 public:
  Result<TestResults> read(std::string_view xml) && {
    XML_SetUserData(parser_.get(), this);
    XML_SetElementHandler(
        parser_.get(),
        [](void* self, const char* name, const char** attributes) {
          static_cast<JunitReader*>(self)->open(name, attributes);
        },
        [](void* self, const char* name) { static_cast<JunitReader*>(self)->close(name); });
    const bool parsed = XML_Parse(parser_.get(), xml.data(), static_cast<int>(xml.size()), XML_TRUE) == XML_STATUS_OK;
    if (!objection_.empty()) return fail("{}", objection_);
    if (!parsed)
      return fail("line {}: {}", XML_GetCurrentLineNumber(parser_.get()),
                  XML_ErrorString(XML_GetErrorCode(parser_.get())));
    return std::move(results_);
  }

 private:
  struct Suite {
    std::string name;
    std::string file;
    std::int64_t stated_tests = 0;
    bool stated_trouble = false;
    std::size_t cases_before = 0;
    std::size_t failures_before = 0;
  };

  struct Case {
    JsonObject json;
    bool failed = false;
    bool skipped = false;
    bool expected_to_fail = false;
  };

  static std::string_view attribute(const char** attributes, std::string_view name, std::string_view fallback = {}) {
    for (; *attributes != nullptr; attributes += 2) {
      if (*attributes == name) return attributes[1];
    }
    return fallback;
  }

  static bool is_suite(std::string_view element) { return element == "testsuite" || element == "testsuites"; }

  static bool is_nested(std::string_view element) { return is_suite(element) || element == "testcase"; }

  void stop(std::string objection) {
    objection_ = std::move(objection);
    XML_StopParser(parser_.get(), XML_FALSE);
  }

  void open(std::string_view element, const char** attributes) {
    const auto number = [&](std::string_view name) { return parse_integer(attribute(attributes, name)).value_or(0); };
    if (suites_.empty() && !is_suite(element))
      return stop(fmt::format("its root is <{}>, not <testsuites> or <testsuite>", element));
    if (is_nested(element) && suites_.size() + cases_.size() >= kJunitDepth.value)
      return stop(kJunitDepth.refuse().value().message);
    if (is_suite(element)) {
      suites_.push_back({std::string(attribute(attributes, "name")),
                         std::string(attribute(attributes, "file", attribute(attributes, "filepath"))), number("tests"),
                         number("failures") > 0 || number("errors") > 0, results_.cases.size(), failures_});
    } else if (element == "testcase") {
      open_case(attributes);
    } else if (element == "failure" || element == "error") {
      (cases_.empty() ? suites_.back().stated_trouble : cases_.back().failed) = true;
    } else if (element == "skipped" && !cases_.empty()) {
      cases_.back().skipped = true;
      cases_.back().expected_to_fail = attribute(attributes, "type") == "todo";
    }
  }

  void open_case(const char** attributes) {
    const Suite& suite = suites_.back();
    // Node calls every case's class "test".
    std::string_view group = attribute(attributes, "classname");
    if (group.empty() || (group == "test" && !suite.name.empty())) group = suite.name;
    Case& opened = cases_.emplace_back();
    opened.json = {
        {"name", attribute(attributes, "name")}, {"suite", group}, {"file", attribute(attributes, "file", suite.file)}};
    for (const std::string& word :
         {to_lower(attribute(attributes, "status")), to_lower(attribute(attributes, "result"))}) {
      opened.failed |= word.starts_with("fail") || word.starts_with("error");
      opened.skipped |= word.starts_with("skip") || word == "notrun" || word == "disabled" || word == "suppressed" ||
                        word == "pending" || word == "ignored";
    }
  }

  void close(std::string_view element) {
    if (!objection_.empty()) return;
    if (element == "testcase") {
      add(std::move(cases_.back()));
      cases_.pop_back();
    } else if (is_suite(element)) {
      close_suite(suites_.back());
      suites_.pop_back();
    }
  }

  void close_suite(const Suite& suite) {
    if (std::cmp_greater(suite.stated_tests, results_.cases.size() - suite.cases_before)) results_.complete = false;
    if (!suite.stated_trouble || failures_ > suite.failures_before) return;
    add({.json = {{"name", "(the suite itself)"}, {"suite", suite.name}, {"file", suite.file}}, .failed = true});
  }

  void add(Case ended) {
    const bool failed = ended.failed && !ended.expected_to_fail;
    failures_ += ended.failed ? 1 : 0;
    ended.json["status"] = failed ? "failed" : ended.skipped ? "skipped" : "passed";
    results_.cases.emplace_back(std::move(ended.json));
  }

  std::unique_ptr<XML_ParserStruct, decltype(&XML_ParserFree)> parser_{XML_ParserCreate(nullptr), &XML_ParserFree};
  std::vector<Suite> suites_;
  std::vector<Case> cases_;
  TestResults results_;
  std::size_t failures_ = 0;
  std::string objection_;
};

}  // namespace

JsonObject TestResults::summary() const {
  JsonObject counts{{"complete", complete}};
  for (const char* status : {"passed", "failed", "skipped"}) {
    counts[status] = std::ranges::count_if(
        cases, [&](const Json& item) { return item.is_object() && string_at(item.get_object(), "status") == status; });
  }
  return counts;
}

ledger::Object TestResults::object() const {
  return ledger::Object::of("warrant/test-cases/v1", to_json(JsonObject{{"cases", cases}}));
}

Result<TestResults> parse_junit(std::string_view xml) {
  WARRANT_TRY(kFileSize.check(xml.size()));
  // Expat wants the declaration on the first line, and redirected output often has a blank one before it.
  if (const std::string_view trimmed = trim(strip_byte_order_mark(xml)); trimmed.starts_with("<?xml")) xml = trimmed;
  return JunitReader().read(xml);
}

}  // namespace warrant::tools
