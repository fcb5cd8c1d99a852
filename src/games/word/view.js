// A round of the word game: each guess, its answer, and what it left possible.

const EXACT_COSTS = 12;
const LISTED_GUESSES = 30;

function guessRow(round, [guess, x, y, left], index) {
  const before = index === 0 ? round.words : round.guesses[index - 1][3];
  const letters = [...guess].map((letter, at) => (letter === round.secret[at] ? html("mark", {}, letter) : letter));
  let remark = null;
  if (guess === round.secret) remark = html("span", { class: "verdict good" }, "correct");
  else if (left === before) remark = html("span", { class: "verdict bad" }, "wasted");
  // A good guess divides the number of words that are left, so on a logarithmic scale such guesses take equal steps.
  const width = Math.log(left + 1) / Math.log((round.words ?? round.guesses[0][3]) + 1);
  const number = (value) => html("td", { class: "number" }, value);
  const cell = (content) => html("td", {}, content);
  return html("tr", {}, number(index + 1), cell(html("code", {}, letters)), [x, y, left].map(number), cell(bar(width)), cell(remark));
}

// The number of guesses in an unsolved round is not always recorded.
function cutNote(round) {
  const listed = round.guesses.length;
  const made = round.complete ? round.cost : round.guess_count;
  if (made > listed) return unlisted(`Only the first ${listed} of ${made} guesses are listed.`);
  if (made == null && listed === LISTED_GUESSES) return unlisted(`The list stops at ${listed} guesses; there may have been more.`);
  return null;
}

views.word = {
  label: (round) => (round.complete ? `${round.secret} in ${round.cost}` : `${round.secret}, not guessed`),

  summary: (round) =>
    `“${round.secret}”, ${round.complete ? `found in ${counted(round.cost, "guess", "guesses")}` : "not guessed"}`,

  draw(round) {
    if (round.guess_count === 0) return note("No guess was made in this round.");
    if (round.guesses.length === 0) return unlisted("The guesses of this round are not listed.");
    const heading = (name) => html("th", name === "guess" ? {} : { class: "number" }, name);
    const headings = html("tr", {}, ["#", "guess", "x", "y", "left"].map(heading), html("td", { colspan: 2 }));
    const rows = round.guesses.map((guess, index) => guessRow(round, guess, index));
    return html(
      "div",
      { class: "lists" },
      html("table", { class: "guesses" }, html("thead", {}, headings), html("tbody", {}, rows)),
      cutNote(round),
      note(`x: letters in common. y: letters in place, underlined. left: words still possible, of ${round.words ?? "all"}.
            A wasted guess ruled out none.`),
    );
  },

  loss: (round) => round.cost,

  caption: "Rounds by guesses",

  // Past the small costs, each bin is twice as wide as the one before.
  distribution(played) {
    const costs = played.filter((round) => round.complete).map((round) => round.cost);
    const most = costs.reduce((a, b) => Math.max(a, b), 0);
    const bins = [];
    for (let low = 1; low <= most; ) {
      const high = low <= EXACT_COSTS ? low : 2 * (low - 1);
      bins.push([low === high ? low : `${low}–${high}`, costs.filter((cost) => cost >= low && cost <= high).length]);
      low = high + 1;
    }
    return costs.length < played.length ? [...bins, ["not guessed", played.length - costs.length]] : bins;
  },
};
