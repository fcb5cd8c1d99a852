// The rounds of a case, in any game.

// How many rounds on each side of the chosen one get a link.
const NEARBY_ROUNDS = 100;

// Returns all that is known of a case's play. `failed` is the index of the round in which a fault ended it, and `worst`
// that of the worst other round. An index of -1 means that there is none.
function playOf(entryIndex, caseIndex, name) {
  const packed = plays[entryIndex][caseIndex];
  const view = views[packed.game];
  const rounds = packed.rounds.map((place) => pool[place]);
  const failed = rounds[packed.failed - 1] ? packed.failed - 1 : -1;
  const finished = rounds.filter((_, index) => index !== failed);
  const losses = finished.map((round) => view.loss(round));
  const most = losses.reduce((a, b) => Math.max(a, b), 0);
  // No round is the worst if all have the same loss.
  const worst = losses.some((loss) => loss < most) ? losses.indexOf(most) : -1;
  return { ...packed, name, view, rounds, finished, failed, worst, address: `#${entryIndex + 1}/${caseIndex + 1}` };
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

// A case may have a million rounds, so only those near the chosen one get a link, and those that stand out. One more
// link stands for each stretch of rounds between them, and leads to its nearer end.
function roundLinks({ view, rounds, failed, worst, address }, chosen) {
  const incomplete = [...rounds.keys()].filter((index) => !rounds[index].complete).slice(0, NEARBY_ROUNDS);
  const nearby = Array.from({ length: 2 * NEARBY_ROUNDS + 1 }, (_, offset) => chosen - NEARBY_ROUNDS + offset);
  const listed = [...new Set([0, rounds.length - 1, worst, ...incomplete, ...nearby])].filter((index) => rounds[index]);
  const link = (index) => {
    const [tone, label] = index === failed ? ["bad", "failed"] : [rounds[index].complete ? "good" : "fair", view.label(rounds[index])];
    const text = `${index + 1}: ${label}${index === worst ? " (worst)" : ""}`;
    const attributes = { class: `chip ${tone}`, href: `${address}/${index + 1}`, "data-round": index };
    return html("a", index === chosen ? { ...attributes, "aria-current": "true" } : attributes, text);
  };
  const stretch = (first, last) =>
    html("a", { class: "chip", href: `${address}/${1 + (last < chosen ? last : first)}` }, `… ${last - first + 1} more`);
  const withStretch = (index, place) => (index > listed[place - 1] + 1 ? [stretch(listed[place - 1] + 1, index - 1), link(index)] : link(index));
  return chooser("Rounds", listed.sort((a, b) => a - b).flatMap(withStretch));
}

// Picks the round to show: the one that the URL names, or else the one that failed, the first incomplete one, or the
// worst.
function chooseRound({ rounds, failed, worst }, wanted) {
  return [wanted, failed, rounds.findIndex((round) => !round.complete), worst, 0].find((index) => rounds[index]);
}

// A view marks the place where the results lack some moves with the class `unlisted`.
function drawRound(play, chosen) {
  const round = play.rounds[chosen];
  const position = `Round ${chosen + 1}${play.dealt ? ` of ${play.dealt}` : ""}`;
  const summary = play.view.summary(round);
  const outcome = chosen === play.failed ? `failed here (${summary})` : summary;
  const drawing = html("div", { class: "round" }, play.view.draw(round));
  const reason = "To stay small, results list only so many moves, and only of the first rounds and a few that went badly.";
  const whyUnlisted = drawing.querySelector(".unlisted") && commandNote(play, reason, "see every move", "-v");
  return html("div", { class: "chosen" }, html("h3", {}, `${position}: ${outcome}`), play.view.remark?.(round), whyUnlisted, drawing);
}

// Says under the row of rounds in which direction it can be scrolled.
function watchForMore(row, hint) {
  const update = () => {
    const directions = [row.scrollTop > 1 && "↑", row.scrollTop + row.clientHeight < row.scrollHeight - 1 && "↓"].filter(Boolean);
    hint.hidden = row.scrollHeight <= row.clientHeight;
    hint.textContent = `${directions.join(" ")} scroll for more rounds`;
  };
  row.addEventListener("scroll", update);
  new ResizeObserver(() => requestAnimationFrame(update)).observe(row);
  update();
}

// Shows a round of a case. The row of rounds is drawn again only if it has no link to that round, so that nothing moves
// under the reader's finger.
function showRound(section, play, chosen) {
  const listedLink = section.querySelector(`.rounds [data-round="${chosen}"]`);
  if (listedLink) {
    markCurrent(listedLink.parentNode, listedLink);
    return section.querySelector(".chosen").replaceWith(drawRound(play, chosen));
  }
  const [old, row, hint] = [section.querySelector(".rounds"), roundLinks(play, chosen), html("p", { class: "more quiet" })];
  const hadFocus = old?.contains(document.activeElement);
  const rounds = html("div", { class: "rounds" }, row, hint, drawRound(play, chosen));
  if (old) old.replaceWith(rounds);
  else section.append(rounds);
  const link = row.querySelector("[aria-current]");
  row.scrollTop = link.offsetTop - row.offsetTop - 1.5 * link.offsetHeight;
  watchForMore(row, hint);
  if (hadFocus) link.focus({ preventScroll: true });
}
