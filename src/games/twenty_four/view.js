// A round of 24: the cards, and the solutions that were found and missed.

const SUITS = { C: ["♣", "clubs"], D: ["♦", "diamonds"], H: ["♥", "hearts"], S: ["♠", "spades"] };

function drawCard(card) {
  const [symbol, suit] = SUITS[card.at(-1)] ?? [];
  if (!suit) return html("span", { class: "card" }, card);
  const rank = card.slice(0, -1);
  const attributes = { class: "DH".includes(card.at(-1)) ? "card red" : "card", role: "img", "aria-label": `${rank} of ${suit}` };
  return html("span", attributes, rank + symbol);
}

views["24"] = {
  ...byShare,

  draw(round) {
    const [found, missed, rejected] = [round.solutions, round.missed, round.rejected].map((place) => pool[place]);
    const missedCount = Math.max(missed.length, round.available - round.points);
    const solutions = isForStudents
      ? [note(`Found ${round.found}, missed ${missedCount}. Solutions are not shown to students, as a hand may be dealt again.`)]
      : [listing("Missed", missedCount, chipList("fair", missed)), listing("Found", round.found, chipList("good", found))];
    const lists = html(
      "div",
      { class: "lists" },
      round.available === 0 ? html("p", {}, "This hand has no solution: the right move is PASS.") : null,
      listing("Rejected", round.misses, chipList("bad", rejected.map(([guess, reason]) => `${guess}: ${reason}`))),
      round.available === 0 ? null : solutions,
    );
    const target = round.target === null ? null : html("p", { class: "target" }, "Target: ", html("b", {}, round.target));
    return [html("div", {}, html("div", { class: "hand" }, round.hand.split(" ").map(drawCard)), target), lists];
  },
};
