#include "serve/repl/conversation.h"

#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdio>

#include "base/embedded.h"
#include "base/terminal.h"
#include "base/text.h"
#include "base/unicode.h"
#include "serve/repl/line_editor.h"

namespace warrant::serve {
namespace {

constexpr std::string_view kConversationHelp = R"(Type a Clojure form; it may go on for several lines.
  (apropos "text")  the names that contain the text
  (doc name)        what a name is for
  :defs             your definitions
  :clear            forget them
  :ns               the current namespace
  :help, :h         this text
  :quit, :q         leave; so does Ctrl-D
Tab completes a name, and Ctrl-C stops an evaluation. Programs use `warrant repl --json`.
)";

std::atomic<bool> user_interrupted = false;
bool output_within_line = false;

void print_for_user(lang::lisp::Stream /*stream*/, std::string_view text) {
  if (text.empty()) return;
  fmt::print("{}", text);
  std::fflush(stdout);
  output_within_line = !text.ends_with('\n');
}

void show_error(const JsonObject& error, const Painter& paint) {
  const auto line = integer_at(error, "line");
  const auto file = string_at(error, "file");
  const std::string place = !line ? ""
                                  : fmt::format(" ({}{}line {}, column {})", file.value_or(""), file ? ", " : "", *line,
                                                integer_at(error, "column").value_or(1));
  fmt::print("{} {}{}\n", paint(Colour::kRed, fmt::format("Error [{}]:", terminal_safe(*string_at(error, "type")))),
             terminal_safe(*string_at(error, "message"), LineBreaks::kKeep), terminal_safe(place));
  if (const auto near = strings_at(error, "suggestions"); !near.empty())
    fmt::print("  Did you mean {}?\n", terminal_safe(join_in_words(near, "or")));
  if (const Json* data = error.if_contains("data")) fmt::print("  {}\n", terminal_safe(to_json(*data)));
}

void show_reply(const JsonObject& reply) {
  if (std::exchange(output_within_line, false)) fmt::print("\n");
  if (const JsonObject* result = object_at(reply, "result"))
    fmt::print("=> {}\n", terminal_safe(*string_at(*result, "printed")));
  if (const JsonObject* error = object_at(reply, "error")) show_error(*error, Painter(stdout));
  if (const auto warning = string_at(reply, "warning")) fmt::print("Warning: {}\n", terminal_safe(*warning));
}

// Gives whether the text was one of the REPL's own commands.
bool obey_command(lang::lisp::Session& session, std::string_view text) {
  if (text == ":help" || text == ":h") {
    fmt::print("{}", kConversationHelp);
  } else if (text == ":defs") {
    const std::vector<std::string> names = session.definitions();
    fmt::print("{}\n", names.empty() ? "No definitions." : terminal_safe(join(names, " ")));
  } else if (text == ":clear") {
    const Status cleared = session.clear();
    fmt::print("{}\n", cleared ? "Cleared." : terminal_safe(cleared.error().message));
  } else if (text == ":ns") {
    fmt::print("{}\n", terminal_safe(session.current_namespace()));
  } else {
    return false;
  }
  return true;
}

// Reads lines until they make whole forms.
TypedLine read_entry(lang::lisp::Session& session, LineEditor& editor) {
  const std::string prompt = terminal_safe(session.current_namespace()) + "> ";
  TypedLine entry = editor.read(prompt);
  entry.text = repair_utf8(strip_byte_order_mark(entry.text));
  while (entry.kind == TypedLine::Kind::kText && session.needs_more(entry.text)) {
    const TypedLine more = editor.read(fmt::format("{:>{}}", "... ", prompt.size()));
    if (more.kind == TypedLine::Kind::kInterrupted) return more;
    if (more.kind == TypedLine::Kind::kEnd) break;
    entry.text += repair_utf8(more.text);
  }
  return entry;
}

}  // namespace

void prepare_for_conversation(lang::lisp::SessionOptions& options) {
  options.output = print_for_user;
  options.interrupt = &user_interrupted;
  // Without SA_RESTART, so that it also ends the wait for a line.
  struct sigaction action{};
  action.sa_handler = [](int) { user_interrupted = true; };
  ::sigaction(SIGINT, &action, nullptr);
}

void converse(lang::lisp::Session& session, const Path& history_file) {
  if (::isatty(STDIN_FILENO) != 0) fmt::print("warrant {}. Type :help for help.\n", version());
  LineEditor editor(history_file, [&](std::string_view prefix) { return session.completions(prefix); });
  for (;;) {
    std::fflush(stdout);
    user_interrupted = false;
    const TypedLine entry = read_entry(session, editor);
    const std::string_view text = trim(entry.text);
    if (entry.kind != TypedLine::Kind::kText) fmt::print("\n");
    if (entry.kind == TypedLine::Kind::kEnd || text == ":quit" || text == ":q") return;
    if (text.empty() || (text.starts_with(';') && !contains(text, "\n"))) continue;
    editor.remember(text);
    if (!obey_command(session, text)) show_reply(session.evaluate({.source = std::string(text)}));
  }
}

}  // namespace warrant::serve
