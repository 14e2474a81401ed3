#include <future>

#include "claims/english/word.h"
#include "support/results.h"

namespace warrant::claims {
namespace {

TEST(WordMemory, IsSharedByThreadsAndForgetsPassingIds) {
  const std::weak_ptr<const Word> tent = word_for("tent");
  const std::weak_ptr<const Word> id = word_for("maker0");
  EXPECT_EQ(std::async(std::launch::async, word_for, "tent").get(), tent.lock());
  for (int i = 1; i <= 1000; ++i) word_for(fmt::format("maker{}", i));
  EXPECT_FALSE(tent.expired());
  EXPECT_TRUE(id.expired());
}

}  // namespace
}  // namespace warrant::claims
