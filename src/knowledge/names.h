// How names are spelled for look-up, so that "Café Press" and "cafe-press" meet.
#pragma once

#include <string>
#include <string_view>

namespace warrant::knowledge {

// Lower-case words joined by single spaces. Accents are dropped (ø is o, ß is ss), apostrophes
// vanish, "&" is the word "and", a "+" or "#" that ends a word stays ("c++"), and all other
// punctuation parts words: "Møller & Søn's AL-100" gives "moller and sons al 100".
std::string name_key(std::string_view text);

// The words of an identifier: "firstAired", "first_aired" and "BBCOne" give "first Aired",
// "first aired" and "BBC One". Percent escapes are decoded.
std::string identifier_words(std::string_view identifier);

}  // namespace warrant::knowledge
