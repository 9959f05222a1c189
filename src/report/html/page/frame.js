/* What every page has around its sections: the theme, and the bar of links. */
/* global html, fill, recall, remember */
/* exported setUpTheme, showSections */
'use strict';

/** Follows the system's light or dark setting until the reader chooses. */
function setUpTheme() {
  const button = document.getElementById('theme');
  const system = matchMedia('(prefers-color-scheme: dark)');
  const apply = (isDark) => {
    document.documentElement.classList.toggle('dark', isDark);
    button.setAttribute('aria-pressed', isDark);
  };
  apply(recall('isDark', system.matches));
  system.addListener(() => apply(recall('isDark', system.matches)));
  button.addEventListener('click', () => {
    remember('isDark', !document.documentElement.classList.contains('dark'));
    apply(recall('isDark'));
  });
}

/** @param {HTMLElement[]} parts Each has an id and a heading. */
function showSections(parts) {
  fill(document.getElementById('sections'), parts);
  fill(document.getElementById('contents'),
    parts.map((part) => html('a', {href: `#${part.id}`}, part.querySelector('h2').textContent)));
}
