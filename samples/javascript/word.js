// Plays the word game by the textbook: always guess the first word that is still possible.
"use strict";

const readline = require("readline");

/** The letters in common and the positions that match, as the referee writes them. */
function feedback(guess, secret) {
  const unused = [...guess];
  let common = 0;
  let placed = 0;
  for (let i = 0; i < secret.length; i++) {
    const at = unused.indexOf(secret[i]);
    if (at >= 0) {
      unused[at] = "";
      common++;
    }
    if (guess[i] === secret[i]) placed++;
  }
  return `${common} ${placed}`;
}

const words = [];
let possible = [];

readline.createInterface({ input: process.stdin }).on("line", (line) => {
  const [keyword, common, placed, correct] = line.split(" ");
  if (/^[a-z]+$/.test(line)) {
    words.push(line); // only the dictionary's lines are in lower case
  } else if (keyword === "ROUND") {
    possible = words;
    console.log("GUESS", possible[0]);
  } else if (keyword === "RESULT" && correct === "0") {
    const [guess, ...others] = possible;
    possible = others.filter((word) => feedback(guess, word) === `${common} ${placed}`);
    console.log("GUESS", possible[0]);
  }
});
