#include "ledger/proof/encoding.h"

#include <algorithm>
#include <utility>

#include <boost/json/parse.hpp>

#include "base/embedded.h"
#include "base/random.h"
#include "ledger/proof/layout.h"

namespace warrant::ledger {
namespace {

constexpr std::string_view kSemanticsEpoch = "1";
constexpr std::size_t kSaltSize = 16;

// Hands out an entry's objects in order, each checked against the reference that names it.
class ObjectCursor {
 public:
  ObjectCursor(const std::vector<Object>& objects, std::uint32_t hashed) : objects_(objects), hashed_(hashed) {}

  Result<const Object*> take(std::string_view role, const std::optional<Digest>& hash, std::string_view kind) {
    if (!hash) return fail("the reference to its {} is malformed", role);
    const bool hashed = (std::exchange(hashed_, hashed_ >> 1U) & 1U) != 0;
    if (next_ == objects_.size() || (objects_[next_].hash != *hash && !hashed)) {
      return fail("its {} {} is missing, and no erasure accounts for it", role, hash->ref());
    }
    const Object& object = objects_[next_++];
    if (object.kind != kind || (object.payload && (hashed ? object.hash : sha256(*object.payload)) != *hash)) {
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
  std::uint32_t hashed_;
  std::size_t next_ = 0;
};

Status take_effect(const std::optional<Digest>& hash, ObjectCursor& cursor, Record& record) {
  const Object* effect = WARRANT_TRY(cursor.take_whole("effect record", hash, kEffectKind));
  // The two refs come last.
  const std::string_view payload = *effect->payload;
  LayoutReader refs(payload.substr(std::min(payload.rfind(R"(,"requestRef":)"), payload.size())));
  WARRANT_TRY(cursor.take("effect request", refs.ref(R"(,"requestRef":)"), kRequestKind));
  if (!refs.skip(R"(,"resultRef":"")"))
    WARRANT_TRY(cursor.take("effect result", refs.ref(R"(,"resultRef":)"), kResultKind));
  record.effects.push_back(*effect);
  return {};
}

Status take_links(LayoutReader& in, ObjectCursor& cursor, Record& record) {
  record.input = *WARRANT_TRY(cursor.take("input", in.ref(R"(,"input":)"), kInputKind));
  record.output = *WARRANT_TRY(cursor.take("output", in.ref(R"(,"output":)"), kOutputKind));
  record.plan = *WARRANT_TRY(cursor.take("plan", in.ref(R"(,"plan":)"), kPlanKind));
  in.expect(R"(,"effects":[)");
  for (std::string_view comma; !in.skip("]"); comma = ",") WARRANT_TRY(take_effect(in.ref(comma), cursor, record));
  in.expect(R"(,"attachments":[)");
  for (std::string_view comma; !in.skip("]"); comma = ",") {
    in.expect(comma);
    std::string name = in.text(R"({"name":)");
    const std::string kind = in.text(R"(,"semanticId":)");
    const Object* object = WARRANT_TRY(cursor.take("attachment", in.ref(R"(,"ref":)"), kind));
    in.expect("}");
    record.attachments.push_back({std::move(name), *object});
  }
  return cursor.done() ? Status() : fail("it holds an object that it does not name");
}

}  // namespace

const Object& this_release() {
  static const Object release = Object::of("warrant/release/v1", fmt::format("warrant {}", version()));
  return release;
}

std::string encode_entry(const Entry& entry) {
  LayoutWriter out;
  out.raw(R"({"entryIndex":)", std::to_string(entry.index));
  out.raw(R"(,"semanticsEpoch":)", kSemanticsEpoch);
  out.ref(R"(,"transitionFn":)", entry.tool_version);
  out.ref(R"(,"interpreter":)", entry.interpreter);
  out.ref(R"(,"prevEntryHash":)", entry.previous);
  out.text(R"(,"writtenBy":)", entry.written_by);
  out.ref(R"(,"transitionRef":)", entry.invocation);
  return std::move(out).close();
}

Result<Entry> decode_entry(std::string_view body) {
  LayoutReader in(body);
  Entry entry{.index = in.count(R"({"entryIndex":)"), .hash = sha256(body)};
  in.expect(R"(,"semanticsEpoch":)");
  in.expect(kSemanticsEpoch);
  entry.tool_version = in.ref(R"(,"transitionFn":)").value_or(Digest());
  entry.interpreter = in.ref(R"(,"interpreter":)").value_or(Digest());
  entry.previous = in.ref(R"(,"prevEntryHash":)").value_or(Digest());
  entry.written_by = in.text(R"(,"writtenBy":)");
  entry.invocation = in.ref(R"(,"transitionRef":)").value_or(Digest());
  if (!in.closes()) return fail("its header is malformed");
  return entry;
}

std::string encode_effect(const Effect& effect, const Digest& request, const Digest& result) {
  const bool allowed = effect.denial.empty();
  LayoutWriter out;
  out.text(R"({"effect":)", effect.name);
  out.text(R"(,"scope":)", effect.scope);
  out.raw(R"(,"cost":)", std::to_string(effect.cost));
  out.raw(R"(,"budgetBefore":)", std::to_string(effect.budget_before));
  out.raw(R"(,"budgetAfter":)", std::to_string(effect.budget_after));
  out.raw(R"(,"allowed":)", allowed ? "true" : "false");
  out.raw(R"(,"failed":)", effect.failed ? "true" : "false");
  out.text(R"(,"denial":)", effect.denial);
  out.ref(R"(,"requestRef":)", request);
  out.text(R"(,"resultRef":)", allowed ? result.ref() : "");
  return std::move(out).close();
}

std::string encode_invocation(const Invocation& invocation, const Draft& draft) {
  LayoutWriter out;
  out.text(R"({"invocationId":)", invocation.id);
  out.text(R"(,"episodeId":)", invocation.episode);
  out.text(R"(,"skillId":)", invocation.tool);
  out.ref(R"(,"transitionFn":)", draft.tool_version);
  out.ref(R"(,"interpreter":)", this_release().hash);
  out.raw(R"(,"semanticsEpoch":)", kSemanticsEpoch);
  out.ref(R"(,"input":)", draft.input.hash);
  out.ref(R"(,"output":)", draft.output.hash);
  out.ref(R"(,"plan":)", draft.plan.hash);
  out.raw(R"(,"effects":[)");
  for (std::string_view comma; const Object& object : draft.effects) {
    if (object.kind == kEffectKind) out.ref(std::exchange(comma, ","), object.hash);
  }
  out.raw(R"(],"attachments":[)");
  for (std::string_view comma; const auto& [name, object] : draft.attachments) {
    out.raw(std::exchange(comma, ","));
    out.text(R"({"name":)", name);
    out.text(R"(,"semanticId":)", object.kind);
    out.ref(R"(,"ref":)", object.hash);
    out.raw("}");
  }
  out.text(R"(],"time":)", format_timestamp(invocation.time));
  out.text(R"(,"status":)", invocation.status);
  out.text(R"(,"credential":)", invocation.credential);
  out.text(R"(,"reference":)", invocation.reference);
  out.text(R"(,"program":)", invocation.program);
  out.raw(R"(,"policy":)", to_json(invocation.policy));
  out.raw(R"(,"facts":)", to_json(invocation.facts));
  out.text(R"(,"salt":)", random_hex(kSaltSize));
  return std::move(out).close();
}

Result<Record> decode_record(Entry entry, std::vector<Object> objects, std::uint32_t hashed) {
  Record record{.entry = std::move(entry), .objects = std::move(objects)};
  ObjectCursor cursor(record.objects, hashed);
  LayoutReader in(
      *WARRANT_TRY(cursor.take_whole("invocation record", record.entry.invocation, kInvocationKind))->payload);
  Invocation& call = record.invocation;
  call.id = in.text(R"({"invocationId":)");
  call.episode = in.text(R"(,"episodeId":)");
  call.tool = in.text(R"(,"skillId":)");
  in.ref(R"(,"transitionFn":)");
  in.ref(R"(,"interpreter":)");
  in.count(R"(,"semanticsEpoch":)");
  WARRANT_TRY(take_links(in, cursor, record));
  call.time = parse_timestamp(in.text(R"(,"time":)")).value_or(Timestamp());
  call.status = in.text(R"(,"status":)");
  call.credential = in.text(R"(,"credential":)");
  call.reference = in.text(R"(,"reference":)");
  call.program = in.text(R"(,"program":)");
  call.policy = in.object(R"(,"policy":)");
  call.facts = in.object(R"(,"facts":)");
  in.text(R"(,"salt":)");
  if (!in.closes()) return fail("its invocation record is malformed");
  return record;
}

Result<JsonObject> parse_stored_json(std::string_view payload) {
  boost::json::error_code ignored;
  Json value = boost::json::parse(payload, ignored, {}, stored_json_options());
  if (!value.is_object()) return fail("the object does not hold a JSON object");
  return std::move(value.get_object());
}

}  // namespace warrant::ledger
