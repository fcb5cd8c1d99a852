// Always waiting for stdin, while each round is passed by a timer, a thread of the pool or a worker.
"use strict";

const pass = () => console.log("PASS");
const delay = () => 10 + Math.random() * 30;
const sleeper = `Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ${delay()})`;
const rounds = [
  () => setTimeout(pass, delay()),
  () => setTimeout(pass, delay()).unref(),
  () => require("fs").readFile(__filename, pass),
  () => new (require("worker_threads").Worker)(sleeper, { eval: true }).on("exit", pass),
];

require("readline").createInterface({ input: process.stdin }).on("line", (line) => {
  if (line.startsWith("ROUND ")) rounds.shift()();
});
