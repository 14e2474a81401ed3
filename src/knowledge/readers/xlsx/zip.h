// The members of a zip archive in memory. Nothing is ever written to disk.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"

struct zip;

namespace warrant::knowledge {

class ZipArchive {
 public:
  // `bytes` must outlive the archive.
  static Result<ZipArchive> open(std::string_view bytes);

  [[nodiscard]] bool has(const std::string& name) const;
  [[nodiscard]] std::vector<std::string> names() const;
  // Hands over a member piece by piece. All that is read counts towards one inflation limit.
  Status read(const std::string& name, const std::function<Status(std::string_view)>& take);

 private:
  std::shared_ptr<zip> archive_;
  std::uint64_t size_ = 0;
  std::uint64_t unpacked_ = 0;
};

}  // namespace warrant::knowledge
