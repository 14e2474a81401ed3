// The terms of RDF, RDFS, OWL and SKOS that the code refers to. Every graph gives them these ids.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string_view>

#include "knowledge/fact.h"

namespace warrant::knowledge::vocabulary {

inline constexpr std::string_view kRdf = "http://www.w3.org/1999/02/22-rdf-syntax-ns#";
inline constexpr std::string_view kRdfs = "http://www.w3.org/2000/01/rdf-schema#";
inline constexpr std::string_view kOwl = "http://www.w3.org/2002/07/owl#";
inline constexpr std::string_view kXsd = "http://www.w3.org/2001/XMLSchema#";
inline constexpr std::string_view kSkos = "http://www.w3.org/2004/02/skos/core#";

struct Prefix {
  std::string_view name;
  std::string_view iri;
};

// A namespace's id is its place here. The terms below follow.
inline constexpr std::array<Prefix, 5> kPrefixes = {
    {{"rdf", kRdf}, {"rdfs", kRdfs}, {"owl", kOwl}, {"xsd", kXsd}, {"skos", kSkos}}};

// clang-format off
inline constexpr auto kTerms = std::to_array<std::string_view>({
    "rdf:type", "rdf:first", "rdf:rest", "rdf:nil", "rdf:Property",
    "rdfs:label", "rdfs:subClassOf", "rdfs:subPropertyOf", "rdfs:domain", "rdfs:range", "rdfs:Class",
    "owl:sameAs", "owl:differentFrom", "owl:inverseOf", "owl:equivalentClass",
    "owl:equivalentProperty", "owl:disjointWith", "owl:propertyDisjointWith", "owl:complementOf",
    "owl:FunctionalProperty", "owl:InverseFunctionalProperty", "owl:TransitiveProperty",
    "owl:SymmetricProperty", "owl:AsymmetricProperty", "owl:IrreflexiveProperty",
    "owl:ObjectProperty", "owl:DatatypeProperty", "owl:Class", "owl:Thing", "owl:Nothing",
    "owl:onProperty", "owl:onClass", "owl:someValuesFrom", "owl:allValuesFrom", "owl:hasValue",
    "owl:maxCardinality", "owl:maxQualifiedCardinality", "owl:propertyChainAxiom", "owl:hasKey",
    "owl:intersectionOf", "owl:unionOf", "owl:oneOf", "owl:members", "owl:distinctMembers",
    "owl:AllDifferent", "owl:AllDisjointClasses", "owl:AllDisjointProperties",
    "owl:sourceIndividual", "owl:assertionProperty", "owl:targetIndividual", "owl:targetValue",
    "xsd:string", "xsd:boolean", "xsd:date", "xsd:dateTime",
    "skos:prefLabel", "skos:altLabel", "skos:hiddenLabel"});
// clang-format on

inline constexpr std::uint32_t kIdCount = kPrefixes.size() + kTerms.size();

// kAny for a name that is not listed.
constexpr TermId find(std::string_view name) {
  const auto place = std::ranges::find(kTerms, name) - kTerms.begin();
  if (place == std::ssize(kTerms)) return kAny;
  return static_cast<TermId>(place + std::ssize(kPrefixes));
}

// A misspelled name does not compile.
consteval TermId operator""_term(const char* name, std::size_t size) {
  return find(kTerms.at(static_cast<std::uint32_t>(find({name, size})) - kPrefixes.size()));
}

}  // namespace warrant::knowledge::vocabulary

namespace warrant::knowledge {
using vocabulary::operator""_term;
}
