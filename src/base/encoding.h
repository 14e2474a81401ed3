// Bytes as text.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace warrant {

// Lower case out, either case in.
std::string to_hex(std::string_view bytes);
std::optional<std::string> from_hex(std::string_view hex);

// The standard alphabet, padded. Only the canonical spelling is accepted.
std::string to_base64(std::string_view bytes);
std::optional<std::string> from_base64(std::string_view base64);

}  // namespace warrant
