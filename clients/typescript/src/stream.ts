// Cuts a reply that is still arriving into pieces that can be judged.
//
// Each check is of all the text so far, since "it" and a table's cells take their meaning from what came before. This
// file only proposes where to cut; a cut is made where the checker's own sentences agree.
import type { Decision, Reply, Sentence } from './results.ts';

// The end of a sentence or paragraph, once the next word is whole.
const BOUNDARY = /(?:[.!?…]["'”’)*_]*\s|\n[ \t\r]*\n)\s*(?=\S+\s)/g;
const IN_BLOCK = /^(?:[ \t]+\S|[-*+•>][ \t]|\d+[.)][ \t]|\*\*[^*]*:|.*\|)/;
const LEAD_IN = /^(?:#|.*:[*_]*$|\*\*.*\*\*$)/;
// Past this length, checks are spaced out so that their total cost stays in proportion to the text.
const LONG_TEXT = 4000;
const BY_GRAVITY: Decision[] = ['send', 'review', 'block'];

/** A sentence, or a list or table with its lead-in. The pieces' texts add up to the whole reply. */
export interface Piece {
  text: string;
  decision: Decision;
  detail: string;
  /** Its own, and any earlier one that this text shows to be worse than it seemed. */
  sentences: Sentence[];
}

export class Cutter {
  text = '';
  #released = 0;
  #scanned = 0;
  #checked = 0;
  #cuts: number[] = [];
  readonly #decided = new Map<number, Decision>();

  /** Gives the text to check, if a piece may be complete. */
  feed(delta: string): string | undefined {
    this.text += delta;
    if (!/\s/.test(delta)) return undefined;
    this.#findCuts(this.text);
    const last = this.#cuts.at(-1);
    if (last === undefined || this.text.length - this.#checked < (this.text.length - LONG_TEXT) / 16) return undefined;
    this.#checked = this.text.length;
    const wholeWords = Math.max(...[' ', '\t', '\n'].map((space) => this.text.lastIndexOf(space)));
    return wholeWords > last ? this.text.slice(0, wholeWords) : this.text;
  }

  #findCuts(text: string): void {
    const from = this.#scanned;
    for (const { index, 0: boundary } of text.slice(from).matchAll(BOUNDARY)) {
      this.#scanned = from + index + boundary.length;
      if (this.#mayCut(from + index, this.#scanned)) this.#cuts.push(this.#scanned);
    }
  }

  /** A list or table stays with its lead-in, because each bears on the other's verdict. */
  #mayCut(start: number, end: number): boolean {
    const before = this.text.slice(this.text.lastIndexOf('\n', start - 1) + 1, start + 1).trimEnd();
    const lineStart = this.text.lastIndexOf('\n', end - 1) + 1;
    if (!/[\p{L}\p{N}]/u.test(this.text.slice(this.#released, start))) return false;
    if (lineStart <= start) return !IN_BLOCK.test(`${before} `) && !before.startsWith('#');
    return !(LEAD_IN.test(before) || IN_BLOCK.test(this.text.slice(lineStart)) || this.text.startsWith('**', end));
  }

  release({ sentences }: Reply): Piece[] {
    return this.#cuts.splice(0).filter((cut) => !sentences.some(({ span }) => span[0] < cut && cut < span[1]))
      .map((cut) => this.#piece(sentences, cut));
  }

  /** A blank text has no `reply`. */
  finish(reply?: Reply): Piece[] {
    if (!reply) return this.text ? [this.#piece([], this.text.length)] : [];
    this.#findCuts(`${this.text} `);
    return [...this.release(reply), this.#piece(reply.sentences, this.text.length)];
  }

  #piece(judged: Sentence[], end: number): Piece {
    const isWorse = ({ decision, span }: Sentence): boolean => (
      BY_GRAVITY.indexOf(decision) > BY_GRAVITY.indexOf(this.#decided.get(span[0]) ?? 'send'));
    const sentences = judged.filter((each) => each.span[0] < end && (each.span[1] > this.#released || isWorse(each)));
    for (const each of sentences) this.#decided.set(each.span[0], each.decision);
    const decision = BY_GRAVITY.findLast((kind) => sentences.some((each) => each.decision === kind)) ?? 'send';
    const deciding = sentences.filter((each) => each.decision === decision && decision !== 'send');
    const text = this.text.slice(this.#released, end);
    this.#released = end;
    return { text, decision, detail: deciding.map((each) => each.detail).join(' '), sentences };
  }
}
