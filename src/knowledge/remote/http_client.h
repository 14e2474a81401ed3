// Sending SPARQL queries over HTTP with libcurl, which is loaded on first use.
#pragma once

#include <memory>
#include <string>

#include "base/result.h"
#include "knowledge/remote/line_socket.h"

namespace warrant::knowledge {

// Keeps its connection open between queries, and follows no redirect.
class SparqlHttpClient {
 public:
  explicit SparqlHttpClient(std::string url) : url_(std::move(url)) {}

  // `body` gets whatever came, also when the query fails.
  Status post(const std::string& query, Deadline deadline, std::string& body);

 private:
  std::string url_;
  std::shared_ptr<void> handle_;
};

}  // namespace warrant::knowledge
