// The server's side of the ontology socket, without the socket.
#pragma once

#include <string_view>

#include "base/json.h"
#include "knowledge/knowledge.h"

namespace warrant::knowledge {

// The reply to one line. It changes nothing, and calls a triple contradicted only where an axiom,
// a rule or a filled cell rules it out.
JsonObject answer_ontology_request(const Knowledge& knowledge, std::string_view line);

}  // namespace warrant::knowledge
