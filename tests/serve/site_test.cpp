#include "serve/http/site.h"

#include "support/results.h"

namespace warrant::serve {
namespace {

using test::error_of;
using test::must;
using testing::HasSubstr;

// No socket is opened here: a Site only reads headers.
bool admits(std::string_view address, const std::string& header, const std::string& value) {
  const Site site = must(Site::make(must(ListenAddress::parse(address)), {"https://Warrant.example.com:8443/team/"}));
  return !site.refusal({.headers = {{header, value}}});
}

TEST(ListenAddress, ReadsTheUsualSpellings) {
  for (const char* text : {"127.0.0.1:80", "localhost:80", ":80", "80"}) {
    EXPECT_EQ(must(ListenAddress::parse(text)).origin(), "http://127.0.0.1:80") << text;
  }
  EXPECT_EQ(must(ListenAddress::parse("[::1]:65535")).origin(), "http://[::1]:65535");
  for (const char* text : {"", "127.0.0.1", "127.0.0.1:65536", "127.0.0.1:-1", "[::1]"}) {
    EXPECT_THAT(error_of(ListenAddress::parse(text)), HasSubstr("HOST:PORT")) << text;
  }
  EXPECT_THAT(error_of(ListenAddress::parse("example.com:80")), HasSubstr("numeric address"));
}

TEST(ListenAddress, KnowsLoopback) {
  for (const char* text : {"127.0.0.1:0", "127.8.9.1:0", "[::1]:0"})
    EXPECT_TRUE(must(ListenAddress::parse(text)).is_loopback()) << text;
  for (const char* text : {"0.0.0.0:0", "192.0.2.127:0", "[::]:0"})
    EXPECT_FALSE(must(ListenAddress::parse(text)).is_loopback()) << text;
}

TEST(Site, AnswersToLocalAndPublicNamesOnly) {
  for (const char* host : {"localhost", "LOCALHOST:1", "127.0.0.1:7644", "[::1]:7644", "warrant.example.com"}) {
    EXPECT_TRUE(admits("0", "Host", host)) << host;
  }
  for (const char* host : {"", "other.example", "localhost.other.example", "127.0.0.1.other.example",
                           "localhost:1@other.example", "localhost, other.example", "[::1", "[::1]x", "192.0.2.1"}) {
    EXPECT_FALSE(admits("0", "Host", host)) << host;
  }
}

TEST(Site, AnswersToAnyNumberButNoOtherNameBeyondLoopback) {
  EXPECT_TRUE(admits("0.0.0.0:0", "Host", "192.0.2.1:7644"));
  EXPECT_FALSE(admits("0.0.0.0:0", "Host", "other.example"));
  EXPECT_FALSE(admits("0.0.0.0:0", "Origin", "http://192.0.2.1"));
}

TEST(Site, RefusesForeignOrigins) {
  for (const char* origin : {"http://localhost:3000", "http://[::1]", "https://warrant.example.com:8443"}) {
    EXPECT_TRUE(admits("0", "Origin", origin)) << origin;
  }
  for (const char* origin : {"null", "", "file://localhost", "http://localhost.other.example",
                             "https://warrant.example.com", "http://warrant.example.com:8443"}) {
    EXPECT_FALSE(admits("0", "Origin", origin)) << origin;
  }
}

TEST(Site, RefusesAPublicUrlThatIsNone) {
  for (const char* url : {"warrant.example.com", "ftp://example.com", "https://", "https://me:secret@example.com"}) {
    EXPECT_EQ(error_of(Site::make({}, {url})), "a public URL must look like https://HOST[:PORT][/PATH]") << url;
  }
}

}  // namespace
}  // namespace warrant::serve
