#include "ledger/record.h"

#include <algorithm>
#include <utility>

#include "ledger/proof/encoding.h"

namespace warrant::ledger {

Object Object::of(std::string_view kind, std::string payload) {
  return of(kind, std::make_shared<const std::string>(std::move(payload)));
}

Object Object::of(std::string_view kind, std::shared_ptr<const std::string> payload) {
  const Digest hash = sha256(*payload);
  return {std::string(kind), hash, std::move(payload)};
}

std::string Object::ref() const { return hash.ref(); }

const Object* Record::attachment(std::string_view name) const {
  const auto found = std::ranges::find(attachments, name, &Attachment::name);
  return found == attachments.end() ? nullptr : &found->object;
}

Draft Draft::of(std::string_view tool, const JsonObject& input, const JsonObject& output) {
  const JsonObject plan{{"effects", JsonArray()}, {"finish", false}, {"plan", kPlanKind}, {"result", nullptr}};
  return {.invocation = {.tool = std::string(tool)},
          .tool_version = sha256(tool),
          .input = Object::of(kInputKind, to_canonical_json(input)),
          .output = Object::of(kOutputKind, to_canonical_json(output)),
          .plan = Object::of(kPlanKind, to_json(plan))};
}

Digest Draft::add_effect(const Effect& effect) {
  const bool allowed = effect.denial.empty();
  Object request = Object::of(kRequestKind, effect.request);
  Object result = Object::of(kResultKind, effect.result);
  Object record = Object::of(kEffectKind, encode_effect(effect, request.hash, result.hash));
  const Digest hash = record.hash;
  effects.push_back(std::move(record));
  effects.push_back(std::move(request));
  if (allowed) effects.push_back(std::move(result));
  return hash;
}

JsonObject entry_json(const Entry& entry) {
  JsonObject header = *parse_stored_json(encode_entry(entry));
  header.stable_erase("transitionRef");
  return {{"header", std::move(header)}, {"entryHash", entry.hash.ref()}, {"transitionRef", entry.invocation.ref()}};
}

JsonObject world_row(const Entry& entry, const Digest& output) {
  const std::string state = output.ref();
  const std::string head = entry.hash.ref();
  const Digest world =
      sha256(fmt::format(R"({{"revision":{},"stateRoot":"{}","logHead":"{}"}})", entry.index, state, head));
  return {{"ref", world.ref()}, {"revision", entry.index}, {"stateRoot", state}, {"logHead", head}};
}

JsonObject object_json(const Object& object) {
  return {{"hash", object.ref()}, {"interfaceHash", sha256(object.kind).ref()}, {"semanticId", object.kind}};
}

}  // namespace warrant::ledger
