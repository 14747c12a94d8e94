// The scripts that run inside a page. They are text, because a bundler would rewrite a function.

export const MAX_CONTROLS = 25;

const SHOWS = `(element) => {
  const { width, height } = element.getBoundingClientRect();
  return width > 0 && height > 0 && element.checkVisibility({ checkOpacity: true, checkVisibilityCSS: true });
}`;

export const IS_BLANK = `(() => {
  const shows = ${SHOWS};
  const paints = (element) => {
    const style = getComputedStyle(element);
    return element.shadowRoot || element.matches('img, svg, canvas, video, audio, iframe, embed, object, input, button, select, textarea, progress, meter')
      || style.backgroundImage !== 'none' || style.backgroundColor !== 'rgba(0, 0, 0, 0)' || parseFloat(style.borderTopWidth) > 0;
  };
  const { body } = document;
  return !body || !(body.checkVisibility() && body.innerText.trim()) && ![...body.querySelectorAll('*')].some((element) => shows(element) && paints(element));
})()`;

/** Readies the next control that has not been tried, fields first, and says where it is and what to type. */
export const NEXT_CONTROL = `(() => {
  const tried = (globalThis[Symbol.for('gang8.tried')] ??= new WeakSet());
  const fields = 'textarea, [contenteditable=""], [contenteditable=true], input:not([type]), ' +
    ['text', 'search', 'email', 'password', 'number', 'tel', 'url'].map((type) => 'input[type=' + type + ']').join();
  const buttons = 'button, a[href], summary, select, canvas, [onclick], [role=button], input:not([type=file], [type=color])';
  const pointed = [...document.querySelectorAll('body *')].slice(0, 2000).filter((element) => getComputedStyle(element).cursor === 'pointer');
  const element = [...document.querySelectorAll(fields), ...document.querySelectorAll(buttons), ...pointed]
    .find((candidate) => !tried.has(candidate) && !candidate.disabled && (${SHOWS})(candidate));
  if (!element) return null;
  tried.add(element);
  element.scrollIntoView({ block: 'center', inline: 'center', behavior: 'instant' });
  const { x, y, width, height } = element.getBoundingClientRect();
  const words = (element.innerText || element.value || '').trim().replace(/\\s+/g, ' ').slice(0, 30);
  const name = '<' + element.localName + (element.id ? ' id="' + element.id + '"' : '') + '>' + (words ? ' "' + words + '"' : '');
  if (element.matches('select')) {
    element.selectedIndex = element.options.length - 1;
    for (const type of ['input', 'change']) element.dispatchEvent(new Event(type, { bubbles: true }));
    return { name };
  }
  const samples = { email: 'a@example.com', url: 'https://example.com', number: '3', tel: '5550100' };
  const text = element.matches(fields) ? (samples[element.type] ?? '3') : undefined;
  return { name, text, at: { x: x + width / 2, y: y + height / 2 } };
})()`;
