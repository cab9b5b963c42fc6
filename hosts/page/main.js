// The page that opens dropped files. It has a worker run `tickscope html` on them, and then becomes the page that this wrote.

/** @typedef {[path: string, file: File]} NamedFile */

const byId = (/** @type {string} */ id) => /** @type {HTMLInputElement} */ (document.getElementById(id));
/** @type {Worker | undefined} */
let worker;

/** The contents of a block of this page, which are in gzip and base64. @param {string} id */
function unpack(id) {
  const bytes = Uint8Array.from(atob(byId(id).textContent ?? ''), (letter) => letter.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream('gzip'))).arrayBuffer();
}

/** @param {FileSystemEntry} entry @returns {Promise<NamedFile[]>} */
async function filesIn(entry) {
  if (entry.isFile) {
    const file = await new Promise((resolve, reject) => /** @type {FileSystemFileEntry} */ (entry).file(resolve, reject));
    return [[entry.fullPath.slice(1), file]];
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  const files = [];
  for (;;) {
    /** @type {FileSystemEntry[]} */
    const entries = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (entries.length === 0) return files;
    files.push(...(await Promise.all(entries.map(filesIn))).flat());
  }
}

/** The command's inputs are the files and folders that were dropped, or their own folder if they are the files of a run. @param {string[]} paths */
function commandLineFor(paths) {
  const isMap = (/** @type {string} */ path) => /\.([cm]?js|ts|(js)?bundle)\.map$/.test(path);
  const isRun = paths.some((path) => path.startsWith('tickscope-run.jsonl'));
  const inputs = isRun ? ['.'] : new Set(paths.filter((path) => !isMap(path)).map((path) => path.split('/')[0]));
  return ['html', '-o', '-', ...paths.filter(isMap).map((path) => `--source-map=${path}`), '--', ...inputs];
}

/** @param {string} messages */
function stopReading(messages) {
  worker?.terminate();
  byId('reading').hidden = true;
  byId('messages').textContent = messages;
}

/** @param {number} done @param {number} total In bytes. */
function showProgress(done, total) {
  const [bar, text] = byId('reading').children;
  byId('reading').hidden = false;
  Object.assign(bar, { max: total || 1, value: done });
  text.textContent = done < total ? `Read ${(done / 1e6).toFixed(0)} of ${(total / 1e6).toFixed(0)} MB` : 'Making the page';
}

/** @param {Blob} page */
async function become(page) {
  const html = await page.text();
  history.replaceState(null, '', '#');
  document.open();
  document.write(html);
  document.close();
  const link = (/** @type {Partial<HTMLAnchorElement>} */ fields) => Object.assign(document.createElement('a'), fields);
  const bar = document.createElement('p');
  bar.style.cssText = 'position: fixed; right: 20px; bottom: 4px; margin: 0; padding: 2px 8px; background: var(--panel); z-index: 9';
  bar.append(link({ text: 'Save this page', href: URL.createObjectURL(page), download: 'tickscope.html' }), ' · ',
    link({ text: 'Open another', href: location.pathname }));
  document.documentElement.append(bar);
}

/** @param {NamedFile[]} files */
async function read(files) {
  stopReading('');
  if (files.length === 0) return;
  showProgress(0, files.reduce((sum, [, file]) => sum + file.size, 0));
  const [script, code] = await Promise.all([unpack('worker'), unpack('code')]);
  worker?.terminate();
  worker = new Worker(URL.createObjectURL(new Blob([script], { type: 'text/javascript' })));
  worker.onerror = (event) => stopReading(`This browser could not run tickscope: ${event.message}`);
  worker.onmessage = ({ data }) => {
    if ('done' in data) return showProgress(data.done, data.total);
    stopReading(data.status === 0 ? '' : data.messages);
    return data.status === 0 && become(data.page);
  };
  worker.postMessage({ code, files, words: commandLineFor(files.map(([path]) => path)) }, [code]);
}

for (const id of ['files', 'folder']) {
  byId(`pick-${id}`).onclick = () => byId(id).click();
  byId(id).onchange = () => {
    read(Array.from(byId(id).files ?? [], (file) => [file.webkitRelativePath || file.name, file]));
    byId(id).value = '';
  };
}
byId('cancel').onclick = () => stopReading('');
for (const type of ['dragover', 'dragleave', 'drop']) {
  document.addEventListener(type, (event) => {
    event.preventDefault();
    document.body.classList.toggle('dragging', type === 'dragover');
  });
}
document.addEventListener('drop', ({ dataTransfer }) => {
  // The browser empties the list as soon as this returns.
  const found = Array.from(dataTransfer?.items ?? [], (item) => {
    const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
    return entry?.isDirectory ? filesIn(entry) : /** @type {NamedFile[]} */ (file ? [[file.name, file]] : []);
  });
  Promise.all(found).then((lists) => read(lists.flat()), (error) => stopReading(`The folder could not be read: ${error.message}`));
});
