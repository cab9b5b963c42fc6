// The descriptors above 2 that this process was given, as by `3>file` or <(zcat v8.log.gz). Node hides them from its children
// and mixes them with its own, so they are told apart by their kind. Load this before anything opens a file.
'use strict';

const fs = require('fs');

const found = (process.platform === 'win32' || !fs.existsSync('/dev/fd') ? [] : fs.readdirSync('/dev/fd')).map(Number).flatMap((file) => {
  try {
    return file > 2 ? [{ file, status: fs.fstatSync(file) }] : [];
  } catch {
    return []; // It was the descriptor of that listing.
  }
});

/** Node holds both ends of its own pipes. Only Linux shows that: a descriptor's link has the mode of its end. @param {fs.Stats} pipe */
function isOthersPipe(pipe) {
  if (!pipe.isFIFO() || process.platform !== 'linux') return false;
  const ends = found.filter(({ status }) => status.ino === pipe.ino).map(({ file }) => fs.lstatSync(`/proc/self/fd/${file}`).mode);
  return new Set(ends).size === 1;
}

module.exports = found.filter(({ status }) => status.isFile() || status.isSocket() || isOthersPipe(status)).map(({ file }) => file);
