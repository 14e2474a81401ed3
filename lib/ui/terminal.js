// What a command printed, with its colours.
import { action, count, el, nodes } from './dom.js';

const HUES = ['plain', 'red', 'green', 'yellow', 'blue', 'magenta', 'cyan', 'plain'];
const HEAD_CHARACTERS = 8_000;
const TAIL_CHARACTERS = 40_000;

/* eslint-disable no-control-regex */
const STYLING = /\x1b\[([\d;:]*)m/;
// Erasing the rest of a line, hiding the cursor and choosing a character set change no text. Any other sequence may,
// so it stays and is spelled out.
const HARMLESS = /\x1b\[0?K|\x1b\[\?25[hl]|\x1b\(B/g;
/* eslint-enable no-control-regex */

export const withoutColours = (text) => text.replace(HARMLESS, '').replace(new RegExp(STYLING, 'g'), '');

// Only weight and the basic hues are kept, so that no text can be given the colour of the page.
function restyle(style, parameters) {
  const codes = parameters.split(';').map((code) => Number(code));
  while (codes.length > 0) {
    const code = codes.shift();
    if (code === 0 || code === 22) style.bold = false;
    if (code === 1) style.bold = true;
    if (code === 0 || code === 38 || code === 39) style.hue = 'plain';
    if ((code >= 30 && code <= 37) || (code >= 90 && code <= 97)) style.hue = HUES[code % 10];
    if (code === 38 || code === 48) codes.splice(0, codes[0] === 5 ? 2 : 4);
  }
}

function coloured(text) {
  const style = { hue: 'plain', bold: false };
  return text.replace(HARMLESS, '').split(STYLING).map((piece, at) => {
    if (at % 2 === 1) return restyle(style, piece);
    return piece && (style.hue !== 'plain' || style.bold) ? el(`span.hue-${style.hue}${style.bold ? '.bold' : ''}`, piece) : piece;
  });
}

// A long text shows its start and its end, and the rest on demand.
export function printed(text) {
  if (text.length <= HEAD_CHARACTERS + TAIL_CHARACTERS) return el('pre', coloured(text));
  const head = text.lastIndexOf('\n', HEAD_CHARACTERS) + 1 || HEAD_CHARACTERS;
  const tail = text.indexOf('\n', text.length - TAIL_CHARACTERS) + 1 || text.length - TAIL_CHARACTERS;
  const rest = action(`Show ${count(tail - head, 'more character')}`,
    (button) => button.parentNode.replaceChildren(...nodes(coloured(text))));
  return el('pre', coloured(text.slice(0, head)), rest, coloured(text.slice(tail)));
}
