#include "serve/http/message.h"

#include "base/encoding.h"
#include "base/text.h"

namespace warrant::serve {
namespace {

// A percent sign that starts no escape stands for itself, as it does in browsers.
std::string percent_decode(std::string_view text) {
  std::string decoded;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const auto byte = text[i] == '%' && i + 2 < text.size() ? from_hex(text.substr(i + 1, 2)) : std::nullopt;
    if (byte) {
      decoded += *byte;
      i += 2;
    } else {
      decoded += text[i];
    }
  }
  return decoded;
}

std::pair<std::string_view, std::string_view> cut_at(std::string_view text, char separator) {
  const std::size_t position = text.find(separator);
  if (position == std::string_view::npos) return {text, {}};
  return {text.substr(0, position), text.substr(position + 1)};
}

}  // namespace

void HttpRequest::set_target(std::string_view target) {
  const auto [encoded_path, fields] = cut_at(target, '?');
  path = percent_decode(encoded_path);
  query = fields;
}

std::optional<std::string> HttpRequest::header(std::string_view name) const {
  std::optional<std::string> joined;
  for (const auto& [key, value] : headers) {
    if (!equals_ignoring_case(key, name)) continue;
    if (joined) {
      joined->append(", ").append(value);
    } else {
      joined = value;
    }
  }
  return joined;
}

std::optional<std::string> HttpRequest::parameter(std::string_view name) const {
  for (const std::string_view field : split(query, '&')) {
    const auto [key, value] = cut_at(field, '=');
    if (percent_decode(key) == name) return percent_decode(replace_all(value, "+", " "));
  }
  return std::nullopt;
}

HttpResponse HttpResponse::with_header(std::string name, std::string value) && {
  headers.emplace_back(std::move(name), std::move(value));
  return std::move(*this);
}

HttpResponse json_response(const Json& body, int status) { return {status, "application/json", to_json(body) + '\n'}; }

HttpResponse text_response(std::string body, int status) {
  return {status, "text/plain; charset=utf-8", std::move(body)};
}

JsonObject http_error(std::string_view error_class, std::string_view message) {
  return {{"class", error_class}, {"message", message}};
}

HttpResponse error_response(int status, std::string_view error_class, std::string_view message) {
  return json_response(JsonObject{{"error", http_error(error_class, message)}}, status);
}

HttpResponse bad_request(std::string_view message) { return error_response(400, "BadRequest", message); }

HttpResponse not_found(std::string_view message) { return error_response(404, "NotFound", message); }

HttpResponse wrong_method(std::string_view allowed) {
  return error_response(405, "MethodNotAllowed", fmt::format("this route takes {}", allowed))
      .with_header("Allow", std::string(allowed));
}

std::optional<std::string_view> bearer_token(std::string_view authorization) {
  const auto [scheme, token] = cut_at(trim(authorization), ' ');
  if (!equals_ignoring_case(scheme, "Bearer") || token.empty()) return std::nullopt;
  return trim(token);
}

}  // namespace warrant::serve
