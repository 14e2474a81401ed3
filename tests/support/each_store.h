// A fixture that runs a test once on SQLite and once on a real PostgreSQL server.
#pragma once

#include <memory>
#include <string>

#include "ledger/ledger.h"
#include "support/postgresql.h"
#include "support/results.h"
#include "support/scratch.h"

namespace warrant::test {

// One for all the tests of a process.
inline PostgresqlServer& shared_postgresql() {
  static PostgresqlServer server;
  return server;
}

class EachStore : public testing::TestWithParam<std::string> {
 protected:
  // Each call stands for another process.
  [[nodiscard]] std::shared_ptr<ledger::Ledger> open(ledger::Access access = ledger::Access::kCreate) const {
    return must(ledger::Ledger::open(location, access));
  }

  Scratch scratch;
  ledger::Location location{scratch / "state", GetParam() == "postgresql" ? shared_postgresql().new_database() : ""};
};

}  // namespace warrant::test

#define WARRANT_ON_EACH_STORE(fixture)                                           \
  INSTANTIATE_TEST_SUITE_P(On, fixture, testing::Values("sqlite", "postgresql"), \
                           [](const auto& store) { return store.param; })
