// send_message and read_inbox. An inbox is the program's own messages, then a ring of rows in the
// store, so a message is delivered once, also across restarts and daemons.
#include <algorithm>
#include <span>
#include <utility>

#include "agents/limits.h"
#include "agents/operations/conversation.h"
#include "agents/operations/describe.h"
#include "agents/operations/operations.h"
#include "base/text.h"
#include "base/unicode.h"
#include "lang/tardy/limits.h"

namespace warrant::agents {
namespace {

constexpr std::string_view kInboxSpace = "inbox";

JsonObject message_json(const World& world, const Message& message, NodeId to) {
  const Tree& tree = world.tree;
  const bool from_client = message.from == kNoNode;
  return {{"from", from_client ? "client" : tree.handle(message.from)},
          {"from_id", from_client ? "" : tree.uuid(message.from)},
          {"to", tree.handle(to)},
          {"to_id", tree.uuid(to)},
          {"payload_type", wire_name(message.payload_type)},
          {"payload", native_value(message.payload_type, message.payload)},
          {"hash", message.hash.hex()},
          {"sent_at", format_timestamp(message.sent_at)},
          {"provenance", from_client ? JsonObject{{"chain", JsonArray()}} : provenance_of(world, message.origin)}};
}

class Inbox {
 public:
  static Result<Inbox> open(Operation& operation, NodeId owner) {
    Inbox inbox(operation, owner);
    const auto row = WARRANT_TRY(operation.world.row(kInboxSpace, operation.world.key(owner)));
    if (!row) return inbox;
    const JsonObject head = WARRANT_TRY(parse_row(*row));
    inbox.version_ = row->version;
    inbox.first_ = integer_at(head, "first").value_or(0);
    inbox.next_ = integer_at(head, "next").value_or(0);
    // A changed program's messages are new ones.
    if (string_at(head, "opening") == inbox.opening_hash()) inbox.opened_ = integer_at(head, "opened").value_or(0);
    return inbox;
  }

  [[nodiscard]] std::size_t size() const { return opening_.size() - opened_ + next_ - first_; }

  void push(JsonObject message) {
    operation_.put(kInboxSpace, key(next_++), std::move(message));
    save();
  }

  // Passes over messages that have been erased.
  Result<std::optional<JsonObject>> pop() {
    if (size() == 0) return std::optional<JsonObject>();
    std::optional<JsonObject> message;
    if (opened_ < opening_.size()) message = message_json(operation_.world, opening_[opened_++], owner_);
    for (; !message && first_ < next_; ++first_) {
      const auto row = WARRANT_TRY(operation_.world.row(kInboxSpace, key(first_)));
      if (row && !row->erased) message = WARRANT_TRY(parse_row(*row));
      operation_.put({.space = std::string(kInboxSpace), .key = key(first_), .expected = row ? row->version : 0});
    }
    save();
    if (message) message->erase("format");
    return message;
  }

 private:
  Inbox(Operation& operation, NodeId owner) : operation_(operation), owner_(owner) {
    const auto found = operation.world.opening_messages.find(owner);
    if (found != operation.world.opening_messages.end()) opening_ = found->second;
  }

  [[nodiscard]] std::string key(std::uint64_t number) const {
    return fmt::format("{}\n{}", operation_.world.key(owner_), number % kInboxSize.value);
  }

  [[nodiscard]] std::string opening_hash() const {
    Sha256 hash;
    for (const Message& message : opening_) hash.update(message.hash.view());
    return hash.finish().hex();
  }

  void save() {
    const JsonObject head{
        {"format", kRowFormat}, {"first", first_}, {"next", next_}, {"opening", opening_hash()}, {"opened", opened_}};
    operation_.put({std::string(kInboxSpace), operation_.world.key(owner_), to_json(head), version_});
  }

