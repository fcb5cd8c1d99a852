// Keeps the address, and the reader's choices that are not in it, in the tab's history. So they survive a reload.

// A browser limits how often a page may change its history; Safari allows 100 changes in 30 seconds. So after a burst,
// as when an arrow key is held, the changes are written together at this interval.
const HISTORY_BURST = 30;
const HISTORY_INTERVAL_MS = 500;

// Each entry of the history has its own `visit`, under which the scroll positions of that entry are kept.
const newVisit = () => `${Date.now()}-${Math.random()}`;
// `name` and `verdict` are the ranking's filter, and `word` is the word whose path a Boggle board shows.
const choices = { sort: {}, scroll: {}, openCauses: [], name: "", verdict: "", word: "", visit: newVisit(), ...history.state };

// The fragment of what is shown. The browser's own may be behind it by one interval.
let address = location.hash;
const historyBudget = { changesLeft: HISTORY_BURST, since: 0, timer: undefined };

function writeHistory(method = "replaceState") {
  clearTimeout(historyBudget.timer);
  const isCurrent = address === location.hash && JSON.stringify(choices) === JSON.stringify(history.state);
  if (isCurrent) return;
  historyBudget.changesLeft = Math.max(0, historyBudget.changesLeft - 1);
  history[method](choices, "", address || location.href.split("#")[0]);
}

function remember(changes) {
  Object.assign(choices, changes);
  const now = performance.now();
  const changesLeft = Math.min(HISTORY_BURST, historyBudget.changesLeft + (now - historyBudget.since) / HISTORY_INTERVAL_MS);
  Object.assign(historyBudget, { changesLeft, since: now });
  if (changesLeft >= 1) return writeHistory();
  clearTimeout(historyBudget.timer);
  historyBudget.timer = setTimeout(remember, (1 - changesLeft) * HISTORY_INTERVAL_MS);
}

function replaceAddress(fragment) {
  address = fragment;
  remember();
}

function pushAddress(fragment) {
  writeHistory();
  address = fragment;
  choices.visit = newVisit();
  writeHistory("pushState");
}

// Takes the address from the browser, after Back or Forward, or after the reader has typed one.
function adoptAddress() {
  address = location.hash;
  remember({ visit: history.state?.visit ?? newVisit() });
}

addEventListener("pagehide", () => writeHistory());
