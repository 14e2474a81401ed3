// Compiles WordNet's database files into the sorted table that claims/english/dictionary.h reads.
// It runs during the build: compile_wordnet WORDNET_FOLDER OUTPUT
#include <algorithm>
#include <array>
#include <cctype>
#include <cstddef>
#include <cstdio>
#include <exception>
#include <fstream>
#include <map>
#include <span>
#include <sstream>
#include <stdexcept>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace {

constexpr std::array<std::string_view, 4> kParts{"noun", "verb", "adj", "adv"};
constexpr int kGroups = 14;  // Numbers of WordNet's lexicographer files.
constexpr int kPlaces = 15;
constexpr int kPeople = 18;
constexpr std::size_t kCommonSenses = 3;
constexpr int kHex = 16;

struct Pointer {
  std::string symbol;
  int offset = 0;
  std::size_t part = 0;
  std::size_t from = 0;  // Words, counted from 1. Both are 0 when it joins whole synsets.
  std::size_t to = 0;
};

struct Synset {
  int file = 0;
  std::size_t number = 0;
  std::vector<std::string> words;
  std::vector<Pointer> pointers;
};

using List = std::vector<std::string>;

struct Entry {
  std::array<int, 4> uses{-1, -1, -1, -1};  // Tagged uses by part of speech; -1 when it is none.
  bool common = false;
  bool person = false;
  bool place = false;
  List irregular;
  List kin;
  List noun_senses;
  List verb_sense;
  List above;
  List aliases;
};

std::size_t part_of(char letter) {
  const std::size_t part = std::string_view("nvar").find(letter);
  return part == std::string_view::npos ? 2 : part;
}

// Spelled as knowledge::name_key() spells it, with '_' between words.
std::string key_of(std::string_view word) {
  std::string key;
  for (const char c : word.substr(0, word.find('('))) {
    if (std::isalnum(static_cast<unsigned char>(c)) != 0) {
      key += static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
    } else if (c != '\'' && !key.empty() && key.back() != '_') {
      key += '_';
    }
  }
  if (key.ends_with('_')) key.pop_back();
  return key;
}

bool is_capitalised(const std::string& word) { return std::isupper(static_cast<unsigned char>(word.front())) != 0; }

void add(List& list, const std::string& item) {
  if (std::ranges::find(list, item) == list.end()) list.push_back(item);
}

std::string sense_name(const Synset& synset) {
  constexpr std::size_t kBase = 64;
  std::string name;
  for (std::size_t rest = synset.number; rest != 0; rest /= kBase) {
    name += static_cast<char>('0' + (rest % kBase));
  }
  return name;
}

template <typename Visit>
void for_each_line(const std::string& path, Visit visit) {
  std::ifstream file(path);
  if (!file) throw std::runtime_error("cannot read " + path + "; install wordnet-base");
  for (std::string line; std::getline(file, line);) {
    if (line.empty() || line.front() == ' ') continue;
    std::istringstream fields(line);
    visit(fields);
  }
}

class Compiler {
 public:
  explicit Compiler(const std::string& folder) {
    for (std::size_t part = 0; part < kParts.size(); ++part) {
      for_each_line(folder + "/data." + std::string(kParts.at(part)),
                    [&](std::istream& fields) { read_synset(part, fields); });
    }
    for (std::size_t part = 0; part < kParts.size(); ++part) {
      const std::string name(kParts.at(part));
      for_each_line((folder + "/index.").append(name), [&](std::istream& fields) { read_lemma(part, fields); });
      for_each_line((folder + "/").append(name).append(".exc"),
                    [&](std::istream& fields) { read_irregular(part, fields); });
    }
    for_each_line(folder + "/cntlist.rev", [&](std::istream& fields) { read_count(fields); });
  }

  void write(std::ostream& out) const {
    for (const auto& [key, entry] : entries_) {
      if (key.empty() || (key.find('_') != std::string::npos && entry.common)) continue;
      out << key << '\t';
      for (const int uses : entry.uses) out << magnitude(uses);
      out << (entry.common ? "c" : "") << (entry.person ? "h" : "") << (entry.place ? "l" : "");
      for (const List* list :
           {&entry.irregular, &entry.kin, &entry.noun_senses, &entry.verb_sense, &entry.above, &entry.aliases}) {
        out << '\t';
        for (const std::string& item : *list) out << (&item == list->data() ? "" : " ") << item;
      }
      out << '\n';
    }
  }

 private:
  // One digit that grows with the logarithm of the count.
  static int magnitude(int uses) {
    constexpr int kLargest = 9;
    int digit = 0;
    for (int rest = uses + 1; rest > 0 && digit < kLargest; rest /= 2) ++digit;
    return digit;
  }

