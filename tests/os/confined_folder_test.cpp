#include "os/confined_folder.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <atomic>
#include <cstdio>
#include <filesystem>
#include <map>
#include <thread>

#include "support/results.h"
#include "support/scratch.h"

namespace warrant::os {
namespace {

namespace fs = std::filesystem;
using test::error_of;
using test::must;
using testing::HasSubstr;

class Confined : public testing::Test {
 protected:
  Confined() {
    scratch.write("outside/secret", "secret");
    scratch.write("root-sibling/secret", "secret");
    for (const char* file : {"plain", "dir/inner", ".git/config", ".github/ci.yml", "pkg/.gitattributes",
                             "settings/agent.json", "config/prod.toml"}) {
      scratch.write(std::string("root/") + file, "old");
    }
    link("out", "../outside");
    link("out-absolute", scratch / "outside");
    link("out-file", "../outside/secret");
    link("out-dangling", "../outside/new");
    link("out-sibling", scratch / "root-sibling/secret");
    link("dir/out-deep", "../../outside");
    link("chain", "out");
    link("to-git", ".git");
    link("to-config", "dir/../.git/config");
    link("to-new-git", ".GIT/hooks");
    link(".claude", "settings");
  }

  void link(std::string_view name, const Path& target) const { fs::create_symlink(target, scratch / "root" / name); }

  [[nodiscard]] ConfinedFolder folder() const {
    std::vector<std::string> patterns = DenyList::default_patterns();
    patterns.insert(patterns.end(), {"config/prod.toml", "deploy/keys", "*.pem"});
    return must(ConfinedFolder::open(scratch / "root", DenyList(patterns)));
  }

  [[nodiscard]] std::map<Path, std::string> everything() const {
    std::map<Path, std::string> found;
    for (const auto& entry : fs::recursive_directory_iterator(scratch.path())) {
      found[entry.path()] = fs::is_regular_file(entry.symlink_status()) ? must(read_file(entry.path())) : "";
    }
    return found;
  }

