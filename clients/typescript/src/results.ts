// The checker's answers. Their members have the names that they have in its JSON.

export type Decision = 'send' | 'review' | 'block';
export type Json = Record<string, unknown>;
/** Indexes into the string that was checked, as `slice` takes them. */
export type Span = [start: number, end: number];

export interface Excerpt {
  text: string;
  span: Span;
}

/** A stated fact with its place, or one derived by a rule. */
export interface Evidence {
  triple: string[];
  source?: string;
  line?: number;
  section?: string;
  supplied?: boolean;
  rule?: string;
  premises?: Evidence[];
}

export interface Part extends Excerpt {
  status: string;
  confidence: number;
  detail?: string;
  triple?: string[];
  formula?: unknown;
  reading?: string;
  correction?: Excerpt;
  evidence: Evidence[];
  notes?: string[];
  candidates?: string[];
  teach?: string;
}

/** Only the reason "contradiction" means that the claim is false. */
export interface Verdict {
  verified: boolean;
  status: 'verified' | 'rejected';
  reason: string;
  detail: string;
  confidence: number;
  strength: number;
  parts: Part[];
  unsupported_values?: Excerpt[];
  set_aside?: string[];
}

/** One that claims nothing has the status "courtesy", and no verdict. */
export interface Sentence extends Excerpt, Partial<Omit<Verdict, 'status' | 'verified'>> {
  decision: Decision;
  status: Verdict['status'] | 'courtesy';
}

export interface Reply {
  decision: Decision;
  detail: string;
  corrected?: string;
  sentences: Sentence[];
  unsupported_values: Excerpt[];
  set_aside?: string[];
}

/** `value` is null where the knowledge does not decide it, and `detail` then says why. */
export interface Computation {
  value: unknown;
  unit?: string;
  sentence?: string;
  detail?: string;
  evidence?: Evidence[];
  set_aside?: string[];
}

export interface Lookup {
  things: string[];
  facts: Evidence[];
  relations: string[];
  next_offset?: number;
  detail?: string;
}

/** Turns the spans in `answer`, which count bytes, into indexes. */
export function convertSpans(answer: Json, text: string): void {
  if (Buffer.byteLength(text) === text.length) return;
  const indexes: number[] = [];
  let index = 0;
  for (const character of text) {
    for (let bytes = Buffer.byteLength(character); bytes > 0; bytes -= 1) indexes.push(index);
    index += character.length;
  }
  indexes.push(index);
  const convert = (value: unknown): void => {
    if (typeof value !== 'object' || value === null) return;
    Object.values(value).forEach(convert);
    if ('span' in value) value.span = (value.span as Span).map((offset) => indexes[offset]);
  };
  convert(answer);
}

export function passes(decision: Decision, allowReview: boolean): boolean {
  return decision === 'send' || (allowReview && decision === 'review');
}

/** A line for each sentence that does not pass, with the reason. */
export function objections(reply: Reply, allowReview: boolean): string {
  return reply.sentences.filter(({ decision }) => !passes(decision, allowReview))
    .map(({ text, detail }) => `- "${text}": ${detail}`).join('\n');
}
