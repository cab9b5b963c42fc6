// Checks the structure of src/ in the working folder, prints each fault, and fails if there is one.
// - Each folder of src/ is a layer that src/CMakeLists.txt declares.
// - A file includes only its own layer and those that its layer uses, directly or not.
// - Only the layer `os` calls the operating system, and the layers that read profiles cannot reach
//   it, so that they can be compiled to WebAssembly.
// - No folder has more than 25 files.
import fs from 'node:fs';
import path from 'node:path';

const MAX_FILES_IN_FOLDER = 25;
const LAYERS_THAT_MAY_REACH_OS = ['os', 'record', 'api', 'cli'];

// The standard headers that reach the operating system.
const SYSTEM_HEADERS = ['cerrno', 'csignal', 'cstdio', 'filesystem', 'fstream', 'iostream'];

// The headers of libraries and of the compiler, as whole names or folders. Any other header with a
// dot or a slash in its name is taken for the operating system's.
const LIBRARY_HEADERS = [
  'boost/',
  'cxxabi.h',
  'fast_float/',
  'fmt/',
  'hwy/',
  'libdeflate.h',
  'protozero/',
  'rapidjson/',
  're2/',
  'tsl/',
  'utf8cpp/',
  'utf8proc.h',
  'zlib.h',
  'zstd.h',
  'zstd_errors.h',
];

// What a quoted include may start with, beside a layer: generated files and the public headers.
const OTHER_OWN_FOLDERS = ['embedded', 'tickscope'];

/** @param {string} place @param {string} text */
function fault(place, text) {
  console.error(`${place}: ${text}`);
  process.exitCode = 1;
}

/** @type {Map<string, string[]>} Each layer, with those that it names after USES. */
const uses = new Map();
const declarations = fs.readFileSync('src/CMakeLists.txt', 'utf8');
for (const [, layer, rest] of declarations.matchAll(/^tickscope_layer\((\w+)([^)]*)\)/gm)) {
  uses.set(layer, rest.split('LIBRARIES')[0].replace('USES', '').match(/\w+/g) ?? []);
}

/** @param {string} layer @returns {Set<string>} The layer itself, and all that it may include. */
function reachOf(layer) {
  const reach = new Set([layer]);
  for (const reached of reach) uses.get(reached)?.forEach((used) => reach.add(used));
  return reach;
}

/** @param {string} header The text between the angle brackets of an include. */
function isSystemHeader(header) {
  if (!/[./]/.test(header)) return SYSTEM_HEADERS.includes(header);
  return !LIBRARY_HEADERS.some((known) => (known.endsWith('/') ? header.startsWith(known) : header === known));
}

/** @param {string} text C++ @returns {string} The same without comments and literals. */
function codeOf(text) {
  return text.replace(/\/\/.*|\/\*[^]*?\*\/|R"(\w*)\([^]*?\)\1"|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])'/g, ' ');
}

/** @param {string} file @param {string | undefined} layer None for a file directly in src/. */
function checkSource(file, layer) {
  const text = fs.readFileSync(file, 'utf8');
  const mayCallSystem = layer === 'os';
  for (const [, bracket, header] of text.matchAll(/^\s*#\s*include\s*(["<])([^">]+)/gm)) {
    const folder = header.split('/')[0];
    if (bracket === '<') {
      if (!mayCallSystem && isSystemHeader(header)) fault(file, `only src/os may include <${header}>`);
    } else if (!uses.has(folder)) {
      if (!OTHER_OWN_FOLDERS.includes(folder)) fault(file, `"${header}" must be a path from src/`);
    } else if (layer && !reachOf(layer).has(folder)) {
      fault(file, `layer ${layer} may not include ${folder}`);
    }
  }
  if (mayCallSystem) return;
  for (const word of new Set(codeOf(text).match(/\b(?:errno|(?:secure_)?getenv)\b/g))) {
    fault(file, `only src/os may use ${word}`);
  }
}

/** @param {string} folder @param {string} [layer] None for src/ itself. */
function checkFolder(folder, layer) {
  const entries = fs.readdirSync(folder, { withFileTypes: true });
  const fileCount = entries.filter((entry) => !entry.isDirectory()).length;
  if (fileCount > MAX_FILES_IN_FOLDER) fault(folder, `${fileCount} files are more than ${MAX_FILES_IN_FOLDER}; split the folder`);
  for (const entry of entries) {
    const child = path.join(folder, entry.name);
    if (!entry.isDirectory()) {
      if (/\.(h|hpp|inc|c|cc|cpp)$/.test(child)) checkSource(child, layer);
    } else if (layer || uses.has(entry.name)) {
      checkFolder(child, layer ?? entry.name);
    } else {
      fault(child, 'src/CMakeLists.txt declares no such layer');
    }
  }
}

for (const layer of uses.keys()) {
  if (reachOf(layer).has('os') && !LAYERS_THAT_MAY_REACH_OS.includes(layer)) {
    fault('src/CMakeLists.txt', `layer ${layer} is on the reading side, and must not reach os`);
  }
}
checkFolder('src');
