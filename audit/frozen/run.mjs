// Usage: node run.mjs PROGRAM.wasm
// Runs a program for wasm32-unknown-unknown, and gives it nothing but a way to print.
import { readFileSync } from "node:fs";

const { instance } = await WebAssembly.instantiate(readFileSync(process.argv[2]), {
  host: {
    print_line(start, length) {
      const bytes = new Uint8Array(instance.exports.memory.buffer, start >>> 0, length);
      console.log(new TextDecoder().decode(bytes));
    },
  },
});
process.exitCode = instance.exports.main(0, 0);
