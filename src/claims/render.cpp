#include <cstddef>
#include <string>

#include <fmt/format.h>

#include "base/terminal.h"
#include "base/text.h"
#include "claims/verdict.h"

namespace warrant::claims {
namespace {

constexpr std::size_t kLabelWidth = 16;

Colour colour_of(const Part& part) {
  if (part.status == PartStatus::kGrounded && !part.contested) return Colour::kGreen;
  return part.status == PartStatus::kContradicted ? Colour::kRed : Colour::kYellow;
}

std::string place_of(const Evidence& evidence) {
  if (evidence.entry) return fmt::format("entry {}", *evidence.entry);
  if (!evidence.rule.empty()) return "by " + evidence.rule;
  std::string place = evidence.supplied ? "supplied: " + evidence.source : evidence.source;
  if (!evidence.section.empty()) place += ", " + evidence.section;
  return evidence.line == 0 ? place : fmt::format("{}, line {}", place, evidence.line);
}

void render_evidence(const Evidence& evidence, std::size_t indent, const Painter& paint, std::string& out) {
  const std::string fact = evidence.triple == TextTriple{} ? "conflict" : join(evidence.triple, " | ");
  out.append(indent, ' ');
  out += paint(Colour::kDim, terminal_safe(fmt::format("{}  ({})", fact, place_of(evidence)))) + "\n";
  for (const Evidence& premise : evidence.premises) render_evidence(premise, indent + 2, paint, out);
}

void render_part(const Part& part, const Painter& paint, std::string& out) {
  std::string label = replace_all(name_of(part.status), "_", " ");
  if (part.status == PartStatus::kGrounded) label = part.contested ? "contested" : "holds";
  out += fmt::format("  {}{}\n", paint(colour_of(part), fmt::format("{:{}}", label, kLabelWidth)),
                     terminal_safe(part.text));
  const std::string margin(kLabelWidth + 2, ' ');
  if (!part.reading.empty() && part.reading != part.text)
    out += fmt::format("{}{}\n", margin, paint(Colour::kDim, terminal_safe("read as: " + part.reading)));
  if (!part.detail.empty()) out += margin + terminal_safe(part.detail) + "\n";
  if (part.correction) out += margin + terminal_safe("would hold with: " + part.correction->text) + "\n";
  for (const Evidence& evidence : part.evidence) render_evidence(evidence, margin.size(), paint, out);
  for (const std::string& note : part.notes)
    out += fmt::format("{}{}\n", margin, paint(Colour::kDim, terminal_safe("note: " + note)));
}

}  // namespace

std::string render(const Verdict& verdict, const Painter& paint) {
  std::string out;
  if (verdict.verified()) {
    out = fmt::format("{} (confidence {:.2f})\n", paint(Colour::kGreen, "verified"), verdict.confidence);
  } else {
    out = fmt::format("{} ({})\n", paint(Colour::kRed, name_of(verdict.status)), name_of(verdict.reason));
  }
  bool explained = verdict.verified();
  for (const Part& part : verdict.parts) {
    render_part(part, paint, out);
    explained = explained || (!part.detail.empty() && contains(verdict.detail, part.detail));
  }
  for (const Excerpt& value : verdict.unsupported_values)
    out += fmt::format("  {}{}\n", paint(Colour::kYellow, fmt::format("{:{}}", "unsupported", kLabelWidth)),
                       terminal_safe(value.text));
  if (!explained) out += "  " + terminal_safe(verdict.detail) + "\n";
  return out;
}

}  // namespace warrant::claims
