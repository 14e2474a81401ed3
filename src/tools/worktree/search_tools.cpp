// Listing the worktree, and searching its text.
#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <deque>
#include <iterator>
#include <memory>
#include <utility>

#include "base/text.h"
#include "base/unicode.h"
#include "tools/worktree/visible_files.h"
#include "tools/worktree/workbench.h"

namespace warrant::tools {
namespace {

constexpr std::int64_t kLargestResultPage = 5000;
constexpr std::int64_t kMostContextLines = 20;
constexpr std::size_t kShownOfALine = 400;
constexpr Member kGlobArgument{"glob", "string", "Only paths that match, such as *.{py,ts} or src/**/*.ail"};
constexpr Member kIgnoredArgument{"include_ignored", "boolean", "Also look at what .gitignore excludes"};
constexpr Member kSkipArgument{"offset", "integer", "How many results to skip: the next_offset of the last page"};

// One page of a longer list of results.
class ResultPage {
 public:
  ResultPage(const JsonObject& arguments, std::int64_t usual_size, std::int64_t largest = kLargestResultPage)
      : skip_(integer_at(arguments, "offset").value_or(0)),
        size_(std::min(integer_at(arguments, "limit").value_or(usual_size), largest)) {}

  void offer(JsonObject item) {
    if (++offered_ > skip_ && !overflowed()) items_.emplace_back(std::move(item));
  }
  [[nodiscard]] bool overflowed() const { return offered_ - skip_ > size_; }

  JsonObject json(std::string_view name) && {
    JsonObject result{{"ok", true}, {"count", items_.size()}};
    result[name] = std::move(items_);
    if (overflowed()) result["next_offset"] = skip_ + size_;
    return result;
  }

 private:
  std::int64_t skip_;
  std::int64_t size_;
  std::int64_t offered_ = 0;
  JsonArray items_;
};

class LineMatcher {
 public:
  using Deadline = std::chrono::steady_clock::time_point;

  static Result<LineMatcher> compile(std::string_view query, bool regex, bool ignore_case, Deadline deadline) {
    // A callout at each step of an expression is what lets the deadline stop one that backtracks without end.
    const std::uint32_t options = PCRE2_UTF | PCRE2_MATCH_INVALID_UTF | (regex ? PCRE2_AUTO_CALLOUT : PCRE2_LITERAL) |
                                  (ignore_case ? PCRE2_CASELESS : 0);
    int error = 0;
    PCRE2_SIZE offset = 0;
    LineMatcher matcher(deadline);
    matcher.code_.reset(pcre2_compile(bytes_of(query), query.size(), options, &error, &offset, nullptr));
    if (!matcher.code_) return fail("the query is no regular expression: {} at offset {}", message_of(error), offset);
    pcre2_jit_compile(matcher.code_.get(), PCRE2_JIT_COMPLETE);
    return matcher;
  }

  // Where in the line the first match starts.
  Result<std::optional<std::size_t>> find(std::string_view line) {
    pcre2_set_callout(context_.get(), &LineMatcher::check_the_time, this);
    const int outcome = pcre2_match(code_.get(), bytes_of(line), line.size(), 0, 0, data_.get(), context_.get());
    if (outcome >= 0) return std::optional(pcre2_get_ovector_pointer(data_.get())[0]);
    if (outcome == PCRE2_ERROR_NOMATCH) return std::optional<std::size_t>();
    if (outcome == PCRE2_ERROR_CALLOUT) return out_of_time();
    return fail("the query is too costly ({}); simplify it", message_of(outcome));
  }

  static Failure out_of_time() {
    return fail("the search ran out of time; narrow it with path or glob, or simplify the query");
  }

 private:
  explicit LineMatcher(Deadline deadline) : deadline_(deadline) {
    pcre2_set_heap_limit(context_.get(), 64 * kMiB / kKiB);
  }

  static PCRE2_SPTR bytes_of(std::string_view text) { return reinterpret_cast<PCRE2_SPTR>(text.data()); }

