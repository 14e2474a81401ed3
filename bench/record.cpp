// The cost of the record: a lone call beside a bare fdatasync, 64 callers, the audit, and start-up on a long log.
//
//   bench_record [calls | scale [ENTRIES]] [--folder DIR] [--store URL]
//
// `scale` grows one log to a tenth of ENTRIES (1,000,000) and then to all of them, at under 2 KB each. A log that is
// already in --folder is kept and continued.
#include <fcntl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <numeric>
#include <thread>
#include <vector>

#include "base/random.h"
#include "base/text.h"
#include "broker/broker.h"
#include "broker/credentials.h"
#include "ledger/audit.h"
#include "measure.h"

namespace warrant {
namespace {

using bench::median;
using bench::milliseconds_of;
using bench::must;

double mean(const std::vector<double>& times) { return std::reduce(times.begin(), times.end()) / times.size(); }

// Leaves what a judged claim leaves: a verdict with its evidence, and the version of the knowledge.
broker::ToolTable verdict_tool() {
  const auto knowledge = ledger::Object::of("bench/knowledge", std::string(100000, 'k'));
  broker::ToolTable table;
  table.add({.name = "check_claim",
             .input_schema = {{"type", "object"}, {"properties", {{"claim", {{"type", "string"}}}}}},
             .effect = "Claims.Check",
             .handle = [knowledge](broker::Call& call) -> Result<JsonObject> {
               call.attach("knowledge", knowledge);
               const JsonArray triple{"Summit Tent", "Price", "310 USD"};
               const JsonObject evidence{{"triple", triple}, {"source", "products.csv"}, {"line", 7}};
               const JsonObject part{
                   {"text", call.text("claim")}, {"triple", triple}, {"evidence", JsonArray{evidence}}};
               return JsonObject{{"status", "verified"}, {"confidence", 0.99}, {"parts", JsonArray{part}}};
             }});
  return table;
}

class Service {
 public:
  explicit Service(const ledger::Location& location)
      : broker_(must(broker::Broker::open(must(ledger::Ledger::open(location)), verdict_tool()))),
        caller_(must(broker::mint(broker_->ledger(), {.grants = {{"Claims.Check", "worktree", 1'000'000'000}}}))
                    .credential.caller) {}

  void call() {
    const broker::Request request{"check_claim", {{"claim", fmt::format("The Summit Tent costs ${}.", ++calls_)}}};
    WARRANT_CHECK(must(broker_->call(caller_, request)).ending == broker::Ending::kOk);
  }

  // Returns calls a second.
  double call_from(int callers, std::int64_t total) {
    std::atomic<std::int64_t> left = total;
    return total * 1000 / milliseconds_of([&] {
             std::vector<std::jthread> threads(callers);
             for (auto& thread : threads) {
               thread = std::jthread([&] {
                 while (left-- > 0) call();
               });
             }
           });
  }

  [[nodiscard]] std::int64_t size() const { return must(broker_->ledger().head()).size; }

 private:
  std::unique_ptr<broker::Broker> broker_;
  broker::Caller caller_;
  std::atomic<int> calls_ = 0;
};

void measure_calls(const ledger::Location& location) {
  constexpr int kCalls = 1000;
  Service service(location);
  service.call_from(1, 300);
  const Path probe = location.folder / "probe";
  const FileDescriptor file(::open(probe.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600));
  std::vector<double> calls;
  std::vector<double> syncs;
  const std::string page(4096, 'x');
  for (int i = 0; i < kCalls; ++i) {
    calls.push_back(milliseconds_of([&] { service.call(); }));
    must(write_all(file.get(), page));
    syncs.push_back(milliseconds_of([&] { ::fdatasync(file.get()); }));
  }
  ::unlink(probe.c_str());
  fmt::print("fdatasync of 4 KiB   median {:.3f} ms, mean {:.3f} ms\n", median(syncs), mean(syncs));
  fmt::print("lone call            median {:.3f} ms, mean {:.3f} ms\n", median(calls), mean(calls));
  fmt::print("  beyond the sync    median {:.3f} ms, mean {:.3f} ms (target: at most 0.3)\n",
             median(calls) - median(syncs), mean(calls) - mean(syncs));
  const double crowd = service.call_from(64, 20000);
  fmt::print("64 callers           {:.0f} calls/s, {:.1f} times a lone caller (target: 10,000, or 10 times)\n", crowd,
             crowd * mean(calls) / 1000);
}

// In a process of its own, so that each step has its own peak memory.
template <typename Work>
void in_child(Work work) {
  std::fflush(stdout);
  if (const pid_t child = ::fork(); child != 0) {
    int status = 0;
    WARRANT_CHECK(::waitpid(child, &status, 0) == child && status == 0);
    return;
  }
  work();
  std::fflush(stdout);
  ::_exit(0);
}

void measure_log(const ledger::Location& location) {
  std::vector<double> starts(51);
  for (double& start : starts) {
    std::unique_ptr<broker::Broker> opened;
    start = milliseconds_of([&] { opened = must(broker::Broker::open(must(ledger::Ledger::open(location)), {})); });
  }
  ledger::AuditReport report;
  const double took = milliseconds_of(
      [&] { report = must(ledger::audit(*must(ledger::Ledger::open(location, ledger::Access::kRead)))); });
  WARRANT_CHECK(report.ok());
  rusage usage{};
  ::getrusage(RUSAGE_SELF, &usage);
  fmt::print("{:>9} entries    start-up {:.2f} ms; audit {:.0f} entries/s (target: 50,000), peak memory {} MiB\n",
             report.entries, median(starts), report.entries * 1000 / took, usage.ru_maxrss / 1024);
}

void measure_scale(const ledger::Location& location, std::int64_t entries) {
  for (const std::int64_t size : {entries / 10, entries}) {
    in_child([&] {
      Service service(location);
      service.call_from(64, size - service.size());
    });
    in_child([&] { measure_log(location); });
  }
}

int run(const std::vector<std::string>& words) {
  const auto option = [&](std::string_view name) {
    const auto found = std::ranges::find(words, name);
    return found == words.end() || found + 1 == words.end() ? "" : *(found + 1);
  };
  const Path scratch = std::filesystem::temp_directory_path() / ("warrant-bench-" + random_hex(4));
  const ledger::Location location{option("--folder").empty() ? scratch : Path(option("--folder")), option("--store")};
  if (std::ranges::count(words, "scale") == 0) {
    measure_calls(location);
  } else {
    measure_scale(location, parse_integer(option("scale")).value_or(1'000'000));
  }
  std::filesystem::remove_all(scratch);
  return 0;
}

}  // namespace
}  // namespace warrant

int main(int argc, char** argv) { return warrant::run({argv + 1, argv + argc}); }
