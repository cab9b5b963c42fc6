// Runs the WebAssembly build, and answers it from a host's services. Node and the page both use this.
'use strict';

/**
 * @typedef {object} Launch See os/process/launch.h.
 * @property {string} program
 * @property {string[]} words The first is the name that the program is called by.
 * @property {Record<string, string>} environment The variables to add.
 * @property {string} outputFile
 *
 * @typedef {object} Status
 * @property {'file' | 'folder' | 'other'} kind
 * @property {number} size
 * @property {number} modifiedMs
 * @property {number} createdMs
 * @property {string} device
 * @property {string} number Digits that, with `device`, are equal for all the names of one file.
 *
 * @typedef {object} ReadingServices What the commands that only read need. A service fails by throwing an error
 *   with a `code` as Node's have. Paths have forward slashes.
 * @property {(path: string, flags: string) => number} open "-" is standard input.
 * @property {(path: string, mode?: number) => number} openDraft For a file that appears only when it is published.
 * @property {(file: number) => void} publish
 * @property {(file: number) => void} close It drops a draft that was not published, and ignores the standard streams.
 * @property {(file: number, offset: number) => void} seek
 * @property {(file: number, bytes: Uint8Array) => number} read
 * @property {(file: number, bytes: Uint8Array) => number} write
 * @property {(path: string) => Status} status
 * @property {(folder: string) => string[]} list
 * @property {(path: string) => string} realPath
 */

/**
 * @param {(options: object) => Promise<{callMain: (words: string[]) => number}>} createModule Emscripten's loader.
 * @param {WebAssembly.Module} compiled
 * @param {ReadingServices & Record<string, Function>} services One that a host lacks fails with ENOSYS.
 * @param {string[]} words The command line.
 * @returns {Promise<number>} The exit status.
 */
async function runTickscope(createModule, compiled, services, words) {
  const [encoder, decoder] = [new TextEncoder(), new TextDecoder()];
  let reply = new Uint8Array();
  const setReply = (/** @type {object} */ fields) => (reply = encoder.encode(JSON.stringify(fields))).length;
  const failureOf = (/** @type {any} */ error) => ({ error: String(error.code ?? error.name) });

  /** @param {Uint8Array} bytes */
  function answer(bytes) {
    const [name, ...values] = JSON.parse(decoder.decode(bytes));
    try {
      return name in services ? { value: services[name](...values) } : { error: 'ENOSYS' };
    } catch (error) {
      return failureOf(error);
    }
  }

  /**
   * A request returns the size of its reply. Reading and writing return a count, or minus the size of a reply with the error.
   * @param {number} action One of HostAction in os/hosted/host.cc.
   * @param {number} file
   * @param {Uint8Array} bytes A part of the module's memory.
   */
  function exchange(action, file, bytes) {
    if (action === 0) return setReply(answer(bytes));
    if (action === 1) return bytes.set(reply);
    try {
      return action === 2 ? services.read(file, bytes) : services.write(file, bytes);
    } catch (error) {
      return -setReply(failureOf(error));
    }
  }

  const instantiateWasm = (/** @type {WebAssembly.Imports} */ imports, /** @type {Function} */ use) =>
    use(new WebAssembly.Instance(compiled, imports), compiled);
  const { callMain } = await createModule({ exchange, instantiateWasm });
  try {
    return callMain([...words]);
  } catch (error) {
    services.write(2, encoder.encode(`tickscope: the WebAssembly build failed (${error}); if the input is very large, use a smaller one or the build for Linux\n`));
    return 1;
  }
}

if (typeof module === 'object') module.exports = runTickscope;
