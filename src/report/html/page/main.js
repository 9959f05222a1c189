/* Puts the page together. A section with no data gives nothing and is left out. */
/* global profile, fill, plural, summarySection, icicleSection, regionsSection, seriesSection, memorySection,
   spreadsSection, leaksSection, linesSection, violationsSection, eventsSection, aboutSection, parallelSection,
   heapSection, allocationsSection, setUpTheme, showSections */
'use strict';

/** Names the run, without the folder of its program. */
function fillHeader() {
  const title = profile.command.replace(/^\/\S*\//, '') || 'Profile';
  const started = new Date(profile.startedSeconds * 1000).toISOString().slice(0, 16).replace('T', ' ');
  const isHybrid = profile.ranks > 1 && profile.threadsSeen > 1;
  const threads = isHybrid ? `up to ${profile.threadsSeen} threads each` : plural(profile.threadsSeen, 'thread');
  document.title = `${title} \u2013 libphase`;
  fill(document.getElementById('title'), title);
  fill(document.getElementById('subtitle'), [
    `${plural(profile.ranks, 'rank')}, ${threads}`,
    profile.host,
    profile.startedSeconds && `${started} UTC`,
    profile.filters && `filtered by ${profile.filters}`,
  ].filter(Boolean).join(' \u00b7 '));
}

setUpTheme();
fillHeader();
const sections = /** @type {HTMLElement[]} */ ([
  profile.nodes.length > 1 && icicleSection(), regionsSection(), parallelSection(), seriesSection(), memorySection(),
  spreadsSection(), heapSection(), leaksSection(), allocationsSection(), linesSection(), violationsSection(),
  eventsSection(), aboutSection(),
].filter(Boolean));
sections.unshift(summarySection(sections));
showSections(sections);
