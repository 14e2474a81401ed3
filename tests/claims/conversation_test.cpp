#include <map>
#include <random>
#include <string>
#include <string_view>
#include <vector>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "base/text.h"
#include "claims/conversation/inquiry.h"
#include "claims/conversation/setting.h"
#include "claims/conversation/tool_results.h"
#include "knowledge/load.h"
#include "support/results.h"

namespace warrant::claims {
namespace {

using test::must;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

struct Exchange {
  std::string tool;
  std::string arguments;
  std::string result;
};

Json chat_of(const std::vector<Exchange>& exchanges) {
  JsonArray messages;
  for (const auto& [tool, arguments, result] : exchanges) {
    const std::string id = std::to_string(messages.size());
    const JsonObject call{
        {"id", id}, {"type", "function"}, {"function", JsonObject{{"name", tool}, {"arguments", arguments}}}};
    messages.push_back(JsonObject{{"role", "assistant"}, {"content", nullptr}, {"tool_calls", JsonArray(1, call)}});
    messages.push_back(JsonObject{{"role", "tool"}, {"tool_call_id", id}, {"content", result}});
  }
  return messages;
}

ToolResults results_in(const Json& messages) { return results_of(must(read_messages(messages)).calls); }

// Each as "NAME CONTENT", with a ~ after the name of one that is only a part.
std::vector<std::string> files_from(const Json& messages) {
  std::vector<std::string> files;
  for (const auto& file : results_in(messages).files)
    files.push_back(file.name + (file.is_partial ? "~ " : " ") + replace_all(file.bytes, "\"", ""));
  return files;
}

std::vector<std::string> files_after(const std::vector<Exchange>& exchanges) { return files_from(chat_of(exchanges)); }

Result<Inquiry> inquiry_with(const JsonObject& arguments, std::string_view text = "") {
  return Inquiry::open(Verifier(must(knowledge::load({}))), arguments, text);
}

// In each, OK stands for the marks of the result.
const std::vector<std::pair<std::string, std::string>> kConversationForms{
    {R"([{"role":"assistant","function_call":{"name":"get_order","arguments":"{\"id\":7}"}},
         {"role":"function","name":"get_order",OK"content":"{\"total\":5}"}])",
     R"("status":"error",)"},
    {R"({"model":"m","input":[{"type":"reasoning","summary":[]},
         {"type":"function_call","id":"fc","call_id":"c","name":"get_order","arguments":"{\"id\":7}"},
         {"type":"function_call_output",OK"call_id":"c","output":[{"type":"input_text","text":"{\"total\":5}"}]}]})",
     R"("status":"incomplete",)"},
    {R"([{"type":"mcp_call","id":"m","name":"get_order","arguments":"{\"id\":7}",OK"output":"{\"total\":5}"}])",
     R"("error":"no",)"},
    {R"([{"role":"assistant","content":[{"type":"tool_use","id":"t","name":"mcp__shop__get_order","input":{"id":7}}]},
         {"role":"user","content":[{"type":"tool_result","tool_use_id":"t",OK"content":[{"type":"text","text":"{\"total\":5}"}]}]}])",
     R"("is_error":true,)"},
    {R"([{"role":"assistant","content":{"type":"tool_use","id":"t","name":"getOrder","input":{"id":7}}},
         {"role":"user","content":{"type":"tool_result","toolUseId":"t",OK"content":[],"structuredContent":{"total":5}}}])",
     R"("isError":true,)"},
    {R"([{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"orders.get","arguments":{"id":7}}},
         {"jsonrpc":"2.0","id":1,"result":{OK"content":[{"type":"resource","resource":{"uri":"o:7","text":"{\"total\":5}"}}]}}])",
     R"("isError":true,)"},
    {R"([{"name":"get_order","arguments":{"id":7},OK"content":[{"type":"text","text":"{\"data\":{\"total\":5}}"}]}])",
     R"("isError":true,)"},
};

TEST(Conversation, EveryFormGivesTheSameKnowledge) {
  for (const auto& [form, failure] : kConversationForms) {
    SCOPED_TRACE(form);
    EXPECT_THAT(files_from(must(parse_json(replace_all(form, "OK", "")))),
                ElementsAre("order.call1.json~ {id:7,total:5}"));
    const ToolResults failed = results_in(must(parse_json(replace_all(form, "OK", failure))));
    EXPECT_THAT(failed.files, IsEmpty());
    EXPECT_FALSE(failed.actions.at(0).succeeded);
  }
}

