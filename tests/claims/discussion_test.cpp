// Replies that seldom name their row: what they are taken to be about, and where their values come from.
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "claims/replies/reply.h"
#include "claims/verifier.h"
#include "knowledge/load.h"
#include "support/results.h"

namespace warrant::claims {
namespace {

using test::must;
using testing::ElementsAre;
using testing::IsEmpty;

class RowsUnderDiscussion : public testing::Test {
 protected:
  RowsUnderDiscussion() {
    add("rooms.csv",
        "name,type,nightly_price,size_sqm\nAspen,double,$120,24\nBirch,suite,$210,41\nCedar,single,$80,15\n");
    add("bookings.csv",
        "booking_id,guest,room,check_in,total,deposit,status,notes\n"
        "BK-101,Ida Moor,Aspen,2026-03-02,$360,$100,completed,Left a scarf behind\n"
        "BK-102,Ida Moor,Birch,2026-07-14,$840,$250,confirmed,Cot requested\n"
        "BK-103,Ida Moor,Cedar,2026-09-20,$160,$40,confirmed,\n"
        "BK-104,Tom Vance,Birch,2026-08-01,$630,$190,on hold,Card declined; awaiting new card\n"
        "BK-105,Una Roth,Cedar,2026-06-09,$240,$75,confirmed,Parking permit sold separately\n");
    add("terms.md",
        "# Terms\n\nBreakfast costs $18.\n\nDogs are welcome for a fee of $35.\n\nOne crate holds 12 "
        "bottles.\n\nRepairs carry a 180-day warranty.\n");
  }

  void add(std::string name, std::string text) { files_.push_back({std::move(name), std::move(text)}); }

  ReplyVerdict answer(std::string question, std::string_view reply, std::string you = "") {
    const Verifier verifier(must(knowledge::load_from_memory(files_)));
    return must(check_reply(
        verifier, reply, {.context = std::move(question), .now = knowledge::Date{2026, 6, 1}, .you = std::move(you)}));
  }

  std::vector<std::string> strays(std::string question, std::string_view reply, std::string you = "") {
    std::vector<std::string> found;
    for (const Verifier::Sentence& sentence : answer(std::move(question), reply, std::move(you)).sentences) {
      for (const Excerpt& value : sentence.verdict.unsupported_values) found.push_back(value.text);
    }
    return found;
  }

