#include "tools/ailang/sources.h"

#include <utility>

#include "base/digest.h"
#include "base/text.h"
#include "base/unicode.h"
#include "tools/ailang/supervisor.h"

namespace warrant::tools::ailang {

std::string plain_path(std::string_view path) {
  const std::string plain = join(os::path_segments(path), "/");
  return path.starts_with('/') ? "/" + plain : plain.empty() ? "." : plain;
}

Result<std::string> Sources::load(const std::string& path) {
  const Result<os::FileInfo> info = folder_.stat(path);
  // A missing import counts too, since creating it changes the outcome.
  if (info || info.error().code == os::kNotFound) files_.insert(repair_utf8(plain_path(path)));
  if (!info) return fail("{}", info.error().message);
  // Diagnostics quote what they are about, and only a grant to read may show other files.
  if (!path.ends_with(".ail")) return fail("it is not an .ail file; name one");
  Result<os::FileContent> content = folder_.content_of(*info);
  if (!content) return fail("{}", content.error().message);
  files_.insert(repair_utf8(info->path));
  versions_[repair_utf8(info->path)] = sha256(content->bytes).ref();
  bytes_ += content->bytes.size();
  if (bytes_ > kJobData.value) return stopped(kDataLimit);
  return std::move(content->bytes);
}

}  // namespace warrant::tools::ailang
