// What an agent costs: memory, lookup and query among few and many, and a protected read against one SHA-256.
#include <malloc.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <mutex>
#include <string>

#include "agents/keeper.h"
#include "agents/system.h"
#include "base/text.h"
#include "measure.h"

namespace warrant::bench {
namespace {

using agents::NodeId;

std::size_t resident_bytes() {
  malloc_trim(0);
  std::size_t pages = 0;
  std::ifstream("/proc/self/statm") >> pages >> pages;
  return pages * static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
}

std::unique_ptr<agents::System> load(std::string text) {
  return must(agents::System::load(lang::tardy::compile(SourceFile("bench.tardy", std::move(text))),
                                   {.program_id = "bench", .knowledge_version = [] { return ""; }}));
}

// The best of several rounds, since other processes can only add time.
template <typename Work>
double nanoseconds_each(int times, Work work) {
  std::vector<double> rounds(7);
  for (double& round : rounds) {
    round = milliseconds_of([&] {
      for (int i = 0; i < times; ++i) work();
    });
  }
  return std::ranges::min(rounds) * 1e6 / times;
}

struct Search {
  double lookup = 0;
  double query = 0;
};

// Every name and every value is a word of its own in the index, which is the worst case.
Search crowd(std::size_t count, std::string_view trust) {
  const std::size_t before = resident_bytes();
  std::string text = "agent Crowd {\nlet minister: Fact = receive(\"Who leads the UK?\")\n";
  std::size_t value_bytes = 0;
  for (std::size_t i = 0; i < count; ++i) {
    text += fmt::format("let v{0}: int = {0} {1}\n", i, trust);
    value_bytes += std::to_string(i).size();
  }
  std::unique_ptr<agents::System> system;
  const double loading = milliseconds_of([&] { system = load(std::move(text += "}")); });
  // A shared page counts as resident only once it has been touched.
  agents::World& world = system->world();
  world.tree.for_each_child(world.tree.child(agents::kRoot, "Crowd"), [&](NodeId id) {
    if (!world.tree[id].is_slot()) must(agents::Keeper(world).inspect(id));
  });
  const std::size_t bytes = (resident_bytes() - before - value_bytes) / count;

  const auto time = [&](agents::Request request, const JsonObject& arguments) {
    return nanoseconds_each(500,
                            [&] { WARRANT_CHECK(!must(system->perform(request, arguments)).reply.contains("ok")); });
  };
  const Search search{time(agents::read_agent, {{"agent", fmt::format("v{}", count / 2)}}),
                      time(agents::query_agents, {{"query", "UK minister"}})};
  fmt::print("{:>9} agents {:<9}  {:4} bytes each, loaded in {:.2f} s; read by name {:.1f} us, query {:.1f} us\n",
             count, trust, bytes, loading / 1000, search.lookup / 1000, search.query / 1000);
  return search;
}

void reads(std::size_t size, std::string_view invariants) {
  const std::string value(size, 'x');
  const auto system = load(fmt::format(
      R"(agent A {1} {{ let verified: str = "{0}" @verified let hardened: str = "{0}" @hardened
                        let sovereign: str = "{0}" @sovereign }})",
      value, invariants));
  agents::World& world = system->world();
  volatile std::uint8_t sink = 0;
  const double hash = nanoseconds_each(10'000, [&] { sink = sha256(value).bytes[0]; });
  fmt::print("{:5} bytes {:<21} SHA-256 {:5.0f} ns", size, invariants, hash);
  for (const std::string name : {"verified", "hardened", "sovereign"}) {
    const NodeId id = world.tree.resolve(agents::kRoot, "A." + name);
    const double read = nanoseconds_each(10'000, [&] {
      const std::scoped_lock lock(world.mutex);
      sink = must(agents::Keeper(world).read(id)).size();
    });
    fmt::print("; {} {:.2f}x", name, read / hash);
  }
  fmt::print("\n");
}

}  // namespace
}  // namespace warrant::bench

// bench_agents [AGENTS [TRUST]]
int main(int argc, char** argv) {
  using namespace warrant;
  for (const std::size_t size : {8, 64, 512, 4096}) bench::reads(size, "");
  bench::reads(64, "@invariant(non_empty)");
  const std::string_view trust = argc > 2 ? argv[2] : "@verified";
  const bench::Search few = bench::crowd(1000, trust);
  const bench::Search many = bench::crowd(parse_integer(argc > 1 ? argv[1] : "").value_or(1'000'000), trust);
  fmt::print("many against few: read by name {:.2f}x, query {:.2f}x\n", many.lookup / few.lookup,
             many.query / few.query);
}
