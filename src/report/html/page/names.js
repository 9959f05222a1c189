/* Users' names as the page shows them: wrapped between their parts, and cut only where that loses nothing. */
/* global html */
/* exported wrappable, placeText, remarks, shortened */
'use strict';

const NAMES = {longestWord: 24, longestPlace: 36, leastLetters: 3, mostTailParts: 4};

/**
 * @param {string} text
 * @returns {Content} May wrap at blanks and after "_", "/", "%" and "::", but not inside a place. Only a part too
 *     long for a phone wraps anywhere.
 */
function wrappable(text) {
  const part = (letters) => [letters.length > NAMES.longestWord ? html('span', {class: 'long'}, letters) : letters,
    /[_/%:]$/.test(letters) && html('wbr', {})];
  return text.split(/( +)/).map((word) => /^[^:]+:\d+\W*$/.test(word) && word.length <= NAMES.longestPlace
    ? html('span', {class: 'unbroken'}, word) : word.match(/[^]*?(?:[_/%]+|::|$)/g).map(part));
}

/**
 * @param {string} place Like "solver.f90:12".
 * @returns {Content} On one line, unless it is very long; even then its line number stays whole.
 */
function placeText(place) {
  if (place.length <= NAMES.longestPlace) return html('span', {class: 'unbroken'}, place);
  const [, file, line] = place.match(/^([^]*?)(:\d+)?$/);
  return [wrappable(file), html('span', {class: 'unbroken'}, line)];
}

/**
 * @param {{marks?: string, place?: string}} named
 * @returns {Content} What follows a name in a table.
 */
function remarks({marks, place}) {
  return [marks && [' ', html('small', {class: 'dim'}, marks)],
    place && [' ', html('small', {class: 'place'}, placeText(place))]];
}

/**
 * @param {string[]} letters
 * @param {function(string): boolean} fits
 * @returns {string} The longest start that fits, and that does not end inside a number.
 */
function longestStart(letters, fits) {
  let [low, high] = [0, letters.length];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if (fits(letters.slice(0, middle).join(''))) low = middle;
    else high = middle - 1;
  }
  const start = letters.slice(0, low).join('');
  return (/\d/.test(letters[low] || '') ? start.replace(/\d+$/, '') : start).trimEnd();
}

/**
 * @param {string} name
 * @param {string[]} all The names that it could be taken for, and itself.
 * @param {function(string): boolean} fits
 * @returns {string} As much of it as fits, in a form that no other name has; empty if there is none.
 */
function shortened(name, all, fits) {
  if (fits(name)) return name;
  const isOwn = (test) => !all.some((other) => other !== name && test(other));
  const parts = name.match(/[\s_:]*[^\s_:]+|[\s_:]+$/g) || [];
  for (let kept = 0; kept < Math.min(parts.length, NAMES.mostTailParts + 1); kept++) {
    const tail = parts.slice(parts.length - kept).join('');
    const end = `\u2026${tail.replace(/^[\s_:]+/, '')}`;
    if (!fits(end)) break;
    const start = longestStart([...name.slice(0, name.length - tail.length)], (text) => fits(text + end));
    const head = start.length < NAMES.leastLetters ? '' : start;
    if ((head || tail) && isOwn((other) => other.startsWith(head) && other.endsWith(tail))) return head + end;
  }
  for (let dropped = parts.length - 1; dropped > 0; dropped--) {
    const rest = parts.slice(dropped).join('').replace(/^[\s_:]+/, '');
    const middle = longestStart([...rest], (text) => fits(`\u2026${text}\u2026`));
    if (middle.length >= NAMES.leastLetters && isOwn((other) => other.includes(middle))) {
      return `\u2026${middle}${middle === rest ? '' : '\u2026'}`;
    }
  }
  return '';
}
