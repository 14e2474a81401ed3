#include "ledger/proof/encoding.h"

#include <algorithm>
#include <array>
#include <utility>

#include <boost/json/monotonic_resource.hpp>
#include <boost/json/parse.hpp>

#include "base/embedded.h"
#include "base/random.h"
#include "base/text.h"

namespace warrant::ledger {
namespace {

constexpr int kSemanticsEpoch = 1;
constexpr std::size_t kSaltSize = 16;

Json parse_into(std::string_view text, boost::json::storage_ptr storage) {
  boost::json::parse_options options;
  options.max_depth = 4 * kJsonDepth.value;
  options.allow_invalid_utf8 = true;  // We wrote it, and its hash says that it is unchanged.
  boost::json::error_code ignored;
  return boost::json::parse(text, ignored, std::move(storage), options);
}

// A JSON object parsed on the stack: an audit reads a few for every entry.
class Fields {
 public:
  explicit Fields(std::string_view text) : value_(parse_into(text, &memory_)) {
    if (!value_.is_object()) value_.emplace_object();
  }

  [[nodiscard]] const JsonObject& object() const { return value_.get_object(); }
  [[nodiscard]] std::string_view text(std::string_view name) const { return string_at(object(), name).value_or(""); }

 private:
  std::array<unsigned char, 8192> buffer_;
  boost::json::monotonic_resource memory_{buffer_.data(), buffer_.size()};
  Json value_;
};

bool is_writer_name(std::string_view name) {
  return std::ranges::all_of(name, [](char c) { return c >= ' ' && c <= '~' && c != '"' && c != '\\'; });
}

// An entry's header has one layout, so reading it takes no parser. A piece that is not where it should be is empty.
class HeaderCursor {
 public:
  explicit HeaderCursor(std::string_view body) : rest_(body) {}

  std::string_view between(std::string_view before, char after) {
    const std::size_t end = rest_.starts_with(before) ? rest_.find(after, before.size()) : std::string_view::npos;
    if (end == std::string_view::npos) return rest_ = {};
    const std::string_view piece = rest_.substr(before.size(), end - before.size());
    rest_.remove_prefix(end + 1);
    return piece;
  }

  [[nodiscard]] std::string_view rest() const { return rest_; }

 private:
  std::string_view rest_;
};

// Hands out an entry's objects in order, each checked against the reference that names it.
class ObjectCursor {
 public:
  explicit ObjectCursor(const std::vector<Object>& objects) : objects_(objects) {}

  Result<const Object*> take(std::string_view role, const std::optional<Digest>& hash, std::string_view kind) {
    if (!hash) return fail("the reference to its {} is malformed", role);
    if (next_ == objects_.size() || objects_[next_].hash != *hash) {
      return fail("its {} {} is missing, and no erasure accounts for it", role, hash->ref());
    }
    const Object& object = objects_[next_++];
    if (object.kind != kind || (object.payload && sha256(*object.payload) != *hash)) {
      return fail("its {} {} has been changed", role, hash->ref());
    }
    return &object;
  }

  Result<const Object*> take_whole(std::string_view role, const std::optional<Digest>& hash, std::string_view kind) {
    const Object* object = WARRANT_TRY(take(role, hash, kind));
    if (!object->payload) return fail("its {} {} is missing, and no erasure accounts for it", role, hash->ref());
    return object;
  }

  [[nodiscard]] bool done() const { return next_ == objects_.size(); }