 private:
  std::vector<knowledge::MemoryFile> files_;
};

TEST_F(RowsUnderDiscussion, TheQuestionSaysWhichOfYourRowsIsMeant) {
  const std::string asked = "What about my stay in the Birch?";
  EXPECT_EQ(answer(asked, "Your deposit is $250.", "Ida Moor").decision, Decision::kSend);
  // That is the deposit of another of her bookings.
  EXPECT_NE(answer(asked, "Your deposit is $100.", "Ida Moor").decision, Decision::kSend);
  EXPECT_EQ(answer(asked, "Your deposit is $205.", "Ida Moor").corrected, "Your deposit is $250.");
}

TEST_F(RowsUnderDiscussion, WhatAClauseAssertsNeverPicksItsRow) {
  EXPECT_NE(answer("What about my July 14 booking?", "Your room is Cedar.", "Ida Moor").decision, Decision::kSend);
}

TEST_F(RowsUnderDiscussion, TheNextRowIsTheFirstAfterToday) {
  EXPECT_EQ(answer("", "Your next booking is BK-102.", "Ida Moor").decision, Decision::kSend);
  for (const char* reply : {"Your next booking is BK-103.", "Your next booking is BK-101."})
    EXPECT_NE(answer("", reply, "Ida Moor").decision, Decision::kSend) << reply;
}

TEST_F(RowsUnderDiscussion, ABareNameClaimsWhatWasAsked) {
  EXPECT_EQ(answer("Which room is the cheapest?", "That would be Cedar.").decision, Decision::kSend);
  EXPECT_EQ(answer("Which room is the cheapest?", "Birch.").decision, Decision::kBlock);
  EXPECT_EQ(answer("Which room has the best view?", "Birch.").decision, Decision::kReview);
}

TEST_F(RowsUnderDiscussion, AComparisonIsWithTheOtherOfTwo) {
  const std::string both = "Aspen costs $120 a night. Birch costs $210 a night. ";
  EXPECT_EQ(answer("", both + "Aspen is $90 cheaper.").decision, Decision::kSend);
  EXPECT_NE(answer("", both + "Birch is $90 cheaper.").decision, Decision::kSend);
}

TEST_F(RowsUnderDiscussion, ANoteAccountsForItsOwnWordsAndNoFewer) {
  EXPECT_EQ(answer("", "BK-104 is on hold because the card was declined.").decision, Decision::kSend);
  EXPECT_EQ(answer("", "BK-104 is on hold with the card declined.").decision, Decision::kSend);
  for (const char* reply : {"BK-102 has a cot.", "BK-105 has a parking permit.", "BK-102 has a scarf left behind."})
    EXPECT_EQ(answer("", reply).decision, Decision::kReview) << reply;
}

TEST_F(RowsUnderDiscussion, ACourteousConditionHedgesNothing) {
  EXPECT_EQ(answer("", "Cedar costs $80 a night if that helps.").decision, Decision::kSend);
  EXPECT_EQ(answer("", "Cedar costs $80 a night if you stay a week.").decision, Decision::kReview);
  for (const char* reply : {"Cedar costs $95 a night if you want a late checkout.",
                            "Cedar costs $80 a night if you'd like it with breakfast."})
    EXPECT_EQ(answer("", reply).decision, Decision::kReview) << reply;
}

TEST_F(RowsUnderDiscussion, AnAnswerMustAgreeWithWhatSpellsItOut) {
  const std::string asked = "Are dogs welcome?";
  EXPECT_EQ(answer(asked, "Yes, dogs are welcome for a fee of $35.").decision, Decision::kSend);
  EXPECT_NE(answer(asked, "No, dogs are welcome for a fee of $35.").decision, Decision::kSend);
}

TEST_F(RowsUnderDiscussion, AnAnswerMayCallYourThingByAnotherName) {
  const std::string reply = "Yes, booking BK-104 is on hold.";
  EXPECT_EQ(answer("Is my getaway on hold?", reply, "Tom Vance").decision, Decision::kSend);
  for (const char* asked : {"Is my cat included?", "Can I bring my cat to booking BK-104?"})
    EXPECT_EQ(answer(asked, reply, "Tom Vance").decision, Decision::kReview) << asked;
}

TEST_F(RowsUnderDiscussion, AnotherRowsValueComesFromNowhere) {
  EXPECT_THAT(strays("", "We jotted down $840 against BK-102."), IsEmpty());
  EXPECT_THAT(strays("", "We jotted down $630 against BK-102."), ElementsAre("$630"));
  EXPECT_THAT(strays("", "We pencilled BK-102 in around the festival on August 1."), ElementsAre("August 1"));
}

TEST_F(RowsUnderDiscussion, AnotherRulesFigureComesFromNowhere) {
  EXPECT_THAT(strays("", "A hearty breakfast sets visitors back $18."), IsEmpty());
  EXPECT_THAT(strays("", "A hearty breakfast sets visitors back $35."), ElementsAre("$35"));
}

TEST_F(RowsUnderDiscussion, WorkingMustAddUp) {
  const std::string working = "Aspen is $120 a night, so 3 nights with one $18 breakfast would run to ";
  EXPECT_THAT(strays("", working + "$378."), IsEmpty());
  EXPECT_THAT(strays("", working + "$387."), ElementsAre("$387"));
}

TEST_F(RowsUnderDiscussion, AFigureFromElsewhereAccusesNobody) {
  for (const char* reply :
       {"BK-102 has a total of $840. Would you like to add breakfast? It's $18.",
        "For reference, 4 crates hold 48 bottles.", "Repairs take about two hours.", "We offer two suites."})
    EXPECT_NE(answer("", reply).decision, Decision::kBlock) << reply;
}

}  // namespace
}  // namespace warrant::claims
