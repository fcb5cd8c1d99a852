// The rounds of a case, in any game.

const NEARBY_ROUNDS = 100;

// Returns a case's rounds, the index of the one in which a fault ended it, and the index of the worst other one. An
// index of -1 means that there is none.
function playOf(entryIndex, caseIndex) {
  const { game, rounds: places, failed: failedNumber, dealt } = plays[entryIndex][caseIndex];
  const view = views[game];
  const rounds = places.map((place) => pool[place]);
  const failed = rounds[failedNumber - 1] ? failedNumber - 1 : -1;
  const finished = rounds.filter((_, index) => index !== failed);
  const losses = finished.map((round) => view.loss(round));
  const most = losses.reduce((a, b) => Math.max(a, b), 0);
  const worst = losses.some((loss) => loss < most) ? losses.indexOf(most) : -1;
  return { view, rounds, finished, failed, worst, dealt, address: `#${entryIndex + 1}/${caseIndex + 1}` };
}

// A link for the table of cases, to the round that failed or else to the worst one.
function notableLink({ address, failed, worst }) {
  if (failed >= 0) return html("a", { href: `${address}/${failed + 1}` }, `failed in round ${failed + 1}`);
  return worst >= 0 ? html("a", { href: `${address}/${worst + 1}` }, `worst: round ${worst + 1}`) : "";
}

// A chart for each game that was played.
function distributions(entryPlays) {
  const played = entryPlays.filter((play) => play.rounds.length > 0);
  return [...new Set(played.map((play) => play.view))].map((view) => {
    const ofGame = played.filter((play) => play.view === view);
    const bins = view.distribution(ofGame.flatMap((play) => play.finished));
    const failures = ofGame.filter((play) => play.failed >= 0).length;
    return histogram(view.caption, failures > 0 ? [...bins, ["failed", failures]] : bins);
  });
}

// A case may have a million rounds, so only those near the chosen one get a link, and those that stand out.
function roundLinks({ view, rounds, failed, worst, address }, chosen) {
  const incomplete = [...rounds.keys()].filter((index) => !rounds[index].complete).slice(0, NEARBY_ROUNDS);
  const notable = new Set([0, rounds.length - 1, worst, ...incomplete]);
  const link = (round, index) => {
    if (!notable.has(index) && Math.abs(index - chosen) > NEARBY_ROUNDS) return [];
    const [tone, label] = index === failed ? ["bad", "failed"] : [round.complete ? "good" : "fair", view.label(round)];
    const attributes = { class: `chip ${tone}`, href: `${address}/${index + 1}` };
    if (index === chosen) attributes["aria-current"] = "true";
    return html("a", attributes, `${index + 1}: ${label}${index === worst ? " (worst)" : ""}`);
  };
  return chooser("Rounds", rounds.flatMap(link));
}

// Picks the round to show: the one that the URL names, or else the one that failed, the first incomplete one, or the
// worst.
function chooseRound({ rounds, failed, worst }, wanted) {
  return [wanted, failed, rounds.findIndex((round) => !round.complete), worst, 0].find((index) => rounds[index]);
}

function drawRounds(play, chosen) {
  const round = play.rounds[chosen];
  const position = `Round ${chosen + 1}${play.dealt ? ` of ${play.dealt}` : ""}`;
  const summary = play.view.summary(round);
  const outcome = chosen === play.failed ? `failed here (${summary})` : summary;
  const heading = html("h3", {}, `${position}: ${outcome}`);
  return html("div", { class: "rounds" }, roundLinks(play, chosen), heading, html("div", { class: "round" }, play.view.draw(round)));
}
