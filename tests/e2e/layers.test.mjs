// Plants each fault that scripts/check-layers.mjs looks for in a scratch tree.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { scratchFolder } from './support/tickscope.mjs';

const script = fileURLToPath(new URL('../../scripts/check-layers.mjs', import.meta.url));
const layers = `tickscope_layer(base LIBRARIES fmt)
tickscope_layer(os USES base)
tickscope_layer(model USES base)
tickscope_layer(view USES model LIBRARIES re2)
tickscope_layer(cli USES view os)
`;
const emptyFiles = (folder, count) => Object.fromEntries(Array.from({ length: count }, (_, i) => [`${folder}/${i}.h`, '']));
const soundTree = {
  'CMakeLists.txt': layers,
  'main.cc': '#include "cli/a.h"\n',
  'base/a.cc': '#include <vector>\n#include <fmt/core.h>\n#include <zlib.h>\n// Not errno.\nchar quote = \'"\'; auto name = "getenv";\n',
  'os/files/a.cc': '#include <unistd.h>\n#include <cstdio>\nint a = errno + *getenv("A");\n',
  'view/a.cc': '#include "base/a.h"\n#include "embedded/a.h"\n',
  'cli/a.cc': '#include "os/a.h"\n',
  ...emptyFiles('model', 25),
  ...emptyFiles('model/build', 25),
};

function faultsWith(planted) {
  const cwd = scratchFolder();
  for (const [name, text] of Object.entries({ ...soundTree, ...planted })) {
    const file = path.join(cwd, 'src', name);
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(file, text);
  }
  const { status, stderr } = spawnSync(process.execPath, [script], { cwd, encoding: 'utf8' });
  assert.equal(status, stderr ? 1 : 0);
  return stderr.split('\n').filter(Boolean);
}

test('a sound tree passes', () => assert.deepEqual(faultsWith({}), []));

test('an include against the direction of the layers fails', () => {
  assert.deepEqual(faultsWith({ 'base/b.h': '#include "view/a.h"' }), ['src/base/b.h: layer base may not include view']);
  assert.deepEqual(faultsWith({ 'view/b.h': '#include "os/a.h"' }), ['src/view/b.h: layer view may not include os']);
  assert.deepEqual(faultsWith({ 'view/b.h': '#include "../os/a.h"' }), ['src/view/b.h: "../os/a.h" must be a path from src/']);
});

test('a header of the operating system fails outside os', () => {
  for (const header of ['unistd.h', 'sys/stat.h', 'linux/perf_event.h', 'unknown.h', 'csignal', 'cstdio', 'fstream', 'iostream', 'filesystem']) {
    assert.deepEqual(faultsWith({ 'cli/deep/b.cc': `#include <${header}>` }), [`src/cli/deep/b.cc: only src/os may include <${header}>`]);
  }
  assert.deepEqual(faultsWith({ 'main.cc': '#  include <unistd.h>' }), ['src/main.cc: only src/os may include <unistd.h>']);
});

test('getenv and errno fail outside os', () => {
  assert.deepEqual(faultsWith({ 'view/b.cc': 'auto a = "//"; auto b = std::getenv("A");' }), ['src/view/b.cc: only src/os may use getenv']);
  assert.deepEqual(faultsWith({ 'view/b.cc': "int a = 1'000 + errno + 1'000;" }), ['src/view/b.cc: only src/os may use errno']);
});

test('a reading layer that reaches os fails, also through another layer', () => {
  assert.deepEqual(faultsWith({ 'CMakeLists.txt': layers.replace('model USES base', 'model USES os') }), [
    'src/CMakeLists.txt: layer model is on the reading side, and must not reach os',
    'src/CMakeLists.txt: layer view is on the reading side, and must not reach os',
  ]);
});

test('a folder of 26 files fails', () => {
  assert.deepEqual(faultsWith(emptyFiles('model/build', 26)), ['src/model/build: 26 files are more than 25; split the folder']);
});

test('a folder that is no layer fails', () => {
  assert.deepEqual(faultsWith({ 'extras/a.h': '' }), ['src/extras: src/CMakeLists.txt declares no such layer']);
});
