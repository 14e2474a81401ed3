// `check`, `run`, `test` and `fmt` for .clj files. They leave the state alone, so a program has
// the files under the current folder and nothing else of the outside.
#include <cstdio>
#include <filesystem>
#include <iostream>
#include <utility>

#include "base/terminal.h"
#include "base/text.h"
#include "base/unicode.h"
#include "cli/language.h"
#include "cli/lisp/limit_options.h"
#include "lang/lisp/layout.h"
#include "lang/lisp/printer.h"
#include "lang/lisp/repl/session.h"
#include "tools/repl/operations.h"

namespace warrant::cli {
namespace {

namespace lisp = lang::lisp;

class ScriptEffects final : public machine::Effects {
 public:
  // A namespace may lie under any folder that holds the program, as app.util does for src/app/main.clj.
  explicit ScriptEffects(const Path& program) : folder_(program.parent_path()) {
    for (Path root = folder_; root.has_relative_path(); root = root.parent_path())
      roots_.insert(roots_.end(), {root, root / "src"});
    roots_.insert(roots_.end(), {"", "src", "test"});
  }

  Result<Json> perform(std::string_view effect, std::string_view operation, const Json& arguments) override {
    const JsonObject given = arguments.is_object() ? arguments.get_object() : JsonObject();
    if (effect == "input") return next_input_line();
    if (operation == "source/find")
      return tools::find_lisp_source(string_at(given, "stem").value_or(""), roots_, read_script);
    if (effect == "source" || effect == "ail") {
      const Path path = string_at(given, "path").value_or("");
      Result<std::string> text = read_script(path);
      if (!text && text.error().code == tools::kFileNotFound) text = read_script(folder_ / path);
      if (!text) return fail(text.error());
      return Json(*text);
    }
    if (effect != "file")
      return fail_with("tool/refused", "{} goes on the record, so it needs `warrant repl`", operation);
    const os::ConfinedFolder here = WARRANT_TRY(os::ConfinedFolder::open(std::filesystem::current_path()));
    return tools::perform_on_files(operation, given, here, nullptr);
  }

 private:
  static Json next_input_line() {
    std::fflush(stdout);
    std::string line;
    if (!std::getline(std::cin, line)) return nullptr;
    return Json(std::cin.eof() ? line : line + '\n');
  }

  static Result<std::string> read_script(const Path& path) {
    std::error_code ignored;
    if (!std::filesystem::is_regular_file(path, ignored))
      return fail_with(tools::kFileNotFound, "{}: no such file", path.string());
    return read_text_file(path == "-" ? "./-" : path);
  }

  Path folder_;
  std::vector<Path> roots_;
};

Diagnostic lisp_diagnostic(const SourceFile& program, const JsonObject& error) {
  const auto other = string_at(error, "file");
  const SourceFile source = other ? SourceFile(std::string(*other), read_text_file(*other).value_or("")) : program;
  const std::string_view text = source.text();
  std::size_t offset = 0;
  for (std::int64_t line = integer_at(error, "line").value_or(1); line > 1; --line)
    offset = std::min(text.find('\n', offset), text.size() - 1) + 1;
  for (std::int64_t column = integer_at(error, "column").value_or(1); column > 1 && offset < text.size(); --column)
    next_code_point(text, offset);
  const std::size_t end = std::min(text.find_first_of(" \t\r\n()[]{}", offset + 1), text.size());
  const std::vector<std::string> near = strings_at(error, "suggestions");
  return source.error({static_cast<std::uint32_t>(offset), static_cast<std::uint32_t>(end)},
                      std::string(*string_at(error, "type")), std::string(*string_at(error, "message")),
                      near.empty() ? "" : fmt::format("did you mean {}?", join_in_words(near, "or")));
}

class Script {
 public:
  static Result<std::unique_ptr<Script>> open(const SourceFile& source, const Arguments& arguments) {
    lisp::SessionOptions options;
    options.limits.time = {};
    options.limits = WARRANT_TRY(read_machine_limits(arguments, options.limits));
    if (!arguments.has("json")) {
      options.output = [](lisp::Stream stream, std::string_view text) {
        std::fwrite(text.data(), 1, text.size(), stream == lisp::Stream::kErrors ? stderr : stdout);
      };
    }
    return std::make_unique<Script>(source, options);
  }

  Script(const SourceFile& source, const lisp::SessionOptions& options)
      : source_(source), effects_(source.name()), session_(effects_, options) {}

  // The reply for the program or, if that ends well and there is one, for `last`.
  JsonObject run(const std::vector<std::string>& words, const std::string& last) {
    std::vector<std::string> quoted;
    quoted.reserve(words.size());
    for (const std::string& word : words) quoted.push_back(lisp::quote_string(repair_utf8(word)));
    session_.evaluate({fmt::format("(set! *file* {}) (set! *command-line-args* (seq [{}]))",
                                   lisp::quote_string(repair_utf8(source_.name())), join(quoted, " "))});
    JsonObject reply = session_.evaluate({.source = source_.text(), .file = source_.name()});
    if (last.empty() || reply.contains("error")) return reply;
    const std::string earlier(string_at(reply, "out").value_or(""));
    reply = session_.evaluate({last});
    if (!earlier.empty()) reply["out"] = earlier + std::string(string_at(reply, "out").value_or(""));
    if (Json* error = reply.if_contains("error")) place_by_trace(error->get_object());
    return reply;
  }

