// One spelling for texts that Unicode holds to be the same.
#pragma once

#include <string>
#include <string_view>

namespace warrant {

// NFC. Bytes that are not UTF-8 come back as they are.
std::string composed(std::string_view text);

}  // namespace warrant
