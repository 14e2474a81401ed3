#include "lang/ail/types/ordering.h"

#include <algorithm>
#include <cstddef>
#include <map>
#include <string_view>
#include <utility>

namespace warrant::lang::ail {
namespace {

// Finds the definitions that an expression uses, minding the local names that hide them.
class UseFinder {
 public:
  explicit UseFinder(const std::map<std::string_view, std::size_t>& numbers) : numbers_(numbers) {}

  std::vector<std::size_t> uses_of(const Definition& definition) && {
    if (definition.function == nullptr) {
      visit(*definition.statement.value);
      return std::move(uses_);
    }
    for (const Parameter& parameter : definition.function->parameters) hide(*parameter.pattern);
    visit(*definition.function->body);
    for (const Expr* condition : definition.preconditions) visit(*condition);
    hide(*definition.result);
    for (const Expr* condition : definition.postconditions) visit(*condition);
    return std::move(uses_);
  }

 private:
  void hide(const Pattern& pattern) {
    if (pattern.kind == Pattern::Kind::kBind) {
      ++hidden_[pattern.name.text];
      locals_.push_back(pattern.name.text);
    }
    for (const Pattern* part : pattern.parts) hide(*part);
  }

  void reveal(std::size_t count) {
    for (; locals_.size() > count; locals_.pop_back()) --hidden_[locals_.back()];
  }

  void visit(const Expr& expr) {
    const std::size_t outer = locals_.size();
    if (expr.kind == Expr::Kind::kName && expr.name.qualifier.empty() && hidden_[expr.name.text] == 0) {
      if (const auto found = numbers_.find(expr.name.text); found != numbers_.end()) uses_.push_back(found->second);
    }
    for (const Statement& statement : expr.statements) {
      if (statement.recursive) hide(*statement.pattern);
      visit(*statement.value);
      if (statement.pattern != nullptr) hide(*statement.pattern);
    }
    for (const Expr* part : expr.parts) {
      if (expr.variable != nullptr && part == expr.parts.back()) hide(*expr.variable);
      visit(*part);
    }
    for (const Arm& arm : expr.arms) {
      hide(*arm.pattern);
      if (arm.guard != nullptr) visit(*arm.guard);
      visit(*arm.body);
      reveal(outer);
    }
    if (expr.function != nullptr) {
      for (const Parameter& parameter : expr.function->parameters) hide(*parameter.pattern);
      visit(*expr.function->body);
    }
    reveal(outer);
  }

  const std::map<std::string_view, std::size_t>& numbers_;
  std::map<std::string_view, int> hidden_;
  std::vector<std::string_view> locals_;
  std::vector<std::size_t> uses_;
};

// Tarjan's algorithm, with a stack of its own because a chain of definitions can be as long as the file.
class Grouper {
 public:
  explicit Grouper(Module& module) : module_(module), nodes_(module.globals.size()) {
    std::map<std::string_view, std::size_t> numbers;
    for (std::size_t i = 0; i < nodes_.size(); ++i) numbers.try_emplace(module.globals[i].name(), i);
    for (std::size_t i = 0; i < nodes_.size(); ++i)
      nodes_[i].uses = UseFinder(numbers).uses_of(*module.globals[i].definition);
  }

  std::vector<std::vector<Global*>> run() && {
    for (std::size_t root = 0; root < nodes_.size(); ++root) {
      if (nodes_[root].entered == 0) enter(root);
      while (!path_.empty()) step();
    }
    return std::move(groups_);
  }

 private:
  struct Node {
    std::vector<std::size_t> uses;
    std::size_t next_use = 0;
    std::size_t entered = 0;
    std::size_t lowest = 0;
    bool grouped = false;
  };

  void enter(std::size_t number) {
    nodes_[number].entered = nodes_[number].lowest = ++clock_;
    path_.push_back(number);
    waiting_.push_back(number);
  }

  void step() {
    const std::size_t number = path_.back();
    Node& node = nodes_[number];
    if (node.next_use == node.uses.size()) {
      path_.pop_back();
      if (node.lowest == node.entered) close_group(number);
      return;
    }
    const std::size_t used = node.uses[node.next_use];
    if (nodes_[used].entered == 0) {
      enter(used);
      return;
    }
    ++node.next_use;
    if (nodes_[used].grouped) return;
    node.lowest = std::min(node.lowest, nodes_[used].lowest);
    module_.globals[number].recursive = true;
  }

  void close_group(std::size_t first) {
    std::vector<Global*>& group = groups_.emplace_back();
    while (!nodes_[first].grouped) {
      nodes_[waiting_.back()].grouped = true;
      group.push_back(&module_.globals[waiting_.back()]);
      waiting_.pop_back();
    }
  }

  Module& module_;
  std::vector<Node> nodes_;
  std::vector<std::size_t> path_;
  std::vector<std::size_t> waiting_;
  std::size_t clock_ = 0;
  std::vector<std::vector<Global*>> groups_;
};

}  // namespace

std::vector<std::vector<Global*>> dependency_groups(Module& module) { return Grouper(module).run(); }

}  // namespace warrant::lang::ail
