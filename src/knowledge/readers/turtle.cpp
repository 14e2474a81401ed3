#include <serd/serd.h>

#include <array>
#include <cstdarg>
#include <cstdio>
#include <cstring>
#include <functional>
#include <memory>
#include <utility>

#include "base/text.h"
#include "base/unicode.h"
#include "knowledge/limits.h"
#include "knowledge/readers/plain_lines.h"
#include "knowledge/readers/rdf_terms.h"
#include "knowledge/readers/readers.h"
#include "knowledge/readers/resolve_iri.h"

namespace warrant::knowledge {
namespace {

std::string_view serd_text(const std::uint8_t* bytes, std::size_t size) {
  return {reinterpret_cast<const char*>(bytes), size};
}
std::string_view serd_text(const SerdNode& node) { return serd_text(node.buf, node.n_bytes); }
const std::uint8_t* serd_bytes(const std::string& text) { return reinterpret_cast<const std::uint8_t*>(text.c_str()); }

SerdSyntax serd_syntax(std::string_view format) {
  if (format == "ntriples") return SERD_NTRIPLES;
  if (format == "nquads") return SERD_NQUADS;
  return format == "trig" ? SERD_TRIG : SERD_TURTLE;
}

// serd does not tell which line a statement is on, so it is fed a byte at a time and the lines are
// counted here. That is also where its recursion and its buffers are held to a limit.
class TurtleReader {
 public:
  explicit TurtleReader(Sink& sink)
      : sink_(sink),
        terms_(sink),
        reader_(
            serd_reader_new(serd_syntax(sink.file().format), this, nullptr, on_base, on_prefix, on_statement, nullptr),
            serd_reader_free) {
    const std::string base = base_iri(sink_.file());
    const SerdNode base_node = serd_node_from_string(SERD_URI, serd_bytes(base));
    environment_.reset(serd_env_new(&base_node));
    serd_reader_set_strict(reader_.get(), true);
    serd_reader_set_error_sink(reader_.get(), on_error, this);
  }

  Status read(Input& input) {
    const bool is_quads = sink_.file().format == "nquads";
    if (!is_quads && sink_.file().format != "ntriples") return parse([&] { return input.next(); });
    std::string unfinished;
    for (bool at_end = false; !at_end;) {
      Result<std::string_view> piece = input.next();
      if (!piece) return at_line(fail(std::move(piece.error())));
      at_end = piece->empty();
      for (std::size_t end = piece->find('\n'); end != std::string_view::npos; end = piece->find('\n')) {
        WARRANT_TRY(
            read_line(unfinished.empty() ? piece->substr(0, end) : unfinished.append(piece->substr(0, end)), is_quads));
        unfinished.clear();
        piece->remove_prefix(end + 1);
        ++line_;
      }
      if (unfinished.append(*piece).size() > kStatementSize.value) return at_line(kStatementSize.refuse());
    }
    return read_line(unfinished, is_quads);
  }

 private:
  using Pieces = std::function<Result<std::string_view>()>;

  Status read_line(std::string_view text, bool is_quads) {
    if (text.empty()) return {};
    if (const std::optional<Triple> plain = read_plain_line(text, is_quads, terms_)) return sink_.state(*plain, line_);
    return parse([&]() -> Result<std::string_view> { return std::exchange(text, {}); });
  }

  Status parse(Pieces pieces) {
    pieces_ = std::move(pieces);
    counted_ = next_ = stop_ = end_ = nullptr;
    ended_ = false;
    unstated_bytes_ = 0;
    stack_top_ = static_cast<const char*>(__builtin_frame_address(0));
    const SerdStatus outcome = serd_reader_read_source(reader_.get(), next_byte, has_failed, this, nullptr, 1);
    if (status_ && outcome > SERD_FAILURE) stop(fail("{}", reinterpret_cast<const char*>(serd_strerror(outcome))));
    if (status_ && !ended_) stop(fail("expected a statement"));
    return status_;
  }

  static TurtleReader& self(void* handle) { return *static_cast<TurtleReader*>(handle); }

  static std::size_t next_byte(void* buffer, std::size_t, std::size_t, void* handle) {
    TurtleReader& reader = self(handle);
    if (reader.next_ == reader.stop_ && !reader.advance()) return 0;
    *static_cast<char*>(buffer) = *reader.next_++;
    return 1;
  }

  static int has_failed(void* handle) { return self(handle).status_ ? 0 : 1; }

  static SerdStatus on_base(void* handle, const SerdNode* iri) {
    return serd_env_set_base_uri(self(handle).environment_.get(), iri);
  }

  static SerdStatus on_prefix(void* handle, const SerdNode* name, const SerdNode* iri) {
    return serd_env_set_prefix(self(handle).environment_.get(), name, iri);
  }

  static SerdStatus on_statement(void* handle, SerdStatementFlags, const SerdNode*, const SerdNode* subject,
                                 const SerdNode* predicate, const SerdNode* object, const SerdNode* datatype,
                                 const SerdNode* language) {
    TurtleReader& reader = self(handle);
    if (Status stated = reader.state(*subject, *predicate, *object, datatype, language); !stated) {
      reader.stop(fail(std::move(stated.error())));
    }
    return reader.status_ ? SERD_SUCCESS : SERD_ERR_BAD_ARG;
  }

