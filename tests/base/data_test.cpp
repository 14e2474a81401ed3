#include "base/diagnostic.h"
#include "base/digest.h"
#include "base/encoding.h"
#include "base/file.h"
#include "base/json.h"
#include "base/signature.h"
#include "support/results.h"
#include "support/scratch.h"

namespace warrant {
namespace {

using test::error_of;
using test::must;
using testing::HasSubstr;

TEST(JsonText, IsWrittenCompactlyAndCanonically) {
  const Json value = must(parse_json(R"({"b": [0.5, 2.0, 3], "a": "x\n\u0001"})"));
  EXPECT_EQ(to_json(value), R"({"b":[0.5,2.0,3],"a":"x\n\u0001"})");
  EXPECT_EQ(to_canonical_json(value), R"({"a":"x\n\u0001","b":[0.5,2.0,3]})");
  EXPECT_EQ(to_json(Json("\xFF")), "\"\uFFFD\"");
}

TEST(JsonText, FailsWithAPlaceOrALimit) {
  EXPECT_THAT(error_of(parse_json("{\n  x}")), HasSubstr("line 2, column 3"));
  const auto nested = [](std::size_t depth) { return std::string(depth, '[') + std::string(depth, ']'); };
  EXPECT_TRUE(parse_json(nested(kJsonDepth.value)));
  EXPECT_THAT(error_of(parse_json(nested(kJsonDepth.value + 1))), HasSubstr("json-depth"));
}

TEST(Digests, MatchTheStandard) {
  EXPECT_EQ(sha256("abc").ref(), "sha256:ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
  EXPECT_EQ(Digest::from_ref(sha256("abc").ref()), sha256("abc"));
}

TEST(Signatures, HoldForOneMessageAndKey) {
  const SigningKey key = SigningKey::generate();
  const std::string signature = must(SigningKey::from_seed(key.seed())).sign("said");
  EXPECT_TRUE(verify_signature(key.public_key(), "said", signature));
  EXPECT_FALSE(verify_signature(key.public_key(), "sold", signature));
  EXPECT_FALSE(verify_signature(SigningKey::generate().public_key(), "said", signature));
}

TEST(Files, KeepTheirModeAndRespectALimit) {
  const test::Scratch scratch;
  must(write_file(scratch / "key", "old", 0600));
  must(write_file(scratch / "key", "four", 0666, Durability::kSynced));
  EXPECT_EQ(std::filesystem::status(scratch / "key").permissions(), std::filesystem::perms(0600));
  EXPECT_EQ(must(read_file(scratch / "key", {"small", 4, "bytes", "shorten it"})), "four");
  EXPECT_THAT(error_of(read_file(scratch / "key", {"small", 3, "bytes", "shorten it"})), HasSubstr("small limit"));
  EXPECT_THAT(error_of(read_file(scratch / "none")), HasSubstr("none: No such file"));
}

TEST(Diagnostics, PointAtTheSpanInCharacters) {
  const SourceFile source("a.ail", "one\né = tw0\r\n");
  EXPECT_EQ(render(source.error({9, 12}, "E1", "unknown name", "write two")),
            "a.ail:2:5: error[E1]: unknown name\n    2 | é = tw0\n      |     ^^^\n      = fix: write two\n");
}

TEST(Diagnostics, ShowOnlyPartOfAnEnormousLine) {
  const SourceFile source("a.ail", std::string(100000, 'x'));
  EXPECT_LT(render(source.error({50000, 90000}, "E1", "long")).size(), 1000U);
}

}  // namespace
}  // namespace warrant
