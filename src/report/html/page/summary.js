/* The top of the page: the findings, a few figures of the whole run, and what the reader must be warned of. */
/* global profile, html, findingsList, wrappable, placeText, peakWords, sampledShare, duration, byteSize, plural,
   count, variableName */
/* exported summarySection */
'use strict';

/**
 * @param {HTMLElement[]} sections Those that the page has.
 * @param {{id: string, target?: string, title: string, headline: string, words: Content, isWarning?: boolean}} figure
 * @returns {HTMLElement}
 */
function card(sections, {id, target = id, title, headline, words, isWarning}) {
  return html('div', {class: isWarning ? 'card warning' : 'card', id: `summary-${id}`},
    html('h3', {}, sections.some((part) => part.id === target) ? html('a', {href: `#${target}`}, title) : title),
    html('p', {class: 'headline'}, headline), html('p', {}, words));
}

/** @returns {Object} */
function timeCard() {
  const {root, cpuTime, ranks, nodes, sampled} = profile;
  return {id: 'time', target: 'phases', title: 'Time', headline: duration(root.total), words: [
    nodes.length === 1 && !sampled && 'No region was timed. ',
    cpuTime > 0 && `CPU time ${duration(cpuTime)}${ranks > 1 ? ' a rank' : ''}.`]};
}

/** @returns {Object} */
function memoryCard() {
  const peak = profile.peakResident || (profile.memory && profile.memory.peakHeap);
  return peak && {id: 'memory', title: 'Peak memory', headline: byteSize(peak.bytes), words: peakWords(true)};
}

/** @returns {Object} */
function hotLineCard() {
  const line = profile.sampled && profile.sampled.hottest;
  return line && {id: 'lines', title: 'Hottest line', headline: sampledShare(line), words: [
    html('b', {}, placeText(line.place)), ' in ', wrappable(line.name), `, from ${plural(line.count, 'sample')}`,
    line.isRough ? ': too few to rely on.' : '.']};
}

/** @returns {Object} */
function heapCard() {
  const {heap} = profile;
  const largest = heap && heap.isWhole && heap.atPeak.rows[0];
  return heap && heap.isWhole && {id: 'heap', title: 'Peak of the heap', headline: byteSize(heap.peak), words:
    largest && ['Its largest variable is ', variableName(largest), `, with ${byteSize(largest.bytes)}.`]};
}

/** @returns {Object} Only what a scan has found lost is a warning. */
function leakCard() {
  const {heap} = profile;
  if (!heap) return null;
  const isScanned = heap.lost.blocks > 0 || (heap.isWhole && heap.unscanned.whole === 0);
  const {bytes, blocks} = isScanned ? heap.lost : heap.unscanned;
  return (isScanned || blocks > 0) && {id: 'leaks', title: isScanned ? 'Lost' : 'Still allocated',
    headline: byteSize(bytes), isWarning: isScanned && blocks > 0, words: blocks === 0 ? 'None of your blocks is lost.'
      : `In ${plural(blocks, 'block')}${profile.ranks > 1 ? ', summed over the ranks' : ''}.`};
}

/** @returns {Object} */
function violationCard() {
  return profile.violationCount > 0 && {id: 'violations', title: 'Nesting violations',
    headline: count(profile.violationCount), words: 'Times near them may be wrong.', isWarning: true};
}

/**
 * @param {HTMLElement[]} sections All the others.
 * @returns {HTMLElement}
 */
function summarySection(sections) {
  const remark = (kind) => (note) => html('p', {class: kind}, `${count(note.count)} \u00d7 ${note.text}`);
  const figures = [timeCard(), memoryCard(), hotLineCard(), heapCard(), leakCard(), violationCard()].filter(Boolean);
  return html('section', {id: 'summary'}, html('h2', {class: 'unseen'}, 'Summary'),
    profile.ending && html('p', {class: 'note warning'}, profile.ending), findingsList(sections),
    html('div', {class: 'cards'}, figures.map((figure) => card(sections, figure))),
    profile.mistakes.map(remark('note warning')), profile.notes.map(remark('note')));
}
