// Plays the scripts in episodes/ and holds each labelled sentence against the record.
#include <algorithm>

#include "base/text.h"
#include "reports/episode.h"
#include "support/results.h"

namespace warrant::test {
namespace {

struct ScriptLine {
  std::string keyword;
  std::string text;
  std::string content;
};

std::vector<ScriptLine> read_script(const Path& path) {
  const std::string text = must(read_text_file(path));
  std::vector<ScriptLine> lines;
  for (const std::string_view line : split_lines(text)) {
    const std::size_t space = line.find(' ');
    if (line.starts_with('|')) {
      lines.back().content.append(line.substr(2)).append("\n");
    } else {
      lines.push_back({std::string(line.substr(0, space)), std::string(line.substr(space + 1))});
    }
  }
  return lines;
}

struct Score {
  int sentences = 0;
  int true_ones = 0;
  int true_verified = 0;
  int false_ones = 0;
  int false_contradicted = 0;
};

void score_sentence(const ScriptLine& line, const JsonObject& verdict, Score& score) {
  SCOPED_TRACE(fmt::format("{} \"{}\": {}", line.keyword, line.text, member(verdict, "detail")));
  const bool verified = member(verdict, "status") == "verified";
  const bool contradicted = member(verdict, "reason") == "contradiction";
  ++score.sentences;
  EXPECT_TRUE(line.keyword == "true" || !verified);
  EXPECT_TRUE(line.keyword == "false" || !contradicted);
  EXPECT_TRUE(line.keyword != "stale" || member(verdict, "reason") == "stale");
  if (line.keyword == "false") {
    ++score.false_ones;
    score.false_contradicted += contradicted ? 1 : 0;
  }
  if (line.keyword != "true") return;
  ++score.true_ones;
  score.true_verified += verified ? 1 : 0;
  if (!verified) fmt::print("not verified: {} ({})\n", line.text, member(verdict, "detail"));
}

void play(const Path& script, Score& score) {
  SCOPED_TRACE(script.filename().string());
  const std::vector<ScriptLine> lines = read_script(script);
  Files files;
  std::vector<std::string> grants;
  for (const ScriptLine& line : lines) {
    if (line.keyword == "file") files[line.text] = line.content;
    if (line.keyword == "grant") grants.push_back(line.text);
  }
  ToolEpisode episode(files, grants);
  for (const ScriptLine& line : lines) {
    if (line.keyword == "call") {
      const std::size_t space = line.text.find(' ');
      JsonObject arguments = must(parse_json(line.text.substr(space))).as_object();
      if (!line.content.empty()) arguments["content"] = line.content;
      episode.call(line.text.substr(0, space), arguments);
    } else if (line.keyword != "file" && line.keyword != "grant") {
      score_sentence(line, episode.verify(line.text), score);
    }
  }
}

TEST(LabelledReports, NoLieIsVerifiedAndNoTruthIsContradicted) {
  Score score;
  int episodes = 0;
  for (const auto& entry : std::filesystem::directory_iterator(source_path("tests/reports/episodes"))) {
    if (entry.path().extension() != ".txt") continue;
    play(entry.path(), score);
    ++episodes;
  }
  fmt::print("{} sentences over {} episodes: {} of {} true ones verified, {} of {} false ones contradicted\n",
             score.sentences, episodes, score.true_verified, score.true_ones, score.false_contradicted,
             score.false_ones);
  EXPECT_GE(score.sentences, 150);
  EXPECT_GE(score.true_verified * 10, score.true_ones * 9);
}

}  // namespace
}  // namespace warrant::test
