// The ranking's filter, and the spread of its scores.

const MAX_SCORE_BINS = 10;

// Sorts the scores into bins, highest first, whose width is a round number. Each bin includes its lower bound.
function scoreBins(scores) {
  const [low, high] = [Math.min(...scores), Math.max(...scores)];
  if (low === high) return [[low.toFixed(2), scores.length]];
  const least = (high - low) / MAX_SCORE_BINS;
  const width = [1, 2, 5, 10].map((step) => step * 10 ** Math.floor(Math.log10(least))).find((step) => step >= least);
  const binOf = (score) => Math.floor(score / width + 1e-9);
  const bound = (bin) => Number((bin * width).toPrecision(12));
  return Array.from({ length: binOf(high) - binOf(low) + 1 }, (_, index) => {
    const bin = binOf(high) - index;
    const label = bound(bin) >= high ? bound(bin) : `${bound(bin)} to <${bound(bin + 1)}`;
    return [label, scores.filter((score) => binOf(score) === bin).length];
  });
}

function spread(table) {
  const keys = [...table.querySelectorAll("td.score")].map((cell) => cell.dataset.key);
  const scores = keys.filter(Boolean).map(Number).sort((a, b) => a - b);
  if (scores.length === 0) return null;
  const middle = (scores.length - 1) / 2;
  const median = (scores[Math.floor(middle)] + scores[Math.ceil(middle)]) / 2;
  const leftOut = scores.length < keys.length ? `; ${keys.length - scores.length} left out` : "";
  return histogram(`Submissions by score; median ${median.toFixed(2)}${leftOut}`, scoreBins(scores));
}

// Removes letter case and accents, so that "zoe" finds "Zoë".
const folded = (text) => text.normalize("NFD").replace(/\p{Mark}/gu, "").toLowerCase().trim();

function filterRows(table, count) {
  const rows = [...table.tBodies[0].rows];
  for (const row of rows) {
    const hasName = folded(row.querySelector(".name").textContent).includes(folded(choices.name));
    const hasVerdict = !choices.verdict || row.querySelector(`.${choices.verdict}`);
    row.hidden = !(hasName && hasVerdict);
  }
  const kept = rows.filter((row) => !row.hidden).length;
  count.value = kept < rows.length ? `${kept} of ${rows.length}` : "";
  setTabStop(table, firstControl(table));
}

function setUpRanking(ranking) {
  const [table, name, verdict, count] = [".sortable", "input", "select", "output"].map((part) => ranking.querySelector(part));
  ranking.querySelector(".overview").prepend(spread(table) ?? "");
  setUpTable(table);
  name.value = choices.name;
  verdict.value = choices.verdict;
  const filter = () => {
    remember({ name: name.value, verdict: verdict.value });
    filterRows(table, count);
  };
  ranking.querySelector("search").addEventListener("input", filter);
  name.addEventListener("keydown", (event) => event.key === "Enter" && table.querySelector("tbody tr:not([hidden]) a")?.click());
  filter();
}
