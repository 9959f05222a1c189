/* The plain tables at the end: violations, events, and facts about the run. */
/* global profile, html, section, table, wrappable, placeText, count, plural, figure, duration, percent */
/* exported violationsSection, eventsSection, aboutSection */
'use strict';

/**
 * @param {Object[]} rows
 * @param {number} all
 * @param {string} which
 * @returns {Content}
 */
function leftOut(rows, all, which) {
  return all > rows.length && ` These are the ${count(rows.length)} ${which} of ${count(all)}.`;
}

/**
 * @param {{ranks: number, firstRank: number}} violation
 * @returns {string}
 */
function ranksOf({ranks, firstRank}) {
  return ranks > 1 ? `${plural(ranks, 'rank')}, first on rank ${firstRank}` : `rank ${firstRank}`;
}

/** @returns {Content} */
function violationsSection() {
  const {violations} = profile;
  return violations.length > 0 && section('violations', 'Violations',
    ['Starts and stops that did not nest, and how each was repaired.',
      leftOut(violations, profile.violationCount, 'earliest'), ' ', profile.violationHints.join(' ')],
    table([
      {title: 'What happened', kind: 'text',
        cell: (row) => [wrappable(row.text), row.path && html('div', {class: 'dim'}, 'Open: ', wrappable(row.path))]},
      {title: 'Where', kind: 'text', cell: (row) => row.places.map(({role, place}) =>
        html('div', {}, html('span', {class: 'role'}, `${role}: `), placeText(place)))},
      {title: 'On', kind: 'text', key: (row) => row.firstRank, cell: ranksOf},
      {title: 'Count', key: (row) => row.count, cell: (row) => count(row.count)},
    ], violations, {id: 'violation-rows'}).element);
}

/** @returns {Content} */
function eventsSection() {
  const {events} = profile;
  const statistic = (title, key, kind) =>
    ({title, kind, key: (event) => event[key], cell: (event) => event[key] === null ? 'n/a' : figure(event[key])});
  return events.length > 0 && section('events', 'Events',
    ['The values of each event, over all ranks and threads.', leftOut(events, profile.eventCount, 'most frequent')],
    table([
      {title: 'Event', kind: 'text', key: (event) => event.name, cell: (event) => event.name},
      {title: 'Count', key: (event) => event.count, cell: (event) => count(event.count)},
      statistic('Min', 'min', 'minor'), statistic('Mean', 'mean'), statistic('Max', 'max', 'minor'),
      statistic('Std dev', 'deviation', 'minor'),
    ], events, {id: 'event-rows', limit: 12}).element);
}

/** @returns {Content} */
function aboutSection() {
  const {metadata, overhead, threadTime} = profile;
  return metadata.length > 0 && section('about', 'About',
    overhead > 0 && `Measuring cost about ${duration(overhead)}${profile.ranks > 1 ? ' a rank' : ''}, ` +
      `${percent(Math.min(overhead, threadTime), threadTime)} of the time.`,
    table([
      {title: 'Name', kind: 'text', cell: (item) => item.name},
      {title: 'Value', kind: 'text', cell: (item) => item.value},
    ], metadata, {limit: 12}).element);
}