  Operation& operation_;
  NodeId owner_;
  std::span<const Message> opening_;
  std::size_t opened_ = 0;
  std::uint64_t first_ = 0;
  std::uint64_t next_ = 0;
  std::uint64_t version_ = 0;
};

Result<NodeId> sender_of(Operation& operation) {
  if (operation.text("agent_from").empty()) return kNoNode;
  const Result<NodeId> from = operation.find(operation.text("agent_from"));
  if (!from && from.error().code == kRefused) {
    return refuse("{} (leave out agent_from to speak as yourself)", from.error().message);
  }
  const NodeId id = WARRANT_TRY(from);
  if (operation.tree[id].type == Type::kError) return refuse("an error agent only answers");
  if (operation.tree[id].state == State::kDead) return refuse("`{}` is dead", operation.tree.path(id));
  WARRANT_TRY(operation.act_as(id));
  return id;
}

// The nearest agent of that name up the sender's scope chain, or else the only one.
Result<NodeId> recipient_of(Operation& operation, NodeId from) {
  const Tree& tree = operation.tree;
  const NodeId near = from == kNoNode ? kNoNode : tree.resolve(from, trim(operation.text("agent_to")));
  const NodeId to =
      WARRANT_TRY(operation.find(near == kNoNode ? std::string(operation.text("agent_to")) : tree.path(near)));
  if (from != kNoNode && !tree.sees(from, to)) {
    return operation.fail_on(from, "send_failed",
                             fmt::format("`{}` is in a VM, which cannot reach what is outside it", tree.path(from)));
  }
  return to;
}

Status screen(Operation& operation, NodeId party, const std::string& payload) {
  if (party == kNoNode || operation.tree[party].type == Type::kError) return {};
  const lang::tardy::Semantics& semantics = *operation.tree[party].scope->semantics;
  if (semantics.skip_for_internal_routing) return {};
  const claims::Verdict verdict = WARRANT_TRY(operation.judge({.claim = payload, .policy = semantics.policy}));
  if (verdict.verified()) return {};
  return operation.fail_on(party, "send_failed", fmt::format("the message was rejected as {}", objection(verdict)));
}

// What a value or an error says for itself, whatever it is asked.
std::string answer_from(const JsonObject& read) {
  const JsonObject& provenance = *object_at(read, "provenance");
  const auto field = [](const JsonObject& object, std::string_view name) {
    return string_at(object, name).value_or("");
  };
  if (const JsonObject* error = object_at(read, "error")) {
    return fmt::format(
        "I am an error. The operation was {}, on `{}`, at {}: {} The chain of ids is {}.", field(*error, "operation"),
        field(*error, "agent"), field(provenance, "created_at"),
        fmt::format("{}{}", field(*error, "message"), field(*error, "message").ends_with('.') ? "" : "."),
        join(strings_at(*error, "chain"), " > "));
  }
  if (bool_at(read, "pending") == true) {
    return fmt::format("I am `{}`, a pending slot that will freeze at the trust {}. My question is: {}",
                       field(read, "path"), field(read, "declared_trust"), field(read, "prompt"));
  }
  return fmt::format(
      "I am `{}`, of type {}, and my value is {}. My trust is {} and my strength {}. I date from {} ({}).",
      field(read, "path"), field(read, "type"), to_json(read.at("value")), field(read, "trust"),
      field(read, "strength"), field(provenance, "created_at"), field(provenance, "reason"));
}

}  // namespace

Result<JsonObject> send_message(Operation& operation) {
  const Tree& tree = operation.tree;
  const std::string payload(operation.text("payload"));
  if (!is_valid_utf8(payload)) return refuse("the payload is not UTF-8 text");
  const NodeId from = WARRANT_TRY(sender_of(operation));
  NodeId to = WARRANT_TRY(recipient_of(operation, from));
  if (const Status size = lang::tardy::kPayloadSize.check(payload.size()); !size) {
    return operation.fail_on(to, "send_failed", size.error().message);
  }
  for (const NodeId party : {from, to}) WARRANT_TRY(screen(operation, party, payload));
  // An error agent may have gone while the message was being judged.
  if (tree[to].type == Type::kError) to = WARRANT_TRY(recipient_of(operation, from));

  JsonObject message = message_json(
      operation.world, {from, from, Type::kStr, payload, sha256(payload), operation.world.options.clock()}, to);
  message["provenance"].get_object()["credential"] = operation.client.credential;
  JsonObject reply{{"status", "sent"}, {"message", message}};
  std::vector<Turn> turns{{"user", payload, std::string(message["from"].get_string())}};
  if (tree[to].type != Type::kAgent) {
    turns.push_back({"agent", answer_from(WARRANT_TRY(full_read(operation, to)))});
    reply["reply"] = turns.back().content;
  }
  if (tree[to].type != Type::kError) {
    Inbox inbox = WARRANT_TRY(Inbox::open(operation, to));
    if (const Status room = kInboxSize.check(inbox.size() + 1); !room) {
      return operation.fail_on(to, "send_failed",
                               fmt::format("the inbox of `{}` is full: {}", tree.path(to), room.error().message));
    }
    inbox.push(std::move(message));
  }
  WARRANT_TRY(converse(operation, to, turns));
  reply["provenance"] = provenance_of(operation.world, to);
  return reply;
}

Result<JsonObject> read_inbox(Operation& operation) {
  const NodeId owner = WARRANT_TRY(operation.find(operation.text("agent")));
  WARRANT_TRY(operation.act_as(owner));
  Inbox inbox = WARRANT_TRY(Inbox::open(operation, owner));
  const std::optional<JsonObject> message = WARRANT_TRY(inbox.pop());
  return JsonObject{{"agent", operation.tree.handle(owner)},
                    {"message", message ? Json(*message) : Json()},
                    {"remaining", inbox.size()},
                    {"provenance", provenance_of(operation.world, owner)}};
}

}  // namespace warrant::agents
