#include "ledger/store/postgresql_connection.h"

#include <libpq-fe.h>

#include <array>
#include <optional>
#include <utility>

#include "base/text.h"
#include "ledger/limits.h"
#include "os/shared_library.h"

// clang-format off
#define WARRANT_LIBPQ_FUNCTIONS(X) \
  X(PQclear) X(PQconnectdbParams) X(PQconninfoFree) X(PQconninfoParse) X(PQconsumeInput) X(PQenterPipelineMode) \
  X(PQerrorMessage) X(PQexec) X(PQfinish) X(PQgetResult) X(PQgetisnull) X(PQgetlength) X(PQgetvalue) X(PQntuples) \
  X(PQpipelineSync) X(PQresultErrorField) X(PQresultStatus) X(PQsendPrepare) X(PQsendQueryPrepared) \
  X(PQsetNoticeProcessor) X(PQstatus)
// clang-format on

namespace warrant::ledger {

struct Libpq {
// NOLINTNEXTLINE(bugprone-macro-parentheses): `name` is being declared.
#define WARRANT_DECLARE(name) decltype(&::name) name = nullptr;
  WARRANT_LIBPQ_FUNCTIONS(WARRANT_DECLARE)
#undef WARRANT_DECLARE
};

namespace {

// Bounds what libpq holds of answers that nobody has read yet.
constexpr std::size_t kPipelineDepth = 4096;
// The advisory lock that makes one log of many writers. Named locks have keys that are not negative.
constexpr std::string_view kTakeWriteLock = "SELECT pg_advisory_xact_lock(-7644)";

Result<Libpq> load_libpq() {
  const auto library = WARRANT_TRY(os::SharedLibrary::open({"libpq.so.5"}, "libpq5"));
  Libpq pq;
#define WARRANT_BIND(name) WARRANT_TRY(library.bind(pq.name, #name));
  WARRANT_LIBPQ_FUNCTIONS(WARRANT_BIND)
#undef WARRANT_BIND
  return pq;
}

Result<const Libpq*> libpq() {
  static const Result<Libpq> loaded = load_libpq();
  if (!loaded) return fail(loaded.error());
  return &*loaded;
}

using Answer = std::unique_ptr<PGresult, decltype(&PQclear)>;

// Answers come in binary form, in which integers of every width, and booleans, are big-endian.
class AnswerRow final : public Row {
 public:
  AnswerRow(const Libpq& pq, const PGresult* answer, int row) : pq_(pq), answer_(answer), row_(row) {}

  [[nodiscard]] bool null(int column) const override { return pq_.PQgetisnull(answer_, row_, column) != 0; }
  [[nodiscard]] std::int64_t integer(int column) const override {
    std::uint64_t value = 0;
    for (const unsigned char byte : bytes(column)) value = (value << 8U) | byte;
    return static_cast<std::int64_t>(value);
  }
  [[nodiscard]] std::string_view bytes(int column) const override {
    return {pq_.PQgetvalue(answer_, row_, column), static_cast<std::size_t>(pq_.PQgetlength(answer_, row_, column))};
  }

 private:
  const Libpq& pq_;
  const PGresult* answer_;
  int row_;
};

// The server infers each parameter's type. Integers go as text, so that their width does not matter.
struct WireParams {
  explicit WireParams(const Params& params) {
    digits.reserve(params.size());
    for (const Param& param : params) std::visit([this](const auto& value) { add(value); }, param);
  }

  void add(std::monostate /*null*/) { push(nullptr, 0, 1); }
  void add(std::int64_t value) { push(digits.emplace_back(std::to_string(value)).c_str(), 0, 0); }
  void add(std::string_view text) { push(text.empty() ? "" : text.data(), text.size(), 1); }
  void add(Bytes bytes) { add(bytes.data); }
  void add(Content content) { add(content.data); }
  void push(const char* value, std::size_t length, int format) {
    values.push_back(value);
    lengths.push_back(static_cast<int>(length));
    formats.push_back(format);
  }

