// Workbooks, databases, RDF, archives and folders.
#include <sqlite3.h>
#include <zlib.h>

#include <array>
#include <map>

#include "base/text.h"
#include "knowledge/known.h"
#include "support/scratch.h"

namespace warrant::knowledge {
namespace {

constexpr int kRawDeflate = -MAX_WBITS;
constexpr int kGzip = MAX_WBITS + 16;

std::string deflated(std::string bytes, int wrapper) {
  z_stream stream = {};
  deflateInit2(&stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, wrapper, 8, Z_DEFAULT_STRATEGY);
  std::string packed(deflateBound(&stream, bytes.size()), '\0');
  stream.next_in = reinterpret_cast<Bytef*>(bytes.data());
  stream.avail_in = static_cast<uInt>(bytes.size());
  stream.next_out = reinterpret_cast<Bytef*>(packed.data());
  stream.avail_out = static_cast<uInt>(packed.size());
  deflate(&stream, Z_FINISH);
  packed.resize(stream.total_out);
  deflateEnd(&stream);
  return packed;
}

std::string little_endian(std::size_t number, int width) {
  std::string bytes;
  for (int i = 0; i < width; ++i) bytes += static_cast<char>(number >> (8 * i));
  return bytes;
}

std::string zipped(const std::map<std::string, std::string>& members) {
  std::string body;
  std::string directory;
  for (const auto& [name, bytes] : members) {
    const std::string packed = deflated(bytes, kRawDeflate);
    const uLong checksum = crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
    const std::string shared = little_endian(20, 4) + little_endian(Z_DEFLATED, 6) + little_endian(checksum, 4) +
                               little_endian(packed.size(), 4) + little_endian(bytes.size(), 4) +
                               little_endian(name.size(), 4);
    directory.append("PK\1\2").append(little_endian(20, 2)).append(shared).append(10, '\0');
    directory.append(little_endian(body.size(), 4)).append(name);
    body.append("PK\3\4").append(shared).append(name).append(packed);
  }
  const std::string count = little_endian(members.size(), 2);
  return body + directory + "PK\5\6" + little_endian(0, 4) + count + count + little_endian(directory.size(), 4) +
         little_endian(body.size(), 6);
}

std::string workbook(const std::string& rows, const std::string& prolog = "", const std::string& format = "General") {
  return zipped(
      {{"xl/workbook.xml", R"(<workbook xmlns:r="r"><sheets><sheet name="Products" r:id="a"/></sheets>)"
                           R"(<calcPr fullCalcOnLoad="1"/></workbook>)"},
       {"xl/_rels/workbook.xml.rels",
        R"(<Relationships><Relationship Id="a" Target="worksheets/1.xml"/></Relationships>)"},
       {"xl/sharedStrings.xml", "<sst><si><t>Product</t></si><si><r><t>Summit </t></r><r><t>Tent</t></r></si></sst>"},
       {"xl/styles.xml",
        "<styleSheet><numFmt numFmtId='164' formatCode='" + format +
            "'/><cellXfs>"
            R"(<xf numFmtId="0"/><xf numFmtId="14"/><xf numFmtId="9"/><xf numFmtId="164"/></cellXfs></styleSheet>)"},
       {"xl/worksheets/1.xml", prolog + "<worksheet><sheetData>" + rows + "</sheetData></worksheet>"}});
}

std::string text_cell(std::string_view address, std::string_view text) {
  return fmt::format(R"(<c r="{}" t="inlineStr"><is><t>{}</t></is></c>)", address, text);
}

TEST(Workbooks, CellsAreReadAsTheyAreShown) {
  const KnowledgePtr shop = known(
      "shop.xlsx",
      workbook(
          "<row r=\"1\">" + text_cell("A1", "Price list") + R"(</row><row r="3"><c r="A3" t="s"><v>0</v></c>)" +
          text_cell("B3", "Released") + text_cell("C3", "Discount") + text_cell("D3", "Weight (kg)") +
          text_cell("E3", "In stock") +
          R"(</row><row r="4"><c r="A4" t="s"><v>1</v></c><c r="B4" s="1"><v>44652</v></c><c r="C4" s="2"><v>0.15</v></c>)"
          R"(<c r="D4"><f>2+0.3</f><v>2.2999999999999998</v></c><c r="E4" t="b"><v>0</v></c></row>)"));
  EXPECT_THAT(facts_of(shop), ElementsAre("Summit Tent, Discount, 15%", "Summit Tent, In stock, no",
                                          "Summit Tent, Released, 2022-04-01", "Summit Tent, Weight, 2.3 kg"));
  EXPECT_EQ(place_of(shop, "Summit Tent", "Weight"), "shop.xlsx (Products), line 4");
}

std::string tent_with(const std::string& cell, const std::string& format = "General") {
  return workbook("<row>" + text_cell("A1", "Name") + text_cell("B1", "X") + "</row><row>" + text_cell("A2", "Tent") +
                      "<c s='3'>" + cell + "</c></row>",
                  "", format);
}

TEST(Workbooks, AFormatGivesTheCurrencyScaleAndRounding) {
  for (const auto& [format, stored, shown] :
       std::vector<std::array<std::string, 3>>{{"[$$-80A]#,##0.00", "310", "310 MXN"},
                                               {"[$$-es-CL]#,##0", "310", "310 CLP"},
                                               {"[$$-409]#,##0", "310", "310 USD"},
                                               {"[$¥-804]#,##0.00", "310", "310 CNY"},
                                               {"[$¥-411]#,##0", "310", "310 JPY"},
                                               {"#,##0 [$kr.-406]", "310", "310 DKK"},
                                               {"#,##0.00 [$€-407]", "310", "310 EUR"},
                                               {R"(0.0,"km")", "5000", "5 km"},
                                               {R"("$"0.0,,"M")", "1250000", "1250000 USD"},
                                               {R"("$"#,##0.00)", "21.5892", "21.59 USD"},
                                               {"0.00", "1.005", "1.01"},
                                               {"0.0%", "0.12345", "12.3%"},
                                               {"0.00E+00", "12345", "12345"},
                                               {"[h]", "1.5", "36 h"},
                                               {"[h]:mm", "1.53125", "36.75 h"},
                                               {"[h]:mm", "0.0555555555555556", "80 min"},
                                               {"[mm]:ss", "0.0625", "90 min"},
                                               {"h:mm", "0.5", "12:00"}}) {
    EXPECT_THAT(facts_of(known("t.xlsx", tent_with("<v>" + stored + "</v>", format))), ElementsAre("Tent, X, " + shown))
        << format;
  }
}

TEST(Workbooks, AFormulaThatWasNeverCalculatedIsUnknown) {
  for (const char* cell : {"<f>1+2</f><v>0</v>", "<f>1+2</f><v></v>", "<f>1+2</f>"}) {
    const KnowledgePtr shop = known("t.xlsx", tent_with(cell));
    EXPECT_THAT(facts_of(shop), IsEmpty());
    EXPECT_THAT(shop->warnings(), ElementsAre(HasSubstr("line 2 of Products: 1 formula was never calculated")));
  }
  EXPECT_THAT(facts_of(known("t.xlsx", tent_with("<v>0</v>"))), ElementsAre("Tent, X, 0"));
}

TEST(Workbooks, APasswordAndASheetWithNoTableAreNamed) {
  EXPECT_THAT(refusal("t.xlsx", "\xD0\xCF\x11\xE0\xA1\xB1\x1A\xE1"), HasSubstr("encrypted with a password"));
  EXPECT_THAT(refusal("t.xlsx", workbook("<row>" + text_cell("A1", "See the chart") + "</row>")),
              HasSubstr("no sheet that was read holds a table"));
  const std::string cover = "<row r='1'>" + text_cell("A1", "Prices") + "</row><row r='4'>" +
                            text_cell("A4", "For more about these figures, write to the office") + "</row>";
  EXPECT_THAT(refusal("t.xlsx", workbook(cover)), HasSubstr("no sheet that was read holds a table"));
}

TEST(Workbooks, ASheetWithNoHeaderDoesNotStopTheOthers) {
  const auto sheet = [](std::string_view corner) {
    return fmt::format("<worksheet><sheetData><row>{}{}</row><row>{}{}</row></sheetData></worksheet>",
                       text_cell("A1", "Name"), text_cell("B1", corner), text_cell("A2", "Tent"), text_cell("B2", "3"));
  };
  const std::string bytes =
      zipped({{"xl/workbook.xml", R"(<workbook xmlns:r="r"><sheets><sheet name="About" r:id="a"/>)"
                                  R"(<sheet name="Stock" r:id="b"/></sheets></workbook>)"},
              {"xl/_rels/workbook.xml.rels", R"(<Relationships><Relationship Id="a" Target="a.xml"/>)"
                                             R"(<Relationship Id="b" Target="b.xml"/></Relationships>)"},
              {"xl/a.xml", sheet("12")},
              {"xl/b.xml", sheet("Count")}});
  const KnowledgePtr stock = known("t.xlsx", bytes);
  EXPECT_THAT(facts_of(stock), ElementsAre("Tent, Count, 3"));
  EXPECT_THAT(stock->warnings(), ElementsAre(HasSubstr("the sheet About is not read: line 1")));
  EXPECT_THAT(refusal("t.xlsx?sheet=About", bytes), HasSubstr("a table needs a header"));
}

TEST(Workbooks, DamageAndEntitiesAreRefused) {
  EXPECT_THAT(refusal("shop.xlsx", "Product,Price\n"), HasSubstr("not an xlsx workbook"));
  EXPECT_THAT(refusal("shop.xlsx", workbook("<row>").substr(0, 200)), HasSubstr("damaged"));
  const test::Scratch scratch;
  const std::string entity =
      fmt::format(R"(<!DOCTYPE w [<!ENTITY e SYSTEM "{}">]>)", scratch.write("private", "Secret").native());
  const std::string rows = "<row>" + text_cell("A1", "Name") + "</row><row>" + text_cell("A2", "Tent &e;") + "</row>";
  EXPECT_FALSE(load_from_memory({{"shop.xlsx", workbook(rows, entity)}}));
}

TEST(WordDocuments, AreReadWithTheirChangesAccepted) {
  const auto paragraph = [](std::string_view format, std::string_view runs) {
    return fmt::format("<w:p><w:pPr>{}</w:pPr>{}</w:p>", format, runs);
  };
  const auto run = [](std::string_view text, std::string_view format = {}) {
    return fmt::format("<w:r><w:rPr>{}</w:rPr><w:t>{}</w:t></w:r>", format, text);
  };
  const auto row = [&](std::string_view name, std::string_view price) {
    return fmt::format("<w:tr><w:tc>{}</w:tc><w:tc>{}</w:tc></w:tr>", paragraph("", run(name)),
                       paragraph("", run(price)));
  };
  const std::string body =
      paragraph(R"(<w:pStyle w:val="Kop1"/>)", run("Returns")) +
      paragraph(
          "", run("Refunds take ") + "<w:del>" + run("9") + "</w:del><w:ins>" + run("5") + "</w:ins>" + run(" days.")) +
      paragraph("", run("Post is free.") + R"(<w:r><w:footnoteReference w:id="2"/></w:r>)") +
      paragraph("", run("Tea is free.", "<w:strike/>")) + paragraph("", run("For members:")) +
      paragraph(R"(<w:numPr><w:ilvl w:val="0"/><w:numId w:val="1"/></w:numPr>)", run("Wrapping is free.")) + "<w:tbl>" +
      row("Plan", "Price (USD)") + row("Pro", "12") + row("Basic", "5") + "</w:tbl>";
  const KnowledgePtr terms = known(
      "terms.docx",
      zipped({{"word/document.xml", R"(<w:document xmlns:w="w"><w:body>)" + body + "</w:body></w:document>"},
              {"word/styles.xml",
               R"(<w:styles xmlns:w="w"><w:style w:styleId="Kop1"><w:name w:val="heading 1"/></w:style></w:styles>)"},
              {"word/footnotes.xml", R"(<w:footnotes xmlns:w="w"><w:footnote w:id="2">)" + run("Only in Wales.") +
                                         "</w:footnote></w:footnotes>"}}));
  EXPECT_EQ(describe(terms->find_quote("Refunds take 5 days.").value().origin), "terms.docx (Returns), line 2");
  EXPECT_TRUE(terms->find_quote("Post is free (Only in Wales)."));
  EXPECT_TRUE(terms->find_quote("For members: Wrapping is free."));
  EXPECT_FALSE(terms->find_quote("Tea is free."));
  EXPECT_THAT(facts_of(terms), Contains("Pro, Price, 12 USD"));

  EXPECT_THAT(refusal("terms.docx", "\xD0\xCF\x11\xE0 and so on"), HasSubstr("encrypted"));
  EXPECT_THAT(refusal("terms.docx", zipped({{"a.txt", "a"}})), HasSubstr("no Word document"));
  EXPECT_THAT(refusal("terms.doc", "x"), HasSubstr("save it as docx"));
}

TEST(Archives, GzipIsReadAndABombMeetsItsLimit) {
  const std::string packed = deflated("Name,Price\nTent,310\n", kGzip);
  EXPECT_THAT(facts_of(known("t.csv.gz", packed)), ElementsAre("Tent, Price, 310"));
  EXPECT_THAT(refusal("t.csv.gz", packed.substr(0, packed.size() - 9)), HasSubstr("ends too soon"));
  const std::string padding(20 << 20, ' ');
  EXPECT_THAT(refusal("t.csv.gz", deflated(padding, kGzip)), HasSubstr("over the inflation limit"));
  EXPECT_THAT(refusal("t.xlsx", workbook(padding)), HasSubstr("over the inflation limit"));
}

TEST(Databases, TablesAreReadWithTheirForeignKeysAndUnflushedWrites) {
  const test::Scratch scratch;
  const std::string path = scratch / "shop.db";
  sqlite3* opened = nullptr;
  sqlite3_open(path.c_str(), &opened);
  const std::unique_ptr<sqlite3, decltype(&sqlite3_close)> database(opened, sqlite3_close);
  ASSERT_EQ(sqlite3_exec(opened,
                         "PRAGMA journal_mode = WAL; CREATE TABLE makers (id INTEGER PRIMARY KEY, name, country);"
                         "CREATE TABLE products (name, price REAL, sold BOOLEAN, made_by REFERENCES makers);"
                         "INSERT INTO makers VALUES (1, 'Northpeak', 'Norway'), (2, 'Ferrum', NULL);"
                         "INSERT INTO products VALUES ('Tent', 310.5, 0, 1), ('Kettle', 34, 1, 2);"
                         "CREATE VIEW endless AS WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) "
                         "SELECT count(*) FROM n;",
                         nullptr, nullptr, nullptr),
            SQLITE_OK);
  const KnowledgePtr shop = must(load({path}));
  EXPECT_THAT(facts_of(shop), IsSupersetOf({"Tent, price, 310.5", "Tent, sold, no", "Tent, made by, Northpeak",
                                            "Northpeak, country, Norway"}));
  EXPECT_EQ(place_of(shop, "Kettle", "price"), "shop.db (products), line 2");
  EXPECT_EQ(must(load({path + "?table=makers"}))->tables().size(), 1U);
  EXPECT_THAT(error_of(load({path + "?table=orders"})), HasSubstr("there is no table \"orders\""));
  EXPECT_THAT(error_of(load({path + "?table=endless"})), HasSubstr("over the database-steps limit"));
  EXPECT_THAT(error_of(load({scratch.write("text.db", "Name,Price\nTent,310\n")})), HasSubstr("not a database"));
}

const std::string kRdfXmlStart =
    "<rdf:RDF xmlns:rdf=\"http://www.w3.org/1999/02/22-rdf-syntax-ns#\" xmlns=\"http://example.org/\">\n";

TEST(Rdf, EverySyntaxGivesTheFactWithItsLine) {
  const std::string nt = "<http://example.org/France> <http://example.org/capital> <http://example.org/Paris>";
  for (const auto& [name, text] : std::vector<std::pair<std::string, std::string>>{
           {"g.nt", "# France\n" + nt + " .\n"},
           {"g.nt", "\xEF\xBB\xBF\r\n" + nt + " ."},
           {"g.nq", "\n" + nt + " <http://example.org/graph> .\n"},
           {"g.ttl", kPrefixLine + "\n:France :capital :Paris .\n"},
           {"g.trig", kPrefixLine + ":graph {\n:France :capital :Paris .\n}"},
           {"g.ttl.gz", deflated(kPrefixLine + "\n:France :capital :Paris .", kGzip)},
           {"g.rdf", kRdfXmlStart +
                         "<rdf:Description rdf:about=\"http://example.org/France\">"
                         "<capital rdf:resource=\"http://example.org/Paris\"/></rdf:Description>\n</rdf:RDF>"}}) {
    const KnowledgePtr graph = known(name, text);
    EXPECT_THAT(facts_of(graph), ElementsAre("France, capital, Paris")) << name;
    EXPECT_EQ(place_of(graph, "France", "capital"), name + ", line 2");
  }
}

TEST(Rdf, NamesComeFromLabelsAlternativeLabelsAndIris) {
  const KnowledgePtr graph = turtle(R"(:Q1 rdfs:label "Docteur Who"@fr, "Doctor Who"@en ; skos:altLabel "Dr Who" ;
                                           :createdBy :SydneyNewman, <http://example.org/Verity_L%C3%A4mbert> .)");
  EXPECT_EQ(graph->display(term(graph, "Dr. Who")), "Doctor Who");
  EXPECT_THAT(facts_of(graph),
              ElementsAre("Doctor Who, created By, Sydney Newman", "Doctor Who, created By, Verity Lämbert"));
}

TEST(Rdf, RelativeIrisLoseTheirDotSegments) {
  const KnowledgePtr graph =
      known("g.ttl", "@base <http://example.org/a/b?q> . <../c/./../France> <./../capital> </x/../Paris> .");
  EXPECT_TRUE(graph->find(triple(graph, "France", "capital", "Paris")));
  EXPECT_EQ(graph->iri(term(graph, "Paris")), "http://example.org/Paris");
}

TEST(Rdf, PlainAndUnusualLinesGiveTheSameTerms) {
  const KnowledgePtr graph =
      known("g.nt", "_:b1 <http://a/p> \"café\"@EN .\n_:b1\t<http://a/\\u0070> \"caf\\u00E9\"@en. # again\n");
  EXPECT_EQ(graph->stated_count(), 1U);
}

TEST(Rdf, BlankNodesOfTwoFilesAreNotTheSame) {
  const KnowledgePtr both = known({{"a.ttl", kPrefixLine + "_:x :p :A ."}, {"b.ttl", kPrefixLine + "_:x :p :B ."}});
  EXPECT_NE(both->find({kAny, kAny, term(both, "A")}).value().subject,
            both->find({kAny, kAny, term(both, "B")}).value().subject);
}

TEST(Rdf, AMalformedFileNamesItsLineAndCause) {
  EXPECT_THAT(refusal("g.ttl", kPrefixLine + "\n:a :b :c .\n:a :b .\n"), HasSubstr("g.ttl: line 3"));
  EXPECT_THAT(refusal("g.ttl", "\nex:a ex:b ex:c ."), HasSubstr("g.ttl: line 2: the prefix of ex:a is not declared"));
  EXPECT_THAT(refusal("g.nt", "<http://a/a> <http://a/b> <http://a/c> .\n<http://a/a> <http://a/b> \"open\n"),
              HasSubstr("g.nt: line 2"));
  EXPECT_THAT(refusal("g.ttl", kPrefixLine), HasSubstr("the file is empty"));
  EXPECT_THAT(refusal("g.rdf", kRdfXmlStart + "<a>\n</b>"), HasSubstr("g.rdf: line"));
  EXPECT_THAT(refusal("g.ttl", kPrefixLine + ":a :b " + std::string(100'000, '(')), HasSubstr("knowledge-nesting"));
}

TEST(Rdf, NoLinkOrExternalEntityIsFollowed) {
  const test::Scratch scratch;
  const std::string other = "file://" + scratch.write("other.ttl", kPrefixLine + ":a :secret :b .").native();
  EXPECT_THAT(facts_of(turtle(":o owl:imports <" + other + "> .")), IsEmpty());
  EXPECT_THAT(refusal("g.rdf", "<!DOCTYPE r [\n<!ENTITY e SYSTEM \"" + other + "\">]>" + kRdfXmlStart + "</rdf:RDF>"),
              HasSubstr("g.rdf: line 2: an entity that is external"));
  EXPECT_THAT(refusal("g.json", R"({"@context": "context.json", "name": "Tent"})"), HasSubstr("JSON-LD"));
}

TEST(Folders, EveryKnownFileIsReadAndTheRestIsReported) {
  const test::Scratch scratch;
  scratch.write("kb/shop/products.csv", "Product,Price\nTent,310\n");
  scratch.write("kb/world.ttl", kPrefixLine + ":France :capital :Paris .");
  scratch.write("kb/.hidden/old.csv", "Product,Price\nTent,1\n");
  scratch.write("kb/logo.png", "?");
  std::filesystem::create_symlink(scratch.write("outside.csv", "Product,Price\nLamp,49\n"), scratch / "kb/link.csv");
  const KnowledgePtr all = must(load({"mine=" + (scratch / "kb").native()}));
  EXPECT_THAT(facts_of(all), ElementsAre("France, capital, Paris", "Tent, Price, 310"));
  EXPECT_EQ(place_of(all, "Tent", "Price"), "shop/products.csv, line 2");
  EXPECT_THAT(all->warnings(), ElementsAre(HasSubstr("passed over 2")));
  EXPECT_TRUE(all->has_source("mine"));
}

TEST(Describe, ShowsWhatWasInferredAndExitsWithTwoOnBadFiles) {
  const test::Scratch scratch;
  scratch.write("t.csv", "Stock\nProduct;Price (EUR);Due\nTent;1.310,50;30/06/2024\n");
  EXPECT_THAT(scratch.warrant({"knowledge", "describe", "-k", "t.csv"}).out,
              testing::AllOf(HasSubstr("number in EUR, decimal comma"), HasSubstr("date, day first"),
                             HasSubstr("line 1 is a title")));
  const JsonObject described = scratch.warrant_json({"knowledge", "describe", "--json", "-k", "t.csv"});
  EXPECT_EQ(described.at("tables").at(0).at("columns").at(1).at("unit"), "EUR");
  const os::Finished missing = scratch.warrant({"knowledge", "describe", "-k", "missing.csv"});
  EXPECT_EQ(missing.exit_code, 2);
  EXPECT_THAT(missing.err, HasSubstr("missing.csv: No such file"));
}

}  // namespace
}  // namespace warrant::knowledge
