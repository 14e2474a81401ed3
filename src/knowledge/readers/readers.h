// One function for each format. None opens another file or follows a link.
#pragma once

#include <string>
#include <string_view>

#include "base/file.h"
#include "base/result.h"
#include "knowledge/readers/sink.h"
#include "knowledge/sources/input.h"

namespace warrant::knowledge {

// CSV and TSV.
Status read_delimited(std::string_view text, Sink& sink);
// Whether text that was saved as .txt is a tab-separated table, as spreadsheets export it.
bool looks_tab_separated(std::string_view text);

// One JSON value, and one on each line.
Status read_json(std::string_view text, Sink& sink);
Status read_json_lines(std::string_view text, Sink& sink);

Status read_yaml(std::string_view text, Sink& sink);
// XML that holds records, such as a product feed.
Status read_xml_records(std::string_view text, Sink& sink);

Status read_xlsx(std::string_view bytes, Sink& sink);

// A database as one image, with what its write-ahead log holds.
Result<std::string> snapshot_sqlite(const Path& path);
Status read_sqlite(std::string image, Sink& sink);
// As of one moment, while others may write.
Status read_sqlite_file(const Path& path, Sink& sink);

// Markdown or plain text: its tables and its sentences.
Status read_document(std::string_view text, Sink& sink);
// The same from a web page, a Word document and the text of a PDF.
Status read_html(std::string_view text, Sink& sink);
Status read_docx(std::string_view bytes, Sink& sink);
Status read_pdf(std::string_view bytes, Sink& sink);

// The statements that a remote source gave, as rows_for() writes them.
Status read_fetched(std::string_view rows, Sink& sink);

Status read_rdf_xml(Input& input, Sink& sink);
// Turtle, TriG, N-Triples and N-Quads, as a stream. Named graphs are merged.
Status read_turtle_family(Input& input, Sink& sink);

}  // namespace warrant::knowledge
