#include "tools/ailang/program_files.h"

#include <utility>

#include "base/unicode.h"
#include "os/confined_paths.h"
#include "tools/ailang/sources.h"
#include "tools/ailang/supervisor.h"
#include "tools/checkout/changes.h"

namespace warrant::tools::ailang {

Result<Words> ProgramFiles::perform(const Words& request) {
  const std::string_view operation = std::string_view(request[0]).substr(request[0].find('.') + 1);
  if (request.size() != (operation == "write" || operation == "append" || operation == "rename" ? 3U : 2U)) {
    return fail("{} was given the wrong number of arguments", operation);
  }
  if (const Status fits = os::kConfinedPathBytes.check(request[1].size()); !fits) {
    return fail("{}: {}", operation, fits.error().message);
  }
  bytes_ += request.back().size();
  if (bytes_ + recorder_.old_bytes() > kJobData.value) return stopped(kDataLimit);

  Result<Words> answer = Words();
  if (operation == "read" || operation == "kind" || operation == "list") {
    answer = look(operation, request[1]);
  } else if (const Status changed = change(operation, request); !changed) {
    answer = fail(changed.error());
  }
  if (const auto& failure = recorder_.store_failure()) return fail_with(kStoreFailed, "{}", failure->message);
  if (answer) return answer;
  const Error& error = answer.error();
  const std::string_view label = error.code == os::kProtected ? "E_FS_PROTECTED: " : "";
  return fail("{}{} {}: {}", label, operation, request[1], error.message);
}

Result<Words> ProgramFiles::look(std::string_view operation, const std::string& path) {
  Words answer;
  if (operation == "list") {
    for (const os::FileInfo& entry : WARRANT_TRY(folder_.list(path))) {
      bytes_ += answer.emplace_back(entry.name()).size();
    }
    return answer;
  }
  const Result<os::FileInfo> info = folder_.stat(path);
  if (operation == "kind" && !info && info.error().code != os::kEscapes) return Words{"none"};
  if (!info) return fail(info.error());
  if (operation == "kind") return Words{info->kind == os::FileKind::kFolder ? "directory" : "file"};
  bytes_ += answer.emplace_back(WARRANT_TRY(folder_.content_of(*info)).bytes).size();
  reads_.insert(repair_utf8(info->path));
  return answer;
}

Status ProgramFiles::change(std::string_view operation, const Words& request) {
  const std::string& path = request[1];
  if (operation == "write") return recorder_.write_piece(Piece::kWritten, path, request[2]);
  if (operation == "append") return recorder_.write_piece(Piece::kAppended, path, request[2]);
  if (operation == "mkdir") return make_one_folder(path);
  if (operation == "mkdir_all") return recorder_.make_folders(path);
  if (operation == "remove") return recorder_.remove(path, false);
  if (operation == "rename") return recorder_.move(path, request[2], os::ConfinedFolder::Existing::kReplaceFile);
  return fail("there is no such operation");
}

Status ProgramFiles::make_one_folder(const std::string& path) {
  const Result<os::FileInfo> existing = folder_.stat(path);
  if (existing) return fail("it already exists");
  if (existing.error().code == os::kNotFound) WARRANT_TRY(folder_.stat(os::parent_path(plain_path(path))));
  return recorder_.make_folders(path);
}

void ProgramFiles::finish() {
  recorder_.finish();
  if (!reads_.empty()) call_.note("reads", json_strings(reads_));
}

}  // namespace warrant::tools::ailang
