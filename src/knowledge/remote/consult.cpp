#include "knowledge/remote/consult.h"

#include <algorithm>

#include "base/text.h"
#include "knowledge/contents.h"
#include "knowledge/limits.h"
#include "knowledge/names.h"
#include "knowledge/remote/address.h"

namespace warrant::knowledge {
namespace {

// Joining means reading the files again for each text.
constexpr std::uint64_t kLargestJoined = kMiB;

Result<Fetched> fetch_from(const SourceSpec& remote, Conversation& conversation, const Question& question,
                           const Knowledge& local) {
  std::string text = question.text;
  for (const WordTriple& triple : question.triples) {
    for (const std::string& term : triple) text += fmt::format("\n{}; {};", term, identifier_words(term));
  }
  WARRANT_TRY(kRemoteWords.check(split_words(text).size()));
  if (remote.kind == SourceSpec::Kind::kSocket) return fetch_from_socket(remote, conversation, question);
  Channel channel(remote, conversation);
  return fetch_from_sparql(channel, text, local);
}

SourceFile as_file(const SourceSpec& remote, const std::vector<Statement>& statements) {
  SourceFile file{.source = remote.name, .name = public_address(remote), .format = std::string(kFetchedFormat)};
  file.bytes = std::make_shared<const std::string>(to_json(Json(rows_for(statements))));
  file.size = file.bytes->size();
  return file;
}

}  // namespace

Consultation consult(const Knowledge& local, const Question& question, Transcript& transcript) {
  const Sources& sources = local.contents().sources;
  Conversation conversation{transcript, local.contents().recent_answers, sources.offline};
  Consultation consulted;
  Sources joined;
  const auto is_in_memory = [](const SourceFile& file) { return file.bytes != nullptr; };
  if (sources.total_size() <= kLargestJoined && std::ranges::all_of(sources.files, is_in_memory)) {
    joined.files = sources.files;
    joined.before_reading = sources.before_reading;
  }
  const std::size_t local_files = joined.files.size();
  for (const SourceSpec& remote : sources.remotes) {
    const std::string who = fmt::format("The source {} ({})", remote.name, public_address(remote));
    const Result<Fetched> fetched = fetch_from(remote, conversation, question, local);
    if (!fetched) {
      consulted.failures.push_back(fmt::format("{} is unavailable: {}.", who, fetched.error().message));
      continue;
    }
    for (const std::string& remark : fetched->remarks) consulted.remarks.push_back(fmt::format("{} {}.", who, remark));
    if (!fetched->statements.empty()) joined.files.push_back(as_file(remote, fetched->statements));
  }
  if (joined.files.size() == local_files) return consulted;
  if (Result<KnowledgePtr> built =
          load_sources(std::move(joined), {.column_rules = local.contents().options.column_rules})) {
    consulted.knowledge = (*built)->with_stale_files(local.stale_files());
  } else {
    consulted.failures.push_back(fmt::format("The remote answers cannot be used: {}.", built.error().message));
  }
  return consulted;
}

}  // namespace warrant::knowledge
