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
  fitTables(entry);
}

// The numbers in the address, each counted from 0.
const namedPlaces = () => address.slice(1).split("/").map((part) => part - 1);

// The title names what is shown. That of the standings is only their heading, as they may be printed for a wall.
function setTitle() {
  const title = [shown.view.querySelector("h1").textContent];
  const [, , round] = namedPlaces();
  if (shown.isCaseNamed) title.push(`case ${shown.play.name}`);
  if (shown.isCaseNamed && round >= 0) title.push(`round ${round + 1}`);
  const deal = shown.view.matches(".standings") ? "" : ` · ${document.querySelector("header").dataset.deal}`;
  document.title = title.join(", ") + deal;
}

function showCase(section, play, wantedRound) {
  const played = section.querySelector(".played");
  if (!played.hasChildNodes()) played.append(...drawPlayed(play));
  const chosen = chooseRound(play, wantedRound);
  if (chosen === undefined) return;
  // The details are about the failure, so they are folded away if the reader has asked for another round.
  section.querySelector(".evidence")?.toggleAttribute("open", chosen !== wantedRound || chosen === play.failed);
  showRound(section, play, chosen);
}

function showView() {
  const [named, wantedCase, wantedRound] = namedPlaces();
  const entryIndex = ranking ? named : 0;
  const entry = entries[entryIndex];
  const cases = [...(entry?.querySelectorAll(".case") ?? [])];
  const caseIndex = wantedCase in cases ? wantedCase : Number(entry?.dataset.decidingCase);
  const section = cases[caseIndex];
  const play = section && playOf(entryIndex, caseIndex, section.dataset.name);

  shown.section?.removeAttribute("style");
  shown.section?.querySelector(".rounds")?.remove();
  for (const part of [ranking, shown.view, shown.section]) if (part) part.hidden = true;
  shown = { view: entry ?? ranking, section, play, entryIndex, isCaseNamed: wantedCase in cases, isRoundNamed: wantedRound >= 0 };
  for (const part of [shown.view, section]) if (part) part.hidden = false;
  if (entry && !readyEntries.has(entry)) setUpEntry(entry, entryIndex);
  setTitle();
  if (!section) return;
  markCurrent(entry.querySelector(".cases"), entry.querySelector(`.cases a[href="${play.address}"]`));
  showCase(section, play, wantedRound);
}

const scrollers = () => [document.scrollingElement, ...shown.view.querySelectorAll(".scroll")];
// The ranking keeps one scroll position, however the reader comes back to it. Any other view keeps one for each visit.
const scrollKey = () => (shown.view === ranking ? "ranking" : choices.visit);

function saveScroll() {
  choices.scroll[scrollKey()] = scrollers().map((box) => [box.scrollLeft, box.scrollTop]);
}

function rememberScroll() {
  saveScroll();
  remember();
}

// Scrolls to where the reader left this view, or else to its start or that of its case, where the cause is.
function placeView() {
  const saved = choices.scroll[scrollKey()];
  if (saved) return scrollers().forEach((box, index) => box.scrollTo(...(saved[index] ?? [0, 0])));
  if (!shown.isCaseNamed) return scrollTo(0, 0);
  const round = shown.isRoundNamed ? shown.section.querySelector(".rounds [aria-current]") : null;
  (round ?? shown.section.querySelector("h2")).focus({ preventScroll: true });
  shown.section.scrollIntoView({ block: "start" });
}

// Leaves the view for the one that `changeAddress` names. On the way back, the link that led away gets the focus.
function navigate(changeAddress) {
  const [before, addressBefore] = [shown, address];
  saveScroll();
  changeAddress();
  remember({ word: "" });
  showView();
  const linkTo = (fragment) => shown.view.querySelector(`tbody a[href="${CSS.escape(fragment)}"]`);
  const linkThatLedAway = shown.view === ranking ? linkTo(`#${before.entryIndex + 1}`) : scrollKey() in choices.scroll && linkTo(addressBefore);
  (linkThatLedAway || shown.view.querySelector("h1")).focus({ preventScroll: true });
  placeView();
}

// Going from round to round adds nothing to the history, so Back leaves the case at once.
function switchRound(fragment) {
  const { section, play } = shown;
  choices.word = "";
  replaceAddress(fragment);
  // If the page became shorter, the browser would scroll it.
  section.style.minHeight = `${section.getBoundingClientRect().height}px`;
  shown.isCaseNamed = true;
  showRound(section, play, namedPlaces()[2]);
  setTitle();
}

document.addEventListener("click", (event) => {
  const link = event.target.closest("a");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  if (link.closest(".rounds")) switchRound(link.hash);
  else navigate(() => pushAddress(link.hash));
});

history.scrollRestoration = "manual";
addEventListener("popstate", () => navigate(adoptAddress));
addEventListener("scrollend", rememberScroll, { capture: true });
if (ranking) setUpRanking(ranking);
showView();
placeView();
