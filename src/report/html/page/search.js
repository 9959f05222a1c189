/* What a search picks. It follows --match, and also finds one member of a series that is folded into one row. */
/* exported Search */
'use strict';

/** @typedef {{name: string, fullName?: string, place?: string}} Named */

/**
 * @param {string} text
 * @returns {string} Without what a search ignores: letter case, and the padding of numbers.
 */
function plainly(text) {
  return text.toLowerCase().replace(/\s+/g, ' ').replace(/ (?=[\d#])/g, '');
}

/**
 * @param {string} wanted
 * @param {string} text
 * @returns {boolean} Whether the whole text fits a pattern with * and ?. A regular expression could take very long.
 */
function fitsPattern(wanted, text) {
  let [at, next, star, resume] = [0, 0, -1, 0];
  while (at < text.length) {
    if (wanted[next] === '*') [star, resume] = [++next, at];
    else if (wanted[next] === '?' || wanted[next] === text[at]) [next, at] = [next + 1, at + 1];
    else if (star >= 0) [next, at] = [star, ++resume];
    else return false;
  }
  return /^\**$/.test(wanted.slice(next));
}

/**
 * @param {string} wanted
 * @param {Named} named
 * @returns {boolean}
 */
function isSpelled(wanted, {name, fullName, place}) {
  const plain = plainly(wanted);
  return [name, fullName, place].filter(Boolean).some((spelling) => plainly(spelling).includes(plain) ||
    (/[*?]/.test(wanted) && fitsPattern(wanted.toLowerCase(), spelling.toLowerCase())));
}

/** The text in the search box. */
class Search {
  /** @param {string} wanted */
  constructor(wanted) {
    this.wanted = wanted;
    this.members = [];
    const numbers = /\d+(?:\.\d+)?/g;
    for (let found; (found = numbers.exec(wanted));) {
      const pattern = `${wanted.slice(0, found.index)}#${wanted.slice(numbers.lastIndex)}`;
      this.members.push({number: Number(found[0]), pattern});
    }
  }

  /**
   * @param {Named} series
   * @returns {number[]} The numbers of its members that the text could name.
   */
  numbersIn(series) {
    return this.members.filter(({pattern}) => isSpelled(pattern, series)).map(({number}) => number);
  }

  /**
   * @param {TreeNode} node
   * @returns {boolean}
   */
  picksNode({region, lowest, highest}) {
    return Boolean(region) && (isSpelled(this.wanted, region) ||
      (lowest !== undefined && this.numbersIn(region).some((number) => lowest <= number && number <= highest)));
  }

  /**
   * @param {Region} region
   * @returns {boolean}
   */
  picksRegion(region) {
    return isSpelled(this.wanted, region) || region.nodes.some((node) => this.picksNode(node));
  }
}
