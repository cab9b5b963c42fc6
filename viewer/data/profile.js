// Loads one profile of the page into typed arrays.
import { decodeIds, decodeNumbers } from './blocks.js';

/** @typedef {Awaited<ReturnType<typeof loadProfile>>} Profile */

/** @param {Float64Array} column */
function undoDeltas(column) {
  for (let i = 1; i < column.length; i++) column[i] += column[i - 1];
  return column;
}

/**
 * Turns each distance back to an earlier row into the number of that row.
 * @param {Int32Array} column
 */
function undoDistances(column) {
  for (let row = 0; row < column.length; row++) column[row] = row - column[row];
  return column;
}

/** @param {number} index @param {(id: string) => Promise<Uint8Array>} readBlock Unpacks one of the page's blocks. */
export async function loadProfile(index, readBlock) {
  /** @type {import('./types.js').Facts} */
  const facts = JSON.parse(new TextDecoder().decode(await readBlock(`profile-${index}`)));
  const bytes = Object.fromEntries(
    await Promise.all(Object.keys(facts.columns).map(async (name) => [name, await readBlock(`${name}-${index}`)])),
  );
  const ids = (/** @type {string} */ name) => decodeIds(bytes[name], facts.columns[name] ?? 0);
  const numbers = (/** @type {string} */ name) => decodeNumbers(bytes[name] ?? [], facts.columns[name] ?? 0);

  return {
    ...facts,
    /** In a run of a comparison, a number for each function that is the same in the other runs of that side. */
    identities: ids('functionIdentity'),
    isScripted: Uint8Array.from(facts.functions, (fn) => (fn.isScripted ? 1 : 0)),
    /** A location is a function and an index into `lines`, which is -1 if the line is unknown. */
    locations: { fn: ids('locationFunction'), line: ids('locationLine') },
    lines: { file: ids('lineFile'), number: ids('lineNumber') },
    /** A path is a stack of locations. Paths share their prefixes: path 0 is empty, and parents precede children. */
    paths: { parent: undoDistances(ids('pathParent')), location: ids('pathLocation') },
    samples: {
      time: undoDeltas(numbers('sampleTime')),
      amount: numbers('sampleAmount'),
      /** 1 if the sample counts towards a stall. Its weight there is `waiting`, or else `amount`. */
      blocksLoop: ids('sampleBlocksLoop'),
      /** The time spent in Atomics.wait, which is not busy time. */
      waiting: numbers('sampleWaiting'),
      ticks: numbers('sampleTicks'),
      path: new Int32Array(undoDeltas(numbers('samplePath'))),
      thread: ids('sampleThread'),
      category: ids('sampleCategory'),
      /**
       * A GC sample may borrow the callers of an earlier sample. This is its path without them; 0 for other samples.
       */
      barePath: ids('sampleBarePath'),
      /** How long before it the sample that lent the callers was taken. */
      callersAge: numbers('sampleCallersAge'),
      route: ids('sampleRoute'),
      block: ids('sampleBlock'),
      instruction: ids('sampleInstruction'),
      opcode: ids('sampleOpcode'),
      tier: ids('sampleTier'),
    },
    /** The ticks in which V8 worked on its log, which is not busy time. */
    logging: {
      thread: ids('loggingThread'),
      time: undoDeltas(numbers('loggingTime')),
      amount: numbers('loggingAmount'),
    },
    requests: {
      route: ids('requestRoute'),
      thread: ids('requestThread'),
      end: undoDeltas(numbers('requestEnd')),
      latency: numbers('requestLatency'),
      busy: numbers('requestBusy'),
    },
    gaps: {
      thread: ids('gapThread'),
      start: undoDeltas(numbers('gapStart')),
      duration: numbers('gapDuration'),
      isIdle: ids('gapIsIdle'),
      /** 1 if the gap leaves that part of a stall unexplained. */
      isSilent: ids('gapIsSilent'),
    },
  };
}
