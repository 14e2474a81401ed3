// What sentences about business data are read as, and that the reading owes nothing to what is true.
#include <cstddef>
#include <optional>
#include <random>
#include <string>
#include <string_view>
#include <vector>

#include <fmt/format.h>
#include <gtest/gtest.h>

#include "base/file.h"
#include "base/text.h"
#include "claims/replies/reply.h"
#include "claims/verifier.h"
#include "knowledge/load.h"
#include "support/results.h"
#include "support/scratch.h"

namespace warrant::claims {
namespace {

using test::must;

std::string formulas_of(const Verdict& verdict) {
  std::vector<std::string_view> readings;
  readings.reserve(verdict.parts.size());
  for (const Part& part : verdict.parts) readings.push_back(part.reading);
  return join(readings, " ");
}

Verifier over_table(const std::string& name, const std::string& text) {
  return Verifier(must(knowledge::load_from_memory({{name, text}})));
}

// Each call gives other figures.
Verifier over_kettles(std::mt19937& random) {
  std::string text = "name,price_usd,weight_kg,qty_on_hand\n";
  for (const std::string_view name : {"Fjord", "Tarn", "Mere"})
    text += fmt::format("{} Kettle,{},{},{}\n", name, 30 + (random() % 4), 1 + (random() % 3), random() % 4);
  return over_table("kettles.csv", text);
}

TEST(Reading, TrueAndFalseSentencesGetTheirFormulas) {
  const Path folder = test::source_path("tests/claims/cases");
  const std::string cases = must(read_text_file(folder / "readings.txt"));
  const std::vector<std::string_view> lines = split_lines(cases);
  std::optional<Verifier> verifier;
  for (std::size_t at = 0; at < lines.size(); ++at) {
    const std::string_view line = lines[at];
    if (line.starts_with('@')) verifier.emplace(must(knowledge::load({(folder / line.substr(2)).string()})));
    if (!verifier || (!line.starts_with('+') && !line.starts_with('-'))) continue;
    const Verdict verdict = must(verifier->verify(line.substr(2), {}, {.now = knowledge::Date{2026, 12, 31}}));
    EXPECT_EQ(verdict.reason, line.starts_with('+') ? Reason::kNone : Reason::kContradiction) << line;
    EXPECT_EQ(formulas_of(verdict), trim(lines.at(at + 1))) << line;
  }
}

TEST(Reading, ChangingAMeasureNeverChangesTheReading) {
  std::mt19937 random(1);
  const Verifier first = over_kettles(random);
  for (int round = 0; round < 12; ++round) {
    const Verifier other = over_kettles(random);
    for (const std::string_view claim :
         {"The Fjord Kettle is $31.", "The Tarn Kettle weighs 2 kg.", "We have 2 Mere Kettles in stock.",
          "Two kettles cost under $32.", "The Mere Kettle is the heaviest kettle.", "The average price is $31.",
          "The Fjord Kettle costs $2 more than the Tarn Kettle."}) {
      const std::string reading = formulas_of(must(first.verify(claim)));
      EXPECT_NE(reading, "") << claim;
      EXPECT_EQ(formulas_of(must(other.verify(claim))), reading) << claim;
    }
  }
}

TEST(Reading, ACorrectedReplyIsNeverBlocked) {
  std::mt19937 random(2);
  int corrections = 0;
  for (int round = 0; round < 20; ++round) {
    const Verifier verifier = over_kettles(random);
    const std::string text = fmt::format(
        "Hello! The Fjord Kettle costs ${} and weighs {} kg.\n\n- **Tarn Kettle**: ${}\n- **Mere Kettle**: ${}",
        30 + (random() % 4), 1 + (random() % 3), 30 + (random() % 4), 30 + (random() % 4));
    const ReplyVerdict reply = must(check_reply(verifier, text, {}));
    if (!reply.corrected) continue;
    ++corrections;
    EXPECT_NE(must(check_reply(verifier, *reply.corrected, {})).decision, Decision::kBlock) << *reply.corrected;
  }
  EXPECT_GT(corrections, 10);
}

TEST(Reading, AFigureThatStandsInAnotherColumnAccusesNobodyUnlessItsOwnIsNamed) {
  const Verifier cars = over_table("cars.csv", "name,price,online_offer\nLynx,9000,8500\nStoat,7000,6900\n");
  EXPECT_EQ(must(cars.verify("The Lynx is $8,000.")).reason, Reason::kContradiction);
  EXPECT_EQ(must(cars.verify("The Lynx is $7,000.")).reason, Reason::kContradiction);
  const Verifier fees = over_table("cars.csv", "name,price_usd,deposit_usd\nLynx,9000,500\nStoat,7000,400\n");
  EXPECT_EQ(must(fees.verify("The Lynx is $500.")).parts.at(0).status, PartStatus::kUnknown);
  EXPECT_EQ(must(fees.verify("The deposit for the Lynx is $9,000.")).reason, Reason::kContradiction);
}

TEST(Reading, AnEmptyCellIsNoneOnlyWhereTheStatusExplainsIt) {
  const std::string films = "title,status,views\nAsh,live,900\nBrine,live,500\nCairn,live,700\n";
  EXPECT_TRUE(
      must(over_table("films.csv", films + "Dune Sea,upcoming,\n").verify("Ash has the most views.")).verified());
  EXPECT_EQ(
      must(over_table("films.csv", films + "Dune Sea,live,\n").verify("Ash has the most views.")).parts.at(0).status,
      PartStatus::kUnknown);
}

TEST(Reading, AllOfSomeMonthsAreAllThatThereAre) {
  const Verifier stores = over_table(
      "results.csv", "month,store,sales,sales_target\n2026-09,Quay,9,5\n2026-10,Quay,8,5\n2026-11,Quay,2,5\n");
  EXPECT_EQ(must(stores.verify("Quay beat its sales target in all two months.")).reason, Reason::kContradiction);
  EXPECT_TRUE(must(stores.verify("Quay beat its sales target in two of the three months.")).verified());
}

TEST(Reading, ATrailingConditionIsSaidOfBothSides) {
  const Verifier work = over_table(
      "visits.csv",
      "id,provider,status,fee\nV1,Ada Lund,completed,100\nV2,Ada Lund,cancelled,900\nV3,Bo Reik,completed,300\n");
  EXPECT_TRUE(must(work.verify("Ada Lund had lower fees than Bo Reik for completed visits.")).verified());
  EXPECT_FALSE(must(work.verify("Ada Lund had higher fees than Bo Reik for completed visits.")).verified());
}

TEST(Reading, NobodyTravelledOnWhatWasCancelled) {
  const Verifier ferry(must(knowledge::load_from_memory(
      {{"sailings.csv", "sailing_id,date,status\nS1,2026-03-02,arrived\nS2,2026-03-04,cancelled\n"},
       {"bookings.csv", "booking_id,passenger,sailing_id\nB1,Ada Lund,S1\nB2,Bo Reik,S2\n"}})));
  const VerifyOptions today{.now = knowledge::Date{2026, 12, 31}};
  EXPECT_TRUE(must(ferry.verify("Ada Lund sailed on March 2.", {}, today)).verified());
  EXPECT_FALSE(must(ferry.verify("Bo Reik sailed on March 4.", {}, today)).verified());
}

TEST(Reading, WhatALeadInSaysIsSaidOfEachItem) {
  const Verifier plans = over_table("campaigns.csv", "name,status\nThaw,active\nHarvest,active\nFrost,paused\n");
  EXPECT_EQ(must(check_reply(plans, "These campaigns are active:\n\n- Thaw\n- Harvest", {})).decision, Decision::kSend);
  EXPECT_NE(must(check_reply(plans, "These campaigns are active:\n\n- Thaw\n- Frost", {})).decision, Decision::kSend);
}

TEST(Reading, ABreakdownCountsTheRowsOfEachLabel) {
  const Verifier desk = over_table("tickets.csv", "id,priority\nT1,urgent\nT2,low\nT3,low\n");
  EXPECT_EQ(must(check_reply(desk, "Of the 3 tickets:\n\n- **Urgent:** 1\n- **Low:** 2", {})).decision,
            Decision::kSend);
  EXPECT_EQ(must(check_reply(desk, "Of the 3 tickets:\n\n- **Urgent:** 2\n- **Low:** 1", {})).decision,
            Decision::kBlock);
}

TEST(Reading, MoneyWithNoCurrencyIsInThatOfTheDocuments) {
  const Verifier nursery(must(knowledge::load_from_memory(
      {{"rooms.csv", "room,fee\nOtters,72\nBadgers,65\n"}, {"terms.md", "Late collection costs £10.\n"}})));
  EXPECT_TRUE(must(nursery.verify("The fee for Otters is £72.")).verified());
  EXPECT_FALSE(must(nursery.verify("The fee for Otters is $72.")).verified());
}

TEST(Reading, TheSubjectOfAComparisonOfMonthsIsOnBothSides) {
  const Verifier bills = over_table("invoices.csv",
                                    "id,customer,month,total\nI1,Ada Lund,2026-05,50\nI2,Ada Lund,2026-06,70\nI3,Bo "
                                    "Reik,2026-05,400\nI4,Bo Reik,2026-06,10\n");
  EXPECT_TRUE(must(bills.verify("Ada Lund's total was $20 higher in June than in May.")).verified());
  EXPECT_EQ(must(bills.verify("Ada Lund's total was $30 higher in June than in May.")).reason, Reason::kContradiction);
}

TEST(Reading, AValueThatOnlyTheAssistantGaveBeforeComesFromNowhere) {
  const Verifier shop = over_table("products.csv", "name,price\nLamp,40\n");
  const auto unsupported = [&](const std::string& from_user) {
    const VerifyOptions options{.context = "The courier fee is $77.\n\n" + from_user, .from_user = from_user};
    return must(shop.verify("The courier fee is $77.", {}, options)).unsupported_values.size();
  };
  EXPECT_EQ(unsupported("What was the fee?"), 1U);
  EXPECT_EQ(unsupported("I was told $77."), 0U);
}

TEST(Reading, SomePaymentIsNotPaymentInFull) {
  const Verifier trips =
      over_table("bookings.csv", "id,total,paid,balance\nB1,900,900,0\nB2,700,200,500\nB3,400,100,300\n");
  EXPECT_TRUE(must(trips.verify("B1 has been paid in full.")).verified());
  for (const char* claim : {"B2 has been paid in full.", "B2 is fully paid.", "Two bookings have been paid in full.",
                            "Three bookings are fully paid."})
    EXPECT_FALSE(must(trips.verify(claim)).verified()) << claim;
}

TEST(Reading, AYesMayAddressWhomItAnswers) {
  const Verifier shop = over_table("orders.csv", "id,customer,status\nA-1,Kofi Lund,shipped\n");
  const VerifyOptions asked{.context = "Has order A-1 shipped?", .you = "Kofi Lund"};
  EXPECT_EQ(must(check_reply(shop, "Yes, Kofi. Order A-1 has shipped.", asked)).decision, Decision::kSend);
  EXPECT_NE(must(check_reply(shop, "Yes, Madrid. Order A-1 has shipped.", asked)).decision, Decision::kSend);
}

TEST(Reading, AComparisonKeepsItsDirectionWhereTheColumnIsNamedLast) {
  const Verifier people = over_table("population.csv", "country,2014,2015\nAvalon,66,67\nBrasil,80,81\nCoria,46,47\n");
  EXPECT_TRUE(must(people.verify("Avalon was smaller than Brasil in 2015.")).verified());
  EXPECT_FALSE(must(people.verify("Brasil was smaller than Avalon in 2015.")).verified());
}

TEST(Reading, AStatusKeepsTheNegativeThatOpensIt) {
  const Verifier lifts =
      over_table("lifts.csv", "id,status\nL-1,Out of service - door repair\nL-2,Available\nL-3,Available\n");
  EXPECT_TRUE(must(lifts.verify("L-1 is out of service for a door repair.")).verified());
}

TEST(Reading, ADayRangeGivesAStartAndAnEnd) {
  const Verifier hires =
      over_table("hires.csv", "id,start_date,end_date\nH-1,2026-03-05,2026-03-08\nH-2,2026-04-01,2026-04-03\n");
  EXPECT_TRUE(must(hires.verify("H-1 runs March 5–8.")).verified());
  EXPECT_FALSE(must(hires.verify("H-1 runs March 5–9.")).verified());
}

TEST(Reading, NotUntilADayIsOnThatDay) {
  const Verifier names = over_table("domains.csv", "id,expires\nD-1,2097-05-22\nD-2,2097-01-12\n");
  EXPECT_TRUE(must(names.verify("D-1 doesn't expire until May 22, 2097.")).verified());
  EXPECT_FALSE(must(names.verify("D-2 doesn't expire until May 22, 2097.")).verified());
}

TEST(Reading, ANumberAfterItsNounCountsNothing) {
  const Verifier routes = over_table(
      "routes.csv", "route,street,quarter,boardings\n1,Main Street,Q3,400\n1,Main Street,Q4,436\n7,Dock Road,Q4,318\n");
  EXPECT_NE(must(routes.verify("Route 1 Main Street.")).reason, Reason::kContradiction);
}

TEST(Reading, APartOfAnotherNameIsNoShortName) {
  const Verifier trips = over_table(
      "trips.csv", "id,from_station,address\nT-1,Union Plaza,401 West Van Buren Street\nT-2,Dock Gate,9 Mill Lane\n");
  EXPECT_TRUE(must(trips.verify("The from station of T-1 is Union Plaza.")).verified());
  for (const char* claim : {"The from station of T-1 is Union Station.", "T-1 is at the Van Buren."})
    EXPECT_FALSE(must(trips.verify(claim)).verified()) << claim;
}

TEST(Reading, MovingOutIsNotMovingIn) {
  const Verifier lets = over_table("lets.csv", "unit,Move In\nB2,2025-11-01\nB3,2025-06-01\n");
  EXPECT_NE(must(lets.verify("B2 moves out on January 15.")).reason, Reason::kContradiction);
  EXPECT_FALSE(must(lets.verify("B2 moved out on November 1, 2025.")).verified());
}

TEST(Reading, AGuessAtTheColumnAccusesNobody) {
  const Verifier lamps =
      over_table("lamps.csv", "name,price,sale_price\nQuay Lamp,$80,$60\nDune Lamp,$45,$40\nReef Lamp,$30,$25\n");
  EXPECT_NE(must(lamps.verify("The Quay Lamp costs $60.")).reason, Reason::kContradiction);
  EXPECT_EQ(must(lamps.verify("The sale price of the Quay Lamp is $70.")).reason, Reason::kContradiction);
}

TEST(Reading, ACountNeedsWordsForWhatIsCounted) {
  const Verifier homes =
      over_table("homes.csv", "unit,rent,status\nA1,$900,occupied\nA2,$950,vacant\nB1,$990,vacant\n");
  EXPECT_TRUE(must(homes.verify("Two homes are vacant.")).verified());
  for (const std::string_view claim : {"Two homes are ready.", "Three homes are ready.", "Three homes do."}) {
    const Reason reason = must(homes.verify(claim)).reason;
    EXPECT_TRUE(reason != Reason::kNone && reason != Reason::kContradiction) << claim;
  }
}

TEST(Reading, AStatusBeforeANounChoosesTheRows) {
  const Verifier jobs = over_table("jobs.csv", "title,status,openings\nWelder,open,2\nDriver,open,3\nClerk,closed,4\n");
  EXPECT_TRUE(must(jobs.verify("There are two open jobs.")).verified());
  EXPECT_FALSE(must(jobs.verify("There are no open jobs.")).verified());
  EXPECT_FALSE(must(jobs.verify("The open jobs add up to 9 openings.")).verified());
}

TEST(Reading, AColumnMaySayHowOftenAPriceIsDue) {
  const Verifier plans = over_table("plans.csv", "Plan,Price,Billing period\nAlto,$90,yearly\nBasso,$12,monthly\n");
  EXPECT_TRUE(must(plans.verify("The Alto plan costs $90 per year.")).verified());
  EXPECT_FALSE(must(plans.verify("The Alto plan costs $90 a month.")).verified());
}

TEST(Reading, AYearlyAmountThatIsPaidMonthlyIsNoMonthlyAmount) {
  const Verifier policies =
      over_table("policies.csv", "Policy,Annual premium,Payment frequency\nPL-1,$1200,monthly\nPL-2,$800,yearly\n");
  EXPECT_TRUE(must(policies.verify("The annual premium of PL-1 is $1,200.")).verified());
  EXPECT_FALSE(must(policies.verify("The premium of PL-1 is $1,200 a month.")).verified());
}

TEST(Reading, ALabelledNameBelongsToTheRowAbove) {
  const Verifier clinic(must(knowledge::load_from_memory(
      {{"providers.csv", "provider_id,name\nP-1,Edda Voll\nP-2,Ivo Marsh\n"},
       {"appointments.csv", "appointment_id,provider_id,status\nA-1,P-1,confirmed\nA-2,P-2,confirmed\n"}})));
  const auto decision = [&](std::string_view name) {
    return must(check_reply(clinic, fmt::format("Appointment A-1 is confirmed:\n\n- **Provider:** {}", name), {}))
        .decision;
  };
  EXPECT_EQ(decision("Edda Voll"), Decision::kSend);
  EXPECT_EQ(decision("Ivo Marsh"), Decision::kBlock);
}

TEST(Reading, HavingSomeIsNotHavingNone) {
  const Verifier refills =
      over_table("prescriptions.csv", "rx_number,patient,refills_remaining\nRX-1,Edda Voll,0\nRX-2,Ivo Marsh,3\n");
  EXPECT_TRUE(must(refills.verify("RX-1 has no refills left.")).verified());
  EXPECT_EQ(must(refills.verify("RX-1 has refills left.")).reason, Reason::kContradiction);
  EXPECT_EQ(must(refills.verify("RX-2 has no refills left.")).reason, Reason::kContradiction);
}

TEST(Reading, APrepositionMayTurnAYesIntoANo) {
  const Verifier parts = over_table("parts.csv", "name,under warranty,over budget\nZorbo,yes,yes\nQuilp,no,no\n");
  for (const std::string_view said : {"out of warranty", "within budget"}) {
    EXPECT_TRUE(must(parts.verify(fmt::format("Quilp is {}.", said))).verified()) << said;
    EXPECT_EQ(must(parts.verify(fmt::format("Zorbo is {}.", said))).reason, Reason::kContradiction) << said;
  }
}

TEST(Reading, ANumberBeforeTheRowsCountsThem) {
  const Verifier courses =
      over_table("courses.csv", "course,status,enrolled\nPottery,open,7\nWeaving,open,4\nJoinery,full,9\n");
  EXPECT_FALSE(must(courses.verify("Seven courses are open for enrolment.")).verified());
}

TEST(Reading, AVerbChoosesBetweenTwoTimes) {
  const Verifier sailings =
      over_table("sailings.csv", "sailing_id,from,etd,eta\nS1,Vik,09:00,12:15\nS2,Hov,13:00,16:15\n");
  EXPECT_TRUE(must(sailings.verify("S1 arrives at 12:15.")).verified());
  EXPECT_FALSE(must(sailings.verify("S1 leaves Vik at 12:15.")).verified());
}

TEST(Reading, ATableByRegionAddsUpEachRegionsRows) {
  const Verifier sales = over_table("sales_by_region.csv",
                                    "month,region,revenue_usd\n2026-07,Fenland,10\n2026-07,Upland,20\n"
                                    "2026-08,Fenland,30\n2026-08,Upland,45\n");
  EXPECT_TRUE(must(sales.verify("Total revenue in August was $75.")).verified());
  EXPECT_TRUE(must(sales.verify("Fenland accounted for 40% of August revenue.")).verified());
}

TEST(Reading, AYesIsCheckedWhereverItStands) {
  const Verifier lamps = over_table("lamps.csv", "name,price\nQuay Lamp,$80\nDune Lamp,$45\n");
  EXPECT_EQ(must(check_reply(lamps, "It costs $80. Absolutely!", {.context = "Is the Quay Lamp waterproof?"})).decision,
            Decision::kReview);
}

TEST(Reading, ANoBreakSpaceMayFollowAFullStop) {
  const Verifier lamps = over_table("lamps.csv", "name,price\nQuay Lamp,$80\nDune Lamp,$45\n");
  EXPECT_EQ(must(check_reply(lamps, "Hello!\u00A0The Quay Lamp is $80.\u00A0The Dune Lamp is $54.", {})).corrected,
            "Hello!\u00A0The Quay Lamp is $80.\u00A0The Dune Lamp is $45.");
}

TEST(Reading, NamesInAnswerToAQuestionAreNotSentForExisting) {
  const Verifier plans = over_table("plans.csv", "plan,roaming\nAlto Basic,no\nAlto Plus,yes\nAlto Max,yes\n");
  EXPECT_EQ(must(check_reply(plans, "These do:\n\n- Alto Basic\n- Alto Max", {.context = "Which plans have roaming?"}))
                .decision,
            Decision::kReview);
}

}  // namespace
}  // namespace warrant::claims
