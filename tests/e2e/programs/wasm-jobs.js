// Runs a WebAssembly module that is assembled here, so that its names and its calls are known.
const { say, serve } = require('./planted.js');

const counted = (bytes) => [...(bytes.length < 128 ? [bytes.length] : [bytes.length | 128, bytes.length >> 7]), ...bytes];
const list = (items) => [items.length, ...items.flat()];
const text = (name) => counted([...Buffer.from(name)]);
const section = (id, bytes) => [id, ...counted(bytes)];

// Every function takes one i32, and returns nothing.
const ARGUMENT = [0x20, 0];
const constant = (value) => [0x41, value];
const call = (index) => [0x10, index];
const repeat = (...body) => [0x03, 0x40, ...body.flat(), ...ARGUMENT, ...constant(1), 0x6b, 0x22, 0, 0x0d, 0, 0x0b];
const STORE = [...constant(0), ...ARGUMENT, 0x36, 2, 0];
const GROW_BY_NOTHING = [...constant(0), 0x40, 0, 0x1a];
const FILL = [...constant(0), ...ARGUMENT, ...constant(63), 0xfc, 11, 0];

// Function 0 is imported, so these count from 1.
const FUNCTIONS = [
  { name: 'heavy', exported: 'first', code: repeat(STORE) },
  { exported: 'light', code: repeat(STORE) },
  { code: [...ARGUMENT, ...call(0)] },
  { name: 'tiny', code: STORE },
  { name: 'fill', code: FILL },
  { name: 'chatter', exported: 'chatter', code: repeat(ARGUMENT, call(3), ARGUMENT, call(4), ARGUMENT, call(5)) },
  { name: 'grow', exported: 'grow', code: repeat(GROW_BY_NOTHING) },
  { name: 'forever', exported: 'forever', code: [0x03, 0x40, ...STORE, 0x0c, 0, 0x0b] },
].map((entry, i) => ({ ...entry, index: i + 1 }));

const bytes = new Uint8Array([
  ...Buffer.from('\0asm\x01\0\0\0'),
  ...section(1, list([[0x60, 1, 0x7f, 0]])),
  ...section(2, list([[...text('host'), ...text('callback'), 0, 0]])),
  ...section(3, list(FUNCTIONS.map(() => [0]))),
  ...section(5, list([[0, 1]])),
  ...section(7, list(FUNCTIONS.filter((f) => f.exported).map((f) => [...text(f.exported), 0, f.index]))),
  ...section(10, list(FUNCTIONS.map((f) => counted([0, ...f.code, 0x0b])))),
  ...section(0, [...text('name'), ...section(1, list(FUNCTIONS.filter((f) => f.name).map((f) => [f.index, ...text(f.name)])))]),
]);

let isTrapped = false;
function callback() {
  if (!isTrapped) return;
  isTrapped = false;
  say('trapped');
  wasm.forever(0);
}
const wasm = new WebAssembly.Instance(new WebAssembly.Module(bytes), { host: { callback } }).exports;

function timed(work, count) {
  const start = performance.now();
  work(count);
  return performance.now() - start;
}

serve({
  /** Returns the share of the time that `heavy` took, beside `light`. */
  split(milliseconds) {
    let heavy = 0, light = 0;
    while (heavy + light < milliseconds) {
      heavy += timed(wasm.first, 3e6 * (1 + Math.random()));
      light += timed(wasm.light, 1e6 * (1 + Math.random()));
    }
    return heavy / (heavy + light);
  },
  /** Spends nearly all its time in making calls, and in entering and leaving functions. */
  calls(milliseconds) {
    for (const end = performance.now() + milliseconds; performance.now() < end; ) {
      wasm.chatter(20_000);
      wasm.grow(100);
    }
  },
  hang() {
    isTrapped = true;
    wasm.chatter(1);
  },
});
