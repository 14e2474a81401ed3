// What a word can mean in a work report. lib/reports/words.txt gives these to words, under the names in lexicon.cpp.
#pragma once

#include <bitset>
#include <cstdint>
#include <initializer_list>

namespace warrant::reports {

// The class of a verb, or of an adjective that stands for one.
enum class Deed : std::uint8_t {
  kNone,
  // Those that change something.
  kCreate,
  kWrite,
  kModify,
  kChange,
  kTouch,
  kAlter,
  kReplace,
  kSet,
  kDocument,
  kMend,
  kRemove,
  kMove,
  kInstall,
  kUnlisted,
  // Runs and their outcomes.
  kRun,
  kCheck,
  kTest,
  kPass,
  kFail,
  kSkip,
  kTypeCheck,
  kCompile,
  kLint,
  kProve,
  kReport,
  kPrint,
  kContain,
  kReturn,
  kExit,
  kCrash,
  kTimeOut,
  kReproduce,
  // Git.
  kCommit,
  kPush,
  kMerge,
  kTag,
  kStage,
  kSquash,
  kGit,  // Any other subcommand, by its name.
  // The rest.
  kUndo,
  kKeep,
  kRead,
  kUse,
  kNeed,
  kLook,  // It changes nothing.
  kBe,
  kHave,
};

constexpr bool is_change(Deed deed) { return deed >= Deed::kCreate && deed <= Deed::kUnlisted; }
constexpr bool is_outcome(Deed deed) { return deed >= Deed::kPass && deed <= Deed::kSkip; }

enum class Form : std::uint8_t { kBase, kS, kPast, kIng, kState };

// The class of a noun, or of a name.
enum class Kind : std::uint8_t {
  kNone,
  kOther,
  // Names, known by their shape.
  kPath,
  kSymbol,
  kTestName,
  kCommand,
  kQuoted,
  kLiteral,
  kHash,
  kRelease,
  kReference,  // A branch.
  kDigest,
  // Nouns that are their own name.
  kTool,
  kPage,
  // Nouns.
  kTests,
  kSuite,
  kAssertion,
  kTestFile,
  kFile,
  kCode,
  kFunction,
  kDocs,
  kDependency,
  kVersion,
  kCallers,
  kChange,
  kTypes,
  kLint,
  kBuild,
  kCheck,
  kContract,
  kProver,
  kCounterexample,
  kProgram,
  kRun,
  kTimes,
  kFailure,
  kError,
  kSkips,
  kSymptom,
  kOutput,
  kStatus,
  kCoverage,
  kLines,
  kCommit,
  kBranch,
  kPush,
  kRemote,
  kRequest,
  kCi,
  kTree,
  kMessage,
  kEntry,
  kByHand,
  kPlatform,
  // Pronouns.
  kEverything,
  kNothing,
  kOnes,
  kThere,
  kIt,
  kThey,
  kSpeaker,
  kListener,
};

enum class Sense : std::uint8_t {
  // Within a mention.
  kDefinite,
  kPointing,  // "this", which can also stand alone.
  kIndefinite,
  kAll,
  kBoth,
  kNo,
  kAny,
  kOnly,
  kNew,
  kExisting,
  kOther,
  kWhole,
  kSubset,
  kPlain,  // It adds nothing.
  kFormer,
  kVague,  // The number after it is not exact.
  kPlural,
  kCounted,
  kTwice,
  kSingle,
  kNarrow,  // Not any file, but one of a sort.
  kCase,    // Not every "case" is a test.
  kRemoved,
  // Around a verb.
  kBe,
  kHave,
  kDo,
  kNot,
  kHedge,
  kFiller,
  kNow,
  kStill,
  kAlready,
  kLater,
  kEarlier,
  kUndone,
  kFirstTry,
  kFirst,
  kWell,
  kByHand,
  kRestricted,  // An outcome holds only in some way.
  kSeen,        // The agent "saw" it fail, or "marked" it as skipped.
  kExpecting,
  kCausing,  // "I made it round"
  kTaking,   // With "out" it removes.
  kSetback,  // "It fails to load"
  kRework,   // The verb is of the very lines of its object.
  kTick,
  kCross,
  kBox,  // Left open.
  kYes,
  kCourtesy,
  // Prepositions.
  kPreposition,
  kIn,
  kOn,
  kTo,
  kFrom,
  kOf,
  kFor,
  kWith,
  kBy,
  kAs,
  kWithout,
  kExcept,
  kBefore,
  kAfter,
  kIncluding,
  kLimit,
  // Links between clauses.
  kComma,
  kAnd,
  kOr,
  kLikewise,
  kThen,
  kStop,
  kContrast,
  kColon,
  kDash,
  kArrow,
  kCell,
  kOpen,
  kClose,
  kReason,
  kRelative,
  kCondition,
  // In titles.
  kPlan,
  kHistory,
  kProblem,
  kSummary,
  kChanges,
  kChecks,
  // Of any word.
  kLight,  // A verb that hands on to another: "got them passing".
  kLoose,
};

class Senses {
 public:
  Senses() = default;
  Senses(std::initializer_list<Sense> senses) {
    for (const Sense sense : senses) add(sense);
  }

  [[nodiscard]] bool has(Sense sense) const { return bits_[static_cast<std::size_t>(sense)]; }
  [[nodiscard]] bool has_any(const Senses& others) const { return (bits_ & others.bits_).any(); }
  [[nodiscard]] bool within(const Senses& others) const { return (bits_ & ~others.bits_).none(); }
  [[nodiscard]] bool empty() const { return bits_.none(); }
  void add(Sense sense) { bits_.set(static_cast<std::size_t>(sense)); }
  void add(const Senses& others) { bits_ |= others.bits_; }
  void remove(Sense sense) { bits_.reset(static_cast<std::size_t>(sense)); }

 private:
  std::bitset<128> bits_;
};

template <typename Enum, typename... Others>
constexpr bool is_among(const Enum& value, Others... others) {
  return ((value == others) || ...);
}

}  // namespace warrant::reports
