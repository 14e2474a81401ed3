// What the daemon and its sandboxed AILANG worker say to each other.
//
// The daemon opens with a job, a JSON object with `task`. From then on the worker asks and the daemon answers. A
// request is a list of byte strings whose first names it: one of those below, or an effect such as "FS.read".
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace warrant::tools::ailang {

using Words = std::vector<std::string>;

inline constexpr std::string_view kLoad = "load";    // A path. The answer is the source file.
inline constexpr std::string_view kAdmit = "admit";  // The JSON of the task "entry". The answer is the capabilities.
inline constexpr std::string_view kDone = "done";    // The job's result, as JSON.
// These three carry text and get no answer.
inline constexpr std::string_view kPrint = "IO.print";
inline constexpr std::string_view kPrintError = "IO.eprint";
inline constexpr std::string_view kPrintValue = "value";

// The first word of an answer.
inline constexpr std::string_view kGranted = "ok";
inline constexpr std::string_view kRefused = "error";

inline bool is_printing(std::string_view request) {
  return request == kPrint || request == kPrintError || request == kPrintValue;
}

std::string encode_words(std::string_view first, const std::vector<std::string_view>& rest);
// Nothing unless the bytes are one or more whole words.
std::optional<Words> decode_words(std::string_view bytes);

}  // namespace warrant::tools::ailang
