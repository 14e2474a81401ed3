#include "lang/lisp/repl/session.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <set>
#include <utility>

#include "base/text.h"
#include "base/unicode.h"
#include "lang/lisp/data/collections.h"
#include "lang/lisp/data/equality.h"
#include "lang/lisp/printer.h"
#include "lang/lisp/reader.h"

namespace warrant::lang::lisp {
namespace {

constexpr Limit kPrintedSize{"output-size", 4 * kMiB, "bytes", "print less, or write it to a file"};
constexpr std::array<std::string_view, 3> kRecentResults{"*1", "*2", "*3"};

Value& core_value(Runtime& rt, std::string_view name) {
  Var& var = rt.namespaces.core(name);
  if (is_absent(rt.global(var.global))) rt.global(var.global) = {};
  return rt.global(var.global);
}

}  // namespace

Session::Session(machine::Effects& outside, SessionOptions options)
    : options_(std::move(options)), tape_(outside, options_.journal.add != nullptr) {
  start();
}

void Session::start() {
  rt_.reset();
  rt_ = std::make_unique<Runtime>(options_.limits, &tape_);
  rt_->meter().watch(options_.interrupt);
  rt_->output = [this](Stream stream, std::string_view text) { write(stream, text); };
  rt_->random_state = static_cast<std::uint64_t>(std::chrono::system_clock::now().time_since_epoch().count());
}

Status Session::clear() {
  if (options_.journal.clear) WARRANT_TRY(options_.journal.clear());
  start();
  return {};
}

void Session::write(Stream stream, std::string_view text) {
  if (rt_->replaying) return;
  if (options_.output) return options_.output(stream, text);
  if (printed_.size() + text.size() > kPrintedSize.value) rt_->refuse(kPrintedSize);
  printed_ += text;
}

machine::Outcome Session::guarded(const std::function<Value()>& body) const {
  rt_->requests = 0;
  machine::Outcome outcome = rt_->protect(body);
  // A limit ends the run without its finally clauses.
  while (rt_->namespaces.binding_depth() > 0) rt_->namespaces.pop_bindings();
  return outcome;
}

machine::Outcome Session::run(std::string_view source, bool show, Progress& progress) {
  return guarded([&] {
    Reader reader(*rt_, source, {.positions = true});
    Value value;
    for (Value form = reader.next(); !is_absent(form); form = reader.next()) {
      progress.form.position = reader.form_position();
      value = lisp::evaluate(*rt_, form, progress.form);
      progress.finished = static_cast<std::size_t>(reader.form_text().end() - source.begin());
    }
    progress.result = result_json(*rt_, show ? value : Value(), options_.encoding);
    return value;
  });
}

void Session::remember(const machine::Outcome& outcome) {
  if (!outcome) {
    if (outcome.error().catchable())
      core_value(*rt_, "*e") = rt_->dialect().exception(*rt_, outcome.error()).value_or(Value());
    return;
  }
  Value value = *outcome;
  for (const std::string_view name : kRecentResults) value = std::exchange(core_value(*rt_, name), value);
}

JsonObject Session::evaluate(const Evaluation& evaluation) {
  const auto started = std::chrono::steady_clock::now();
  std::optional<Checking> checking;
  if (evaluation.check && !rt_->checking) checking.emplace(*rt_);
  std::optional<InNamespace> elsewhere;
  if (!evaluation.space.empty()) elsewhere.emplace(rt_->namespaces, rt_->namespaces.create(evaluation.space));
  const bool saved = options_.journal.add && !rt_->checking;
  JsonObject step = saved ? begin_step(evaluation.source) : JsonObject();

  Progress progress{.form = {evaluation.file.empty() ? fmt::format("input-{}", ++evaluations_) : evaluation.file}};
  const machine::Outcome outcome = run(evaluation.source, evaluation.file.empty(), progress);
  if (!rt_->checking) remember(outcome);
  JsonObject reply{{"status", outcome ? "ok" : "error"}};
  if (outcome) {
    reply["result"] = std::move(progress.result);
  } else {
    JsonObject error = error_json(*rt_, outcome.error(), progress.form, options_.encoding);
    if (evaluation.file.empty()) error["form"] = evaluation.source;
    reply["error"] = std::move(error);
  }
  if (!printed_.empty()) reply["out"] = std::exchange(printed_, {});
  const std::chrono::duration<double, std::micro> taken = std::chrono::steady_clock::now() - started;
  JsonObject meta{{"ms", std::ceil(taken.count()) / 1000}, {"ns", current_namespace()}};
  if (evaluation.file.empty()) meta["form"] = evaluation.source;
  reply["meta"] = std::move(meta);

  elsewhere.reset();
  if (const Status kept = saved ? keep_step(std::move(step), evaluation.source, outcome, progress) : Status(); !kept) {
    reply["warning"] = "this will not be there after a restart, since it could not be saved: " + kept.error().message;
  }
  return reply;
}

std::vector<JsonObject> Session::check(const std::string& file, std::string_view text) {
  const Checking checking(*rt_);
  std::vector<JsonObject> errors;
  Reader reader(*rt_, text, {.positions = true});
  for (bool more = true; more;) {
    const machine::Outcome outcome = guarded([&] {
      more = false;
      const Value form = reader.next();
      more = !is_absent(form);
      return more ? lisp::evaluate(*rt_, form, {file, reader.form_position()}) : Value();
    });
    if (!outcome) errors.push_back(error_json(*rt_, outcome.error(), {file, reader.form_position()}, Encoding::kJson));
  }
  return errors;
}

// Results that changed nothing are not saved, so a step that mentions *1 carries its text.
JsonObject Session::begin_step(std::string_view source) {
  JsonObject step{{"ns", current_namespace()}, {"seed", std::to_string(static_cast<std::int64_t>(rt_->random_state))}};
  for (const std::string_view name : kRecentResults) {
    if (!warrant::contains(source, name)) continue;
    std::ignore = guarded([&] {
      step.emplace(name, print(*rt_, core_value(*rt_, name)));
      return Value();
    });
  }
  if (!tape_.is_playing()) tape_.take();
  rt_->changed = false;
  return step;
}

Status Session::keep_step(JsonObject step, std::string_view source, const machine::Outcome& outcome,
                          const Progress& progress) {
  step["answers"] = tape_.take();
  if (rt_->changed) rt_->next_generation();
  // A form that ran into a limit would only do so again.
  const bool cut = !outcome && !outcome.error().catchable();
  if (!rt_->changed || (cut && progress.finished == 0)) {
    if (options_.journal.pass_over) options_.journal.pass_over(std::move(step));
    return {};
  }
  step["source"] = cut ? source.substr(0, progress.finished) : source;
  step["printed"] = !cut;
  step["failed"] = !outcome && !cut;
  step["then"] = current_namespace();
  return options_.journal.add(step);
}

void Session::rewind(const JsonObject& step) {
  enter_namespace(string_at(step, "ns").value_or("user"));
  rt_->random_state = static_cast<std::uint64_t>(parse_integer(string_at(step, "seed").value_or("")).value_or(0));
  for (const std::string_view name : kRecentResults) {
    if (const auto text = string_at(step, name)) {
      const Value value = guarded([&] { return Reader(*rt_, *text).next(); }).value_or(Value());
      core_value(*rt_, name) = value;
    }
  }
  const JsonArray* answers = array_at(step, "answers");
  tape_.play(answers == nullptr ? JsonArray() : *answers);
}

Status Session::restore(const JsonObject& step) {
  const std::string_view source = string_at(step, "source").value_or("");
  rewind(step);
  rt_->replaying = true;
  Progress progress{.form = {fmt::format("input-{}", ++evaluations_)}};
  const machine::Outcome outcome = run(source, bool_at(step, "printed").value_or(false), progress);
  rt_->replaying = false;
  rt_->next_generation();
  tape_.take();
  enter_namespace(string_at(step, "then").value_or("user"));
  rt_->random_state ^= static_cast<std::uint64_t>(std::chrono::system_clock::now().time_since_epoch().count());
  if (outcome || bool_at(step, "failed") == true) return {};
  const JsonObject error = error_json(*rt_, outcome.error(), progress.form, Encoding::kJson);
  return fail("{} could not be restored: {}", utf8_prefix(source, 80), *string_at(error, "message"));
}

void Session::enter_namespace(std::string_view name) { rt_->namespaces.set_current(rt_->namespaces.create(name)); }

std::vector<std::string> Session::definitions(std::string_view space) const {
  std::vector<std::string> names;
  const Namespace* found = rt_->namespaces.find(space.empty() ? current_namespace() : space);
  if (found == nullptr) return names;
  for (const auto& [name, var] : found->vars) {
    if (var->origin == nullptr && rt_->namespaces.is_bound(*var)) names.push_back(name);
  }
  return names;
}

std::vector<std::string> Session::namespaces() const {
  std::vector<std::string> names;
  for (const Namespace* space : rt_->namespaces.all()) {
    if (space->module == nullptr) names.push_back(space->name);
  }
  return names;
}

std::vector<std::string> Session::completions(std::string_view prefix) const {
  std::set<std::string> names;
  std::ignore = guarded([&] {
    for (std::string& name : rt_->namespaces.visible_names(rt_->namespaces.current())) {
      if (name.starts_with(prefix)) names.insert(std::move(name));
    }
    return Value();
  });
  return {names.begin(), names.end()};
}

bool Session::needs_more(std::string_view text) const {
  const machine::Outcome outcome = guarded([&] {
    Reader reader(*rt_, text, {.lenient = true});
    while (!is_absent(reader.next())) {
    }
    return Value();
  });
  return !outcome && error_json(*rt_, outcome.error(), {}, Encoding::kJson).contains("incomplete");
}

}  // namespace warrant::lang::lisp
