// Fails if a file in src/ includes a layer that src/CMakeLists.txt does not put below its own.
import fs from 'node:fs';
import path from 'node:path';

/** @type {Map<string, Set<string>>} Each layer, with itself and all that it may include. */
const reach = new Map();
for (const [, name, rest] of fs.readFileSync('src/CMakeLists.txt', 'utf8').matchAll(/^tickscope_layer\((\w+)([^)]*)\)/gm)) {
  const uses = rest.split('LIBRARIES')[0].replace('USES', '').split(/\s+/);
  reach.set(name, new Set([name, ...uses.flatMap((used) => [...(reach.get(used) ?? [])])]));
}

/** @param {string} folder @returns {string[]} */
const filesIn = (folder) =>
  fs.readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const file = path.join(folder, entry.name);
    return entry.isDirectory() ? filesIn(file) : [file];
  });

for (const [layer, allowed] of reach) {
  for (const file of filesIn(path.join('src', layer))) {
    for (const [, included] of fs.readFileSync(file, 'utf8').matchAll(/^#include "(\w+)\//gm)) {
      if (!reach.has(included) || allowed.has(included)) continue;
      console.error(`${file}: layer ${layer} may not include ${included}`);
      process.exitCode = 1;
    }
  }
}
