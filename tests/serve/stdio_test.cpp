// What takes a tool of the test's own to provoke. tests/clients/stdio.test.mjs has the rest.
#include "serve/mcp/stdio.h"

#include <fcntl.h>

#include "base/text.h"
#include "serve/limits.h"
#include "support/results.h"
#include "support/scratch.h"

namespace warrant::serve {
namespace {

using test::must;
using testing::HasSubstr;

// The line that answers a call whose result holds so many bytes.
std::string answer_with_result_of(std::size_t bytes) {
  const test::Scratch scratch;
  broker::ToolTable table;
  table.add({.name = "fill",
             .input_schema = {{"type", "object"}},
             .open = true,
             .handle = [bytes](broker::Call&) -> Result<JsonObject> {
               return JsonObject{{"text", std::string(bytes, 'a')}};
             }});
  const auto door = must(broker::Broker::open(must(ledger::Ledger::open({scratch / "state"})), std::move(table)));
  const EventLog log(LogLevel::kError, LogFormat::kText);
  Gateway gateway(*door, log);
  const Path asked = scratch.write("in", R"({"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"fill"}})");
  const FileDescriptor input(::open(asked.c_str(), O_RDONLY | O_CLOEXEC));
  const FileDescriptor output(::open(scratch.write("out", "").c_str(), O_WRONLY | O_CLOEXEC));
  must(serve_stdio(gateway, "", {input.get(), output.get(), -1}));
  return scratch.read("out");
}

// A result holds its data twice.
TEST(Stdio, SendsNoLineThatWouldMakeAClientHangUp) {
  const std::size_t half = kStdioReplySize.value / 2;
  EXPECT_GT(answer_with_result_of(half - kKiB).size(), kStdioReplySize.value - 2 * kKiB);
  EXPECT_THAT(answer_with_result_of(half).substr(0, 300),
              testing::AllOf(HasSubstr(R"("id":1,"error")"), HasSubstr("was made and recorded"),
                             HasSubstr("stdio-reply-size")));
}

}  // namespace
}  // namespace warrant::serve
