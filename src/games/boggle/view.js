// A round of Boggle: the board and its words. Choosing a word draws its path.

const PITCH = 10;

function drawBoard(rows, word = "", path = []) {
  const columns = rows[0]?.length ?? 1;
  const centre = (tile) => [((tile % columns) + 0.5) * PITCH, (Math.floor(tile / columns) + 0.5) * PITCH];
  const tiles = rows.flat().map((letters, tile) => {
    const [x, y] = centre(tile);
    const face = svg("rect", { x: x - 4.5, y: y - 4.5, width: 9, height: 9, rx: 1.2 });
    return svg("g", path.includes(tile) ? { class: "used" } : {}, face, svg("text", { x, y }, letters));
  });
  const line = svg("polyline", { points: path.map(centre).join(" ") });
  const start = path.slice(0, 1).map(centre).map(([cx, cy]) => svg("circle", { cx, cy, r: 3.4 }));
  const label = `Board: ${rows.map((row) => row.join(" ")).join(", ")}`;
  const frame = { viewBox: `0 0 ${columns * PITCH} ${rows.length * PITCH}`, role: "img", "aria-label": label };
  return [svg("svg", frame, tiles, line, start), html("p", word ? {} : { class: "quiet" }, word || "Choose a word to see its path")];
}

views.boggle = {
  ...byShare,

  draw(round) {
    const { rows, words } = pool[round.board];
    const board = html("div", { class: "board" }, drawBoard(rows));
    if (round.marks === null) return [board, unlisted("The words of this round are not listed.")];
    const lists = html("div", { class: "lists" });
    const wordList = (title, tone, mark) => {
      const chips = words.filter((_, place) => round.marks[place] === mark).map(([word, path]) => {
        const button = html("button", { class: `chip ${tone}` }, word);
        const choose = () => {
          markCurrent(lists, button);
          board.replaceChildren(...drawBoard(rows, word, path));
          remember({ word });
        };
        button.addEventListener("click", choose);
        if (word === choices.word) choose();
        return button;
      });
      return listing(title, chips.length, chooser(`${title} words`, chips));
    };
    const rejected = Object.entries(pool[round.rejected]).flatMap(([reason, guesses]) => [
      html("span", { class: "label quiet" }, `${reason}:`),
      ...guesses.map((guess) => chip("bad", guess)),
    ]);
    fill(lists, {}, [
      listing("Rejected", round.misses, html("div", { class: "chips" }, rejected)),
      wordList("Missed", "fair", "0"),
      wordList("Found", "good", "1"),
    ]);
    return [board, lists];
  },
};