  test::Scratch scratch;
};

template <typename T>
std::string code_of(const Result<T>& result) {
  return result ? "(it succeeded)" : result.error().code;
}

TEST_F(Confined, NoOperationGetsOut) {
  const auto before = everything();
  const ConfinedFolder root = folder();
  std::vector<FileChange> removed;
  for (const std::string& path :
       std::vector<std::string>{scratch / "outside/secret", scratch / "root/plain", "../outside/secret",
                                "dir/../../outside/secret", "dir/../plain", "out/secret", "out/new/file",
                                "out-absolute/secret", "dir/out-deep/secret", "chain/secret"}) {
    SCOPED_TRACE(path);
    EXPECT_EQ(code_of(root.read(path)), kEscapes);
    EXPECT_EQ(code_of(root.list(path)), kEscapes);
    EXPECT_EQ(code_of(root.write(path, "x")), kEscapes);
    EXPECT_EQ(code_of(root.append(path, "x")), kEscapes);
    EXPECT_EQ(code_of(root.make_folders(path)), kEscapes);
    EXPECT_EQ(code_of(root.remove(path, true, removed)), kEscapes);
    EXPECT_EQ(code_of(root.move(path, "taken")), kEscapes);
    EXPECT_EQ(code_of(root.move("plain", path)), kEscapes);
  }
  for (const char* path : {"out", "out-file", "out-dangling", "out-sibling"}) {
    SCOPED_TRACE(path);
    EXPECT_EQ(code_of(root.read(path)), kEscapes);
    EXPECT_EQ(code_of(root.write(path, "x")), kEscapes);
  }
  EXPECT_EQ(root.stamps({"out/secret", "../outside/secret"}), std::vector<FileStamp>(2));
  EXPECT_EQ(code_of(root.digest_of({"out/secret", FileKind::kFile, 6})), kEscapes);
  EXPECT_EQ(everything(), before);
}

TEST_F(Confined, NoOperationChangesWhatIsProtected) {
  const auto before = everything();
  const ConfinedFolder root = folder();
  std::vector<FileChange> removed;
  for (const char* path : {".git",
                           ".git/config",
                           ".git/config/x",
                           "./.git//hooks/x",
                           ".GIT/config",
                           ".Git",
                           ".git./config",
                           ".git /x",
                           "GIT~1/config",
                           ".g\u200Cit/config",
                           ".g\u0131t/config",
                           ".G\u0130T/config",
                           "dir/.git/config",
                           ".github/ci.yml",
                           ".GitHub/new.yml",
                           ".pi/x",
                           ".ailang/x",
                           ".gitmodules",
                           ".gitmodule\u017F",
                           ".gitattributes",
                           "pkg/.gitattributes",
                           "to-git/config",
                           "to-git/new",
                           "to-new-git/pre-commit",
                           ".claude/agent.json",
                           "settings/agent.json",
                           "config/prod.toml",
                           "CONFIG/Prod.toml",
                           "deploy/\u212Aeys/id",
                           "dir/server.PEM"}) {
    SCOPED_TRACE(path);
    EXPECT_EQ(code_of(root.write(path, "x")), kProtected);
    EXPECT_EQ(code_of(root.append(path, "x")), kProtected);
    EXPECT_EQ(code_of(root.make_folders(path)), kProtected);
    EXPECT_EQ(code_of(root.remove(path, true, removed)), kProtected);
    EXPECT_EQ(code_of(root.move(path, "taken")), kProtected);
    EXPECT_EQ(code_of(root.move("plain", path)), kProtected);
  }
  EXPECT_EQ(code_of(root.write("to-config", "x")), kProtected);
  for (const char* holder : {"pkg", "config", "settings", "."}) {
    EXPECT_EQ(code_of(root.remove(holder, true, removed)), kProtected) << holder;
    EXPECT_EQ(code_of(root.move(holder, "taken")), kProtected) << holder;
  }
  EXPECT_EQ(code_of(root.move("chain", "deploy")), kProtected);
  EXPECT_EQ(everything(), before);
  EXPECT_EQ(must(root.read("to-config")), "old");
}

TEST_F(Confined, AFolderCannotCarryAFileIntoAProtectedPlace) {
  const ConfinedFolder root = folder();
  must(root.write("mine/keys", "x"));
  EXPECT_EQ(code_of(root.move("mine", "deploy")), kProtected);
}

TEST_F(Confined, NamesThatOnlyLookDangerousWork) {
  const ConfinedFolder root = folder();
  for (const char* path : {"..a", "a/-b", ".gitignore", "x.git", "dir/config/prod.toml", "n\u00E9/\u65E5\u672C.txt"}) {
    EXPECT_EQ(must(root.write(path, "x")).path, path);
    EXPECT_EQ(scratch.read(std::string("root/") + path), "x");
  }
}

TEST_F(Confined, InwardSymlinksAreFollowedAndKept) {
  link("in", "dir/inner");
  link("in-absolute", scratch / "root/dir");
  link("loop", "loop");
  const ConfinedFolder root = folder();
  EXPECT_EQ(must(root.write("in", "new")).path, "dir/inner");
  EXPECT_TRUE(fs::is_symlink(scratch / "root/in"));
  EXPECT_EQ(must(root.read("in-absolute/inner")), "new");
  EXPECT_THAT(error_of(root.read("loop")), HasSubstr("too many levels"));
}

TEST_F(Confined, RemovingASymlinkLeavesItsTarget) {
  std::vector<FileChange> removed;
  must(folder().remove("dir", true, removed));
  ASSERT_EQ(removed.size(), 2);
  EXPECT_EQ(removed[0].before.value_or(FileContent()).bytes, "../../outside");
  EXPECT_EQ(scratch.read("outside/secret"), "secret");
}

TEST_F(Confined, AWriteKeepsTheModeAndDoesNotGoThroughAHardLink) {
  fs::create_hard_link(scratch / "outside/secret", scratch / "root/twin");
  fs::permissions(scratch / "root/twin", fs::perms(0750));
  must(folder().write("twin", "new"));
  EXPECT_EQ(fs::status(scratch / "root/twin").permissions(), fs::perms(0750));
  EXPECT_EQ(scratch.read("outside/secret"), "secret");
}

TEST_F(Confined, APipeIsRefusedWithoutWaiting) {
  ASSERT_EQ(::mkfifo((scratch / "root/pipe").c_str(), 0600), 0);
  EXPECT_THAT(error_of(folder().read("pipe")), HasSubstr("not a regular file"));
  EXPECT_THAT(error_of(folder().write("pipe", "x")), HasSubstr("not a regular file"));
}

TEST_F(Confined, TheRootMustNotBeASymlink) { EXPECT_FALSE(ConfinedFolder::open(scratch / "root/out")); }

TEST_F(Confined, LimitsHoldFromBothSides) {
  const ConfinedFolder root = folder();
  fs::resize_file(scratch / "root/plain", kConfinedFileBytes.value);
  EXPECT_EQ(must(root.read("plain")).size(), kConfinedFileBytes.value);
  EXPECT_EQ(code_of(root.append("plain", "x")), kLimitExceeded);
  fs::resize_file(scratch / "root/plain", kConfinedFileBytes.value + 1);
  EXPECT_EQ(code_of(root.read("plain")), kLimitExceeded);

  const std::string longest = "dir" + std::string(kConfinedPathBytes.value - 8, '/') + "inner";
  EXPECT_EQ(must(root.read(longest)), "old");
  EXPECT_EQ(code_of(root.read("./" + longest)), kLimitExceeded);

  // Without `recursive`, the refusal that comes after the limits shows that they were passed.
  std::vector<FileChange> removed;
  const Path first = scratch.write("root/many/1", "");
  for (std::uint64_t i = 2; i < kConfinedTreeEntries.value; ++i)
    fs::create_hard_link(first, first.parent_path() / std::to_string(i));
  EXPECT_THAT(error_of(root.remove("many", false, removed)), HasSubstr("not empty"));
  scratch.write("root/many/last", "");
  EXPECT_THAT(error_of(root.remove("many", false, removed)), HasSubstr(kConfinedTreeEntries.name));

  for (const char* name : {"a", "b", "c", "d"})
    fs::resize_file(scratch.write(std::string("root/big/") + name, ""), kConfinedTreeBytes.value / 4);
  EXPECT_THAT(error_of(root.remove("big", false, removed)), HasSubstr("not empty"));
  scratch.write("root/big/last", "x");
  EXPECT_THAT(error_of(root.remove("big", false, removed)), HasSubstr(kConfinedTreeBytes.name));
}

TEST_F(Confined, ASymlinkSwappedInDuringWritesLeadsNowhere) {
  for (const char* trap : {"out", "to-git"}) {
    const std::string name = std::string("swapped-with-") + trap;
    fs::create_directory(scratch / "root" / name);
    const ConfinedFolder root = folder();
    const std::jthread swapper([&](const std::stop_token& stop) {
      while (!stop.stop_requested()) {
        ::renameat2(AT_FDCWD, (scratch / "root" / name).c_str(), AT_FDCWD, (scratch / "root" / trap).c_str(),
                    RENAME_EXCHANGE);
      }
    });
    // Going on until both outcomes are common shows that the race was really run.
    int written = 0;
    int refused = 0;
    while (written < 100 || refused < 100) {
      ++(root.write(name + "/secret", "overwritten") ? written : refused);
      EXPECT_NE(root.read(name + "/secret").value_or(""), "secret");
    }
  }
  EXPECT_EQ(scratch.read("outside/secret"), "secret");
  EXPECT_EQ(std::distance(fs::directory_iterator(scratch / "outside"), {}), 1);
  EXPECT_EQ(std::distance(fs::directory_iterator(scratch / "root/.git"), {}), 1);
}

TEST(PathPattern, FollowsGitignore) {
  const auto covers = [](const char* pattern, const char* path) {
    return PathPattern(pattern).covers(path_segments(path));
  };
  EXPECT_TRUE(covers("*.ail", "a/b/c.ail"));
  EXPECT_TRUE(covers("src/**/x?.ail", "src/x1.ail"));
  EXPECT_TRUE(covers("src/**/x?.ail", "src/a/b/x1.ail"));
  EXPECT_TRUE(covers("/build", "build/a"));
  EXPECT_FALSE(covers("/build", "a/build"));
  EXPECT_FALSE(covers("src/*.ail", "src/a/b.ail"));
}

}  // namespace
}  // namespace warrant::os
