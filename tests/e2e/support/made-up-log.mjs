// Writes V8 logs by hand, for tests that must know every sample.
import { scratchFile } from './tickscope.mjs';

const hex = (number) => `0x${number.toString(16)}`;
const escapeField = (text) => text.replace(/[^ -~]|[,\\]/g, (c) => {
  if (c === '\n' || c === '\\') return c === '\n' ? '\\n' : '\\\\';
  const code = c.charCodeAt(0).toString(16);
  return code.length > 2 ? `\\u${code.padStart(4, '0')}` : `\\x${code.padStart(2, '0')}`;
});

export class MadeUpLog {
  records = ['v8-version,13,6,233,17,-node.49,0', 'v8-platform,linux,linux', 'profiler,begin,1000'];
  now = 1000;
  #address = 0x100000;
  #scripts = 0;

  script(url, text) {
    this.records.push(`script-source,${++this.#scripts},${escapeField(url)},${escapeField(text)}`);
    return { id: this.#scripts, url, text };
  }

  /** A function that starts at the text `start` in a script. `at(text)` is an address on the line of one of `marks`. */
  js(name, script, start = '', marks = []) {
    const address = (this.#address += 0x1000);
    const offset = script.text.indexOf(start);
    const before = script.text.slice(0, offset).split('\n');
    const place = `${escapeField(script.url)}:${before.length}:${before.at(-1).length + 1}`;
    const positions = [start, ...marks].map((mark, i) => `C${16 * i}O${script.text.indexOf(mark, offset)}`).join('');
    this.records.push(`code-creation,JS,12,${this.now},${hex(address)},4096,${name} ${place},${hex(address + 0x10000000)},*`,
      `code-source-info,${hex(address)},${script.id},${offset},${script.text.length},${positions},,`);
    return { address, at: (mark) => address + 16 * (marks.indexOf(mark) + 1) + 4 };
  }

  /** As js(), for code that has no positions. Returns an address in it. */
  baseline(name, script, start) {
    const { address } = this.js(name, script, start);
    this.records.splice(-2, 2, this.records.at(-2).replace(/\*$/, '^'));
    return address + 4;
  }

  /** Returns an address in code of a type such as Builtin or RegExp. */
  native(type, name) {
    this.records.push(`code-creation,${type},2,${this.now},${hex((this.#address += 0x1000))},4096,${escapeField(name)}`);
    return this.#address + 4;
  }

  /** One tick each millisecond, with a stack of addresses, innermost first. */
  ticks(count, [pc, ...callers], state = 0) {
    for (let i = 0; i < count; i++) this.records.push(['tick', hex(pc), (this.now += 1000), 0, '0x0', state, ...callers.map(hex)].join());
  }

  wait(ms, pc) {
    this.now += (ms - 1) * 1000;
    this.ticks(1, [pc], 8);
  }

  deopt({ address }, position, reason, kind = 'deopt-eager') {
    this.records.push(`code-deopt,${this.now},64,${hex(address)},-1,0,${kind},<${escapeField(position)}>,${escapeField(reason)}`);
  }

  save(name = 'v8.log') {
    return scratchFile(name, `${this.records.join('\n')}\n`);
  }
}
