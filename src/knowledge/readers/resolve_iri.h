// Relative IRIs, resolved as RFC 3986, section 5.2 says. serd leaves inner "." and ".." segments in.
#pragma once

#include <string>
#include <string_view>

namespace warrant::knowledge {

std::string resolve_iri(std::string_view base, std::string_view reference);

}  // namespace warrant::knowledge
