#include "knowledge/names.h"

#include <utf8proc.h>

#include <array>
#include <charconv>
#include <cstdint>
#include <utility>

#include "base/text.h"
#include "base/unicode.h"

namespace warrant::knowledge {
namespace {

// Letters that Unicode does not decompose, and how they are typed on a plain keyboard.
constexpr std::array<std::pair<char32_t, std::string_view>, 10> kPlainLetters = {{{U'ø', "o"},
                                                                                  {U'æ', "ae"},
                                                                                  {U'œ', "oe"},
                                                                                  {U'ł', "l"},
                                                                                  {U'đ', "d"},
                                                                                  {U'ð', "d"},
                                                                                  {U'þ', "th"},
                                                                                  {U'ı', "i"},
                                                                                  {U'ħ', "h"},
                                                                                  {U'ə', "e"}}};

class KeyWriter {
 public:
  void add_ascii(char c) {
    if (is_digit(c) || (c >= 'a' && c <= 'z')) {
      add_letter(c);
    } else if (c >= 'A' && c <= 'Z') {
      add_letter(static_cast<char>(c - 'A' + 'a'));
    } else if ((c == '+' || c == '#') && in_word_) {
      signs_ += c;
    } else if (c != '\'') {
      end_word();
      if (c == '&') {
        add_letters("and");
        end_word();
      }
    }
  }

  void add_code_point(utf8proc_int32_t point) {
    constexpr auto kFold = static_cast<utf8proc_option_t>(UTF8PROC_DECOMPOSE | UTF8PROC_COMPAT | UTF8PROC_CASEFOLD |
                                                          UTF8PROC_STRIPMARK | UTF8PROC_IGNORE);
    if (point == U'’' || point == U'‘' || point == U'ʼ' || point == U'ʻ') return;
    if (point == U'™' || point == U'℠') return;
    std::array<utf8proc_int32_t, 32> folded = {};
    const auto count = utf8proc_decompose_char(point, folded.data(), folded.size(), kFold, nullptr);
    for (utf8proc_ssize_t i = 0; i < count; ++i) add_folded(folded.at(static_cast<std::size_t>(i)));
  }

  void end_word() {
    if (!signs_.empty()) key_ += std::exchange(signs_, {});
    in_word_ = false;
  }

  std::string finish() {
    end_word();
    return std::move(key_);
  }

 private:
  void add_letter(char letter) {
    if (!signs_.empty()) {  // "a+b" is two words.
      signs_.clear();
      in_word_ = false;
    }
    if (!in_word_ && !key_.empty()) key_ += ' ';
    in_word_ = true;
    key_ += letter;
  }

  void add_letters(std::string_view letters) {
    for (const char letter : letters) add_letter(letter);
  }

  void add_folded(utf8proc_int32_t point) {
    if (point < 0x80) return add_ascii(static_cast<char>(point));
    for (const auto& [letter, plain] : kPlainLetters) {
      if (letter == static_cast<char32_t>(point)) return add_letters(plain);
    }
    const utf8proc_category_t category = utf8proc_category(point);
    if (category < UTF8PROC_CATEGORY_LU || category > UTF8PROC_CATEGORY_NO) return end_word();
    std::array<utf8proc_uint8_t, 4> bytes = {};
    const auto size = static_cast<std::size_t>(utf8proc_encode_char(point, bytes.data()));
    for (std::size_t i = 0; i < size; ++i) add_letter(static_cast<char>(bytes.at(i)));
  }

  std::string key_;
  std::string signs_;
  bool in_word_ = false;
};

std::string percent_decoded(std::string_view text) {
  std::string decoded;
  for (std::size_t i = 0; i < text.size(); ++i) {
    std::uint8_t byte = 0;
    const char* const digits = text.data() + i + 1;
    if (text[i] == '%' && i + 2 < text.size() && std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2) {
      decoded += static_cast<char>(byte);
      i += 2;
    } else {
      decoded += text[i];
    }
  }
  return is_valid_utf8(decoded) ? decoded : std::string(text);
}

}  // namespace

std::string name_key(std::string_view text) {
  KeyWriter key;
  while (!text.empty()) {
    if (static_cast<unsigned char>(text[0]) < 0x80) {
      key.add_ascii(text[0]);
      text.remove_prefix(1);
      continue;
    }
    utf8proc_int32_t point = 0;
    const auto size = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                                       static_cast<utf8proc_ssize_t>(text.size()), &point);
    key.add_code_point(size > 0 ? point : U' ');
    text.remove_prefix(size > 0 ? static_cast<std::size_t>(size) : 1);
  }
  return key.finish();
}

std::string identifier_words(std::string_view identifier) {
  const std::string text =
      identifier.find('%') == std::string_view::npos ? std::string(identifier) : percent_decoded(identifier);
  // Whoever wrote "Paul_McCartney" has already said where the words end.
  const bool spaced = text.find_first_of("_ ") != std::string::npos;
  std::string words;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (!spaced && i > 0 && is_upper(text[i])) {
      const bool ends_capitals =
          i + 1 < text.size() && is_lower(text[i + 1]) && (is_upper(text[i - 1]) || is_digit(text[i - 1]));
      if (is_lower(text[i - 1]) || ends_capitals) words += ' ';
    }
    words += text[i] == '_' ? ' ' : text[i];
  }
  return words;
}

}  // namespace warrant::knowledge