  static std::string message_of(int error) {
    std::array<PCRE2_UCHAR, 160> text{};
    pcre2_get_error_message(error, text.data(), text.size());
    return reinterpret_cast<const char*>(text.data());
  }

  static int check_the_time(pcre2_callout_block* /*step*/, void* self) {
    auto& matcher = *static_cast<LineMatcher*>(self);
    const bool late = ++matcher.steps_ % 32 == 0 && std::chrono::steady_clock::now() > matcher.deadline_;
    return late ? PCRE2_ERROR_CALLOUT : 0;
  }

  Deadline deadline_;
  std::uint64_t steps_ = 0;
  std::unique_ptr<pcre2_code, decltype(&pcre2_code_free)> code_{nullptr, &pcre2_code_free};
  std::unique_ptr<pcre2_match_data, decltype(&pcre2_match_data_free)> data_{pcre2_match_data_create(1, nullptr),
                                                                            &pcre2_match_data_free};
  std::unique_ptr<pcre2_match_context, decltype(&pcre2_match_context_free)> context_{
      pcre2_match_context_create(nullptr), &pcre2_match_context_free};
};

JsonObject match_json(const os::FileInfo& file, std::size_t number, std::string_view line, std::size_t offset) {
  JsonObject match{{"path", repair_utf8(file.path)}, {"line", number}};
  if (line.size() > kShownOfALine) {
    line.remove_prefix(utf8_prefix(line, offset - std::min(offset, kShownOfALine / 4)).size());
    line = utf8_prefix(line, kShownOfALine);
    match["partial"] = true;
  }
  match["text"] = repair_utf8(line);
  return match;
}

// Takes the first line off the text.
std::string_view take_line(std::string_view& text) {
  std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(std::min(line.size() + 1, text.size()));
  if (line.ends_with('\r')) line.remove_suffix(1);
  return line;
}

Json context_line(std::string_view line) {
  return Json(repair_utf8(utf8_prefix(line, kShownOfALine)) + (line.size() > kShownOfALine ? "…" : ""));
}

Status search_file(const os::FileInfo& file, std::string_view content, std::size_t context, LineMatcher& matcher,
                   ResultPage& page) {
  if (content.find('\0') != std::string_view::npos) return {};
  content = strip_byte_order_mark(content);
  std::deque<std::string_view> earlier;
  for (std::size_t number = 1; !content.empty() && !page.overflowed(); ++number) {
    const std::string_view line = take_line(content);
    if (const auto offset = WARRANT_TRY(matcher.find(line))) {
      JsonObject match = match_json(file, number, line, *offset);
      if (context > 0) {
        std::ranges::transform(earlier, std::back_inserter(match["before"].emplace_array()), context_line);
        JsonArray& after = match["after"].emplace_array();
        for (std::string_view rest = content; !rest.empty() && after.size() < context;)
          after.push_back(context_line(take_line(rest)));
      }
      page.offer(std::move(match));
    }
    earlier.push_back(line);
    if (earlier.size() > context) earlier.pop_front();
  }
  return {};
}

FileSelection selection_of(const broker::Call& call, bool recursive) {
  return {.path = call.text("path", "."),
          .glob = call.text("glob"),
          .recursive = recursive,
          .include_ignored = bool_at(call.arguments(), "include_ignored").value_or(false)};
}

Result<JsonObject> search_worktree(const broker::Call& call, const os::ConfinedFolder& folder,
                                   const RunPolicy& policy) {
  const JsonObject& arguments = call.arguments();
  if (call.text("query").empty()) return fail("the query is empty; say what to look for");
  const auto deadline = std::chrono::steady_clock::now() + policy.timeout;
  LineMatcher matcher =
      WARRANT_TRY(LineMatcher::compile(call.text("query"), bool_at(arguments, "regex").value_or(false),
                                       bool_at(arguments, "ignore_case").value_or(false), deadline));
  const std::int64_t context = integer_at(arguments, "context").value_or(0);
  ResultPage page(arguments, 200, kLargestResultPage / (1 + (2 * context)));
  JsonArray unread;
  Status outcome;
  WARRANT_TRY(visit_visible(folder, selection_of(call, true), [&](const os::FileInfo& file) {
    if (!file.is_file()) return true;
    if (const auto content = folder.content_of(file)) {
      outcome = search_file(file, content->bytes, static_cast<std::size_t>(context), matcher, page);
    } else {
      unread.emplace_back(repair_utf8(file.path));
    }
    if (outcome && std::chrono::steady_clock::now() > deadline) outcome = LineMatcher::out_of_time();
    return outcome && !page.overflowed();
  }));
  WARRANT_TRY(outcome);
  JsonObject result = std::move(page).json("matches");
  if (!unread.empty()) result["unread"] = std::move(unread);
  return result;
}

Result<JsonObject> list_worktree(const broker::Call& call, const os::ConfinedFolder& folder,
                                 const RunPolicy& /*policy*/) {
  ResultPage page(call.arguments(), 1000);
  const bool recursive = bool_at(call.arguments(), "recursive").value_or(!call.text("glob").empty());
  WARRANT_TRY(visit_visible(folder, selection_of(call, recursive), [&](const os::FileInfo& info) {
    JsonObject entry{{"path", repair_utf8(info.path)}, {"type", kind_name(info.kind)}};
    if (info.is_file()) entry["size"] = info.size;
    page.offer(std::move(entry));
    return !page.overflowed();
  }));
  return std::move(page).json("entries");
}

broker::Tool paged_tool(const SharedWorkbench& bench, broker::Tool tool, std::string_view verb,
                        Result<JsonObject> (*look)(const broker::Call&, const os::ConfinedFolder&, const RunPolicy&)) {
  argument_schema(tool, "offset")["minimum"] = 0;
  argument_schema(tool, "limit")["minimum"] = 1;
  tool.handle = [=](broker::Call& call) -> Result<JsonObject> {
    auto result = look(call, WARRANT_TRY(bench->open(call)), bench->options().run);
    return result ? std::move(*result) : file_refusal(verb, call.text("path", "."), result.error());
  };
  return tool;
}

}  // namespace

void add_search_tools(broker::ToolTable& table, const SharedWorkbench& bench) {
  table.add(paged_tool(bench,
                       worktree_tool("workspace-list", "List files", kWorkspaceRead,
                                     "Lists a folder of the worktree, or finds files by name with a glob.",
                                     {{"path", "string", "The folder; by default the whole worktree"},
                                      {"recursive", "boolean", "Also list subfolders; a glob implies it"},
                                      kGlobArgument,
                                      kIgnoredArgument,
                                      kSkipArgument,
                                      {"limit", "integer", "The size of a page; 1000 by default"}},
                                     {{"ok", "boolean"},
                                      {"count", "integer"},
                                      {"entries", "array", "Each has path, type and, for a file, size"},
                                      {"next_offset", "integer", "Present if there is more"}}),
                       "list", list_worktree));
  broker::Tool search =
      paged_tool(bench,
                 worktree_tool("workspace-search", "Search files", kWorkspaceRead,
                               "Finds the lines that hold a text or match a regular expression.",
                               {{"query", "string", "Plain text, unless regex is set", true},
                                {"path", "string", "A folder or file; by default the whole worktree"},
                                {"regex", "boolean", "Read the query as a Perl-style regular expression"},
                                {"ignore_case", "boolean"},
                                {"context", "integer", "How many lines to give before and after each match"},
                                kGlobArgument,
                                kIgnoredArgument,
                                kSkipArgument,
                                {"limit", "integer", "The size of a page; 200 by default"}},
                               {{"ok", "boolean"},
                                {"count", "integer"},
                                {"matches", "array", "Each has path, line and text, and with context before and after"},
                                {"next_offset", "integer", "Present if there is more"},
                                {"unread", "strings", "Files that were too large or could not be opened"}}),
                 "search", search_worktree);
  argument_schema(search, "context")["minimum"] = 0;
  argument_schema(search, "context")["maximum"] = kMostContextLines;
  table.add(std::move(search));
}

}  // namespace warrant::tools
