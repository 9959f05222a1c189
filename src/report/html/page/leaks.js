/* The blocks that were never freed. */
/* global profile, html, section, table, sizeColumn, wrappable, placeText, count */
/* exported leaksSection */
'use strict';

/** @returns {Content} */
function leaksSection() {
  const {leaks} = profile;
  return leaks && section('leaks', 'Leaks',
    [profile.ending ? 'Still allocated when the profile was written' : 'Allocated and never deallocated',
      profile.ranks > 1 && ', summed over the ranks', '.',
      leaks.count > leaks.rows.length && ` These are the largest of ${count(leaks.count)}.`],
    table([
      {title: 'Variable', kind: 'text', key: (leak) => leak.variable,
        cell: (leak) => html('code', {}, wrappable(leak.variable))},
      {title: 'Allocated at', kind: 'text', key: (leak) => leak.place, cell: (leak) => placeText(leak.place)},
      {title: 'Call path', kind: 'text minor', key: (leak) => leak.path, cell: (leak) => leak.path},
      {title: 'Blocks', kind: 'minor', key: (leak) => leak.blocks, cell: (leak) => count(leak.blocks)},
      sizeColumn('Size', 'bytes'),
    ], leaks.rows, {id: 'leak-rows', sortBy: 'Size', limit: 12}).element);
}
