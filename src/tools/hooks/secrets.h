// Keeps tokens, keys and passwords in a command or its output off the record.
#pragma once

#include <string>
#include <string_view>

namespace warrant::tools {

// Puts "[secret]" for what lib/hooks/secrets.txt describes, and for the values of those variables of our environment
// whose names say that they are secret. A hook has the environment of the agent's commands.
std::string without_secrets(std::string_view text);

// Whether such a file is kept for secrets, of whatever form: .env, id_rsa, server.key.
bool is_file_of_secrets(std::string_view path);

}  // namespace warrant::tools
