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

// The letters that Unicode does not split into a plain letter and an accent.
const PLAIN_LETTERS = { ł: "l", ø: "o", đ: "d", ð: "d", ħ: "h", ı: "i", ŧ: "t", ß: "ss", æ: "ae", œ: "oe", þ: "th" };

// The words of a name without letter case, accents or apostrophes, so that "zoe" finds "Zoë" and "oneil" finds "O’Neil".
function plainWords(text) {
  const bare = text.replace(/['‘’ʼʻ`´]/g, "").normalize("NFKD").toLowerCase().replace(/\p{Mark}/gu, "");
  return bare.replace(/./g, (letter) => PLAIN_LETTERS[letter] ?? letter).split(/[\s,.;_()-]+/).filter(Boolean);
}

// A row matches if each word of the filter is in its name or its id, in any order.
function filterRows(table, count) {
  const [rows, wanted] = [[...table.tBodies[0].rows], plainWords(choices.name)];
  for (const row of rows) {
    const words = plainWords(`${row.querySelector(".name a").textContent} ${row.dataset.id ?? ""}`).join(" ");
    const hasVerdict = !choices.verdict || row.querySelector(`.${choices.verdict}`);
    row.hidden = !(hasVerdict && wanted.every((word) => words.includes(word)));
  }
  const kept = rows.filter((row) => !row.hidden).length;
  count.value = kept < rows.length ? `${kept} of ${rows.length}` : "";
  setTabStop(table, firstControl(table));
}

function setUpFilter(search, table) {
  const [name, verdict, count] = ["input", "select", "output"].map((part) => search.querySelector(part));
  name.value = choices.name;
  verdict.value = choices.verdict;
  const filter = () => {
    remember({ name: name.value, verdict: verdict.value });
    filterRows(table, count);
  };
  search.addEventListener("input", filter);
  name.addEventListener("keydown", (event) => event.key === "Enter" && table.querySelector("tbody tr:not([hidden]) a")?.click());
  filter();
}

function setUpCauses(causes) {
  causes.forEach((cause, index) => {
    cause.open = choices.openCauses.includes(index);
    cause.addEventListener("toggle", () => remember({ openCauses: [...causes.keys()].filter((each) => causes[each].open) }));
  });
}

function setUpRanking(ranking) {
  const table = ranking.querySelector(".sortable");
  setUpTable(table);
  fitTables(ranking);
  if (ranking.matches(".standings")) return;
  ranking.querySelector(".overview").prepend(spread(table) ?? "");
  setUpFilter(ranking.querySelector("search"), table);
  setUpCauses([...ranking.querySelectorAll(".causes details")]);
}
