// The conversation with one remote source about one text: held to a deadline, and written down.
#pragma once

#include <chrono>
#include <cstddef>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <utility>

#include "base/json.h"
#include "base/result.h"
#include "knowledge/remote/http_client.h"
#include "knowledge/remote/line_socket.h"
#include "knowledge/remote/transcript.h"
#include "knowledge/sources/source.h"

namespace warrant::knowledge {

// Answers that do not depend on the claim, kept for a minute. Any thread may use it.
class RecentAnswers {
 public:
  [[nodiscard]] std::optional<std::string> find(const SourceSpec& remote, const std::string& request) const;
  void keep(const SourceSpec& remote, const std::string& request, std::string answer);

 private:
  mutable std::mutex mutex_;
  std::map<std::pair<std::string, std::string>, std::pair<Deadline, std::string>> answers_;
};

// What the channels of one consultation share.
struct Conversation {
  Transcript& transcript;
  RecentAnswers& recent;
  bool replaying = false;
  std::size_t next_replayed = 0;
};

class Channel {
 public:
  Channel(SourceSpec remote, Conversation& conversation);

  // Both protocols answer with a JSON object.
  Result<JsonObject> ask(const std::string& request) { return exchange(request, false); }
  Result<JsonObject> ask_rarely(const std::string& request) { return exchange(request, true); }

  [[nodiscard]] const SourceSpec& remote() const { return remote_; }

 private:
  Result<JsonObject> exchange(const std::string& request, bool may_be_recent);
  Result<Exchange> replayed(const std::string& request);
  Status transmit(const std::string& request, std::string& answer);

  SourceSpec remote_;
  Conversation& conversation_;
  Deadline deadline_;
  SparqlHttpClient http_;
  std::optional<LineSocket> socket_;
};

}  // namespace warrant::knowledge
