#include "tools/hooks/settings.h"

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "os/git.h"
#include "tools/checkout/checkout.h"
#include "tools/hooks/shell_text.h"

namespace warrant::tools {
namespace {

// Empty for another's.
std::string_view own_command(const Json& handler) {
  const std::string_view command = handler.is_object() ? string_at(handler.get_object(), "command").value_or("") : "";
  return is_warrant_hook(command) ? command : "";
}

// Gives the place of the first group that this left empty, or else the end.
std::size_t remove_own_handlers(JsonArray& groups) {
  std::optional<std::size_t> place;
  JsonArray kept;
  for (Json& group : groups) {
    JsonArray* handlers = group.is_object() && array_at(group.get_object(), "hooks") != nullptr
                              ? &group.get_object()["hooks"].get_array()
                              : nullptr;
    if (handlers != nullptr && !handlers->empty()) {
      const auto ours = std::ranges::remove_if(*handlers, [](const Json& one) { return !own_command(one).empty(); });
      handlers->erase(ours.begin(), ours.end());
      if (handlers->empty()) {
        place = place.value_or(kept.size());
        continue;
      }
    }
    kept.push_back(std::move(group));
  }
  groups = std::move(kept);
  return place.value_or(groups.size());
}

// Erasing a member would move the last one into its place.
JsonObject without_member(const JsonObject& object, std::string_view key) {
  JsonObject rest;
  for (const auto& member : object) {
    if (member.key() != key) rest.insert(member);
  }
  return rest;
}

JsonObject with_hooks(JsonObject settings, const JsonObject& hooks) {
  const bool had_ours = !installed_hooks(settings).empty();
  if (!had_ours && hooks.empty()) return settings;
  JsonObject events = settings.contains("hooks") ? settings["hooks"].get_object() : JsonObject();
  for (const auto& member : hooks) events.emplace(member.key(), JsonArray());
  JsonObject merged;
  for (auto& member : events) {
    JsonArray* groups = member.value().if_array();
    if (groups != nullptr) {
      const bool was_empty = groups->empty();
      // Codex knows the hooks that the user trusts by their place, so ours keep theirs.
      const std::size_t place = remove_own_handlers(*groups);
      if (const JsonArray* ours = array_at(hooks, member.key()))
        groups->insert(groups->begin() + place, ours->begin(), ours->end());
      if (groups->empty() && !was_empty) continue;
    }
    merged.insert(member);
  }
  if (merged.empty()) return without_member(settings, "hooks");
  settings["hooks"] = std::move(merged);
  return settings;
}

std::string exclusion_of(std::string_view file) { return fmt::format("# warrant hook install\n/{}\n", file); }

Result<Path> exclusions_file(const Path& top) {
  return top / WARRANT_TRY(os::git_line(top, {"rev-parse", "--git-path", "info/exclude"}));
}

}  // namespace

bool is_warrant_hook(std::string_view command) {
  std::vector<std::string> words;
  for (command = trim(command); !command.empty(); command = trim(command)) {
    std::optional<std::string> word = take_literal_word(command);
    if (!word || (!command.empty() && command[0] != ' ')) return false;
    words.push_back(std::move(*word));
  }
  return words.size() >= 3 && contains(Path(words[0]).filename().native(), "warrant") && words[1] == "hook" &&
         (words[2] == "start" || words[2] == "tool" || words[2] == "stop");
}

Result<JsonObject> read_client_settings(const Path& file) {
  if (std::error_code error; !exists(file, error) && !error) return JsonObject();
  const std::string text = WARRANT_TRY(read_text_file(file));
  if (trim(text).empty()) return JsonObject();
  Result<Json> settings = parse_json(text);
  if (!settings) return fail("{}: {}", file.native(), settings.error().message);
  if (!settings->is_object()) return fail("{} holds no JSON object", file.native());
  const Json* hooks = settings->get_object().if_contains("hooks");
  if (hooks != nullptr && !hooks->is_object()) return fail("{}: \"hooks\" is not an object", file.native());
  return std::move(settings->get_object());
}

std::vector<InstalledHook> installed_hooks(const JsonObject& settings) {
  std::vector<InstalledHook> found;
  const JsonObject* events = object_at(settings, "hooks");
  if (events == nullptr) return found;
  for (const auto& event : *events) {
    if (!event.value().is_array()) continue;
    for (const Json& group : event.value().get_array()) {
      const JsonArray* handlers = group.is_object() ? array_at(group.get_object(), "hooks") : nullptr;
      if (handlers == nullptr) continue;
      for (const Json& handler : *handlers) {
        if (const std::string_view command = own_command(handler); !command.empty())
          found.push_back({std::string(event.key()), std::string(command)});
      }
    }
  }
  return found;
}

Result<bool> replace_hooks(const Path& file, const JsonObject& hooks) {
  const JsonObject before = WARRANT_TRY(read_client_settings(file));
  if (const JsonObject* events = object_at(before, "hooks")) {
    for (const auto& event : hooks) {
      if (events->contains(event.key()) && array_at(*events, event.key()) == nullptr)
        return fail("{}: the hooks of {} are not a list", file.native(), std::string_view(event.key()));
    }
  }
  const JsonObject after = with_hooks(before, hooks);
  if (after == before) return false;
  std::error_code error;
  if (after.empty() && !is_symlink(file, error)) {
    if (!remove(file, error)) return fail("cannot remove {}: {}", file.native(), error.message());
    // The folder goes only if it is empty.
    if (!is_symlink(file.parent_path(), error)) remove(file.parent_path(), error);
    return true;
  }
  WARRANT_TRY(make_folder(file.parent_path()));
  WARRANT_TRY(write_file(file, to_pretty_json(after) + "\n", 0666, Durability::kSynced));
  return true;
}

Result<bool> keep_out_of_git(const Path& top, std::string_view file) {
  if (!WARRANT_TRY(os::git_output(top, {"ls-files", "--", std::string(file)})).empty()) return false;
  if (os::git_output(top, {"check-ignore", "--quiet", "--", std::string(file)})) return true;
  const Path list = WARRANT_TRY(exclusions_file(top));
  std::error_code error;
  std::string text = exists(list, error) ? WARRANT_TRY(read_file(list)) : "";
  if (contains(text, exclusion_of(file))) return true;
  if (!text.empty() && !text.ends_with('\n')) text += '\n';
  WARRANT_TRY(make_folder(list.parent_path()));
  WARRANT_TRY(write_file(list, text + exclusion_of(file)));
  return true;
}

Status stop_keeping_out_of_git(const Path& top, std::string_view file) {
  const Path list = WARRANT_TRY(exclusions_file(top));
  const std::string text = read_file(list).value_or("");
  return contains(text, exclusion_of(file)) ? write_file(list, replace_all(text, exclusion_of(file), "")) : Status();
}

}  // namespace warrant::tools