  // Gives the exit code.
  [[nodiscard]] int report(const JsonObject& error) const {
    if (const auto status = integer_at(error, "exit")) return static_cast<int>(*status & 0xFF);
    std::fflush(stdout);
    print_diagnostics(std::array{lisp_diagnostic(source_, error)});
    return kExitNegative;
  }

 private:
  // An error in `last` belongs to the program's function that it called.
  static void place_by_trace(JsonObject& error) {
    const JsonArray* trace = array_at(error, "trace");
    if (trace == nullptr) return;
    const JsonObject innermost = trace->front().get_object();
    error["file"] = innermost.at("source");
    error["line"] = innermost.at("line");
    error["column"] = innermost.at("column");
  }

  const SourceFile& source_;
  ScriptEffects effects_;
  lisp::Session session_;
};

Result<Checked> check_lisp(const SourceFile& source, const Arguments& /*arguments*/) {
  ScriptEffects effects(source.name());
  Checked checked;
  for (const JsonObject& error : lisp::Session(effects, {}).check(source.name(), source.text())) {
    Diagnostic& diagnostic = checked.diagnostics.emplace_back(lisp_diagnostic(source, error));
    // A macro wanted a value that only running the program would compute.
    if (diagnostic.code == "runtime/unbound") diagnostic.severity = Severity::kWarning;
  }
  return checked;
}

Result<int> run_lisp(const SourceFile& source, const Arguments& arguments) {
  const auto script = WARRANT_TRY(Script::open(source, arguments));
  const JsonObject reply =
      script->run(arguments.list("args"), arguments.has("main") ? "(apply -main *command-line-args*) nil" : "");
  if (arguments.has("json")) print_json(reply);
  const JsonObject* error = object_at(reply, "error");
  return error == nullptr ? kExitSuccess : script->report(*error);
}

void print_test_failure(const JsonObject& failure) {
  const auto text = [&](std::string_view key) {
    return terminal_safe(string_at(failure, key).value_or(""), LineBreaks::kKeep);
  };
  const auto line = integer_at(failure, "line");
  fmt::print("{} in {}{}\n", Painter(stdout)(Colour::kRed, to_upper(text("type"))), text("test"),
             line ? fmt::format(" (line {})", *line) : "");
  for (const std::string_view key : {"context", "message", "expected", "actual"}) {
    if (failure.contains(key)) fmt::print("  {:>8}: {}\n", key, text(key));
  }
}

Result<int> test_lisp(const SourceFile& source, const Arguments& arguments) {
  const auto script = WARRANT_TRY(Script::open(source, arguments));
  const JsonObject reply = script->run({}, "(clojure.test/run-all-tests)");
  if (const JsonObject* error = object_at(reply, "error")) {
    if (arguments.has("json"))
      print_json({{"file", source.name()},
                  {"passed", false},
                  {"errors", JsonArray{Json(diagnostic_json(lisp_diagnostic(source, *error)))}}});
    return std::max(script->report(*error), kExitNegative);
  }
  JsonObject outcome = reply.at("result").at("value").as_object();
  const auto counted = [&](std::string_view key) {
    return static_cast<std::uint64_t>(integer_at(outcome, key).value_or(0));
  };
  const bool passed = counted("fail") + counted("error") == 0;
  outcome.emplace("failures", JsonArray());
  if (arguments.has("json")) {
    outcome.erase("type");
    outcome.insert({{"file", source.name()}, {"passed", passed}, {"out", string_at(reply, "out").value_or("")}});
    print_json(outcome);
  } else {
    for (const Json& failure : outcome.at("failures").as_array()) print_test_failure(failure.as_object());
    fmt::print("Ran {} containing {}.\n{}, {}.\n", count_of(counted("test"), "test"),
               count_of(counted("pass") + counted("fail") + counted("error"), "assertion"),
               count_of(counted("fail"), "failure"), count_of(counted("error"), "error"));
  }
  return passed ? kExitSuccess : kExitNegative;
}

Result<Formatted> format_lisp(const SourceFile& source, const Arguments& /*arguments*/) {
  auto text = lisp::lay_out(source);
  return text ? Formatted{.text = *std::move(text)} : Formatted{.diagnostics = {text.error()}};
}

const LanguageRegistration kLispLanguage([] {
  return Language{
      .extensions = {".clj", ".cljc"},
      .check = {{}, check_lisp},
      .run = {with_machine_limits({flag_option("--main", "Afterwards, call -main with the arguments")}), run_lisp},
      .test = {with_machine_limits({}), test_lisp},
      .format = {{}, format_lisp}};
});

}  // namespace
}  // namespace warrant::cli
