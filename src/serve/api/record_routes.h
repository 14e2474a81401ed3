// The /v1 routes that read the record, in AILANG World's shapes. A token sees its own episode and
// nothing else, not even whether something else exists. An error means that the store is away.
#pragma once

#include "base/result.h"
#include "serve/api/visit.h"
#include "serve/http/message.h"

namespace warrant::serve {

Result<HttpResponse> get_head(const Visit& visit);
Result<HttpResponse> get_log(const Visit& visit);
Result<HttpResponse> get_entry(const Visit& visit);
Result<HttpResponse> get_object(const Visit& visit);
Result<HttpResponse> get_objects_of_kind(const Visit& visit);
Result<HttpResponse> get_world(const Visit& visit);
Result<HttpResponse> get_receipt(const Visit& visit);

}  // namespace warrant::serve
