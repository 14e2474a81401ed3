export { Checker, type CheckerOptions } from './checker.ts';
export { InputError, WarrantError } from './errors.ts';
export type { Feedback, Guarded, GuardOptions } from './guard.ts';
export type { Data, Draft, Setting, TextSetting } from './inputs.ts';
export type {
  Computation, Decision, Evidence, Excerpt, Lookup, Part, Reply, Sentence, Span, Verdict,
} from './results.ts';
export type { Piece } from './stream.ts';
export { type Finding, Summary } from './summary.ts';
