// The command lines whose output is kept in expected/. Words are separated by single spaces.

const FORMATS = ['shop.cpuprofile', 'cart.pprof', 'cart.folded', 'preprocessed.json', 'heap.pprof', 'oldest.log',
  'mapped.log', 'sampler.log', 'jsc.json'];
const FILTERS = ['--range 540,580', '--thread 1', '--state gc', '--focus checkOut', '--ignore fib', '--hide ^node:',
  '--no-inline', '--no-gc-callers', '--focus nothingHasThisName', '--app'];

const withEach = (start, endings) => endings.map((ending) => `${start} ${ending}`);
const asTextAndJson = (lines) => lines.flatMap((line) => [line, `${line} --json`]);

/** For each command, its arguments in each case. */
export const cases = {
  summary: asTextAndJson(['shop', 'timers.log', 'shop shop-slower --limit 2', ...withEach('--limit 3', FORMATS),
    ...withEach('shop --limit 3', FILTERS), 'cafe --limit 3', 'cafe --limit 3 --route menu', 'cafe --limit 3 --measure live']),
  top: asTextAndJson([
    ...withEach('shop --limit 10', ['--sort self', '--sort own', '--sort total', '--by tier', '--by file', '--by package', '--by category']),
    ...withEach('--limit 4', FORMATS), ...withEach('shop --limit 4', FILTERS), 'heap.pprof --by file',
    'mapped.log --no-source-maps --limit 4', 'cafe --measure allocated --limit 3']),
  requests: [...asTextAndJson(['cafe', 'cafe --route order', 'cafe --app --limit 1', 'cafe --route absent', 'shop']), 'cafe --markdown'],
  imports: [...asTextAndJson(['cafe', 'shop', 'shop.cpuprofile', 'heap.pprof']), 'cafe --markdown'],
  tree: asTextAndJson(['shop --min-percent 6', 'shop --bottom-up --min-percent 3 --depth 3', 'shop --flat --limit 8',
    ...withEach('shop --depth 4 --limit 3', ['--root isEven', '--root fib --bottom-up', '--root isOdd --flat', '--root shop.js:14 --flat --bottom-up', '--root absent']),
    'heap.pprof', 'sampler.log --bottom-up', 'shop --min-percent 99']),
  lines: asTextAndJson([...withEach('--limit 4', FORMATS), ...withEach('shop --limit 4', FILTERS),
    ...withEach('shop --function', ['checkOut', 'isEven', 'priceOf', 'absent']), 'mapped.log --function totalOf', 'heap.pprof --function load']),
  timeline: [...asTextAndJson(['shop --limit 2', 'timers.log --limit 3', 'timers.log --range 100,200 --distortion 500 --limit 3', 'cart.folded']),
    'shop -o out.svg', 'timers.log -o out.gnuplot'],
  stalls: asTextAndJson(['shop', 'shop --min 10ms --limit 4', 'shop --focus fib', 'shop --range 300,590', 'shop --min 1s',
    'timers.log', 'shop.cpuprofile --min 20ms', 'heap.pprof']),
  flame: ['shop -o out.svg', 'shop --bottom-up --width 800 -o out.svg', 'heap.pprof -o out.svg', 'sampler.log --json'],
  html: ['shop -o out.html --json', 'shop --no-source -o out.html --json'],
  bytecode: asTextAndJson(['bytecode.log --limit 3', 'sampler.log', 'jsc.json', 'shop --limit 2', 'sampler.log --hide hot',
    'jsc.json --hide square --limit 2', 'cart.folded --limit 1']),
  deopts: asTextAndJson(['shop', 'shop --limit 1', 'shop --thread 1', 'shop --no-inline', 'shop --range 500,', 'shop --hide priceOf', 'shop-slower', 'cart.folded']),
  ics: asTextAndJson(['shop', 'shop --limit 1', 'shop --focus priceOf', 'shop-slower']),
  report: ['mapped.log --limit 6', 'mapped.log --limit 6 --json', 'timers.log --only-summary', 'timers.log --gc --limit 3', 'oldest.log',
    'oldest.log --classic', 'oldest.log --call-graph-json', 'oldest.log --preprocess', 'timers.log --preprocess',
    'mapped.log --serialize-vm-symbols', 'shop.cpuprofile --limit 3', 'heap.pprof'],
  diff: [...asTextAndJson(['shop --vs shop-slower --limit 6', 'shop --vs shop --limit 2', 'shop-slower --vs timers.log --limit 2 --fail-if-slower 5%',
    'mapped.log cart.folded cart.pprof --vs timers.log shop shop-slower --limit 3', 'heap.pprof --vs heap.pprof', 'heap.pprof --vs cart.pprof --limit 1']),
  'shop --vs shop-slower -o out.svg'],
  export: ['sampler.log', 'shop', 'shop --range 540,580 --hide ^node:', 'heap.pprof', 'cart.folded'].flatMap((input) =>
    withEach(`${input} --format`, ['folded', 'pprof', 'cpuprofile', 'speedscope', 'trace', 'ndjson'])),
  merge: [...asTextAndJson(['shop shop-slower cart.folded -o out.pprof', 'shop heap.pprof native.map --skip-damaged --measure time -o out.pprof']),
    'heap.pprof -o out.pprof', 'shop heap.pprof -o out.pprof', 'shop'],
  rewrite: ['oldest.log', 'oldest.log --compress', 'sampler.log --no-source', 'mapped.log --no-source', 'timers.log --range 100,110'],
  symbols: asTextAndJson(['mapped.log', 'oldest.log']),
  // What `run` records differs each time, so only its refusals are here.
  attach: ['nine', '1 --duration 0', '--help'],
  compare: ['one', 'one two --runs 0', '--help'],
  dump: ['nine', '1 2', '--help'],
  run: ['--interval 5us -- node', 'node --ics', '--help'],
};

/** The whole command line of a case. It takes its native symbols from a map, so that no result depends on this machine. */
export const wordsOf = (command, line) =>
  [command, ...(['run', 'compare', 'attach', 'dump', 'rewrite'].includes(command) ? [] : ['--symbols', 'native.map']), ...line.split(' ')];

/** The command lines that print JSON and write no file, for holding one build to another. */
export const jsonCases = Object.entries(cases).flatMap(([command, lines]) =>
  lines.filter((line) => line.includes('--json') && !line.includes('out.')).map((line) => wordsOf(command, line)));
