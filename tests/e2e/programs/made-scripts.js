// Makes a hot function in each of the ways that give a script its name or its offsets. Prints the
// file and line that V8's stack trace gives for each function's loop.
const vm = require('node:vm');

const source = (name) => `// A wrapper's line.
function ${name}(count) {
  let sum = 0;
  for (let i = 0; i < count; i++) sum = (sum + i) % 9973; if (count === 0) return new Error().stack;
  return sum;
}
`;
const script = (name, options, end = '') => new vm.Script(source(name) + name + end, options).runInThisContext();

const functions = [
  // eslint-disable-next-line no-eval -- This is how a development bundle loads its modules.
  (0, eval)(`${source('evaluated')}evaluated\n//# sourceURL=webpack://shop/./src/cart.js?`),
  new Function(`//# sourceURL=généré.js\n${source('constructed')}return constructed`)(),
  script('below', { filename: 'page.tpl', lineOffset: 100, columnOffset: 8 }),
  script('above', { filename: 'page.tpl', lineOffset: -1, columnOffset: -30 }),
  script('renamed', { filename: 'unseen.js', lineOffset: -7 }, '\n//# sourceURL=renamed.js'),
  vm.compileFunction(`${source('compilé')}return compilé`, [], { filename: '/日本/é.tpl', lineOffset: 40 })(),
];

console.log(JSON.stringify(functions.map((hot) => {
  for (const end = Date.now() + 120; Date.now() < end;) hot(1e6);
  const [, file, line] = /\((.*):(\d+):\d+\)/.exec(hot(0));
  return { name: hot.name, file, line: Number(line) };
})));
