#include "reports/record/shell_steps.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "base/file.h"
#include "base/text.h"
#include "reports/record/patterns.h"

namespace warrant::reports {
namespace {

class ShellSplitter {
 public:
  explicit ShellSplitter(std::string_view line) : rest_(line) {}

  std::vector<ShellStep> run() && {
    while (!rest_.empty()) {
      const char c = rest_.front();
      if (c == '\n') {
        skip(1);
        end_step(";");
        skip_document();
      } else if (is_space(c) || rest_.starts_with("\\\n")) {
        skip(c == '\\' ? 2 : 1);
      } else if (c == '#') {
        skip(rest_.find('\n'));
      } else if (!take_redirection() && !take_operator()) {
        step_.words.push_back(take_word());
      }
    }
    end_step("");
    if (!steps_.empty() && steps_.back().next == ";") steps_.back().next.clear();
    return std::move(steps_);
  }

 private:
  void skip(std::size_t length) { rest_.remove_prefix(std::min(length, rest_.size())); }

  bool take_operator() {
    for (const std::string_view mark : {"&&", "||", "|&", "|", "&", ";", "(", ")"}) {
      if (!rest_.starts_with(mark)) continue;
      skip(mark.size());
      if (mark == "(") {
        outer_folders_.push_back(folder_);
      } else if (mark == ")") {
        end_step(";");
        if (!outer_folders_.empty()) folder_ = outer_folders_.back();
        if (!outer_folders_.empty()) outer_folders_.pop_back();
        closed_ = true;
      } else if (std::exchange(closed_, false) && step_.words.empty() && !steps_.empty()) {
        steps_.back().next = mark;
      } else {
        end_step(mark == "|&" ? "|" : mark);
      }
      return true;
    }
    return false;
  }

  bool take_redirection() {
    const std::size_t mark = is_digit(rest_[0]) || rest_[0] == '&' ? 1 : 0;
    if (mark >= rest_.size() || (rest_[mark] != '>' && rest_[mark] != '<')) return false;
    const std::string_view sign = rest_.substr(mark, rest_.find_first_not_of("<>&-", mark) - mark);
    skip(mark + sign.size());
    skip(rest_.find_first_not_of(" \t"));
    const std::string target = take_word();
    if (sign == "<<" || sign == "<<-") document_end_ = target;
    step_.writes |= sign.starts_with('>') && !sign.ends_with('&') && !target.starts_with('/');
    return true;
  }

  void skip_document() {
    while (document_end_ && !rest_.empty()) {
      const std::string_view line = rest_.substr(0, rest_.find('\n'));
      skip(line.size() + 1);
      if (trim(line) == *document_end_) document_end_.reset();
    }
  }

  std::string take_word() {
    std::string word;
    char quote = 0;
    int depth = 0;  // Of "$(".
    for (; !rest_.empty(); skip(1)) {
      const char c = rest_.front();
      if (quote == 0 && depth == 0 && (is_space(c) || contains("|&;<>)", {&c, 1}))) break;
      if (c == '\\' && quote != '\'' && rest_.size() > 1) {
        skip(1);
        word += rest_.front();
      } else if (quote == 0 ? c == '\'' || c == '"' : c == quote) {
        quote = quote == 0 ? c : '\0';
      } else {
        if (quote == 0) depth += c == '(' ? 1 : c == ')' ? -1 : 0;
        word += c;
      }
    }
    return word;
  }

  void end_step(std::string_view next) {
    ShellStep step = std::exchange(step_, {});
    const auto first = std::ranges::find_if_not(
        step.words, [](const std::string& word) { return is_listed("{ } if then else do done fi time", word); });
    step.words.erase(step.words.begin(), first);
    if (step.words.empty()) return;
    if (step.words[0] == "cd" && step.words.size() > 1) folder_ = (Path(folder_) / step.words[1]).lexically_normal();
    step.folder = folder_;
    step.next = next;
    steps_.push_back(std::move(step));
  }

  std::string_view rest_;
  std::vector<ShellStep> steps_;
  ShellStep step_;
  std::string folder_;
  std::vector<std::string> outer_folders_;
  std::optional<std::string> document_end_;
  bool closed_ = false;
};

bool is_shell_call(const std::vector<std::string>& words) {
  return words.size() == 3 && is_listed("sh bash zsh dash", Path(words[0]).filename().native()) &&
         words[1].starts_with('-') && words[1].ends_with('c');
}

}  // namespace

std::vector<ShellStep> steps_in(std::string_view line) { return ShellSplitter(line).run(); }

std::vector<ShellStep> steps_of(const std::vector<std::string>& argv) {
  if (!is_shell_call(argv)) return {{.words = argv}};
  std::vector<ShellStep> steps;
  for (ShellStep& outer : steps_in(argv[2])) {
    std::vector<ShellStep> inner = is_shell_call(outer.words) ? steps_in(outer.words[2]) : std::vector<ShellStep>();
    for (ShellStep& step : inner) {
      step.folder = Path(outer.folder) / step.folder;
      if (step.next.empty()) step.next = outer.next;
      steps.push_back(std::move(step));
    }
    if (inner.empty()) steps.push_back(std::move(outer));
  }
  return steps;
}

}  // namespace warrant::reports
