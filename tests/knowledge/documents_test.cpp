// What stands over a sentence, and documents that are web pages or PDFs.
#include "base/text.h"
#include "knowledge/known.h"
#include "knowledge/readers/sentences.h"

namespace warrant::knowledge {
namespace {

// "LINE HEADING > HEADING: SENTENCE"
std::vector<std::string> outline_of(const std::string& name, const std::string& bytes) {
  std::vector<std::string> lines;
  const KnowledgePtr page = known(name, bytes);
  for (const Sentence& sentence : page->sentences())
    lines.push_back(
        fmt::format("{} {}: {}", sentence.origin.line, replace_all(sentence.headings, "\n", " > "), sentence.text));
  return lines;
}

TEST(Outline, ASentenceKeepsItsHeadingsLabelsAndQuestion) {
  EXPECT_THAT(
      outline_of("p.md",
                 "# Terms\n\n## Old\n\n### Post\n\nIt is free.\n\n## New\n\n**Late fees.** They are $5.\n\n"
                 "**Members**\n\nTea is free.\n\n**Can I park?**\nYes.\n\n## Rooms\n\nIn winter:\n\nFires are lit.\n\n"
                 "## Bar\n\n- Students\n  - Beer is $3.\n- Wine is $9.\n"),
      IsSupersetOf({"7 Terms > Old > Post: It is free.", "11 Terms > New > Late fees.: They are $5.",
                    "15 Terms > New > Members: Tea is free.", "18 Terms > New > Members > Can I park?: Yes.",
                    "24 Terms > Rooms > In winter:: Fires are lit.", "29 Terms > Bar > Students: Beer is $3.",
                    "30 Terms > Bar: Wine is $9."}));
}

TEST(Outline, AnAbbreviationEndsASentenceOnlyBeforeAnother) {
  EXPECT_THAT(split_sentences("Ask Dr. Lee by 5 p.m. Friday. We close at 9 p.m. Dogs must leave. See No. 4 or say no. "
                              "Write to Acme Ltd. They reply."),
              ElementsAre("Ask Dr. Lee by 5 p.m. Friday.", "We close at 9 p.m.", "Dogs must leave.",
                          "See No. 4 or say no.", "Write to Acme Ltd.", "They reply."));
  EXPECT_THAT(split_sentences("Say \"Stop. Now\" or run `a. B`. Sorry :( It is 5 m. Wait... Ask J. Doe."),
              ElementsAre("Say \"Stop. Now\" or run `a. B`.", "Sorry :( It is 5 m.", "Wait...", "Ask J. Doe."));
  EXPECT_THAT(split_sentences("Pay (by card. Not cash). Leave."), ElementsAre("Pay (by card. Not cash).", "Leave."));
}

TEST(WebPages, WhatABrowserShowsIsRead) {
  const std::string page = R"(<!DOCTYPE html><html><head><meta charset="iso-8859-1"><title>Not this one.</title>
<script>if (a < b) say("Nor this one.");</script></head><body><nav><a href="/">Home page</a></nav>
<h1>Terms</h1><section><h2>Returns &amp; refunds</h2><p>A café refund takes <b>5</b>&nbsp;days.
It costs &euro;2.<p hidden>Refunds are instant.<p style="display: none">So are returns.</p>
<p>For members:</p><ul><li>Post is free.<li><del>Wrapping is free.</del></ul></section>
<h2>Help</h2><details><summary>Can I call?</summary><p>Lines open at nine.</details>
<table><tr><th>Plan<th colspan=1>Price (USD)<tr><td><p>Pro</p><td>12<tr><td>Basic<td>5</table>)";
  EXPECT_THAT(outline_of("p.html", page), ElementsAre("3 Terms > Returns & refunds: A café refund takes 5 days.",
                                                      "4 Terms > Returns & refunds: It costs €2.",
                                                      "5 Terms > Returns & refunds: For members: Post is free.",
                                                      "5 Terms > Returns & refunds: For members: ~~Wrapping is free.~~",
                                                      "6 Terms > Help > Can I call?: Lines open at nine."));
  EXPECT_THAT(facts_of(known("p.html", page)), Contains("Pro, Price, 12 USD"));
}

TEST(WebPages, ATableThatLaysOutThePageIsText) {
  EXPECT_THAT(
      outline_of(
          "p.htm",
          "<table><tr><td><h2>Post</h2>It is free.<br><br>It is<br>tracked.<td>Call us today.<tr><td><td></table>"),
      ElementsAre("1 Post: It is free.", "1 Post: It is tracked.", "1 Post: Call us today."));
}

TEST(WebPages, AFootnotesNumberDoesNotJoinAnAmount) {
  EXPECT_THAT(outline_of("p.html", "<p>It costs $50<sup>1</sup> on the 1<sup>st</sup>."),
              ElementsAre("1 : It costs $50^1 on the 1st."));
}

TEST(WebPages, APageWithNothingToReadIsRefused) {
  EXPECT_THAT(refusal("p.html", "<div id=app></div><script>render()</script>"), HasSubstr("made by a script"));
  std::string deep;
  for (int level = 0; level < 300; ++level) deep += "<div>";
  EXPECT_THAT(refusal("p.html", deep + "Post is free."), HasSubstr("knowledge-nesting"));
}

// Each page is a content stream, in which /R is a regular font and /B a bold one.
std::string pdf_of(const std::vector<std::string>& pages, std::string_view trailer = {}) {
  std::string kids;
  std::vector<std::string> objects{"<< /Type /Catalog /Pages 2 0 R >>", ""};
  for (const std::string& content : pages) {
    kids += fmt::format("{} 0 R ", objects.size() + 1);
    objects.push_back(
        fmt::format("<< /Type /Page /Parent 2 0 R /MediaBox [0 0 400 400] /Contents {} 0 R /Resources << /Font << "
                    "/R << /Type /Font /Subtype /Type1 /BaseFont /Helvetica >> /B << /Type /Font /Subtype /Type1 "
                    "/BaseFont /Helvetica-Bold >> >> >> >>",
                    objects.size() + 2));
    objects.push_back(fmt::format("<< /Length {} >>\nstream\n{}\nendstream", content.size(), content));
  }
  objects[1] = fmt::format("<< /Type /Pages /Kids [{}] /Count {} >>", kids, pages.size());
  std::string file = "%PDF-1.4\n";
  std::string table = fmt::format("xref\n0 {}\n0000000000 65535 f \n", objects.size() + 1);
  for (std::size_t at = 0; at < objects.size(); ++at) {
    table += fmt::format("{:010} 00000 n \n", file.size());
    file += fmt::format("{} 0 obj\n{}\nendobj\n", at + 1, objects[at]);
  }
  return fmt::format("{}{}trailer\n<< /Size {} /Root 1 0 R {} >>\nstartxref\n{}\n%%EOF\n", file, table,
                     objects.size() + 1, trailer, file.size());
}

std::string pdf_line(std::string_view font, int height, std::string_view text) {
  return fmt::format("BT /{} Tf 20 {} Td ({}) Tj ET\n", font, height, text);
}

TEST(Pdfs, LinesBecomeHeadingsAndSentencesAcrossPages) {
  const std::string first =
      pdf_line("B 18", 340, "Returns") + pdf_line("R 10", 310, "You can return a tent within 30 days, so long as it") +
      pdf_line("R 10", 298, "is unused. Refunds take five days.") + pdf_line("B 10", 270, "Members") +
      pdf_line("R 10", 258, "Post is free on any order that you place with us") + pdf_line("R 10", 15, "Page 1");
  const std::string second = pdf_line("R 10", 340, "before noon.") + pdf_line("R 10", 15, "Page 2");
  EXPECT_THAT(outline_of("p.pdf", pdf_of({first, second})),
              ElementsAre("1 Returns: You can return a tent within 30 days, so long as it is unused.",
                          "1 Returns: Refunds take five days.",
                          "1 Returns > Members: Post is free on any order that you place with us before noon."));
}

TEST(Pdfs, WhatCannotBeReadIsNamed) {
  const std::string picture = "10 10 300 300 re f";
  const std::string text = pdf_line("R 10", 300, "Post is free.");
  EXPECT_THAT(refusal("p.pdf", pdf_of({picture})), HasSubstr("probably a scan"));
  EXPECT_THAT(known("p.pdf", pdf_of({text, picture}))->warnings()[0], HasSubstr("no text on 1 page, such as page 2"));
  EXPECT_THAT(refusal("p.pdf", "Post is free."), HasSubstr("is no PDF"));
  const std::string locked = fmt::format(
      "/ID [(a) (a)] /Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O ({0}) /U ({0}) >>", std::string(32, 'x'));
  EXPECT_THAT(refusal("p.pdf", pdf_of({text}, locked)), HasSubstr("needs a password"));
}

}  // namespace
}  // namespace warrant::knowledge
