// The server behind `warrant ui`. It only reads, and only for the browser that used its link.
#pragma once

#include <atomic>
#include <condition_variable>
#include <mutex>
#include <string>
#include <thread>

#include "ledger/ledger.h"
#include "serve/http/message.h"
#include "serve/http/site.h"
#include "serve/ui/timeline.h"
#include "serve/ui/trials.h"

namespace warrant::serve {

class Console {
 public:
  // `trials` is null where there is no knowledge to try things against.
  Console(const ledger::Ledger& ledger, Site site, Trials* trials);

  // What to put after the server's URL to sign one browser in, once. It is a fragment, so it
  // reaches no proxy's log and is not spent by a program that previews links.
  [[nodiscard]] std::string sign_in_path() const { return "/#sign-in=" + code_; }

  // Any thread may call it.
  HttpResponse answer(const HttpRequest& request);

 private:
  HttpResponse sign_in(const HttpRequest& request);
  Result<HttpResponse> read(const HttpRequest& request);
  Result<HttpResponse> read_rows(const HttpRequest& request);
  Result<HttpResponse> read_entry(std::string_view path);
  HttpResponse try_out(const HttpRequest& request);
  void keep_up(const std::stop_token& stop);

  const ledger::Ledger& ledger_;
  Site site_;
  Trials* trials_;
  Timeline timeline_;
  const std::string code_;
  const std::string token_;
  std::atomic<bool> code_spent_ = false;

  std::mutex mutex_;
  std::condition_variable_any wake_;
  JsonObject audit_;
  bool watched_ = false;  // A browser has asked since the last audit.

  std::jthread background_;  // Last, so that it stops before the rest is destroyed.
};

}  // namespace warrant::serve