  std::vector<std::string> digits;
  std::vector<const char*> values;
  std::vector<int> lengths;
  std::vector<int> formats;
};

}  // namespace

Result<ServerAddress> ServerAddress::parse(const std::string& url) {
  const Libpq& pq = *WARRANT_TRY(libpq());
  // libpq's own complaint would quote the URL, password and all.
  const std::unique_ptr<PQconninfoOption, decltype(&PQconninfoFree)> options(pq.PQconninfoParse(url.c_str(), nullptr),
                                                                             pq.PQconninfoFree);
  ServerAddress address{.url = url};
  std::map<std::string, std::string> parts;
  for (const PQconninfoOption* option = options.get(); option != nullptr && option->keyword != nullptr; ++option) {
    if (option->val == nullptr || *option->val == '\0') continue;
    parts[option->keyword] = option->val;
  }
  // An @ or / that was left bare in a password pushes the rest of it into the other parts, which messages show.
  const bool spilled = contains(parts["host"] + parts["port"] + parts["dbname"], "@");
  if (!options || spilled) {
    return fail(
        "the store's URL is malformed; write postgresql://USER@HOST:PORT/DATABASE, and put the password in "
        "PGPASSWORD or ~/.pgpass, or percent-encode it");
  }
  address.name = fmt::format("postgresql://{}{}{}{}{}/{}", parts["user"], parts["user"].empty() ? "" : "@",
                             parts["host"], parts["port"].empty() ? "" : ":", parts["port"], parts["dbname"]);
  return address;
}

Result<std::unique_ptr<PostgresqlConnection>> PostgresqlConnection::open(const ServerAddress& address) {
  const Libpq& pq = *WARRANT_TRY(libpq());
  auto self = std::make_unique<PostgresqlConnection>(pq, address);
  // The URL comes last, so it overrides these. Without the time-outs a server that vanishes would hang every call.
  const std::array<const char*, 8> names{"connect_timeout",
                                         "keepalives_idle",
                                         "keepalives_interval",
                                         "tcp_user_timeout",
                                         "fallback_application_name",
                                         "client_encoding",
                                         "dbname",
                                         nullptr};
  const std::array<const char*, 8> values{"5", "10", "5", "20000", "warrant", "UTF8", address.url.c_str(), nullptr};
  self->connection_ = pq.PQconnectdbParams(names.data(), values.data(), 1);
  if (pq.PQstatus(self->connection_) != CONNECTION_OK) {
    return self->failure("cannot connect to", pq.PQerrorMessage(self->connection_));
  }
  pq.PQsetNoticeProcessor(self->connection_, [](void*, const char*) {}, nullptr);
  // A stronger synchronous_commit than "on" is kept. The keep-alives free the locks of a daemon whose machine has died.
  const std::string settings = fmt::format(
      "SET lock_timeout = '{}s'; SET tcp_keepalives_idle = 10; SET tcp_keepalives_interval = 5;"
      "SET tcp_keepalives_count = 3; SET jit = off; SET enable_seqscan = off;"
      "SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off'",
      kStoreWait.value);
  const Answer answer(pq.PQexec(self->connection_, settings.c_str()), pq.PQclear);
  if (pq.PQresultStatus(answer.get()) != PGRES_TUPLES_OK || pq.PQenterPipelineMode(self->connection_) == 0) {
    return self->lose();
  }
  return self;
}

PostgresqlConnection::~PostgresqlConnection() { pq_.PQfinish(connection_); }

Failure PostgresqlConnection::failure(std::string_view what, std::string_view reason) const {
  return fail("{} {}: {}", what, address_.name, join(split_words(reason), " "));
}

Failure PostgresqlConnection::lose() {
  broken_ = true;
  return failure("lost the connection to", pq_.PQerrorMessage(connection_));
}

Status PostgresqlConnection::send(std::string_view sql, const Params& params) {
  if (broken_) return lose();
  auto statement = statements_.find(sql);
  if (statement == statements_.end()) {
    statement = statements_.emplace(sql, fmt::format("s{}", ++prepared_)).first;
    if (pq_.PQsendPrepare(connection_, statement->second.c_str(), statement->first.c_str(), 0, nullptr) == 0)
      return lose();
    ++unanswered_;
  }
  const WireParams wire(params);
  if (pq_.PQsendQueryPrepared(connection_, statement->second.c_str(), static_cast<int>(params.size()),
                              wire.values.data(), wire.lengths.data(), wire.formats.data(), 1) == 0) {
    return lose();
  }
  ++unanswered_;
  return {};
}

Status PostgresqlConnection::receive(const RowVisitor& visit) {
  if (pq_.PQpipelineSync(connection_) == 0) return lose();
  const auto next = [&] { return Answer(pq_.PQgetResult(connection_), pq_.PQclear); };
  for (; unanswered_ > 0; --unanswered_) {
    const Answer answer = next();
    const ExecStatusType status = pq_.PQresultStatus(answer.get());
    if (status != PGRES_COMMAND_OK && status != PGRES_TUPLES_OK) {
      // Errors are rare, and leave it unclear which statements were prepared, so the connection is not used again.
      const char* reason = pq_.PQresultErrorField(answer.get(), PG_DIAG_MESSAGE_PRIMARY);
      if (reason == nullptr) return lose();
      broken_ = true;
      return failure("cannot use", reason);
    }
    for (int row = 0; unanswered_ == 1 && row < pq_.PQntuples(answer.get()); ++row)
      visit(AnswerRow(pq_, answer.get(), row));
    if (next() != nullptr) return lose();
  }
  if (pq_.PQresultStatus(next().get()) != PGRES_PIPELINE_SYNC) return lose();
  return {};
}

Status PostgresqlConnection::query(std::string_view sql, const Params& params, const RowVisitor& visit) {
  WARRANT_TRY(send(sql, params));
  return receive(visit);
}

Status PostgresqlConnection::execute(std::string_view sql, const Params& params) {
  WARRANT_TRY(send(sql, params));
  return unanswered_ < kPipelineDepth ? Status() : receive([](const Row&) {});
}

Status PostgresqlConnection::begin(Purpose purpose) {
  in_transaction_ = true;
  if (purpose == Purpose::kRead) return send("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY", {});
  // Each statement after the lock must see what the previous writer committed, whatever the server's default.
  WARRANT_TRY(send("BEGIN ISOLATION LEVEL READ COMMITTED", {}));
  return send(kTakeWriteLock, {});
}

Status PostgresqlConnection::commit() {
  if (Status committed = query("COMMIT", {}, [](const Row&) {}); !committed) {
    return fail_with(kCommitUnknown, "{}", committed.error().message);
  }
  in_transaction_ = false;
  return {};
}

void PostgresqlConnection::rollback() {
  if (std::exchange(in_transaction_, false) && !broken_) std::ignore = query("ROLLBACK", {}, [](const Row&) {});
  // Closing is the only way left to end the transaction, and with it the write lock.
  if (broken_) pq_.PQfinish(std::exchange(connection_, nullptr));
}

// A server that has shut down has sent a farewell and then closed the socket: two reads.
bool PostgresqlConnection::usable() {
  for (int read = 0; read < 2 && !broken_; ++read) broken_ = pq_.PQconsumeInput(connection_) == 0;
  return !broken_;
}

}  // namespace warrant::ledger