TEST(Conversation, ANameAndItsArgumentsSayWhatAResultIsAbout) {
  for (const auto& [exchange, file] : std::vector<std::pair<Exchange, std::string>>{
           {{"get_reservation_details", R"({"reservation_id":"R1"})", R"({"cabin":"economy"})"},
            "reservation.call1.json~ {reservation_id:R1,cabin:economy}"},
           {{"search_direct_flight", R"({"origin":"JFK","date":"2024-05-20"})", R"([{"flight_number":"H1"}])"},
            "flight.call1.json~ [{flight_number:H1,date:2024-05-20}]"},
           {{"search_flights", R"({"date_from":"2024-05-20"})", R"([{"flight_number":"H1"}])"},
            "flight.call1.json~ [{flight_number:H1}]"},
           {{"get_similar_products", R"({"product_id":"P1"})", R"([{"name":"Tent"}])"},
            "product.call1.json~ [{name:Tent}]"},
           {{"list_orders", R"({"customer_id":"C1"})", R"([{"id":1}])"}, "order.call1.json [{id:1,customer_id:C1}]"},
           {{"list_orders", R"({"status":"open"})", R"([{"id":1}])"}, "order.call1.json~ [{id:1}]"},
           {{"list_open_orders", "{}", "[]"}, "order.call1.json~ []"},
           {{"get_order_status", R"({"order_id":"7"})", "shipped"}, "order.call1.json~ {order_id:7,status:shipped}"},
           {{"get_balance", R"({"account_id":"A1"})", "120.5"}, "account.call1.json~ {account_id:A1,balance:120.5}"},
           {{"get_weather", R"({"city":"Oslo","units":"metric"})", R"({"wind":3})"},
            "weather.call1.json~ {city:Oslo,wind:3}"},
           {{"book_flight", R"({"price":1})", R"({"reservation_id":"R2"})"},
            "reservation.call1.json~ {reservation_id:R2}"},
           {{"update_reservation_baggages", R"({"reservation_id":"R1"})", R"({"reservation_id":"R1","bags":2})"},
            "reservation.call1.json~ {reservation_id:R1,bags:2}"},
           {{"get_payment", "{}", R"({"payment_id":"P","status":"failed"})"},
            "payment.call1.json~ {payment_id:P,status:failed}"}}) {
    EXPECT_THAT(files_after({exchange}), ElementsAre(file)) << exchange.tool;
  }
}

TEST(Conversation, ALaterResultReplacesAnEarlierOne) {
  const std::string id = R"({"order_id":"7"})";
  const Exchange seen{"get_order", id, R"({"order_id":"7","status":"open","total":5})"};
  EXPECT_THAT(files_after({seen, {"get_order", id, R"({"order_id":"7","status":"shipped"})"}}),
              ElementsAre("order.call2.json~ {order_id:7,status:shipped}"));
  EXPECT_THAT(files_after({seen, {"cancel_order", id, R"({"success":true,"state":"cancelled"})"}}),
              ElementsAre("order.call2.json~ {order_id:7,total:5,state:cancelled}"));
  EXPECT_THAT(files_after({seen, {"cancel_order", id, "OK"}}), ElementsAre("order.call2.json~ {order_id:7,total:5}"));
  EXPECT_THAT(files_after({seen, {"update_order", id, R"({"status":"ok","quantity":2})"}}),
              ElementsAre("order.call2.json~ {order_id:7,quantity:2}"));
  EXPECT_THAT(files_after({seen, {"cancel_order", id, "Error: too late"}}),
              ElementsAre("order.call1.json~ {order_id:7,status:open,total:5}"));
  const Exchange listed{"list_orders", "{}", R"([{"order_id":"7"},{"order_id":"8"}])"};
  EXPECT_THAT(files_after({listed, seen}),
              ElementsAre("order.call1.json [{order_id:8}]", "order.call2.json {order_id:7,status:open,total:5}"));
  EXPECT_THAT(files_after({listed, {"list_orders", "{}", "[]"}}), ElementsAre("order.call2.json []"));
}

// What the tools and the operator's file say of a few orders, each value once.
class ChangingOrders {
 public:
  explicit ChangingOrders(unsigned seed) : chance_(seed) {}

