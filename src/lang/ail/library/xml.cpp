// The builtins of std/xml, on Expat.
#include <expat.h>

#include <array>
#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <climits>

#include "base/text.h"
#include "lang/ail/library/library.h"
#include "lang/ail/limits.h"
#include "lang/ail/runtime/runtime.h"

namespace warrant::lang::ail {
namespace {

// Of Expat's copy of the text and the events made from it, for each byte.
constexpr std::size_t kXmlGrowth = 3;

struct XmlEvent {
  enum class Type : std::uint8_t { kOpen, kClose, kText, kComment, kEnd };
  Type type = Type::kEnd;
  std::string text{};
  std::vector<std::string> attributes{};  // Names and values by turns.
};

// Hands out events one by one. Expat is suspended meanwhile, so that no fault of the machine has to pass through it.
class XmlEvents {
 public:
  // The text is UTF-8 by now, whatever it declares.
  explicit XmlEvents(std::string_view text) : parser_(XML_ParserCreate("UTF-8"), XML_ParserFree), input_(text) {
    XML_SetUserData(parser_.get(), this);
    XML_SetElementHandler(parser_.get(), on_open, on_close);
    XML_SetCharacterDataHandler(parser_.get(), on_text);
    XML_SetCommentHandler(parser_.get(), on_comment);
    XML_SetEntityDeclHandler(parser_.get(), on_entity);
    XML_SetSkippedEntityHandler(parser_.get(), on_unknown_entity);
  }

  Result<XmlEvent> next() {
    if (input_.size() > INT_MAX) return fail("XML of 2 GiB or more cannot be read");
    while (ready_.empty() && state_ == XML_STATUS_SUSPENDED) {
      state_ = std::exchange(started_, true)
                   ? XML_ResumeParser(parser_.get())
                   : XML_Parse(parser_.get(), input_.data(), static_cast<int>(input_.size()), XML_TRUE);
    }
    if (!ready_.empty()) {
      XmlEvent event = std::move(ready_.front());
      ready_.pop_front();
      return event;
    }
    if (state_ == XML_STATUS_OK) return XmlEvent();
    return fail("line {}, column {}: {}", XML_GetCurrentLineNumber(parser_.get()),
                XML_GetCurrentColumnNumber(parser_.get()) + 1,
                refusal_.empty() ? XML_ErrorString(XML_GetErrorCode(parser_.get())) : refusal_);
  }

 private:
  static XmlEvents& of(void* handle) { return *static_cast<XmlEvents*>(handle); }

  void add(XmlEvent event) {
    if (!text_.empty()) ready_.push_back({XmlEvent::Type::kText, std::exchange(text_, {})});
    ready_.push_back(std::move(event));
    XML_ParsingStatus status;
    XML_GetParsingStatus(parser_.get(), &status);
    if (status.parsing == XML_PARSING) XML_StopParser(parser_.get(), XML_TRUE);
  }

  void refuse(std::string why) {
    refusal_ = std::move(why);
    XML_StopParser(parser_.get(), XML_FALSE);
  }

  // Defaults from a document type are left out, since each would be copied into every element.
  static void on_open(void* handle, const char* name, const char** attributes) {
    const int count = XML_GetSpecifiedAttributeCount(of(handle).parser_.get());
    of(handle).add({XmlEvent::Type::kOpen, name, {attributes, attributes + count}});
  }
  static void on_close(void* handle, const char* /*name*/) { of(handle).add({XmlEvent::Type::kClose}); }
  static void on_comment(void* handle, const char* text) { of(handle).add({XmlEvent::Type::kComment, text}); }
  static void on_text(void* handle, const char* text, int size) {
    of(handle).text_.append(text, static_cast<std::size_t>(size));
  }
  static void on_entity(void* handle, const char* name, int, const char*, int, const char*, const char*, const char*,
                        const char*) {
    of(handle).refuse(fmt::format("the document declares the entity {}, and entities are not expanded", name));
  }
  static void on_unknown_entity(void* handle, const char* name, int /*is_parameter*/) {
    of(handle).refuse(fmt::format("undefined entity {}", name));
  }

  std::unique_ptr<XML_ParserStruct, decltype(&XML_ParserFree)> parser_;
  std::string_view input_;
  std::deque<XmlEvent> ready_;
  std::string text_;  // Since the last event.
  std::string refusal_;
  XML_Status state_ = XML_STATUS_SUSPENDED;
  bool started_ = false;
};

// Builds the elements of a document that are asked for. It must be a local variable.
class XmlElements {
 public:
  // A negative bound is none.
  XmlElements(Machine& m, std::string_view text, std::int64_t most_nodes)
      : m_(m),
        events_(text),
        most_nodes_(most_nodes),
        element_(Runtime::of(m).constructor_shape("std/xml", "Element", 3)),
        text_(Runtime::of(m).constructor_shape("std/xml", "Text", 1)),
        comment_(Runtime::of(m).constructor_shape("std/xml", "Comment", 1)),
        attribute_(Runtime::of(m).record_shape({"name", "value"})) {
    m.heap().require_room(kXmlGrowth * text.size());
    charge_bytes(m, text.size());
  }

