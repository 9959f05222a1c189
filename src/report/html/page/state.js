/* What the reader has chosen, kept with the browser's history entry so that a reload shows the same view. */
/* exported recall, remember */
'use strict';

/**
 * @param {string} text
 * @returns {number} Differs, almost surely, for another text.
 */
function fingerprint(text) {
  let hash = 0;
  for (let at = 0; at < text.length; at++) hash = (Math.imul(hash, 31) + text.charCodeAt(at)) | 0;
  return hash;
}

// Choices refer to rows by their place, so they mean nothing once the file has been exported with other data.
const STATE_OWNER = fingerprint(document.getElementById('profile').textContent);
const choices = history.state && history.state.owner === STATE_OWNER ? history.state : {owner: STATE_OWNER};

/** Stores the choices. */
function storeChoices() {
  try {
    history.replaceState(choices, '');
  } catch (refusal) {
    // Browsers refuse very frequent changes, and the next one stores these too.
  }
}

// A link to a section starts a new entry, which has no state yet.
addEventListener('hashchange', storeChoices);

/**
 * @param {string} key
 * @param {*} usual
 * @returns {*} What was chosen, or else the usual.
 */
function recall(key, usual) {
  return key in choices ? choices[key] : usual;
}

/**
 * @param {string} key
 * @param {*} value Plain data.
 */
function remember(key, value) {
  choices[key] = value;
  storeChoices();
}
