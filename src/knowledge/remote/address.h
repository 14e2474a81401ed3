// A remote source's address as it may be shown and recorded: without a user name or password.
#pragma once

#include <string>

#include "knowledge/sources/source.h"

namespace warrant::knowledge {

inline std::string public_address(const SourceSpec& remote) {
  if (remote.kind == SourceSpec::Kind::kSocket) return "unix:" + remote.location;
  std::string url = remote.location.substr(0, remote.location.find('?'));  // A query may hold a key.
  const std::size_t host = url.find("//") + 2;
  const std::size_t at = url.rfind('@', url.find('/', host));
  return at == std::string::npos ? url : url.erase(host, at + 1 - host);
}

inline std::string public_spec(const SourceSpec& remote) {
  const char* const mark = remote.kind == SourceSpec::Kind::kSocket ? "?" : "#";
  const std::string options = remote.options.text.empty() ? "" : mark + remote.options.text;
  return public_address(remote) + options;
}

}  // namespace warrant::knowledge
