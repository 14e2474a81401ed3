#include "tools/checkout/ignore_rules.h"

#include <array>
#include <cstdlib>
#include <filesystem>
#include <set>

#include "base/text.h"
#include "base/unicode.h"
#include "os/git.h"

namespace warrant::tools {
namespace {

// Tools make these with a `.gitignore` inside, so few projects name them.
constexpr auto kSelfIgnoringFolders = std::to_array<std::string_view>(
    {".pytest_cache/", ".mypy_cache/", ".ruff_cache/", ".hypothesis/", ".tox/", ".nox/", ".venv/", "htmlcov/"});

std::string glob_for(std::string_view folder) {
  std::string glob;
  for (const char c : folder) {
    if (c == '*' || c == '?' || c == '[' || c == '\\') glob += '\\';
    glob += c;
  }
  return glob;
}

// Adds the patterns of a file that speaks for `folder`, rewritten to hold from the top.
void add_ignore_file(const Path& file, std::string_view folder, JsonArray& rules) {
  const std::string text = read_file(file).value_or("");
  for (std::string_view line : split_lines(strip_byte_order_mark(text))) {
    while (line.ends_with(' ') && !line.ends_with("\\ ")) line.remove_suffix(1);
    if (line.starts_with('#')) continue;
    const bool negated = line.starts_with('!');
    if (negated) line.remove_prefix(1);
    if (line.empty()) continue;
    const bool anchored = contains(line.substr(0, line.size() - 1), "/");
    if (line.starts_with('/')) line.remove_prefix(1);
    const std::string place = anchored || !folder.empty() ? "/" + glob_for(folder) + (anchored ? "" : "**/") : "";
    rules.emplace_back(fmt::format("{}{}{}", negated ? "!" : "", place, line));
  }
}

// In order, so a folder comes before those inside it. Each is empty or ends in a slash.
Result<std::set<std::string>> folders_that_may_ignore(const Path& top) {
  std::set<std::string> folders;
  for (const char* selection : {"--cached", "--ignored"}) {
    std::vector<std::string> arguments{"ls-files", "-z", "--others", "--exclude-standard", selection};
    if (arguments.back() == "--ignored") arguments.emplace_back("--directory");
    const std::string listing = WARRANT_TRY(os::git_output(top, arguments));
    for (const std::string_view path : split(listing, '\0')) {
      const std::string_view folder = path.substr(0, path.rfind('/') + 1);
      if (folder == path || path.substr(folder.size()) == ".gitignore") folders.emplace(folder);
    }
  }
  return folders;
}

Result<JsonArray> rules_of_repository(const Path& top) {
  JsonArray rules = json_strings(kSelfIgnoringFolders);
  const char* const config = std::getenv("XDG_CONFIG_HOME");
  const std::string usual = fmt::format("{}/git/ignore", config != nullptr && *config != '\0' ? config : "~/.config");
  const auto personal = os::git_line(top, {"config", "--type=path", "--default", usual, "--get", "core.excludesFile"});
  if (personal) add_ignore_file(top / *personal, "", rules);
  add_ignore_file(top / WARRANT_TRY(os::git_line(top, {"rev-parse", "--git-path", "info/exclude"})), "", rules);
  for (const std::string& folder : WARRANT_TRY(folders_that_may_ignore(top))) {
    // Git follows no link here.
    const Path file = top / folder / ".gitignore";
    if (std::error_code error; is_regular_file(symlink_status(file, error))) add_ignore_file(file, folder, rules);
  }
  return rules;
}

Status add_submodule_rules(const Path& root, const Path& inner, JsonObject& rules) {
  const std::string listing = WARRANT_TRY(os::git_output(root / inner, {"ls-files", "-z", "--stage"}));
  for (const std::string_view item : split(listing, '\0')) {
    if (!item.starts_with("160000 ")) continue;
    const Path submodule = inner / item.substr(item.find('\t') + 1);
    if (std::error_code error; !exists(root / submodule / ".git", error)) continue;
    rules[submodule.native()] = WARRANT_TRY(rules_of_repository(root / submodule));
    WARRANT_TRY(add_submodule_rules(root, submodule, rules));
  }
  return {};
}

}  // namespace

Result<JsonObject> gather_ignore_rules(const Checkout& checkout) {
  JsonObject rules;
  rules[""] = WARRANT_TRY(rules_of_repository(checkout.attached() ? checkout.repository : checkout.root));
  WARRANT_TRY(add_submodule_rules(checkout.root, "", rules));
  return rules;
}

Result<std::set<std::string>> ignored_among(const Checkout& checkout, const std::vector<std::string>& paths,
                                            const Path& state) {
  std::set<std::string> ignored;
  if (paths.empty()) return ignored;
  const ScratchFolder scratch = WARRANT_TRY(ScratchFolder::make(state));
  WARRANT_TRY(os::git_output(scratch.path(), {"init", "--quiet", "--template="}));
  for (const auto& rules : checkout.ignore_rules) {
    const Path submodule(std::string_view{rules.key()});
    const Path folder = scratch.path() / (submodule.empty() ? Path() : checkout.prefix / submodule);
    WARRANT_TRY(make_folder(folder));
    WARRANT_TRY(write_file(folder / ".gitignore", join(strings_at(checkout.ignore_rules, rules.key()), "\n")));
  }
  const std::string prefix = "./" + checkout.prefix;
  std::string input;
  for (const std::string& path : paths) input += prefix + path + '\0';
  const os::Finished listed = WARRANT_TRY(
      os::run_git(scratch.path(), {"-c", "core.excludesFile=/dev/null", "check-ignore", "--no-index", "-z", "--stdin"},
                  {.input = input}));
  if (listed.exit_code > 1) return fail("git check-ignore: {}", trim(listed.err));
  for (const std::string_view path : split(listed.out, '\0')) {
    if (path.starts_with(prefix)) ignored.emplace(path.substr(prefix.size()));
  }
  return ignored;
}

std::vector<std::string> listing_arguments(const Checkout& checkout, std::vector<std::string> selection,
                                           std::string_view submodule) {
  selection.insert(selection.begin(), {"ls-files", "-z"});
  if (!checkout.ignore_rules.contains(submodule)) selection.emplace_back("--exclude-standard");
  for (const std::string& rule : strings_at(checkout.ignore_rules, submodule)) selection.push_back("--exclude=" + rule);
  return selection;
}

}  // namespace warrant::tools
