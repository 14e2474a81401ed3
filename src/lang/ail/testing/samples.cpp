#include "lang/ail/testing/samples.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <random>
#include <utility>
#include <vector>

#include "base/encoding.h"
#include "base/unicode.h"

namespace warrant::lang::ail {
namespace {

constexpr std::int64_t kLargestNumber = 1000;
constexpr std::int64_t kLongestSequence = 100;
constexpr int kNodesPerCase = 400;  // Past this, a value is finished as quickly as it can be.
constexpr int kDeepestSample = 60;
constexpr int kTriesPerCase = 10;
constexpr int kShrinkAttempts = 3000;

// A type of which no value can be made.
struct NoGenerator {
  Type* type;
};

// How many declared types a type names, which is how far a value of it may be from its leaves.
std::size_t data_types_in(std::span<Type* const> types) {
  std::size_t count = 0;
  for (Type* each : types) {
    const Type& type = *resolve(each);
    if (type.is(Primitive::kNone)) ++count;
    if (type.kind == Type::Kind::kTuple || type.kind == Type::Kind::kRecord) count += data_types_in(type.parts);
  }
  return count;
}

class Sampler {
 public:
  explicit Sampler(std::uint64_t seed) : random_(seed) {}

  // `percent` is how near the largest values these may come.
  JsonArray inputs(const Function& function, std::int64_t percent) {
    percent_ = percent;
    nodes_left_ = kNodesPerCase;
    JsonArray values;
    for (const Parameter& parameter : function.parameters)
      values.push_back(value(TypeView{parameter.pattern->type}.resolved(), 0));
    return values;
  }

 private:
  // The standard distributions differ between libraries, and a seed must mean the same everywhere.
  std::int64_t up_to(std::int64_t most) {
    return static_cast<std::int64_t>(random_() % static_cast<std::uint64_t>(most + 1));
  }

  std::int64_t integer() {
    const std::int64_t bound =
        up_to(3) == 0 ? 3 : std::max<std::int64_t>(3, kLargestNumber * percent_ * percent_ / 10'000);
    const std::int64_t size = up_to(bound);
    return up_to(2) == 0 ? -size : size;
  }

  std::int64_t length(int depth) {
    return nodes_left_ <= 0 ? 0 : up_to(up_to(1) == 0 ? 3 : kLongestSequence * percent_ / 100 / (1 + (depth * depth)));
  }

  std::string text(int depth) {
    static constexpr std::u32string_view kAlphabet = U"aaabbcdeknrstxyzABZ0129    ,.-_/@\"\né世";
    std::string made;
    for (std::int64_t left = length(depth); left > 0; --left) append_utf8(made, kAlphabet[up_to(kAlphabet.size() - 1)]);
    return made;
  }

  JsonArray parts(const TypeView& view, int depth) {
    JsonArray values;
    for (Type* part : view.type->parts) values.push_back(value(view.part(part), depth + 1));
    return values;
  }

  Json sequence(const TypeView& view, int depth) {
    JsonArray items;
    for (std::int64_t left = length(depth); left > 0 && nodes_left_ > 0; --left) {
      JsonArray entry = parts(view, depth);
      items.push_back(view.type->is(Primitive::kMap) ? Json(std::move(entry)) : std::move(entry[0]));
    }
    return items;
  }

  Json data(const TypeView& view, int depth) {
    const std::deque<Constructor>& all = view.type->data->constructors;
    const bool winding_down = nodes_left_ <= 0 || depth > 2 + (percent_ / 20);
    const Constructor& chosen =
        winding_down ? simplest_constructor(*view.type->data) : all[up_to(static_cast<std::int64_t>(all.size()) - 1)];
    JsonArray fields;
    for (Type* field : chosen.fields) fields.push_back(value(view.field(field), depth + 1));
    return constructor_json(chosen, std::move(fields));
  }

  Json value(const TypeView& view, int depth) {
    const Type& type = *view.type;
    if (type.kind == Type::Kind::kFunction || depth > kDeepestSample || --nodes_left_ < -100 * kNodesPerCase)
      throw NoGenerator{view.type};
    if (type.is(Primitive::kString) || (type.is_variable() && (type.classes & kAppend) != 0)) return Json(text(depth));
    if (type.is(Primitive::kInt) || type.is_variable()) return integer();
    if (type.is(Primitive::kBool)) return up_to(1) == 1;
    if (type.is(Primitive::kBytes)) return Json(to_base64(text(depth)));
    if (type.is(Primitive::kFloat)) {
      const auto whole = static_cast<double>(integer());
      return up_to(2) == 0 ? whole : whole * static_cast<double>(up_to(1000)) / 1000;
    }
    if (type.is(Primitive::kNone)) return data(view, depth);
    if (type.kind == Type::Kind::kData) return sequence(view, depth);
    if (type.kind == Type::Kind::kTuple) return parts(view, depth);
    JsonObject record;
    for (const auto& [label, field] : record_fields(view.type).fields)
      record[label] = value(view.part(field), depth + 1);
    return record;
  }

  std::mt19937_64 random_;
  std::int64_t percent_ = 0;
  int nodes_left_ = 0;
};

// Shrinks in place, part by part. A change stays if the inputs as a whole still fail.
class Shrinker {
 public:
  Shrinker(JsonArray& inputs, const std::function<CaseOutcome(const JsonArray&)>& attempt)
      : inputs_(inputs), attempt_(attempt) {}

  void run(const Function& function) {
    while (std::exchange(improved_, false)) {
      for (std::size_t i = 0; i < inputs_.size(); ++i)
        shrink(TypeView{function.parameters[i].pattern->type}.resolved(), inputs_[i]);
    }
  }

