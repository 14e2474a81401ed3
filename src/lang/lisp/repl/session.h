// A Lisp that lasts from one request to the next. Whatever an evaluation does, it ends in a reply,
// and the definitions stay.
#pragma once

#include <atomic>
#include <chrono>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "base/json.h"
#include "base/result.h"
#include "lang/lisp/repl/replies.h"
#include "lang/lisp/repl/tape.h"
#include "lang/lisp/runtime.h"

namespace warrant::lang::lisp {

// Where a saved session goes. A step is one evaluation that changed something, with the answers
// that it got from outside.
struct Journal {
  std::function<Status(const JsonObject& step)> add;
  std::function<Status()> clear;
  // Optional. Hears of each other evaluation, which only a replay needs.
  std::function<void(JsonObject step)> pass_over;
};

struct SessionOptions {
  // For each evaluation. Ten times the depth at which the JVM gives up costs little to unwind.
  machine::Limits limits{.depth = 250'000, .time = std::chrono::seconds(8)};
  Encoding encoding = Encoding::kJson;
  Runtime::Output output;  // Without one, printed text goes into the reply's `out`.
  std::atomic<bool>* interrupt = nullptr;
  Journal journal;
};

struct Evaluation {
  std::string source;
  std::string space;   // For this evaluation only; empty for the current namespace.
  std::string file;    // Set for a program, whose last value is not printed.
  bool check = false;  // Compile without running, and keep nothing.
};

// While it lives, forms are only compiled. Afterwards the definitions are as they were.
class Checking {
 public:
  explicit Checking(Runtime& rt) : rt_(rt), space_(rt.namespaces, rt.namespaces.current()) {
    rt.namespaces.save();
    rt.checking = true;
  }
  Checking(const Checking&) = delete;
  Checking& operator=(const Checking&) = delete;
  ~Checking() {
    rt_.checking = false;
    rt_.namespaces.restore();
  }

 private:
  Runtime& rt_;
  InNamespace space_;
};

class Session {
 public:
  Session(machine::Effects& outside, SessionOptions options);

  // {status, result or error, out, meta}
  JsonObject evaluate(const Evaluation& evaluation);
  // Compiles a program without running it, and gives the `error` of each form that has one.
  std::vector<JsonObject> check(const std::string& file, std::string_view text);
  // Repeats a step of the journal, printing nothing and reaching nothing outside.
  Status restore(const JsonObject& step);
  // The next evaluation starts as the step did, and gets its answers in place of any from outside.
  void rewind(const JsonObject& step);
  // Forgets every definition.
  Status clear();

  [[nodiscard]] const std::string& current_namespace() const { return rt_->namespaces.current().name; }
  // Makes the namespace if need be.
  void enter_namespace(std::string_view name);
  // The sorted names of the vars that have values. `space` may be empty for the current namespace.
  [[nodiscard]] std::vector<std::string> definitions(std::string_view space = {}) const;
  // The namespaces that programs have made.
  [[nodiscard]] std::vector<std::string> namespaces() const;
  [[nodiscard]] std::vector<std::string> completions(std::string_view prefix) const;
  // Whether the text ends within a form.
  [[nodiscard]] bool needs_more(std::string_view text) const;
  [[nodiscard]] Runtime& runtime() const { return *rt_; }

 private:
  struct Progress {
    Origin form;               // The top-level form in hand.
    std::size_t finished = 0;  // Bytes of the source whose forms have ended.
    JsonObject result;
  };

  void start();
  void write(Stream stream, std::string_view text);
  machine::Outcome guarded(const std::function<Value()>& body) const;
  machine::Outcome run(std::string_view source, bool show, Progress& progress);
  void remember(const machine::Outcome& outcome);
  JsonObject begin_step(std::string_view source);
  Status keep_step(JsonObject step, std::string_view source, const machine::Outcome& outcome, const Progress& progress);

  SessionOptions options_;
  Tape tape_;
  std::unique_ptr<Runtime> rt_;
  std::string printed_;
  std::uint64_t evaluations_ = 0;
};

}  // namespace warrant::lang::lisp
