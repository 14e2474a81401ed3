// A named lock that holds across threads and processes, and ends with the process that took it.
#pragma once

#include <functional>
#include <utility>

namespace warrant::ledger {

// Must be released by the thread that took it.
class Lock {
 public:
  Lock() = default;
  explicit Lock(std::function<void()> release, bool nested = false) : release_(std::move(release)), nested_(nested) {}
  Lock(Lock&& other) noexcept : release_(std::exchange(other.release_, nullptr)), nested_(other.nested_) {}
  Lock& operator=(Lock&& other) noexcept {
    std::swap(release_, other.release_);
    std::swap(nested_, other.nested_);
    return *this;
  }
  ~Lock() {
    if (release_) {
      release_();
    }
  }

  [[nodiscard]] bool held() const { return release_ != nullptr; }
  // Whether this thread held the lock already.
  [[nodiscard]] bool nested() const { return nested_; }

 private:
  std::function<void()> release_;
  bool nested_ = false;
};

}  // namespace warrant::ledger
