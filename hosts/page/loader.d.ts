// What precedes worker.js in the page's worker.
declare const createTickscope: Parameters<typeof runTickscope>[0];
declare const runTickscope: typeof import('../exchange.cjs');
declare class FileReaderSync {
  readAsArrayBuffer(blob: Blob): ArrayBuffer;
}
