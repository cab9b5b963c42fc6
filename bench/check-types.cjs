// A large, real workload: the TypeScript compiler checks ESLint's source for a number of seconds.
'use strict';
const path = require('node:path');

const modules = path.join(__dirname, '../tests/node_modules');
const ts = require(path.join(modules, 'typescript'));
const options = { allowJs: true, checkJs: true, noEmit: true, strict: true, maxNodeModuleJsDepth: 3, target: ts.ScriptTarget.ES2022, types: [] };
const files = ts.sys.readDirectory(path.join(modules, 'eslint/lib'), ['.js']);

for (const end = Date.now() + 1000 * Number(process.argv[2]); Date.now() < end; ) {
  ts.getPreEmitDiagnostics(ts.createProgram(files, options));
}
