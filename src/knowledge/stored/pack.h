// A version of the knowledge as the record keeps it: only what was read, decoded, in pieces that versions share.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/digest.h"
#include "base/result.h"
#include "knowledge/knowledge.h"
#include "knowledge/load.h"
#include "knowledge/sources/source.h"

namespace warrant::knowledge {

struct Packed {
  std::string manifest;  // JSON, which names the pieces by their hashes.
  std::vector<std::string> pieces;
};

using PieceSource = std::function<Result<std::shared_ptr<const std::string>>(const Digest&)>;

// Large files are not kept in memory, so this fails if one has changed since it was loaded.
Result<Packed> pack(const Knowledge& knowledge);
// These two also take the first format, which holds each file whole and needs no pieces.
Result<KnowledgePtr> unpack(std::string_view manifest, const PieceSource& pieces, const LoadOptions& options = {});
Result<Sources> unpack_sources(std::string_view manifest, const PieceSource& pieces);
Result<KnowledgePtr> unpack(const Packed& packed);

// The file with nothing but what is read of it, unpacked and, if it is text, in UTF-8.
Result<SourceFile> as_read(SourceFile file, std::span<const ColumnRule> rules = {});
// Its files come from as_read().
Packed pack_sources(const Sources& sources);

}  // namespace warrant::knowledge
