// Reads the clock without rest for as many milliseconds as each line of input says, and prints the
// longest time in which it could not.
'use strict';
require('node:readline').createInterface({ input: process.stdin }).on('line', (line) => {
  let longest = 0;
  for (let last = Date.now(), now = performance.now(), end = last + Number(line); last < end; last = Date.now()) {
    const later = performance.now();
    if (later - now > longest) longest = later - now;
    now = later;
  }
  console.log(longest);
});
