// The page's worker, in which the dropped files are the only ones. In the page, Emscripten's loader and exchange.cjs precede it.
/* global createTickscope, runTickscope */

/** @param {string} code @returns {never} */
function fail(code) {
  throw Object.assign(new Error(code), { code });
}

/** A path as a key of the dropped files, which lie in the root folder. @param {string} path */
const keyOf = (path) => path.split('/').filter((part) => part !== '' && part !== '.').join('/');

/**
 * @param {Map<string, File>} files
 * @param {Record<number, Uint8Array[]>} written Gets what is written to each standard stream.
 * @returns {import('../exchange.cjs').ReadingServices & Record<string, Function>}
 */
function servicesFor(files, written) {
  const CHUNK_BYTES = 1 << 22;
  const reader = new FileReaderSync();
  const total = [...files.values()].reduce((sum, file) => sum + file.size, 0);
  let done = 0;
  /** @type {Map<number, {file: File, offset: number, unread: Uint8Array}>} */
  const opened = new Map();
  let lastNumber = 2;
  const numbers = new Map([...files.keys()].map((key, index) => [key, index + 1]));

  /** @param {string} folder */
  function list(folder) {
    const prefix = keyOf(folder) && `${keyOf(folder)}/`;
    const names = new Set([...files.keys()].filter((key) => key.startsWith(prefix)).map((key) => key.slice(prefix.length).split('/')[0]));
    return names.size > 0 ? [...names] : fail('ENOENT');
  }

  return {
    list,
    realPath: (path) => `/${keyOf(path)}`,
    status(path) {
      const file = files.get(keyOf(path));
      const time = file?.lastModified ?? 0;
      const size = file ? file.size : list(path).length;
      return { kind: file ? 'file' : 'folder', size, modifiedMs: time, createdMs: time, device: '', number: String(numbers.get(keyOf(path)) ?? 0) };
    },
    open(path) {
      opened.set(++lastNumber, { file: files.get(keyOf(path)) ?? fail('ENOENT'), offset: 0, unread: new Uint8Array() });
      return lastNumber;
    },
    read(number, bytes) {
      const source = opened.get(number) ?? fail('EINVAL');
      if (source.unread.length === 0 && source.offset < source.file.size) {
        source.unread = new Uint8Array(reader.readAsArrayBuffer(source.file.slice(source.offset, (source.offset += CHUNK_BYTES))));
        postMessage({ done: (done += source.unread.length), total });
      }
      const part = source.unread.subarray(0, bytes.length);
      bytes.set(part);
      source.unread = source.unread.subarray(part.length);
      return part.length;
    },
    seek: (number, offset) => void Object.assign(opened.get(number) ?? {}, { offset, unread: new Uint8Array() }),
    close: (number) => void opened.delete(number),
    openDraft: () => fail('EROFS'),
    publish() {},
    write(number, bytes) {
      written[number].push(bytes.slice());
      return bytes.length;
    },
  };
}

addEventListener('message', async ({ data: { code, files, words } }) => {
  const written = { 1: [], 2: [] };
  try {
    const status = await runTickscope(createTickscope, await WebAssembly.compile(code), servicesFor(new Map(files), written), words);
    postMessage({ status, page: new Blob(written[1], { type: 'text/html' }), messages: await new Blob(written[2]).text() });
  } catch (error) {
    reportError(error);
  }
});
