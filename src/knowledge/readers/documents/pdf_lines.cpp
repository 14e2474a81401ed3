#include "knowledge/readers/documents/pdf_lines.h"

#include <poppler.h>

#include <memory>
#include <span>
#include <utility>

#include "base/text.h"
#include "base/unicode.h"
#include "os/shared_library.h"

namespace warrant::knowledge {
namespace {

constexpr double kMarginShare = 0.1;
constexpr double kRaisedSize = 0.85;  // A smaller figure is a footnote's, and is set off as Outline::add_raised() does.

struct Poppler {
  decltype(&g_bytes_new_static) new_bytes;
  decltype(&g_bytes_unref) free_bytes;
  decltype(&g_object_unref) free_object;
  decltype(&g_error_free) free_error;
  void (*free_memory)(gpointer);
  decltype(&poppler_error_quark) error_domain;
  decltype(&poppler_document_new_from_bytes) open;
  decltype(&poppler_document_get_n_pages) page_count;
  decltype(&poppler_document_get_page) page;
  decltype(&poppler_page_get_size) page_size;
  decltype(&poppler_page_get_text) text;
  decltype(&poppler_page_get_text_layout) boxes;
  decltype(&poppler_page_get_text_attributes) fonts;
  decltype(&poppler_page_free_text_attributes) free_fonts;
};

Result<Poppler> load_poppler() {
  const os::SharedLibrary library = WARRANT_TRY(os::SharedLibrary::open({"libpoppler-glib.so.8"}, "libpoppler-glib8"));
  Poppler api = {};
  WARRANT_TRY(library.bind(api.new_bytes, "g_bytes_new_static"));
  WARRANT_TRY(library.bind(api.free_bytes, "g_bytes_unref"));
  WARRANT_TRY(library.bind(api.free_object, "g_object_unref"));
  WARRANT_TRY(library.bind(api.free_error, "g_error_free"));
  WARRANT_TRY(library.bind(api.free_memory, "g_free"));
  WARRANT_TRY(library.bind(api.error_domain, "poppler_error_quark"));
  WARRANT_TRY(library.bind(api.open, "poppler_document_new_from_bytes"));
  WARRANT_TRY(library.bind(api.page_count, "poppler_document_get_n_pages"));
  WARRANT_TRY(library.bind(api.page, "poppler_document_get_page"));
  WARRANT_TRY(library.bind(api.page_size, "poppler_page_get_size"));
  WARRANT_TRY(library.bind(api.text, "poppler_page_get_text"));
  WARRANT_TRY(library.bind(api.boxes, "poppler_page_get_text_layout"));
  WARRANT_TRY(library.bind(api.fonts, "poppler_page_get_text_attributes"));
  WARRANT_TRY(library.bind(api.free_fonts, "poppler_page_free_text_attributes"));
  return api;
}

template <typename T, typename Free>
std::unique_ptr<T, Free> owned(T* pointer, Free free) {
  return {pointer, free};
}

// Poppler gives the text, a box for each character, and a font for each run of characters.
void add_page_lines(const Poppler& api, PopplerPage* page, std::uint32_t number, std::vector<PdfLine>& lines) {
  const auto characters = owned(api.text(page), api.free_memory);
  PopplerRectangle* first_box = nullptr;
  guint count = 0;
  if (!characters || api.boxes(page, &first_box, &count) == 0) return;
  const auto kept_boxes = owned(first_box, api.free_memory);
  const auto fonts = owned(api.fonts(page), api.free_fonts);
  double height = 0;
  api.page_size(page, nullptr, &height);

  const std::string_view text = characters.get();
  const GList* run = fonts.get();
  const auto font = [&] { return static_cast<const PopplerTextAttributes*>(run->data); };
  PdfLine line;
  const auto end_line = [&] {
    line.text.resize(trim(line.text).size());
    if (!line.text.empty()) lines.push_back(line);
    line = {};
  };
  std::size_t offset = 0;
  int index = -1;
  bool was_small = false;
  for (const PopplerRectangle& box : std::span(first_box, count)) {
    if (offset >= text.size() || run == nullptr) break;
    ++index;
    while (run->next != nullptr && font()->end_index < index) run = run->next;
    const char32_t character = next_code_point(text, offset);
    const bool is_blank = character <= ' ';
    if (character == '\n') end_line();
    if (is_blank && line.text.empty()) continue;
    if (line.text.empty()) {
      const bool in_margin = box.y1 < height * kMarginShare || box.y2 > height * (1 - kMarginShare);
      line = {.page = number, .size = font()->font_size, .left = box.x1, .top = box.y1, .in_margin = in_margin};
    }
    const bool is_small = font()->font_size < line.size * kRaisedSize;
    if (is_small && !was_small && character >= '0' && character <= '9') line.text += '^';
    was_small = is_small;
    const bool all_bold = line.bold == line.text.size();
    append_utf8(line.text, is_blank ? U' ' : character);
    if (all_bold && (is_blank || contains(to_lower(font()->font_name), "bold"))) line.bold = line.text.size();
    if (!is_blank) line.right = box.x2;
  }
  end_line();
}

}  // namespace

Result<PdfText> pdf_text(std::string_view bytes) {
  static const Result<Poppler> kPoppler = load_poppler();
  if (!kPoppler) return fail("{}", kPoppler.error().message);
  const Poppler& api = *kPoppler;
  if (bytes.empty()) return fail("the file is empty");
  const auto data = owned(api.new_bytes(bytes.data(), bytes.size()), api.free_bytes);
  GError* raised = nullptr;
  const auto document = owned(api.open(data.get(), nullptr, &raised), api.free_object);
  const auto error = owned(raised, api.free_error);
  if (error && error->domain == api.error_domain() && error->code == POPPLER_ERROR_ENCRYPTED)
    return fail("the PDF needs a password; save a copy without one");
  if (!document) return fail("the file is damaged, or is no PDF");

  PdfText found;
  for (int index = 0; index < api.page_count(document.get()); ++index) {
    const auto number = static_cast<std::uint32_t>(index + 1);
    const auto page = owned(api.page(document.get(), index), api.free_object);
    if (!page) return fail("page {} is damaged", number);
    const std::size_t before = found.lines.size();
    add_page_lines(api, page.get(), number, found.lines);
    if (found.lines.size() == before) found.pages_without_text.push_back(number);
  }
  return found;
}

}  // namespace warrant::knowledge
