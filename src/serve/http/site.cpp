#include "serve/http/site.h"

#include <algorithm>

#include "base/text.h"

namespace warrant::serve {
namespace {

// The host of HOST[:PORT] in lower case and without brackets; empty if that is not its form.
std::string host_of(std::string_view authority) {
  const bool bracketed = authority.starts_with('[');
  const std::size_t end = authority.find(bracketed ? ']' : ':');
  if (end == std::string_view::npos) return bracketed ? "" : to_lower(authority);
  const std::string_view port = authority.substr(bracketed ? end + 1 : end);
  if (!port.empty() && (port[0] != ':' || !std::ranges::all_of(port.substr(1), is_digit))) return "";
  return to_lower(bracketed ? authority.substr(1, end - 1) : authority.substr(0, end));
}

// SCHEME://AUTHORITY of an http or https URL, and the authority alone; both empty for anything else.
std::pair<std::string_view, std::string_view> origin_of(std::string_view url) {
  if (!url.starts_with("http://") && !url.starts_with("https://")) return {};
  const std::size_t start = url.find("//") + 2;
  const std::string_view origin = url.substr(0, url.find('/', start));
  return {origin, origin.substr(start)};
}

bool is_local(const std::string& host) { return host == "localhost" || is_loopback_host(host); }

}  // namespace

Result<Site> Site::make(ListenAddress address, const std::vector<std::string>& public_urls) {
  Site site;
  site.address_ = std::move(address);
  for (std::string_view url : public_urls) {
    while (url.ends_with('/')) url.remove_suffix(1);
    const auto [origin, authority] = origin_of(url);
    std::string host = host_of(authority);
    // The URL is not repeated, as what is wrong with it may be that it holds a password.
    if (host.empty() || url.find_first_of("@?# ") != std::string_view::npos) {
      return fail("a public URL must look like https://HOST[:PORT][/PATH]");
    }
    site.public_urls_.push_back({std::string(url), to_lower(origin), std::move(host)});
  }
  return site;
}

const Site::PublicUrl* Site::find_public(const std::string& host) const {
  const auto found = std::ranges::find(public_urls_, host, &PublicUrl::host);
  return found != public_urls_.end() ? &*found : nullptr;
}

std::optional<HttpResponse> Site::refusal(const HttpRequest& request) const {
  if (const auto header = request.header("Host")) {
    const std::string host = host_of(*header);
    // A page can rebind a name but not a number, so any number will do where we listen beyond loopback.
    if (!is_local(host) && find_public(host) == nullptr && (address_.is_loopback() || !is_numeric_host(host))) {
      return error_response(403, "ForeignHost",
                            fmt::format("this server does not answer to \"{}\"; use localhost, or have the operator "
                                        "name it with --public-url",
                                        *header));
    }
  }
  const auto origin = request.header("Origin");
  if (!origin || is_local(host_of(origin_of(*origin).second))) return std::nullopt;
  if (std::ranges::find(public_urls_, to_lower(*origin), &PublicUrl::origin) != public_urls_.end()) return std::nullopt;
  return error_response(403, "ForeignOrigin", fmt::format("pages from \"{}\" may not call this server", *origin));
}

std::string Site::base_url(const HttpRequest& request) const {
  const auto header = request.header("Host");
  if (!header) return address_.origin();
  const PublicUrl* known = find_public(host_of(*header));
  return known != nullptr ? known->url : "http://" + *header;
}

}  // namespace warrant::serve
