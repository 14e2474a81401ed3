/** Nothing was judged. Never take it for a pass. */
export class WarrantError extends Error {
  override name = 'WarrantError';
}

/** The checker works, but refused this call's text, formula, data or messages. */
export class InputError extends WarrantError {
  override name = 'InputError';
}
