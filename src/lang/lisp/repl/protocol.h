// The REPL's operations, apart from how requests and replies are framed.
#pragma once

#include <string>
#include <string_view>

#include "base/json.h"
#include "lang/lisp/repl/session.h"

namespace warrant::lang::lisp {

// Any request gets exactly one reply. After one that has `bye`, the session is over.
JsonObject answer(Session& session, const Json& request);

// The reply to something that is no request, with the type "protocol/KIND".
JsonObject protocol_error(const Session& session, std::string_view kind, std::string_view message);

}  // namespace warrant::lang::lisp
