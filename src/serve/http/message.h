// HTTP requests and responses as plain values, so that routes need no socket and no Beast.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/json.h"

namespace warrant::serve {

using HttpHeaders = std::vector<std::pair<std::string, std::string>>;

struct HttpRequest {
  std::string method;
  std::string path;   // Percent-decoded.
  std::string query;  // As it was sent, without the question mark.
  HttpHeaders headers;
  std::string body;

  // Sets `path` and `query`.
  void set_target(std::string_view target);

  // Names ignore case. A repeated header's values are joined by commas, so that no two readers can
  // pick different ones.
  [[nodiscard]] std::optional<std::string> header(std::string_view name) const;
  [[nodiscard]] std::optional<std::string> parameter(std::string_view name) const;
};

struct HttpResponse {
  int status = 200;
  std::string content_type;
  std::string body;
  HttpHeaders headers;

  [[nodiscard]] HttpResponse with_header(std::string name, std::string value) &&;
};

[[nodiscard]] HttpResponse json_response(const Json& body, int status = 200);
[[nodiscard]] HttpResponse text_response(std::string body, int status = 200);

// `{"class","message"}`, and a response that holds it as `error`.
[[nodiscard]] JsonObject http_error(std::string_view error_class, std::string_view message);
[[nodiscard]] HttpResponse error_response(int status, std::string_view error_class, std::string_view message);
[[nodiscard]] HttpResponse bad_request(std::string_view message);
[[nodiscard]] HttpResponse not_found(std::string_view message);
[[nodiscard]] HttpResponse wrong_method(std::string_view allowed);

// What follows "Bearer" in an Authorization header; nothing for another scheme.
[[nodiscard]] std::optional<std::string_view> bearer_token(std::string_view authorization);

}  // namespace warrant::serve
