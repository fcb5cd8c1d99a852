// Shows what the URL's fragment names: #entry/case/round, each counted from 1.

const ranking = document.getElementById("ranking");
const entries = [...document.querySelectorAll(".entry")];
const readyEntries = new Set();
// `view` is the ranking or an entry, and `section` is the entry's case.
let shown = {};

function setUpEntry(entry, entryIndex) {
  readyEntries.add(entry);
  const entryPlays = plays[entryIndex].map((_, caseIndex) => playOf(entryIndex, caseIndex));
  entry.querySelectorAll("tbody .notable").forEach((cell, caseIndex) => cell.append(notableLink(entryPlays[caseIndex])));
  entry.querySelector(".overview").append(...distributions(entryPlays));
  entry.querySelectorAll(".sortable").forEach(setUpTable);
}

function showRounds(section, play, wanted) {
  const hadFocus = document.activeElement.closest(".rounds") !== null;
  const chosen = chooseRound(play, wanted);
  const old = document.querySelector(".rounds");
  if (chosen !== undefined) section.append(drawRounds(play, chosen));
  old?.remove();
  const link = section.querySelector(".rounds a[aria-current]");
  if (!link) return;
  link.parentNode.scrollTop = link.offsetTop - link.parentNode.offsetTop - 1.5 * link.offsetHeight;
  if (hadFocus) link.focus();
}

function showView() {
  const [named, wantedCase, wantedRound] = location.hash.slice(1).split("/").map((part) => part - 1);
  const entryIndex = ranking ? named : 0;
  const entry = entries[entryIndex];
  const cases = [...(entry?.querySelectorAll(".case") ?? [])];
  const caseIndex = wantedCase in cases ? wantedCase : Number(entry?.dataset.decidingCase);
  const section = cases[caseIndex];

  for (const part of [shown.view, shown.section]) if (part) part.hidden = true;
  shown = { view: entry ?? ranking, section, entryIndex, isCaseNamed: wantedCase in cases, isRoundNamed: wantedRound >= 0 };
  for (const part of [shown.view, shown.section]) if (part) part.hidden = false;
  if (ranking) ranking.hidden = entry !== undefined;
  if (entry && !readyEntries.has(entry)) setUpEntry(entry, entryIndex);

  const title = [shown.view.querySelector("h1").textContent];
  if (shown.isCaseNamed) title.push(`case ${section.dataset.name}`);
  if (shown.isCaseNamed && shown.isRoundNamed) title.push(`round ${wantedRound + 1}`);
  document.title = `${title.join(", ")} · ${document.querySelector("header").dataset.deal}`;
  if (!section) return;

  const play = playOf(entryIndex, caseIndex);
  markCurrent(entry.querySelector(".cases"), entry.querySelector(`.cases a[href="${play.address}"]`));
  showRounds(section, play, wantedRound);
}

const scrollers = () => [document.scrollingElement, ...shown.view.querySelectorAll(".scroll")];
const viewName = () => (shown.view === ranking ? "ranking" : shown.entryIndex);

function saveScroll() {
  choices.scroll[viewName()] = scrollers().map((box) => [box.scrollLeft, box.scrollTop]);
  remember();
}

function restoreScroll() {
  const saved = choices.scroll[viewName()];
  scrollers().forEach((box, index) => box.scrollTo(...(saved?.[index] ?? [0, 0])));
}

// Scrolls to what the URL's fragment names, and gives it the focus.
function reveal() {
  if (!shown.isCaseNamed) return shown.view.querySelector("h1").focus({ preventScroll: true });
  const rounds = shown.isRoundNamed ? shown.section.querySelector(".rounds") : null;
  (rounds?.querySelector("[aria-current]") ?? shown.section.querySelector("h2")).focus({ preventScroll: true });
  (rounds ?? shown.section).scrollIntoView({ block: "nearest" });
}

function navigate() {
  const before = shown;
  choices.word = "";
  saveScroll();
  showView();
  if (shown.view === ranking) {
    ranking.querySelector(`.name a[href="#${before.entryIndex + 1}"]`)?.focus({ preventScroll: true });
    return restoreScroll();
  }
  if (shown.view !== before.view) scrollTo(0, 0);
  reveal();
}

// Going from round to round adds nothing to the history, so Back leaves the case at once.
document.addEventListener("click", (event) => {
  const link = event.target.closest("a");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  if (link.closest(".rounds") || link.href === location.href) history.replaceState(choices, "", link.href);
  else history.pushState(choices, "", link.href);
  navigate();
});

history.scrollRestoration = "manual";
addEventListener("hashchange", navigate);
addEventListener("scrollend", saveScroll, { capture: true });
if (ranking) setUpRanking(ranking);
showView();
if (viewName() in choices.scroll) restoreScroll();
else if (shown.isCaseNamed) reveal();
