// The helpers from which the games' views are built. Text only ever enters the page as a text node, so it cannot inject
// HTML.

// `plays[entry][case]` gives its rounds, dialogue and images as places in `pool`, where each value is stored once.
const { plays, pool, isForStudents } = JSON.parse(document.getElementById("data").textContent);

// Each game's script adds its view under the game's name.
const views = {};

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  for (const child of children.flat()) if (child != null) node.append(child);
  return node;
}

const html = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

const counted = (count, one, many = `${one}s`) => `${count} ${count === 1 ? one : many}`;
const bar = (share) => html("span", { class: "bar", style: `--fill:${100 * share}%` });
const note = (...content) => html("p", { class: "quiet" }, content);
// A placeholder for moves that the results do not list. `drawRound` finds it, and adds a note that says why.
const unlisted = (text) => html("p", { class: "quiet unlisted" }, text);

// A bar for each `[label, count]`.
function histogram(caption, bins) {
  const most = Math.max(...bins.map(([, count]) => count));
  const rows = bins.map(([label, count]) =>
    html("tr", {}, html("th", { class: "number" }, label), html("td", {}, bar(count / most)), html("td", { class: "number quiet" }, count)),
  );
  return html("figure", {}, html("figcaption", {}, caption), html("table", {}, rows));
}

function markCurrent(group, chosen) {
  group.querySelector("[aria-current]")?.removeAttribute("aria-current");
  chosen?.setAttribute("aria-current", "true");
}

// Unlike `focus` alone, this also uncovers a control that is partly under a heading, a name or the board.
function moveFocus(control) {
  control.focus({ preventScroll: true });
  control.scrollIntoView({ block: "nearest", inline: "nearest" });
}

// A row of choices. The Tab key stops in it only once; the arrow keys, Home and End choose within it.
function chooser(label, chips) {
  const group = html("div", { class: "chips", role: "toolbar", "aria-label": label }, chips);
  const makeStop = (stop) => chips.forEach((chip) => (chip.tabIndex = chip === stop ? 0 : -1));
  makeStop(chips.find((chip) => chip.hasAttribute("aria-current")) ?? chips[0]);
  group.addEventListener("focusin", (event) => makeStop(event.target));
  group.addEventListener("keydown", (event) => {
    const at = chips.indexOf(event.target);
    const next = chips[{ ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: chips.length - 1 }[event.key]];
    if (!next || event.altKey || event.metaKey) return;
    event.preventDefault();
    moveFocus(next);
    next.click();
  });
  return group;
}

// A headed list of `count` things, of which the results may hold only the first few.
function listing(title, count, group) {
  if (count === 0) return null;
  const lacking = count - group.querySelectorAll(".chip").length;
  if (lacking > 0) group.append(unlisted(`${lacking} not listed`));
  return html("section", {}, html("h3", {}, `${title} (${count})`), group);
}

const chip = (tone, text) => html("span", { class: `chip ${tone}` }, text);
const chipList = (tone, texts) => html("div", { class: "chips" }, texts.map((text) => chip(tone, text)));

// The parts of a view that Boggle and 24 share, as both score a round by the share of its points that was found.
// Adding 1e-9 before rounding down keeps a share such as 0.29 from becoming 28%.
const byShare = {
  label: (round) => `${Math.floor(100 * round.share + 1e-9)}%`,
  summary: (round) =>
    `${round.points} of ${counted(round.available, "point")}, ${round.misses} rejected`,
  remark({ points, available, misses, share }) {
    if (misses === 0) return null;
    if (available === 0) return note("There was nothing to find, so a rejected guess loses the round: 0%.");
    const sum = misses > points ? `${misses} cancel all ${points}` : `${points} − ${misses} leaves ${points - misses} of ${available}`;
    return note(`Each rejected guess cancels a point: ${sum}, so the round earns ${byShare.label({ share })}.`);
  },
  loss: (round) => 1 - round.share,
  caption: "Rounds by share of the points",
  distribution(played) {
    const counts = Array(6).fill(0);
    for (const round of played) counts[Math.floor(5 * round.share + 1e-9)] += 1;
    return counts.map((count, fifth) => [fifth === 5 ? "100%" : `${20 * fifth}–${20 * fifth + 19}%`, count]).reverse();
  },
};
