#include "serve/repl/line_editor.h"

#include <histedit.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <clocale>
#include <cstdio>
#include <utility>

#include "base/terminal.h"
#include "base/text.h"
#include "os/shared_library.h"

namespace warrant::serve {
namespace {

constexpr int kHistoryEntries = 1000;
constexpr std::size_t kCompletionsShown = 100;

TypedLine read_plain_line(const std::string& prompt) {
  fmt::print("{}", prompt);
  std::fflush(stdout);
  std::string text;
  while (!text.ends_with('\n')) {
    const int c = std::getchar();
    if (c == EOF) break;
    text += static_cast<char>(c);
  }
  const bool interrupted = std::ferror(stdin) != 0 && errno == EINTR;
  std::clearerr(stdin);
  if (interrupted) return {TypedLine::Kind::kInterrupted};
  return {text.empty() ? TypedLine::Kind::kEnd : TypedLine::Kind::kText, text};
}

}  // namespace

class LineEditor::Libedit {
 public:
  Libedit(Path history_file, Completer completer)
      : history_file_(std::move(history_file)), completer_(std::move(completer)) {}
  Libedit(const Libedit&) = delete;
  Libedit& operator=(const Libedit&) = delete;
  ~Libedit() {
    if (editor_ == nullptr) return;
    api_.end(editor_);
    api_.history_end(history_);
  }

  Status start() {
    WARRANT_TRY(bind());
    std::setlocale(LC_CTYPE, "C.UTF-8");
    only = this;
    editor_ = api_.init("warrant", stdin, stdout, stderr);
    if (editor_ == nullptr) return fail("the terminal cannot be edited");
    history_ = api_.history_init();
    api_.history(history_, &event_, H_SETSIZE, kHistoryEntries);
    api_.history(history_, &event_, H_SETUNIQUE, 1);
    api_.history(history_, &event_, H_LOAD, history_file_.c_str());
    api_.set(editor_, EL_EDITOR, "emacs");
    api_.set(editor_, EL_HIST, api_.history, history_);
    api_.set(editor_, EL_PROMPT, +[](EditLine*) { return only->prompt_.data(); });
    api_.set(editor_, EL_ADDFN, "complete", "Complete a name", +[](EditLine*, int) { return only->complete(); });
    api_.set(editor_, EL_BIND, "^I", "complete", nullptr);
    api_.set(editor_, EL_BIND, "^R", "em-inc-search-prev", nullptr);
    api_.set(editor_, EL_BIND, "^W", "ed-delete-prev-word", nullptr);
    return {};
  }

  TypedLine read(const std::string& prompt) {
    prompt_ = prompt;
    int count = 0;
    const char* text = api_.gets(editor_, &count);
    if (text != nullptr) return {TypedLine::Kind::kText, text};
    return {count < 0 && errno == EINTR ? TypedLine::Kind::kInterrupted : TypedLine::Kind::kEnd};
  }

  void remember(const std::string& entry) {
    api_.history(history_, &event_, H_ENTER, entry.c_str());
    api_.history(history_, &event_, H_SAVE, history_file_.c_str());
  }

 private:
  Status bind() {
    const os::SharedLibrary library =
        WARRANT_TRY(os::SharedLibrary::open({"libedit.so.2", "libedit.so.0"}, "libedit2"));
    WARRANT_TRY(library.bind(api_.init, "el_init"));
    WARRANT_TRY(library.bind(api_.end, "el_end"));
    WARRANT_TRY(library.bind(api_.set, "el_set"));
    WARRANT_TRY(library.bind(api_.gets, "el_gets"));
    WARRANT_TRY(library.bind(api_.line, "el_line"));
    WARRANT_TRY(library.bind(api_.insert, "el_insertstr"));
    WARRANT_TRY(library.bind(api_.history_init, "history_init"));
    WARRANT_TRY(library.bind(api_.history_end, "history_end"));
    return library.bind(api_.history, "history");
  }

  // Adds what all the candidates share, or lists them if that is nothing.
  unsigned char complete() {
    const LineInfo* line = api_.line(editor_);
    const std::string_view before(line->buffer, line->cursor);
    const std::string prefix(before.substr(before.find_last_of(" \t\n()[]{}\"'`~@^,") + 1));
    if (prefix.empty()) return api_.insert(editor_, "  ") == 0 ? CC_REFRESH : CC_ERROR;
    std::vector<std::string> names = completer_(prefix);
    if (names.empty()) return CC_ERROR;
    const std::string shared(names.front().begin(), std::ranges::mismatch(names.front(), names.back()).in1);
    if (shared.size() > prefix.size())
      return api_.insert(editor_, shared.substr(prefix.size()).c_str()) == 0 ? CC_REFRESH : CC_ERROR;
    const std::size_t hidden = names.size() - std::min(names.size(), kCompletionsShown);
    names.resize(names.size() - hidden);
    fmt::print("\n{}{}\n", terminal_safe(join(names, "  ")), hidden == 0 ? "" : fmt::format("  and {} more", hidden));
    return CC_REDISPLAY;
  }

  static inline Libedit* only = nullptr;  // Its callbacks carry no pointer of ours, and there is one terminal.

  struct {
    decltype(&::el_init) init;
    decltype(&::el_end) end;
    decltype(&::el_set) set;
    decltype(&::el_gets) gets;
    decltype(&::el_line) line;
    decltype(&::el_insertstr) insert;
    decltype(&::history_init) history_init;
    decltype(&::history_end) history_end;
    decltype(&::history) history;
  } api_{};
  Path history_file_;
  Completer completer_;
  std::string prompt_;
  EditLine* editor_ = nullptr;
  History* history_ = nullptr;
  HistEvent event_{};
};

LineEditor::LineEditor(Path history_file, Completer completer) {
  if (::isatty(STDIN_FILENO) == 0 || ::isatty(STDOUT_FILENO) == 0) return;
  std::error_code ignored;
  if (std::filesystem::create_directories(history_file.parent_path(), ignored)) {
    std::filesystem::permissions(history_file.parent_path(), std::filesystem::perms::owner_all, ignored);
  }
  libedit_ = std::make_unique<Libedit>(std::move(history_file), std::move(completer));
  if (!libedit_->start()) libedit_.reset();
}

LineEditor::~LineEditor() = default;

TypedLine LineEditor::read(const std::string& prompt) {
  return libedit_ ? libedit_->read(prompt) : read_plain_line(prompt);
}

void LineEditor::remember(std::string_view entry) {
  if (libedit_) libedit_->remember(std::string(entry));
}

}  // namespace warrant::serve