  void read_synset(std::size_t part, std::istream& fields) {
    int offset = 0;
    Synset synset;
    std::string text;
    std::size_t count = 0;
    fields >> offset >> synset.file >> text >> std::hex >> count >> std::dec;
    synset.words.resize(count);
    for (std::string& word : synset.words) fields >> word >> text;
    fields >> count;
    synset.pointers.resize(count);
    for (Pointer& pointer : synset.pointers) {
      char letter = 0;
      fields >> pointer.symbol >> pointer.offset >> letter >> text;
      pointer.part = part_of(letter);
      pointer.from = std::stoul(text.substr(0, 2), nullptr, kHex);
      pointer.to = std::stoul(text.substr(2), nullptr, kHex);
    }
    synset.number = ++synset_count_;
    synsets_.at(part).emplace(offset, std::move(synset));
  }

  void read_lemma(std::size_t part, std::istream& fields) {
    std::string lemma;
    std::string skipped;
    std::size_t senses = 0;
    std::size_t symbols = 0;
    fields >> lemma >> skipped >> senses >> symbols;
    for (std::size_t i = 0; i < symbols + 2; ++i) fields >> skipped;
    const std::string key = key_of(lemma);
    entries_[key].uses.at(part) = 0;
    for (std::size_t rank = 0; rank < senses; ++rank) {
      int offset = 0;
      fields >> offset;
      read_sense(key, part, rank, synsets_.at(part).at(offset));
    }
  }

  void read_sense(const std::string& key, std::size_t part, std::size_t rank, const Synset& synset) {
    Entry& entry = entries_[key];
    const auto word = std::ranges::find(synset.words, key, key_of);
    if (word == synset.words.end()) return;
    const auto position = static_cast<std::size_t>(word - synset.words.begin()) + 1;
    const bool proper = is_capitalised(*word);
    entry.common = entry.common || !proper;
    if (part == 0) read_noun_sense(entry, key, proper, synset);
    if (part == 1 && rank == 0) add(entry.verb_sense, sense_name(synset));
    for (const Pointer& pointer : synset.pointers) {
      if (pointer.from != position || (pointer.symbol != "+" && pointer.symbol != "\\")) continue;
      const Synset& target = synsets_.at(pointer.part).at(pointer.offset);
      if (!proper) {
        add(entry.kin, "nvar"[pointer.part] + key_of(target.words.at(pointer.to - 1)));
      } else if (part == 2 && pointer.symbol == "\\") {
        add_aliases(entry, key, target, "~");
      }
    }
  }

  void read_noun_sense(Entry& entry, const std::string& key, bool proper, const Synset& synset) {
    if (proper && (synset.file == kPlaces || synset.file == kGroups)) {
      entry.place = entry.place || synset.file == kPlaces;
      add_aliases(entry, key, synset, "=");
      add_ancestors(entry, synset);
    } else if (!proper && entry.noun_senses.size() < kCommonSenses) {
      if (entry.noun_senses.empty()) {
        entry.person = synset.file == kPeople;
        add_ancestors(entry, synset);
      }
      add(entry.noun_senses, sense_name(synset));
    }
  }

  // Descriptions such as "capital of France" are left out: they are facts, not spellings.
  static void add_aliases(Entry& entry, const std::string& key, const Synset& synset, const std::string& mark) {
    if (key.find("capital") != std::string::npos) return;
    for (const std::string& word : synset.words) {
      const std::string alias = key_of(word);
      if (is_capitalised(word) && alias != key && alias.find("capital") == std::string::npos) {
        add(entry.aliases, mark + alias);
      }
    }
  }

  void add_ancestors(Entry& entry, const Synset& synset) const {
    for (const Pointer& pointer : synset.pointers) {
      if (!pointer.symbol.starts_with('@')) continue;
      const Synset& parent = synsets_.front().at(pointer.offset);
      if (std::ranges::find(entry.above, sense_name(parent)) != entry.above.end()) continue;
      entry.above.push_back(sense_name(parent));
      add_ancestors(entry, parent);
    }
  }

  void read_irregular(std::size_t part, std::istream& fields) {
    std::string form;
    fields >> form;
    for (std::string base; fields >> base;) {
      if (base != form) add(entries_[key_of(form)].irregular, "nvar"[part] + key_of(base));
    }
  }

  void read_count(std::istream& fields) {
    std::string sense;
    int rank = 0;
    int uses = 0;
    fields >> sense >> rank >> uses;
    const std::size_t mark = sense.find('%');
    const auto entry = entries_.find(key_of(sense.substr(0, mark)));
    if (entry == entries_.end()) return;
    const auto type = static_cast<std::size_t>(sense.at(mark + 1) - '1');
    int& total = entry->second.uses.at(type < kParts.size() ? type : 2);
    if (total >= 0) total += uses;
  }

  std::array<std::unordered_map<int, Synset>, 4> synsets_;
  std::size_t synset_count_ = 0;
  std::map<std::string, Entry> entries_;
};

}  // namespace

int main(int argc, char** argv) try {
  const std::span arguments(argv, static_cast<std::size_t>(argc));
  if (arguments.size() != 3) throw std::runtime_error("usage: compile_wordnet FOLDER OUTPUT");
  const Compiler compiler(arguments[1]);
  std::ofstream out(arguments[2]);
  compiler.write(out);
  if (!out.flush()) throw std::runtime_error("cannot write the table");
  return 0;
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  std::fputs("\n", stderr);
  return 1;
}
