#include "knowledge/remote/http_client.h"

#include <curl/curl.h>

#include <algorithm>

#include "base/text.h"
#include "base/unicode.h"
#include "knowledge/limits.h"
#include "knowledge/remote/statement.h"
#include "os/shared_library.h"

namespace warrant::knowledge {
namespace {

struct Curl {
  decltype(&curl_easy_init) init;
  decltype(&curl_easy_cleanup) cleanup;
  decltype(&curl_easy_setopt) set;
  decltype(&curl_easy_getinfo) get;
  decltype(&curl_easy_perform) perform;
  decltype(&curl_easy_strerror) describe;
  decltype(&curl_slist_append) append;
  curl_slist* headers;
};

Result<Curl> load_curl() {
  const os::SharedLibrary library =
      WARRANT_TRY(os::SharedLibrary::open({"libcurl-gnutls.so.4", "libcurl.so.4"}, "libcurl3-gnutls"));
  Curl api = {};
  decltype(&curl_global_init) start = nullptr;
  WARRANT_TRY(library.bind(start, "curl_global_init"));
  WARRANT_TRY(library.bind(api.init, "curl_easy_init"));
  WARRANT_TRY(library.bind(api.cleanup, "curl_easy_cleanup"));
  WARRANT_TRY(library.bind(api.set, "curl_easy_setopt"));
  WARRANT_TRY(library.bind(api.get, "curl_easy_getinfo"));
  WARRANT_TRY(library.bind(api.perform, "curl_easy_perform"));
  WARRANT_TRY(library.bind(api.describe, "curl_easy_strerror"));
  WARRANT_TRY(library.bind(api.append, "curl_slist_append"));
  if (start(CURL_GLOBAL_DEFAULT) != CURLE_OK) return fail("libcurl does not start");
  api.headers = api.append(api.append(nullptr, "Accept: application/sparql-results+json"), "Expect:");
  return api;
}

struct HttpReply {
  std::string& body;
  bool is_partial = false;
};

std::size_t take_body(const char* bytes, std::size_t /*unit*/, std::size_t size, void* reply) {
  std::string& body = static_cast<HttpReply*>(reply)->body;
  if (body.size() + size > kRemoteAnswerSize.value) return 0;
  body.append(bytes, size);
  return size;
}

// Virtuoso answers 200 when it has run out of rows or time, and says so only in a header.
std::size_t take_header(const char* bytes, std::size_t /*unit*/, std::size_t size, void* reply) {
  const std::string header = to_lower({bytes, size});
  if (header.starts_with("x-sparql-maxrows:") || header.starts_with("x-sql-state:")) {
    static_cast<HttpReply*>(reply)->is_partial = true;
  }
  return size;
}

Status check_http_status(long status, std::string_view body) {
  constexpr std::size_t kQuoted = 160;
  if (status == 200) return {};
  if (status / 100 == 3)
    return fail("it answered HTTP {}, and redirects are not followed; give the new address", status);
  const std::string first_line = repair_utf8(trim(body).substr(0, trim(body).find_first_of("\r\n")));
  if (first_line.empty() || first_line.starts_with('<')) return fail("it answered HTTP {}", status);
  return fail("it answered HTTP {}: {}", status, utf8_prefix(first_line, kQuoted));
}

}  // namespace

Status SparqlHttpClient::post(const std::string& query, Deadline deadline, std::string& body) {
  static const Result<Curl> kCurl = load_curl();
  if (!kCurl) return fail(kCurl.error());
  const Curl& curl = *kCurl;
  if (!handle_) handle_.reset(curl.init(), curl.cleanup);
  CURL* const handle = handle_.get();
  const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - std::chrono::steady_clock::now());
  const std::string form = "query=" + percent_encoded(query, [](char c) { return is_alnum(c); });
  HttpReply reply{body};
  curl.set(handle, CURLOPT_URL, url_.c_str());
  curl.set(handle, CURLOPT_HTTPHEADER, curl.headers);
  curl.set(handle, CURLOPT_USERAGENT, "warrant");
  curl.set(handle, CURLOPT_HTTPAUTH, CURLAUTH_BASIC | CURLAUTH_DIGEST);
  curl.set(handle, CURLOPT_POSTFIELDS, form.c_str());
  curl.set(handle, CURLOPT_NOSIGNAL, 1L);
  curl.set(handle, CURLOPT_TIMEOUT_MS, std::max<long>(left.count(), 1));
  curl.set(handle, CURLOPT_WRITEFUNCTION, take_body);
  curl.set(handle, CURLOPT_WRITEDATA, &reply);
  curl.set(handle, CURLOPT_HEADERFUNCTION, take_header);
  curl.set(handle, CURLOPT_HEADERDATA, &reply);
  const CURLcode outcome = curl.perform(handle);
  if (outcome == CURLE_WRITE_ERROR) return kRemoteAnswerSize.refuse();
  if (outcome == CURLE_OPERATION_TIMEDOUT) return fail("it did not answer in time");
  if (outcome == CURLE_COULDNT_CONNECT) return fail("cannot connect");
  if (outcome != CURLE_OK) return fail("{}", curl.describe(outcome));
  long status = 0;
  curl.get(handle, CURLINFO_RESPONSE_CODE, &status);
  WARRANT_TRY(check_http_status(status, body));
  if (reply.is_partial) return fail("it cut its answer short; raise its limits on rows and time");
  return {};
}

}  // namespace warrant::knowledge