 private:
  bool replace(Json& place, Json candidate) {
    if (candidate == place || --attempts_left_ < 0) return false;
    place.swap(candidate);
    if (attempt_(inputs_) == CaseOutcome::kFails) return improved_ = true;
    place.swap(candidate);
    return false;
  }

  void shrink_integer(Json& place) {
    if (place.get_int64() < 0 && place.get_int64() != INT64_MIN) replace(place, -place.get_int64());
    for (std::int64_t step = place.get_int64(); step != 0; step /= 2) {
      if (replace(place, place.get_int64() - step) && place.get_int64() == 0) return;
    }
  }

  void shrink_real(Json& place) {
    const double x = place.get_double();
    for (const double candidate : {0.0, std::abs(x), std::trunc(x / 2), std::trunc(x)}) {
      if (replace(place, candidate)) return;
    }
  }

  // Removes runs of items, long ones first. `without` makes the value that lacks one such run.
  template <typename Size, typename Without>
  void shrink_length(Json& place, const Size& size, const Without& without) {
    for (std::size_t run = size(); run > 0 && attempts_left_ > 0; run /= 2) {
      for (std::size_t at = 0; at + run <= size();) at += replace(place, without(at, run)) ? 0 : run;
    }
  }

  void shrink_string(Json& place) {
    const auto offset = [&](std::size_t index) {
      std::size_t at = 0;
      for (; index > 0; --index) next_code_point(place.get_string(), at);
      return at;
    };
    shrink_length(
        place, [&] { return count_code_points(place.get_string()); },
        [&](std::size_t at, std::size_t run) {
          return Json(std::string(place.get_string()).erase(offset(at), offset(at + run) - offset(at)));
        });
    replace(place, Json(std::string(count_code_points(place.get_string()), 'a')));
  }

  void shrink_parts(const TypeView& view, Json& place) {
    for (std::size_t i = 0; i < view.type->parts.size(); ++i)
      shrink(view.part(view.type->parts[i]), place.get_array()[i]);
  }

  void shrink_sequence(const TypeView& view, Json& place) {
    shrink_length(
        place, [&] { return place.get_array().size(); },
        [&](std::size_t at, std::size_t run) {
          JsonArray rest = place.get_array();
          rest.erase(rest.begin() + at, rest.begin() + at + run);
          return Json(std::move(rest));
        });
    for (Json& item : place.get_array()) {
      view.type->is(Primitive::kMap) ? shrink_parts(view, item) : shrink(view.part(view.type->parts[0]), item);
    }
  }

  void shrink_data(const TypeView& view, Json& place) {
    const std::deque<Constructor>& all = view.type->data->constructors;
    const Constructor& current = *std::ranges::find(all, *string_at(place.get_object(), "tag"), &Constructor::name);
    for (const Constructor& other : all) {
      if (other.fields.empty() && (other.index < current.index || !current.fields.empty()) &&
          replace(place, constructor_json(other, {})))
        return;
    }
    for (std::size_t i = 0; i < current.fields.size(); ++i) {
      const bool is_like_the_whole = resolve(current.fields[i])->data == view.type->data && view.type->parts.empty();
      if (is_like_the_whole && replace(place, place.at("fields").at(i))) return;
    }
    for (std::size_t i = 0; i < current.fields.size(); ++i)
      shrink(view.field(current.fields[i]), place.at("fields").at(i));
  }

  void shrink(const TypeView& view, Json& place) {
    const Type& type = *view.type;
    if (place.is_int64()) return shrink_integer(place);
    if (place.is_double()) return shrink_real(place);
    if (place.is_bool() || type.is(Primitive::kBytes)) {
      replace(place, place.is_bool() ? Json(false) : Json(""));
    } else if (place.is_string()) {
      shrink_string(place);
    } else if (type.is(Primitive::kNone)) {
      shrink_data(view, place);
    } else if (type.kind == Type::Kind::kRecord) {
      for (const auto& [label, field] : record_fields(view.type).fields) shrink(view.part(field), place.at(label));
    } else {
      type.kind == Type::Kind::kTuple ? shrink_parts(view, place) : shrink_sequence(view, place);
    }
  }

  JsonArray& inputs_;
  const std::function<CaseOutcome(const JsonArray&)>& attempt_;
  bool improved_ = true;
  int attempts_left_ = kShrinkAttempts;
};

}  // namespace

Json constructor_json(const Constructor& constructor, JsonArray fields) {
  return JsonObject{{"tag", constructor.name}, {"fields", std::move(fields)}};
}

const Constructor& simplest_constructor(const DataType& data) {
  return *std::ranges::min_element(data.constructors, {},
                                   [](const Constructor& each) { return data_types_in(each.fields); });
}

JsonArray shrink_inputs(const Function& function, JsonArray inputs,
                        const std::function<CaseOutcome(const JsonArray&)>& attempt) {
  Shrinker(inputs, attempt).run(function);
  return inputs;
}

Search search_inputs(const Function& function, std::uint64_t seed, int cases,
                     const std::function<CaseOutcome(const JsonArray&)>& attempt) {
  Search search;
  Sampler sampler(seed);
  try {
    for (int tried = 0; search.held < cases && tried < cases * kTriesPerCase && !search.failing; ++tried) {
      JsonArray inputs = sampler.inputs(function, 1 + (tried % cases * 100 / cases));
      const CaseOutcome outcome = attempt(inputs);
      if (outcome == CaseOutcome::kHolds) ++search.held;
      if (outcome == CaseOutcome::kFails) search.failing = shrink_inputs(function, std::move(inputs), attempt);
    }
  } catch (const NoGenerator& refusal) {
    search.obstacle = "no values of type " + TypePrinter()(refusal.type) + " can be generated";
  }
  return search;
}

}  // namespace warrant::lang::ail
