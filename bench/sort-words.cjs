// A small program for bench/compare.mjs, whose work is in proportion to its argument.
'use strict';

const words = Array.from({ length: 600 }, (_, i) => ((i * 7919) % 100_003).toString(36));
let letters = 0;
for (let round = Number(process.argv[2]); round > 0; round--) {
  const entries = JSON.parse(JSON.stringify(words)).map((/** @type {string} */ word) => `${word}${round}`);
  letters += entries.sort().join().length;
}
console.log(letters);
