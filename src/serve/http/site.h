// The names under which a server may be reached. Checking them keeps out web pages, which can make
// the operator's browser send requests to loopback and can point their own name at it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/result.h"
#include "serve/http/message.h"
#include "serve/http/socket.h"

namespace warrant::serve {

class Site {
 public:
  // Each public URL is a way in through a proxy or by name, such as "https://warrant.example.com".
  static Result<Site> make(ListenAddress address, const std::vector<std::string>& public_urls);

  // A 403 for a foreign Host or Origin.
  [[nodiscard]] std::optional<HttpResponse> refusal(const HttpRequest& request) const;
  // The URL by which this client came, without a final slash.
  [[nodiscard]] std::string base_url(const HttpRequest& request) const;

 private:
  struct PublicUrl {
    std::string url;
    std::string origin;
    std::string host;
  };

  [[nodiscard]] const PublicUrl* find_public(const std::string& host) const;

  ListenAddress address_;
  std::vector<PublicUrl> public_urls_;
};

}  // namespace warrant::serve
