// What the judge and the program said in a case, and the pictures that the judge drew.

// How many lines of a long dialogue are shown at first, at its start and at its end.
const OPENING_LINES = 6;
const CLOSING_LINES = 12;

// A note with the command that plays a case again, with more options. A student may have no such command.
function commandNote(play, reason, purpose, options) {
  const command = (text) => html("code", { class: "command" }, text);
  if (play.arguments) return note(`${reason} To ${purpose}: `, command(`referee ${options} ${play.arguments}`));
  if (isForStudents) return note(reason);
  return note(`${reason} To ${purpose}, play the case again with `, command(`${options} --case ${play.name}`));
}

// A line starts with the number of its process, unless that is 0, and with `<` if the judge wrote it or `>` if not.
function parseLine(line) {
  const [, seat, mark, text] = line.match(/^(\d*)([<>]) (.*)$/s) ?? [line, "", "", line];
  return { seat: Number(seat), mark, text };
}

function lineRow({ seat, mark, text }, number, hasSeveralSeats) {
  const speakers = hasSeveralSeats ? [`judge → process ${seat}`, `process ${seat} → judge`] : ["judge", "program"];
  return html(
    "tr",
    mark === ">" ? { class: "move" } : {},
    html("td", { class: "number quiet" }, number),
    html("th", { scope: "row" }, speakers[["<", ">"].indexOf(mark)]),
    html("td", {}, html("code", {}, text)),
  );
}

const gapRow = (content) => html("tr", { class: "gap" }, html("td", { colspan: 3 }, content));

// `numberOf` gives the number of a line in the whole dialogue, from its index among these.
function lineRows(lines, numberOf) {
  const parsed = lines.map(parseLine);
  const hasSeveralSeats = parsed.some((line) => line.seat > 0);
  return parsed.map((line, index) => lineRow(line, numberOf(index), hasSeveralSeats));
}

// Hides the middle of a long dialogue behind a button, so that both of its ends fit on a screen. Paper gets all lines.
function folded(rows, kept, omitted) {
  const middle = rows.slice(OPENING_LINES, -CLOSING_LINES);
  if (middle.length < OPENING_LINES) return rows;
  const count = kept - OPENING_LINES - CLOSING_LINES;
  const button = html("button", { class: "link" }, `Show ${omitted > 0 ? `${count} of ` : ""}the ${count + omitted} lines between`);
  const fold = gapRow(button);
  fold.classList.add("fold");
  for (const row of middle) row.classList.add("folded");
  button.addEventListener("click", () => {
    fold.remove();
    for (const row of middle) row.classList.remove("folded");
    Object.assign(middle[0], { tabIndex: -1 }).focus({ preventScroll: true });
  });
  return [...rows.slice(0, OPENING_LINES), fold, ...rows.slice(OPENING_LINES)];
}

function drawDialogue(play) {
  const { start, omitted, end } = pool[play.dialogue];
  const kept = start.length + end.length;
  const heading = html("h3", {}, `Dialogue: ${counted(kept + omitted, "line")}`);
  const wholeNote = (reason) => commandNote(play, reason, "see them all", "-v");
  if (kept === 0) return [heading, omitted > 0 ? wholeNote("These results have too many dialogues to keep this one.") : null];
  const rows = lineRows([...start, ...end], (index) => 1 + index + (index < start.length ? 0 : omitted));
  if (omitted > 0) rows.splice(start.length, 0, gapRow(`${counted(omitted, "line")} not kept`));
  const cutNote = omitted > 0 ? wholeNote(`Results keep only the first ${start.length} and the last ${end.length} lines.`) : null;
  return [heading, html("table", {}, folded(rows, kept, omitted)), cutNote];
}

// Only the last lines are known of a failed case of a built-in game, and of any case that an earlier release stored.
function drawLastLines(play) {
  const lines = pool[play.lastLines];
  const heading = html("h3", {}, `The last ${counted(lines.length, "line")} of the dialogue`);
  const table = html("table", {}, lineRows(lines, () => null));
  return [heading, table, commandNote(play, "Results keep no more of it.", "see all of it", "-v")];
}

// A browser runs no script of an SVG in an `img`, and loads nothing for it. The style sheet keeps the picture from being
// opened as a page of its own.
function drawImage(play, { name, isForTeam, source }) {
  const caption = `${name}, which the judge drew ${isForTeam ? "for the contestant" : "for judges only"}`;
  const picture = source
    ? html("img", { src: source, alt: caption })
    : commandNote(play, "The image is over 512 KiB, or these results had no room left for it.", "get a page of this case alone", "--html case.html");
  return html("figure", { class: "image" }, html("figcaption", {}, caption), picture);
}

function drawPlayed(play) {
  let lines = [];
  if ("dialogue" in play) lines = drawDialogue(play);
  else if ("lastLines" in play) lines = drawLastLines(play);
  else if (!play.view && play.wasPlayed) {
    const reason = "These results have no dialogue for this case. Only --html and grade keep the dialogue of every case.";
    lines = [commandNote(play, reason, "see it", "-v")];
  }
  const images = (play.images ?? []).map((place) => drawImage(play, pool[place]));
  return [...(lines.length > 0 ? [html("div", { class: "dialogue" }, lines)] : []), ...images];
}
