#include "serve/ui/page.h"

#include <zlib.h>

#include <algorithm>
#include <utility>

#include "base/digest.h"
#include "base/embedded.h"
#include "base/encoding.h"
#include "base/terminal.h"
#include "base/text.h"
#include "broker/episodes.h"
#include "serve/ui/insights.h"
#include "serve/ui/timeline.h"

namespace warrant::serve {
namespace {

// The browser decodes one block to show one entry, so a long report opens as fast as it can be read.
constexpr ledger::Index kEntriesInABlock = 200;
// A report this short is left as plain JSON, in which grep can find things.
constexpr std::uint64_t kMostPlainEntries = 2000;

// The modules become one script, each after those that it imports. So their top-level names must differ.
std::string page_script() {
  std::string script;
  for (const char* name :
       {"dom", "source", "frame", "terminal", "claim", "run", "entry", "timeline", "insights", "trial", "page"}) {
    for (const std::string_view line : split_lines(embedded(fmt::format("lib/ui/{}.js", name)))) {
      if (!line.starts_with("import ")) script.append(line).append("\n");
    }
  }
  return script;
}

// The policy admits our own script and style by their hashes. Should markup ever get into the
// document, it could neither run nor load anything.
std::string assemble_page(std::string_view data, std::string_view may_connect_to) {
  const std::string_view style = embedded("lib/ui/page.css");
  const std::string script = page_script();
  const std::string policy = fmt::format(
      "default-src 'none'; script-src 'sha256-{}'; style-src 'sha256-{}'; img-src data:; connect-src {}; base-uri "
      "'none'; "
      "form-action 'none'",
      to_base64(sha256(script).view()), to_base64(sha256(style).view()), may_connect_to);
  std::string page = replace_all(embedded("lib/ui/page.html"), "{{policy}}", policy);
  page = replace_all(replace_all(page, "{{style}}", style), "{{script}}", script);
  // The data goes in last, so that nothing in it is taken for a placeholder.
  return replace_all(page, "{{data}}", data);
}

std::string deflated(std::string_view bytes) {
  uLongf size = ::compressBound(bytes.size());
  std::string packed(size, '\0');
  WARRANT_CHECK(::compress2(reinterpret_cast<Bytef*>(packed.data()), &size,
                            reinterpret_cast<const Bytef*>(bytes.data()), bytes.size(), Z_BEST_SPEED) == Z_OK);
  packed.resize(size);
  return packed;
}

class ReportData {
 public:
  explicit ReportData(bool packed) : packed_(packed) {}

  void add_block(std::string_view id, std::string_view json) {
    // Without a "<" nothing can end the element early. In JSON one occurs only inside a string.
    html_ += fmt::format("<script type=\"application/{}\" id=\"data-{}\">{}</script>\n", packed_ ? "zlib" : "json", id,
                         packed_ ? to_base64(deflated(json)) : replace_all(json, "<", "\\u003c"));
  }

  // Entries come newest first.
  void add_entry(const EntryView& entry) {
    if (entry.index() / kEntriesInABlock != block_) close_block();
    block_ = entry.index() / kEntriesInABlock;
    rows_.append(rows_.empty() ? "" : ",").append(to_json(entry.row()));
    details_[std::to_string(entry.index())] = entry.detail(Diffs::kAll);
  }

  std::string finish() && {
    close_block();
    add_block("rows", "[" + rows_ + "]");
    return std::move(html_);
  }

 private:
  void close_block() {
    if (!details_.empty()) add_block(fmt::format("entries-{}", block_), to_json(details_));
    details_.clear();
  }

  bool packed_;
  std::string html_;
  std::string rows_;
  ledger::Index block_ = 0;
  JsonObject details_;
};

}  // namespace

std::string live_page() { return assemble_page("", "'self'"); }

Result<HtmlReport> html_report(const ledger::Ledger& ledger, const std::optional<std::string>& episode) {
  if (episode && !WARRANT_TRY(broker::find_episode(ledger, *episode))) {
    return fail("there is no episode \"{}\"; see `warrant episode list`", *episode);
  }
  const ledger::Filter filter{.episode = episode, .newest_first = true};
  const std::uint64_t total = WARRANT_TRY(ledger.count(filter));
  ReportData data(total > kMostPlainEntries);
  Tally tally;
  std::vector<EntrySummary> summaries;
  JsonArray words;  // In the order of the rows.
  ProgressBar progress("Writing the report", total);
  std::uint64_t done = 0;
  WARRANT_TRY(visit_entries(ledger, filter, [&](const EntryView& entry) {
    data.add_entry(entry);
    EntrySummary summary = entry.summary();
    tally.add(summary);
    words.emplace_back(std::exchange(summary.words, {}));
    if (summary.topics[kClaimsTopic]) summaries.push_back(std::move(summary));
    progress.update(++done);
  }));

  data.add_block("words", to_json(words));
  std::ranges::reverse(summaries);
  JsonObject insights{{"", insights_of(summaries, "", {})}};
  for (const EntrySummary& summary : summaries) {
    if (!insights.contains(summary.episode)) insights[summary.episode] = insights_of(summaries, summary.episode, {});
  }
  data.add_block("insights", to_json(insights));

  // Audited last, so that the audit covers every entry above even while a daemon adds more.
  const auto audit = ledger::audit(ledger);
  JsonObject overview = WARRANT_TRY(tally.overview(ledger, episode));
  overview["log"] = describe_audit(audit);
  overview["entries_per_block"] = kEntriesInABlock;
  data.add_block("overview", to_json(overview));
  return HtmlReport{assemble_page(std::move(data).finish(), "'none'"), audit && audit->ok()};
}

}  // namespace warrant::serve