  std::string list() {
    std::vector<std::string> orders;
    for (int order = 0; order < 4; ++order) {
      if (chance_() % 3 != 0) orders.push_back(record(order));
    }
    return "[" + join(orders, ",") + "]";
  }

  Exchange call() {
    const int order = static_cast<int>(chance_() % 4);
    const std::string id = fmt::format(R"({{"order_id":"A-100{}"}})", order);
    switch (chance_() % 5) {
      case 0:
        return {"search_orders", fmt::format(R"({{"q":{}}})", ++serial_), list()};
      case 1:
        return {"update_order", id, record(order)};
      case 2:
        latest[order].clear();
        return {"update_order", id, "OK"};
      case 3:
        return {"update_order", id, "Error: locked"};
      default:
        return {"get_order", id, record(order)};
    }
  }

  std::map<int, std::vector<std::string>> latest;  // The status and the item of each order.

 private:
  std::string record(int order) {
    ++serial_;
    latest[order] = {fmt::format("step{}", serial_), fmt::format("part{}", serial_)};
    return fmt::format(R"({{"order_id":"A-100{}","status":"step{}","items":[{{"part":"part{}"}}]}})", order, serial_,
                       serial_);
  }

  std::mt19937 chance_;
  int serial_ = 0;
};

TEST(Conversation, OnlyTheLatestWordOnEachThingIsKnown) {
  for (unsigned seed = 0; seed < 25; ++seed) {
    ChangingOrders orders(seed);
    const Verifier verifier(must(knowledge::load_from_memory({{"orders.json", orders.list()}})));
    std::vector<Exchange> exchanges(1 + (seed % 6));
    for (Exchange& exchange : exchanges) exchange = orders.call();
    const Json messages = chat_of(exchanges);
    const knowledge::KnowledgePtr known =
        must(Inquiry::open(verifier, {{"messages", messages}}, "")).verifier.knowledge();
    std::vector<std::string> found;
    for (const knowledge::Relation& relation : known->relations()) {
      if (relation.name != "status" && relation.name != "part") continue;
      for (const auto& fact : known->match({knowledge::kAny, relation.id, knowledge::kAny}))
        found.push_back(known->display(fact.object));
    }
    std::vector<std::string> expected;
    for (const auto& [order, values] : orders.latest) expected.insert(expected.end(), values.begin(), values.end());
    EXPECT_THAT(found, testing::UnorderedElementsAreArray(expected)) << seed << warrant::to_json(messages);
  }
}

TEST(Conversation, OneFlightNumberOnTwoDaysIsTwoFlights) {
  const std::string found = R"([{"flight_number":"H1"}])";
  EXPECT_EQ(files_after({{"search_flights", R"({"date":"2024-05-20"})", found},
                         {"search_flights", R"({"date":"2024-05-21"})", found}})
                .size(),
            2);
}

TEST(Conversation, AFailedCallSupportsNothing) {
  for (const std::string tool : {"get_order", "cancel_order"}) {
    for (const std::string result :
         {"Error: order not found", "KeyError: 7", "Order 7 does not exist", R"({"error":{"code":1}})",
          R"({"order_id":7,"error":"locked"})", R"({"success":false})", R"({"status":404})",
          R"({"detail":"Not found"})", R"("Error: no")", R"({"content":[{"type":"text","text":"x"}],"isError":true})",
          "{'order_id': 7"}) {
      const ToolResults results = results_in(chat_of({{tool, R"({"order_id":7})", result}}));
      EXPECT_THAT(results.files, IsEmpty()) << tool << result;
      EXPECT_FALSE(results.actions.at(0).succeeded) << tool << result;
      EXPECT_THAT(results.set_aside, ElementsAre(HasSubstr(tool)));
    }
  }
}

TEST(Conversation, AChangeSucceededOnlyIfItsResultSaysSo) {
  const auto succeeded = [](std::string result) {
    return results_in(chat_of({{"cancel_order", R"({"order_id":7})", std::move(result)}})).actions.at(0).succeeded;
  };
  for (const char* result : {"", "true", "Order 7 has been cancelled.", R"({"error":null,"cancelled":true})"})
    EXPECT_TRUE(succeeded(result)) << result;
  for (const char* result : {"false", "Order 7 is on its way.", "Order 7 cannot be cancelled.",
                             R"({"cancelled":false})", R"({"status":"denied"})"})
    EXPECT_FALSE(succeeded(result)) << result;
}

