// Usage: node worker.mjs BUILD.wasm...
// Builds of lib.rs as a worker, with a column for each: see bench/src/worker.rs for the protocol.
import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { createInterface } from "node:readline";

const LAWS = [
  ["σ = 3.2", 3.2, false],
  ["σ = 215", 215, false],
  ["σ = 19600", 19600, false],
  ["σ = 2^40", 2 ** 40, false],
  ["σ = 3.2, with AES-256", 3.2, true],
];

const cases = [];
for (const file of process.argv.slice(2)) {
  const { exports } = (await WebAssembly.instantiate(readFileSync(file))).instance;
  for (const [row, sigma, aes] of LAWS) {
    const sampler = exports.sampler(sigma, aes);
    cases.push(() => exports.draw(sampler));
    console.log(`${row}\t${basename(file, ".wasm")}`);
  }
}
console.log();
for await (const index of createInterface({ input: process.stdin })) {
  cases[index](); // The other entrants have emptied the caches.
  const start = process.hrtime.bigint();
  const count = cases[index]();
  console.log(Number(process.hrtime.bigint() - start) / count);
}
