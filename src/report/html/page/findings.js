/* The sentences that open the report, each with a link to the section that shows more. */
/* global profile, html, wrappable, announce */
/* exported findingsList */
'use strict';

/** @typedef {{kind: string, text: string, view: ?string, pointer: string, region: ?Region}} Finding */

const SECTION_OF_VIEW = {tree: 'regions', flat: 'regions', ranks: 'ranks', series: 'series', memory: 'memory',
  heap: 'heap', lines: 'lines', parallel: 'parallel'};
const SECTION_OF_KIND = {nesting: 'violations', unaccounted: 'regions', leak: 'leaks', heap_growth: 'leaks',
  allocations: 'allocations'};

/**
 * @param {Finding} finding
 * @param {string} target The id of its section.
 * @returns {boolean} Whether it went on to the very row, and not only to the section.
 */
function showSubject({kind, text, region}, target) {
  if (target === 'regions' && region) {
    announce('showregion', {region, view: kind === 'unaccounted' ? 'Tree' : 'Flat',
      sortBy: {time: 'Self', overhead: 'Calls'}[kind]});
    return true;
  }
  if (target === 'ranks') {
    announce('showspread', region);
    // Ranks and threads share one kind and one view, so only the sentence tells which it is about.
    const sheet = /^(The busiest t|T)hread /.test(text) && document.getElementById('over-threads');
    if (sheet) sheet.scrollIntoView();
    return Boolean(sheet);
  }
  const isNamed = ({name}) => [`'${name}' `, `${name} (`].some((start) => text.startsWith(start));
  const series = kind === 'outlier' && profile.series.find(({outliers}) => outliers.some(isNamed));
  if (series) announce('showmember', {series, number: series.outliers.find(isNamed).number});
  return Boolean(series);
}

/**
 * @param {HTMLElement[]} sections Those that the page has.
 * @returns {Content}
 */
function findingsList(sections) {
  const item = (finding) => {
    const {kind, text, view, pointer} = finding;
    const target = SECTION_OF_KIND[kind] || (view && SECTION_OF_VIEW[view.split(' ')[0]]);
    const part = sections.find(({id}) => id === target);
    const onclick = (event) => showSubject(finding, target) && event.preventDefault();
    const sentence = html('span', {class: 'sentence'}, wrappable(`${text}.`));
    return html('li', {}, sentence, ' ', html('span', {class: 'pointer'},
      part && [html('a', {class: 'lead', href: `#${target}`, onclick}, part.querySelector('h2').textContent), ' '],
      html('code', {class: 'dim'}, view ? `phase report ${pointer}` : pointer)));
  };
  return profile.findings.length > 0 && html('ul', {id: 'findings'}, profile.findings.map(item));
}
