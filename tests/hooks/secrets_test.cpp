#include "tools/hooks/secrets.h"

#include <cstdlib>

#include <gtest/gtest.h>

#include "base/text.h"

namespace warrant::tools {
namespace {

// Made up, and joined here so that no scanner takes this file for a leak.
const std::string kRandom = "Zq81LmNo0pQr5sTuVw2xYzAb3CdEf4GhIj6K";

TEST(Secrets, AreReplacedAndTheRestStays) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"git push https://ada:~@example.org/a.git", "p@ss:w0rd"},
      {"git clone https://~@example.org/a.git", kRandom},
      {"redis://:~@localhost:6379/0", "hunter2"},
      {"curl 'https://example.org/v1?key=~&q=1'", kRandom},
      {"curl 'https://example.org/v1?access_token=~&q=1'", "abc"},
      {"curl -H 'Authorization: Bearer ~' example.org", "abc.def"},
      {"curl -s -u ada:~ example.org", "hunter2"},
      {"> X-Api-Key: ~\n> Accept: */*", "abcdef12"},
      {"using ~ now", "ghp_" + kRandom},
      {"using ~ now", "sk-ant-api03-" + kRandom},
      {"id ~.", std::string("AKIA") + "ABCDEFGHIJKLMNOP"},
      {"(~)", "eyJ" + kRandom + ".eyJ" + kRandom + "." + kRandom},
      {"PGPASSWORD=~ psql", "hunter2"},
      {"export API_KEY='~' && make", "two words"},
      {"AWS_SECRET_ACCESS_KEY=~\nAWS_REGION=eu", kRandom + "/+"},
      {"STRIPE_KEY=~\n", kRandom},
      {"aws_secret_access_key = ~\n", kRandom},
      {"//registry.example.org/:_authToken=~\n", "abc123"},
      {R"({"user": "ada", "password": "~", "port": 1})", "hunter2"},
      {R"(curl -d "{\"client_secret\": \"~\"}")", "hunter2"},
      {"db:\n  password: ~\r\n  port: 1", "hunter2"},
      {"deploy --token ~ --now", "abc123"},
      {"mysql -u ada -p~ shop", "hunter2"},
      {"machine example.org login ada password ~\n", "hunter2"},
      {"-----BEGIN OPENSSH PRIVATE KEY-----~-----END OPENSSH PRIVATE KEY-----\nok", "\n" + kRandom + "\nAb==\n"},
      {"-----BEGIN PRIVATE KEY-----~3 passed", "\n" + kRandom + "\n"},
  };
  for (const auto& [frame, secret] : cases)
    EXPECT_EQ(without_secrets(replace_all(frame, "~", secret)), replace_all(frame, "~", "[secret]"));
}

TEST(Secrets, TestsAndOrdinaryCommandsAreLeftAlone) {
  for (const std::string_view text : {
           "tests/test_auth.py::test_password PASSED\ntest_token (auth.Login.test_token) ... ok",
           "test token::tests::expired_secret ... FAILED\ntest result: ok. 3 passed; 0 failed",
           "--- PASS: TestToken (0.00s)\n# pass 4\n# fail 0\nok  \texample.org/secret\t0.01s",
           "FAILED test_a.py::test_token - AssertionError: assert token == 1",
           "pytest -k token -p no:cacheprovider && mkdir -p out",
           "git checkout -b task-1234567890-rename-things; git log 3f786850e387550fdab836ed7e6dc881de23001b",
           "curl -H \"Authorization: Bearer $TOKEN\" http://localhost:8080/@me; TOKEN=$(cat file)",
           "git clone ssh://git@example.org:22/a.git",
           "npm_config_registry npm_package_version \xff\xfe",
       }) {
    EXPECT_EQ(without_secrets(text), text);
  }
}

TEST(Secrets, TheValueOfASecretVariableIsKnownAnywhere) {
  ::setenv("SHOP_TOKEN", "plain-looking-words", 1);
  ::setenv("SHOP_NAME", "the-corner-shop", 1);
  EXPECT_EQ(without_secrets("plain-looking-words at the-corner-shop"), "[secret] at the-corner-shop");
  ::unsetenv("SHOP_TOKEN");
  ::unsetenv("SHOP_NAME");
}

TEST(Secrets, ALongLineIsSearchedToItsEnd) {
  for (const std::string& filler : {std::string(300'000, 'a'), replace_all(std::string(60'000, 'x'), "x", "curl ")})
    EXPECT_TRUE(without_secrets(filler + "\nTOKEN=abc\n3 passed") == filler + "\nTOKEN=[secret]\n3 passed");
}

}  // namespace
}  // namespace warrant::tools