  // The next element with the tag, or with any if there is none. Unit at the end of the document.
  Result<Value> next(std::optional<std::string_view> tag) {
    for (;;) {
      const XmlEvent event = WARRANT_TRY(take());
      if (event.type == XmlEvent::Type::kEnd) return Value();
      if (event.type == XmlEvent::Type::kOpen && (!tag || event.text == *tag)) return element(event);
    }
  }

 private:
  Result<XmlEvent> take() {
    m_.poll();
    XmlEvent event = WARRANT_TRY(events_.next());
    if (event.type == XmlEvent::Type::kClose) keeps_space_.pop_back();
    if (event.type != XmlEvent::Type::kOpen) return event;
    bool keeps = !keeps_space_.empty() && keeps_space_.back();
    for (std::size_t i = 0; i < event.attributes.size(); i += 2) {
      if (event.attributes[i] == "xml:space") keeps = event.attributes[i + 1] == "preserve";
    }
    keeps_space_.push_back(keeps);
    WARRANT_TRY(kDocumentDepth.check(keeps_space_.size()));
    return event;
  }

  Result<Value> node(int shape, std::initializer_list<Value> fields) {
    if (nodes_++ == most_nodes_) return fail("the document has more than {} nodes", most_nodes_);
    return m_.record(shape, {fields.begin(), fields.size()});
  }

  Result<Value> element(const XmlEvent& opening) {
    m_.check_native_stack();
    ListBuilder attributes(m_);
    for (std::size_t i = 0; i < opening.attributes.size(); i += 2) {
      attributes.add(m_.record(attribute_, std::array{m_.heap().string(opening.attributes[i]),
                                                      m_.heap().string(opening.attributes[i + 1])}));
    }
    ListBuilder children(m_);
    for (;;) {
      const XmlEvent event = WARRANT_TRY(take());
      if (event.type == XmlEvent::Type::kClose)
        return node(element_, {m_.heap().string(opening.text), attributes.list(), children.list()});
      const bool is_text = event.type == XmlEvent::Type::kText;
      if (is_text && !keeps_space_.back() && trim(event.text).empty()) continue;
      children.add(WARRANT_TRY(event.type == XmlEvent::Type::kOpen
                                   ? element(event)
                                   : node(is_text ? text_ : comment_, {m_.heap().string(event.text)})));
    }
  }

  Machine& m_;
  XmlEvents events_;
  std::vector<bool> keeps_space_;  // For each open element.
  std::int64_t nodes_ = 0;
  std::int64_t most_nodes_;
  int element_;
  int text_;
  int comment_;
  int attribute_;
};

Result<Value> xml_tree(Machine& m, Args a) {
  XmlElements elements(m, a[0].text(), a[1].as_int());
  const Value root = WARRANT_TRY(elements.next(std::nullopt));
  WARRANT_TRY(elements.next(std::nullopt));  // What follows the root may be malformed.
  return root;
}

Result<Value> xml_scan(Machine& m, Args a) {
  const int stop = Runtime::of(m).constructor_shape("std/iter", "Stop", 1);
  XmlElements elements(m, a[0].text(), -1);
  for (Value sofar = a[2];;) {
    const Value element = WARRANT_TRY(elements.next(a[1].text()));
    if (element.is_nil()) return sofar;
    const Value step = m.invoke(a[3], sofar, element);
    sofar = step.slot(0);
    if (step.as<machine::Object>()->tag == stop) return sofar;
  }
}

constexpr std::array kXmlBuiltins = {
    builtin("std/xml", "_tree", "(xml: string, mostNodes: int) -> Result[XmlNode, string]", "A negative bound is none.",
            [](Machine& m, Args a) { return result_value(m, xml_tree(m, a)); }),
    builtin("std/xml", "_scan",
            "(xml: string, tag: string, acc: a, f: (a, XmlNode) -> FoldStep[a]) -> Result[a, string]",
            "Folds over the elements with a tag.", [](Machine& m, Args a) { return result_value(m, xml_scan(m, a)); }),
};

}  // namespace

std::span<const machine::Builtin> xml_builtins() { return kXmlBuiltins; }

}  // namespace warrant::lang::ail
