// Half a second of sorting, hashing, regular expressions and garbage. Runs on Node 4 and later.
'use strict';
const zlib = require('zlib');

function makeText(words) {
  const parts = [];
  for (let i = 0, seed = 7; i < words; i++) {
    seed = (seed * 48271) % 2147483647;
    parts.push((seed % 50000).toString(36));
  }
  return parts.join(' ');
}

function countWords(text) {
  const counts = new Map();
  text.split(/\s+/).forEach((word) => counts.set(word, (counts.get(word) || 0) + 1));
  return Array.from(counts.keys()).sort();
}

function compress(text) {
  return zlib.deflateSync(text, { level: 9 });
}

for (const end = Date.now() + 500; Date.now() < end; ) {
  const text = makeText(40000);
  countWords(text);
  compress(text);
}
