#include "knowledge/remote/channel.h"

#include <algorithm>

#include "knowledge/limits.h"
#include "knowledge/remote/address.h"

namespace warrant::knowledge {

std::optional<std::string> RecentAnswers::find(const SourceSpec& remote, const std::string& request) const {
  const std::scoped_lock lock(mutex_);
  const auto found = answers_.find({remote.location, request});
  if (found == answers_.end() || found->second.first < std::chrono::steady_clock::now()) return std::nullopt;
  return found->second.second;
}

void RecentAnswers::keep(const SourceSpec& remote, const std::string& request, std::string answer) {
  const std::scoped_lock lock(mutex_);
  answers_[{remote.location, request}] = {std::chrono::steady_clock::now() + std::chrono::minutes(1),
                                          std::move(answer)};
}

Channel::Channel(SourceSpec remote, Conversation& conversation)
    : remote_(std::move(remote)),
      conversation_(conversation),
      deadline_(std::chrono::steady_clock::now() + remote_.options.timeout),
      http_(remote_.location) {}

Result<JsonObject> Channel::exchange(const std::string& request, bool may_be_recent) {
  Exchange heard{public_address(remote_), request};
  bool is_fresh = false;
  if (conversation_.replaying) {
    heard = WARRANT_TRY(replayed(request));
  } else {
    std::optional<std::string> recent = may_be_recent ? conversation_.recent.find(remote_, request) : std::nullopt;
    is_fresh = !recent;
    if (recent) {
      heard.answer = std::move(*recent);
    } else if (const Status sent = transmit(request, heard.answer); !sent) {
      heard.failure = sent.error().message;
    }
    conversation_.transcript.push_back(heard);
  }
  if (!heard.failure.empty()) return fail("{}", heard.failure);
  Result<Json> answer = parse_json(heard.answer);
  if (!answer || !answer->is_object()) return fail("its answer is not a JSON object");
  if (may_be_recent && is_fresh && answer->get_object().contains("results")) {
    conversation_.recent.keep(remote_, request, std::move(heard.answer));
  }
  return std::move(answer->get_object());
}

// In order, since one request may have had two answers.
Result<Exchange> Channel::replayed(const std::string& request) {
  const Transcript& transcript = conversation_.transcript;
  const std::string source = public_address(remote_);
  for (std::size_t i = conversation_.next_replayed; i < transcript.size(); ++i) {
    if (transcript[i].source != source || transcript[i].request != request) continue;
    conversation_.next_replayed = i + 1;
    return transcript[i];
  }
  return fail("its answer is not on the record, and a replay asks nobody");
}

Status Channel::transmit(const std::string& request, std::string& answer) {
  if (remote_.kind == SourceSpec::Kind::kSparql) return http_.post(request, deadline_, answer);
  if (!socket_) socket_.emplace(WARRANT_TRY(LineSocket::connect(remote_.location, deadline_)));
  WARRANT_TRY(socket_->send_line(request, deadline_));
  Result<std::string> line = socket_->read_line(kRemoteAnswerSize, deadline_);
  if (line) {
    answer = std::move(*line);
    return {};
  }
  answer = socket_->unfinished();
  socket_.reset();  // A late answer must not be taken for the next one.
  return fail(std::move(line.error()));
}

}  // namespace warrant::knowledge