  static SerdStatus on_error(void* handle, const SerdError* error) {
    std::array<char, 256> message = {};
    std::vsnprintf(message.data(), message.size(), error->fmt, *error->args);
    const std::string cause = repair_utf8(trim(message.data()));
    self(handle).stop(self(handle).ended_ ? fail("the statement is not finished ({})", cause) : fail("{}", cause));
    return SERD_SUCCESS;
  }

  // Moves the window of bytes that next_byte() hands out without a check.
  [[gnu::noinline]] bool advance() {
    constexpr std::size_t kWindow = 256;
    constexpr std::ptrdiff_t kStackPerLevel = 1024;  // Above what serd's frames take.
    if (!status_ || ended_) return false;
    if (stack_top_ - static_cast<const char*>(__builtin_frame_address(0)) >
        kStackPerLevel * static_cast<std::ptrdiff_t>(kNesting.value)) {
      return stop(kNesting.refuse());
    }
    unstated_bytes_ += kWindow;
    if (unstated_bytes_ > kStatementSize.value) return stop(kStatementSize.refuse());
    if (next_ == end_) {
      count_lines(end_);
      Result<std::string_view> piece = pieces_();
      if (!piece) return stop(fail(std::move(piece.error())));
      ended_ = piece->empty();
      if (ended_) return false;
      counted_ = next_ = piece->data();
      end_ = next_ + piece->size();
    }
    stop_ = next_ + std::min(kWindow, static_cast<std::size_t>(end_ - next_));
    return true;
  }

  void count_lines(const char* until) {
    while (counted_ < until) {
      const void* const found = std::memchr(counted_, '\n', static_cast<std::size_t>(until - counted_));
      counted_ = found == nullptr ? until : static_cast<const char*>(found) + 1;
      if (found != nullptr) ++line_;
    }
  }

  // serd has looked one byte ahead, which may be the end of the line.
  std::uint32_t line() {
    if (next_ != counted_) count_lines(next_ - 1);
    return line_;
  }

  Failure at_line(const Failure& failure) {
    return fail_with(failure.value().code, "line {}: {}", line(), failure.value().message);
  }

  bool stop(const Failure& failure) {
    if (status_) status_ = at_line(failure);
    return false;
  }

  Result<TermId> resource(const SerdNode& node) {
    if (node.type == SERD_BLANK) return terms_.blank(serd_text(node));
    if (node.type == SERD_CURIE) {
      SerdChunk prefix = {};
      SerdChunk suffix = {};
      if (serd_env_expand(environment_.get(), &node, &prefix, &suffix) != SERD_SUCCESS) {
        return fail("the prefix of {} is not declared; add an @prefix line", repair_utf8(serd_text(node)));
      }
      expanded_.assign(serd_text(prefix.buf, prefix.len)).append(serd_text(suffix.buf, suffix.len));
      return terms_.iri(expanded_);
    }
    if (serd_uri_string_has_scheme(node.buf)) return terms_.iri(serd_text(node));
    return terms_.iri(resolve_iri(serd_text(*serd_env_get_base_uri(environment_.get(), nullptr)), serd_text(node)));
  }

  Result<TermId> value(const SerdNode& node, const SerdNode* datatype, const SerdNode* language) {
    if (node.type != SERD_LITERAL) return resource(node);
    const bool is_typed = datatype != nullptr && datatype->type != SERD_NOTHING;
    const TermId type = is_typed ? WARRANT_TRY(resource(*datatype)) : kAny;
    return terms_.literal(serd_text(node), type, language == nullptr ? std::string_view() : serd_text(*language));
  }

  Status state(const SerdNode& subject, const SerdNode& predicate, const SerdNode& object, const SerdNode* datatype,
               const SerdNode* language) {
    unstated_bytes_ = 0;
    Triple triple;
    triple.subject = WARRANT_TRY(resource(subject));
    triple.predicate = WARRANT_TRY(resource(predicate));
    triple.object = WARRANT_TRY(value(object, datatype, language));
    return sink_.state(triple, line());
  }

  Pieces pieces_;
  Sink& sink_;
  RdfTerms terms_;
  std::unique_ptr<SerdReader, decltype(&serd_reader_free)> reader_;
  std::unique_ptr<SerdEnv, decltype(&serd_env_free)> environment_{nullptr, serd_env_free};
  std::string expanded_;
  Status status_;

  // Within the current piece of input.
  const char* counted_ = nullptr;
  const char* next_ = nullptr;
  const char* stop_ = nullptr;
  const char* end_ = nullptr;
  bool ended_ = false;
  std::uint32_t line_ = 1;
  std::size_t unstated_bytes_ = 0;
  const char* stack_top_ = nullptr;
};

}  // namespace

Status read_turtle_family(Input& input, Sink& sink) {
  const std::string_view start = WARRANT_TRY(input.peek());
  if (!start.starts_with("\xFF\xFE") && !start.starts_with("\xFE\xFF")) return TurtleReader(sink).read(input);
  SourceFile as_utf8;
  as_utf8.bytes = std::make_shared<const std::string>(WARRANT_TRY(input.all_as_text(LegacyText::kRefuse)));
  Input converted(as_utf8, nullptr);
  return TurtleReader(sink).read(converted);
}

}  // namespace warrant::knowledge
