/* Builds elements. Strings always become text nodes, so no name can turn into markup. */
/* global percent */
/* exported html, svg, fill, section, shareBar, onResize, announce, listen */
'use strict';

/** @typedef {Node|string|number|false|null|undefined|Array} Content Nested lists are flattened; blanks dropped. */

/**
 * @template {Element} Kind
 * @param {Kind} element
 * @param {...Content} content Replaces what it held.
 * @returns {Kind}
 */
function fill(element, ...content) {
  element.textContent = '';
  for (const item of content.flat(Infinity)) {
    if (item || item === 0) element.append(item);
  }
  return element;
}

/**
 * @template {Element} Kind
 * @param {Kind} element
 * @param {Object} attributes A function under "onNAME" listens; null and undefined set nothing.
 * @param {Content} content
 * @returns {Kind}
 */
function furnish(element, attributes, content) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === 'function') element.addEventListener(name.slice(2), value);
    else if (value !== null && value !== undefined) element.setAttribute(name, value);
  }
  return fill(element, content);
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Object} attributes
 * @param {...Content} content
 * @returns {HTMLElementTagNameMap[Tag]}
 */
function html(tag, attributes, ...content) {
  return furnish(document.createElement(tag), attributes, content);
}

/**
 * @param {string} tag
 * @param {Object} attributes
 * @param {...Content} content
 * @returns {SVGElement}
 */
function svg(tag, attributes, ...content) {
  return furnish(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, content);
}

/**
 * @param {string} id
 * @param {string} title
 * @param {Content} caption Says what the figures are.
 * @param {...Content} content
 * @returns {HTMLElement}
 */
function section(id, title, caption, ...content) {
  return html('section', {id}, html('h2', {}, title), html('p', {class: 'caption'}, caption), content);
}

/**
 * @param {number} part
 * @param {number} whole
 * @param {string} colour A class.
 * @returns {HTMLElement}
 */
function shareBar(part, whole, colour) {
  const width = percent(Math.min(part, whole), whole);
  return html('span', {class: 'share'}, percent(part, whole),
    html('span', {class: 'track'}, html('span', {class: colour, style: `width:${width}`})));
}

/**
 * Calls back once the element is laid out, and whenever its width changes.
 * @param {Element} element
 * @param {function(number): void} draw Gets the width.
 */
function onResize(element, draw) {
  let drawn = 0;
  new ResizeObserver(() => {
    if (element.clientWidth === drawn || element.clientWidth === 0) return;
    drawn = element.clientWidth;
    requestAnimationFrame(() => draw(drawn));
  }).observe(element);
}

/**
 * Asks another section to show something.
 * @param {string} name
 * @param {*} detail
 */
function announce(name, detail) {
  document.dispatchEvent(new CustomEvent(name, {detail}));
}

/**
 * @param {string} name
 * @param {function(*): void} answer Gets what was announced under that name.
 */
function listen(name, answer) {
  document.addEventListener(name, (event) => answer(/** @type {CustomEvent} */ (event).detail));
}
