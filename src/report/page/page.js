// Sorts the tables, and shows what the address names: #entry/case/round, each counted from 1.

const ranking = document.getElementById("ranking");
const entries = [...document.querySelectorAll(".entry")];
const NEARBY_ROUNDS = 100;
let shown = {};

function sortBy(heading) {
  const order = heading.getAttribute("aria-sort");
  const descending = order ? order === "ascending" : heading.firstChild.hasAttribute("data-descending");
  heading.parentNode.querySelector("[aria-sort]").removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", descending ? "descending" : "ascending");

  const collator = new Intl.Collator(undefined, { numeric: true });
  const compare = (a, b) => (a.dataset.key ? a.dataset.key - b.dataset.key : collator.compare(a.textContent, b.textContent));
  const body = heading.closest("table").tBodies[0];
  const cells = [...body.rows].map((row) => row.cells[heading.cellIndex]);
  cells.sort((a, b) => (descending ? compare(b, a) : compare(a, b)));
  for (const cell of cells) body.append(cell.parentNode);
}

function distribution(played) {
  const bins = view.distribution(played);
  const most = Math.max(...bins.map(([, count]) => count));
  const rows = bins.map(([label, count]) =>
    html("tr", {}, html("th", { class: "number" }, label), html("td", {}, bar(count / most)), html("td", { class: "number quiet" }, count)),
  );
  return html("figure", {}, html("figcaption", {}, view.caption), html("table", {}, rows));
}

// A case may have a million rounds, so only those near the chosen one get a link, and the two ends.
function roundLinks(address, played, chosen) {
  const link = (round, index) => {
    const isEnd = index === 0 || index === played.length - 1;
    if (!isEnd && Math.abs(index - chosen) > NEARBY_ROUNDS) return [];
    const attributes = { class: `chip ${round.complete ? "good" : "fair"}`, href: `#${address}/${index + 1}` };
    if (index === chosen) attributes["aria-current"] = "true";
    return html("a", attributes, `${index + 1}: ${view.label(round)}`);
  };
  return chooser("Rounds", played.flatMap(link));
}

function showRounds(section, address, played, wanted) {
  const hadFocus = document.activeElement.closest(".rounds") !== null;
  document.querySelector(".rounds")?.remove();
  if (played.length === 0) return;
  const chosen = played[wanted] ? wanted : Math.max(0, played.findIndex((round) => !round.complete));
  const round = played[chosen];
  const heading = html("h3", {}, `Round ${chosen + 1} of ${played.length}: ${view.summary(round)}`);
  const links = roundLinks(address, played, chosen);
  section.append(html("div", { class: "rounds" }, links, heading, html("div", { class: "round" }, view.draw(round))));
  if (hadFocus) links.querySelector("[aria-current]").focus();
}

function show() {
  let [entryIndex, caseIndex, roundIndex] = location.hash.slice(1).split("/").map((part) => part - 1);
  if (!ranking) entryIndex = 0;
  const entry = entries[entryIndex];
  const cases = [...(entry?.querySelectorAll(".case") ?? [])];
  const isCaseNamed = caseIndex in cases;
  if (!isCaseNamed) caseIndex = Math.max(0, cases.findIndex((section) => !section.querySelector("h2 .AC")));
  const before = shown;
  shown = { entry, section: cases[caseIndex], entryIndex };

  for (const part of [before.entry, before.section]) if (part) part.hidden = true;
  for (const part of [shown.entry, shown.section]) if (part) part.hidden = false;
  if (ranking) ranking.hidden = entry !== undefined;
  if (!entry) return ranking.querySelector(`a[href="#${before.entryIndex + 1}"]`)?.focus();
  if (!shown.section) return;

  const address = `${entryIndex + 1}/${caseIndex + 1}`;
  const played = (places) => places.map((place) => pool[place]);
  markCurrent(entry.querySelector(".cases"), entry.querySelector(`.cases a[href="#${address}"]`));
  if (!entry.querySelector("figure") && rounds[entryIndex].some((places) => places.length > 0)) {
    entry.querySelector(".overview").append(distribution(played(rounds[entryIndex].flat())));
  }
  showRounds(shown.section, address, played(rounds[entryIndex][caseIndex]), roundIndex);
  if (ranking && entry !== before.entry) scrollTo(0, 0);
  if (isCaseNamed && shown.section !== before.section) shown.section.querySelector("h2").focus();
  else if (ranking && entry !== before.entry) entry.querySelector("h1").focus();
}

document.addEventListener("click", (event) => {
  const button = event.target.closest(".sortable thead button");
  if (button) sortBy(button.parentNode);
});
addEventListener("hashchange", show);
show();