TEST(Conversation, AnActionPointsToWhereItsThingWasLastSeen) {
  const ToolResults results = results_in(chat_of({{"cancel_order", R"({"order_id":7,"items":[{"sku":"A"}]})", "done"},
                                                  {"get_order", R"({"order_id":7})", R"({"status":"cancelled"})"},
                                                  {"calculate", R"({"expression":"999"})", "999"}}));
  EXPECT_THAT(results.actions.at(0).arguments, ElementsAre("7", "A"));
  EXPECT_EQ(results.actions.at(0).source, "order.call2.json");
  EXPECT_EQ(results.files.size(), 1);
}

TEST(Conversation, TextIsReadAsATableARecordOrADocument) {
  EXPECT_THAT(files_after({{"list_plans", "{}", "plan,price\nGold,9"},
                           {"get_order", "{}", "Order ID: 7\nStatus: shipped"},
                           {"get_policy", "{}", "Sale items cannot be returned."},
                           {"list_stores", "{}", "```json\n[{\"id\":1}]\n```"}}),
              ElementsAre("plan.call1.csv plan,price\nGold,9", "order.call2.json~ {Order ID:7,Status:shipped}",
                          "policy.call3.md~ Sale items cannot be returned.", "store.call4.json [{id:1}]"));
}

TEST(Conversation, AResultThatCannotBeLoadedIsSetAside) {
  const Json messages =
      chat_of({{"list_visits", "{}", "visit,day\nV1,01/02/2024"}, {"get_order", "{}", R"({"id":7})"}});
  const Inquiry inquiry = must(inquiry_with({{"messages", messages}}));
  EXPECT_THAT(inquiry.set_aside, ElementsAre(HasSubstr("visit.call1.csv")));
  EXPECT_THAT(inquiry.supplied, ElementsAre("order.call2.json"));
  EXPECT_EQ(inquiry.options.actions.at(0).source, "");
  EXPECT_THAT(inquiry_with({{"data", JsonObject{{"visits.csv", "visit,day\nV1,01/02/2024"}}}}).error().message,
              HasSubstr("visits.csv: line 2"));
}

TEST(Conversation, WhatWasSaidIsContextAndNoEvidence) {
  const Json messages = must(parse_json(R"([{"role":"system","content":"Be brief."},{"role":"user","content":"Hi"},
    {"role":"assistant","content":"The Tent costs $5."},{"role":"user","content":[{"type":"text","text":"Sure?"}]},
    {"role":"assistant","content":"One moment."},{"role":"assistant","content":"It is $5."}])"));
  const Inquiry inquiry = must(inquiry_with({{"messages", messages}}, "It is $5."));
  EXPECT_EQ(inquiry.options.context, "Hi\n\nThe Tent costs $5.\n\nOne moment.\n\nSure?");
  EXPECT_EQ(inquiry.verifier.knowledge()->sources().size(), 0);
}

TEST(Conversation, TheSettingReachesTheOptions) {
  const VerifyOptions options = must(inquiry_with({{"now", "3 March 2026"}, {"you", 17}, {"currency", "eur"}})).options;
  EXPECT_EQ(options.now->to_string() + options.you + options.currency, "2026-03-0317EUR");
  EXPECT_GE(must(inquiry_with({})).options.now->day, 1);
}

TEST(Conversation, BadInputsAreNamed) {
  for (const auto& [arguments, cause] : std::vector<std::pair<std::string, std::string>>{
           {R"({"now":"01/02/2026"})", "must be a date"},
           {R"({"now":"2026-03"})", "must be a date"},
           {R"({"currency":"$"})", "code of a known currency"},
           {R"({"you":" "})", "is empty"},
           {R"({"data":[1]})", "from file names"},
           {R"({"data":{"a.csv":1}})", "a.csv"},
           {R"({"data":{"a.exe":"x"}})", "unknown format"},
           {R"({"messages":"hi"})", "must be a list"},
           {R"({"messages":[{"role":"user","content":""},{"text":"x"}]})", "message 2"},
           {R"({"messages":[{"role":"model","parts":[]}]})", "its role"}}) {
    const Result<Inquiry> opened = inquiry_with(must(parse_json(arguments)).as_object());
    EXPECT_THAT(opened ? "" : opened.error().message, HasSubstr(cause)) << arguments;
  }
}

}  // namespace
}  // namespace warrant::claims