 private:
  const std::vector<Object>& objects_;
  std::size_t next_ = 0;
};

Invocation read_invocation(const Fields& fields) {
  Invocation invocation{.id = std::string(fields.text("invocationId")),
                        .episode = std::string(fields.text("episodeId")),
                        .tool = std::string(fields.text("skillId")),
                        .status = std::string(fields.text("status")),
                        .time = parse_timestamp(fields.text("time")).value_or(Timestamp()),
                        .credential = std::string(fields.text("credential")),
                        .reference = std::string(fields.text("reference")),
                        .program = std::string(fields.text("program"))};
  if (const JsonObject* policy = object_at(fields.object(), "policy")) invocation.policy = *policy;
  if (const JsonObject* facts = object_at(fields.object(), "facts")) invocation.facts = *facts;
  return invocation;
}

Status take_effects(const JsonArray& refs, ObjectCursor& cursor, Record& record) {
  for (const Json& ref : refs) {
    const auto hash = ref.is_string() ? Digest::from_ref(ref.get_string()) : std::nullopt;
    const Object* effect = WARRANT_TRY(cursor.take_whole("effect record", hash, kEffectKind));
    const Fields fields(*effect->payload);
    WARRANT_TRY(cursor.take("effect request", Digest::from_ref(fields.text("requestRef")), kRequestKind));
    if (const std::string_view result = fields.text("resultRef"); !result.empty()) {
      WARRANT_TRY(cursor.take("effect result", Digest::from_ref(result), kResultKind));
    }
    record.effects.push_back(*effect);
  }
  return {};
}

Status take_attachments(const JsonArray& links, ObjectCursor& cursor, Record& record) {
  for (const Json& link : links) {
    if (!link.is_object()) return fail("its list of attachments is malformed");
    const auto member = [&](std::string_view name) { return string_at(link.get_object(), name).value_or(""); };
    const Object* object =
        WARRANT_TRY(cursor.take("attachment", Digest::from_ref(member("ref")), member("semanticId")));
    record.attachments.push_back({std::string(member("name")), *object});
  }
  return {};
}

}  // namespace

const Digest& this_release() {
  static const Digest release = sha256(fmt::format("warrant {}", version()));
  return release;
}

std::string encode_entry(const Entry& entry) {
  WARRANT_CHECK(is_writer_name(entry.written_by));
  return fmt::format(R"({{"entryIndex":{},"semanticsEpoch":{},"transitionFn":"{}","interpreter":"{}",)"
                     R"("prevEntryHash":"{}","writtenBy":"{}","transitionRef":"{}"}})",
                     entry.index, kSemanticsEpoch, entry.tool_version.ref(), entry.interpreter.ref(),
                     entry.previous.ref(), entry.written_by, entry.invocation.ref());
}

Result<Entry> decode_entry(std::string_view body) {
  HeaderCursor cursor(body);
  const auto index = parse_integer(cursor.between(R"({"entryIndex":)", ','));
  const auto epoch = parse_integer(cursor.between(R"("semanticsEpoch":)", ','));
  const auto tool_version = Digest::from_ref(cursor.between(R"("transitionFn":")", '"'));
  const auto interpreter = Digest::from_ref(cursor.between(R"(,"interpreter":")", '"'));
  const auto previous = Digest::from_ref(cursor.between(R"(,"prevEntryHash":")", '"'));
  const std::string_view written_by = cursor.between(R"(,"writtenBy":")", '"');
  const auto invocation = Digest::from_ref(cursor.between(R"(,"transitionRef":")", '"'));
  if (!index || *index < 0 || epoch != kSemanticsEpoch || !tool_version || !interpreter || !previous || !invocation ||
      !is_writer_name(written_by) || cursor.rest() != "}") {
    return fail("its header is malformed");
  }
  return Entry{.index = static_cast<Index>(*index),
               .tool_version = *tool_version,
               .interpreter = *interpreter,
               .previous = *previous,
               .written_by = std::string(written_by),
               .invocation = *invocation,
               .hash = sha256(body)};
}

std::string encode_invocation(const Invocation& invocation, const Draft& draft) {
  boost::json::monotonic_resource memory(4096);
  JsonObject record(20, &memory);
  record["invocationId"] = invocation.id;
  record["episodeId"] = invocation.episode;
  record["skillId"] = invocation.tool;
  record["transitionFn"] = draft.tool_version.ref();
  record["interpreter"] = this_release().ref();
  record["semanticsEpoch"] = kSemanticsEpoch;
  record["input"] = draft.input.ref();
  record["output"] = draft.output.ref();
  record["plan"] = draft.plan.ref();
  JsonArray& effects = record["effects"].emplace_array();
  for (const Object& object : draft.effects) {
    if (object.kind == kEffectKind) effects.emplace_back(object.ref());
  }
  JsonArray& attachments = record["attachments"].emplace_array();
  for (const auto& [name, object] : draft.attachments) {
    attachments.push_back({{"name", name}, {"semanticId", object.kind}, {"ref", object.ref()}});
  }
  record["time"] = format_timestamp(invocation.time);
  record["status"] = invocation.status;
  record["credential"] = invocation.credential;
  record["reference"] = invocation.reference;
  record["program"] = invocation.program;
  record["policy"] = invocation.policy;
  record["facts"] = invocation.facts;
  record["salt"] = random_hex(kSaltSize);
  return to_json(record);
}

Result<Record> decode_record(Entry entry, std::vector<Object> objects) {
  Record record{.entry = std::move(entry), .objects = std::move(objects)};
  ObjectCursor cursor(record.objects);
  const Fields fields(
      *WARRANT_TRY(cursor.take_whole("invocation record", record.entry.invocation, kInvocationKind))->payload);
  record.invocation = read_invocation(fields);
  record.input = *WARRANT_TRY(cursor.take("input", Digest::from_ref(fields.text("input")), kInputKind));
  record.output = *WARRANT_TRY(cursor.take("output", Digest::from_ref(fields.text("output")), kOutputKind));
  record.plan = *WARRANT_TRY(cursor.take("plan", Digest::from_ref(fields.text("plan")), kPlanKind));
  if (const JsonArray* refs = array_at(fields.object(), "effects")) WARRANT_TRY(take_effects(*refs, cursor, record));
  if (const JsonArray* links = array_at(fields.object(), "attachments")) {
    WARRANT_TRY(take_attachments(*links, cursor, record));
  }
  if (!cursor.done()) return fail("it holds an object that it does not name");
  return record;
}

Result<JsonObject> parse_stored_json(std::string_view payload) {
  Json value = parse_into(payload, {});
  if (!value.is_object()) return fail("the object does not hold a JSON object");
  return std::move(value.get_object());
}

}  // namespace warrant::ledger
