#include "tools/hooks/journal.h"

#include <tuple>

#include "base/clock.h"
#include "base/digest.h"
#include "base/json.h"
#include "base/text.h"
#include "ledger/store/store.h"

namespace warrant::tools {

HookJournal::HookJournal(const Path& state, const Path& top)
    : state_(state), folder_(state / "agents" / ("journal-" + sha256(top.native()).hex().substr(0, 10))) {}

void HookJournal::write(std::string_view name, std::string_view content) const {
  if (ledger::make_private_folder(state_) && ledger::make_private_folder(folder_))
    std::ignore = write_file(folder_ / name, content, 0600);
}

void HookJournal::note_call(std::string_view client) const { write(client, format_timestamp(now())); }

std::optional<std::string> HookJournal::last_call(std::string_view client) const {
  const auto time = read_file(folder_ / client);
  return time ? std::optional(*time) : std::nullopt;
}

void HookJournal::add_notice(std::string_view text) const {
  std::vector<HookNotice> kept = notices();
  if (kept.size() >= kHookNoticesKept) kept.erase(kept.begin());
  kept.push_back({format_timestamp(now()), std::string(text)});
  std::string lines;
  for (const HookNotice& notice : kept)
    lines += to_json(JsonObject{{"time", notice.time}, {"text", notice.text}}) + "\n";
  write("notices", lines);
}

std::vector<HookNotice> HookJournal::notices() const {
  std::vector<HookNotice> found;
  const std::string lines = read_file(folder_ / "notices").value_or("");
  for (const std::string_view line : split_lines(lines)) {
    const Result<Json> notice = parse_json(line);
    if (!notice || !notice->is_object()) continue;
    found.push_back({std::string(string_at(notice->get_object(), "time").value_or("")),
                     std::string(string_at(notice->get_object(), "text").value_or(""))});
  }
  return found;
}

void forget_hook_texts(const Path& state) {
  std::error_code error;
  for (std::filesystem::recursive_directory_iterator entry(state / "agents", error), end; !error && entry != end;
       entry.increment(error)) {
    const std::string name = entry->path().filename();
    if (name == "notices" || name.starts_with("background")) remove(entry->path(), error);
  }
}

}  // namespace warrant::tools
