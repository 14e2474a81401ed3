// Building the document. Everything an agent wrote reaches it through `el`, as text.

const TONES = {
  good: ['verified', 'supported', 'grounded', 'passed', 'intact', 'send'],
  bad: ['rejected', 'contradicted', 'contradiction', 'failed', 'denied', 'broken', 'block', 'timeout', 'not_started', 'signal', 'flood'],
  plain: ['ok', 'checking', 'erased', 'background'],
};

export const byId = (id) => document.getElementById(id);
export const tone = (status) => Object.keys(TONES).find((name) => TONES[name].includes(status)) ?? 'unsure';
export const number = (value) => value.toLocaleString('en');
export const count = (value, one, many = `${one}s`) => `${number(value)} ${value === 1 ? one : many}`;

// Control and direction characters could hide or reorder what is shown, so they are spelled out.
function visible(text) {
  return String(text).replace(/(?![\n\t]|\r\n)[\p{Cc}\p{Bidi_Control}]/gu,
    (character) => `\\u{${character.codePointAt(0).toString(16)}}`);
}

export function nodes(children) {
  return children.flat(Infinity)
    .filter((child) => child || child === 0)
    .map((child) => (child instanceof Node ? child : visible(child)));
}

// el('p.soft', {title}, ...children). Falsy children and attributes are left out.
export function el(selector, ...children) {
  const [tag, ...classes] = selector.split('.');
  const node = document.createElement(tag);
  node.classList.add(...classes);
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === 'function') node.addEventListener(name, value);
    else if (value) node.setAttribute(name, value);
  }
  node.append(...nodes(children));
  return node;
}

// Whatever had the keyboard's focus keeps it, if something with the same `data-key` takes its place.
export function fill(id, ...children) {
  const key = byId(id).contains(document.activeElement) ? document.activeElement.dataset.key : undefined;
  byId(id).replaceChildren(...nodes(children));
  [...byId(id).querySelectorAll('[data-key]')].find((node) => node.dataset.key === key)?.focus({ preventScroll: true });
}

export const pill = (status) => el(`span.pill.${tone(status)}`, status.replaceAll('_', ' '));
export const card = (title, aside, ...body) => el('div.card', el('header', title, aside), body);

export function clock(time) {
  if (!time) return 'time unknown';
  const date = new Date(time);
  const today = date.toDateString() === new Date().toDateString();
  return date.toLocaleString(undefined, {
    ...(today ? {} : { month: 'short', day: 'numeric' }),
    hour: '2-digit', minute: '2-digit', second: '2-digit', hourCycle: 'h23',
  });
}

export function complain(error) {
  fill('notice', error.message);
  byId('notice').hidden = false;
  byId('notice').dataset.passing = error.passing ?? false;
}

// A button that is disabled while its work goes on, and says so if that fails.
export function action(title, work) {
  const button = el('button.action', {
    type: 'button',
    async click() {
      button.disabled = true;
      await Promise.resolve(button).then(work).catch(complain);
      button.disabled = false;
    },
  }, title);
  return button;
}

export const copyButton = (text, title = 'Copy') => action(title, async (button) => {
  await navigator.clipboard.writeText(text);
  button.textContent = 'Copied';
  setTimeout(() => { button.textContent = title; }, 1500);
});

// A line for the dictionary.
export const lesson = (line) => el('div.lesson', el('code', line), copyButton(line));
