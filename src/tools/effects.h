// The effects that a token can be granted.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace warrant::tools {

struct GrantableEffect {
  enum class Family : std::uint8_t {
    kClaims,    // What a service token gets unless the operator says otherwise.
    kAgents,    // Also needs no episode.
    kNamed,     // As kAgents, but granted only by name.
    kEpisode,   // Works only in an episode.
    kExplicit,  // As kEpisode, but granted only by name.
  };

  std::string_view name;
  std::string_view scope;
  Family family;

  [[nodiscard]] constexpr bool needs_naming() const { return family == Family::kNamed || family == Family::kExplicit; }
  [[nodiscard]] constexpr bool needs_episode() const { return family >= Family::kEpisode; }
};

inline constexpr std::array<GrantableEffect, 15> kGrantableEffects{{
    {"Claims.Check", "knowledge", GrantableEffect::Family::kClaims},
    {"Claims.Supply", "knowledge", GrantableEffect::Family::kNamed},
    {"Agents.Read", "program", GrantableEffect::Family::kAgents},
    {"Agents.Submit", "program", GrantableEffect::Family::kAgents},
    {"Agents.Message", "program", GrantableEffect::Family::kAgents},
    {"Claims.Report", "worktree", GrantableEffect::Family::kEpisode},
    {"Workspace.Read", "worktree", GrantableEffect::Family::kEpisode},
    {"Workspace.Write", "worktree", GrantableEffect::Family::kEpisode},
    {"Ailang.Check", "worktree", GrantableEffect::Family::kEpisode},
    {"Ailang.Run", "worktree", GrantableEffect::Family::kEpisode},
    {"Ailang.Discover", "worktree", GrantableEffect::Family::kEpisode},
    {"Ailang.CLI", "worktree", GrantableEffect::Family::kEpisode},
    {"Ailang.RunEnv", "worktree", GrantableEffect::Family::kExplicit},
    {"Workspace.Exec", "worktree", GrantableEffect::Family::kExplicit},
    {"Repl.Eval", "worktree", GrantableEffect::Family::kExplicit},
}};

}  // namespace warrant::tools
