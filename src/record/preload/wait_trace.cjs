// Finds out where one request waits, and how many times in a row. It takes a stack trace for each
// promise, timer or other resource, which is slow, so only a few requests are traced.
'use strict';

const MOST_STACKS = 3000;
const MOST_SITES = 12;
// An await of something that is ready takes less than this, and is no wait.
const SHORTEST_WAIT_US = 50;
// Node's names for the work that it gives to libuv's thread pool.
const POOL_WORK = /^(FSREQ|FILEHANDLE|DIRHANDLE|GET(ADDR|NAME)INFO|ZLIB$)|^(?!HTTPCLIENT)[A-Z0-9]+REQUEST$/;

/** Waits that do not overlap. Taking each that began after the last one ended gives the longest such series. */
class Series {
  constructor() {
    this.count = 0;
    this.us = 0;
    this.end = 0;
  }

  /** @param {{since: number, end: number, us: number, isFirst: boolean}} wait */
  add({ since, end, us, isFirst }) {
    if (since < this.end) return;
    if (isFirst || this.count === 0) this.count++;
    this.us += us;
    this.end = end;
  }
}

/**
 * @typedef {object} Site A line of the app that waits.
 * @property {[string, string, number, number, number, number]} place
 * @property {number} depth The fewest frames of the app that its stack has had.
 * @property {Series} waits
 * @property {string} poolWork
 * @property {number} poolUs
 *
 * @typedef {{site: Site | undefined, type: string, since: number, busy: number, isFirst: boolean}} Pending
 */

const RealError = Error;
/** @param {Error} _ @param {NodeJS.CallSite[]} frames */
const keepFrames = (_, frames) => frames;

/** The app's frames on the stack, innermost first, without those that only await it. */
function appFrames() {
  const { prepareStackTrace, stackTraceLimit } = RealError;
  const holder = /** @type {{stack: any[]}} */ ({});
  // With --frozen-intrinsics, nothing can be set.
  if (!Reflect.set(RealError, 'prepareStackTrace', keepFrames)) return [];
  try {
    RealError.stackTraceLimit = 48;
    RealError.captureStackTrace(holder);
    return holder.stack.filter((frame) => /^(?!.*node_modules)(\/|file:|[A-Za-z]:\\)/.test(frame.getFileName() || '') && !frame.isAsync());
  } catch {
    return [];
  } finally {
    Reflect.set(RealError, 'stackTraceLimit', stackTraceLimit);
    Reflect.set(RealError, 'prepareStackTrace', prepareStackTrace);
  }
}

module.exports = class WaitTrace {
  constructor() {
    /** @type {Map<object, Pending>} */
    this.pending = new Map();
    /** @type {Map<string, Site>} */
    this.sites = new Map();
    this.ofApp = new Series();
    this.ofAll = new Series();
    this.stacks = 0;
  }

  /** @param {object} resource @param {string} type @param {number} time @param {number} busy The request's busy time so far. */
  onCreated(resource, type, time, busy) {
    if (type === 'TickObject' || ++this.stacks > MOST_STACKS) return;
    this.pending.set(resource, { site: this.siteOf(appFrames()), type, since: time, busy, isFirst: true });
  }

  /** @param {any[]} frames */
  siteOf(frames) {
    if (frames.length === 0) return undefined;
    const [frame] = frames;
    const key = `${frame.getFileName()}:${frame.getLineNumber()}`;
    const site = this.sites.get(key) || {
      place: /** @type {Site['place']} */ ([frame.getFunctionName() || '', frame.getFileName(), frame.getEnclosingLineNumber(),
        frame.getEnclosingColumnNumber(), frame.getLineNumber(), frame.getColumnNumber()]),
      depth: Infinity, waits: new Series(), poolWork: '', poolUs: 0,
    };
    site.depth = Math.min(site.depth, frames.length);
    this.sites.set(key, site);
    return site;
  }

  /** @param {object} resource @param {number} time @param {number} busy */
  onResumed(resource, time, busy) {
    const pending = this.pending.get(resource);
    if (!pending) return;
    const { site, type, since, isFirst } = pending;
    const wait = { since, end: time, us: time - since - (busy - pending.busy), isFirst };
    // A stream or an interval calls back again, which lengthens its wait but is no new one.
    pending.since = time;
    pending.busy = busy;
    if (wait.us < SHORTEST_WAIT_US) return;
    pending.isFirst = false;
    this.ofAll.add(wait);
    if (!site) return;
    this.ofApp.add(wait);
    site.waits.add(wait);
    if (!POOL_WORK.test(type)) return;
    site.poolWork = type;
    site.poolUs += wait.us;
  }

  /** The members of a `traced` line. One call of the app may wait several times inside Node, which counts once. */
  result() {
    const sites = [...this.sites.values()].filter(({ waits }) => waits.count > 0).sort((a, b) => b.waits.us - a.waits.us);
    return {
      waits: this.ofApp.count || this.ofAll.count,
      cut: this.stacks > MOST_STACKS,
      sites: sites.slice(0, MOST_SITES).map(({ place, depth, waits, poolWork, poolUs }) => [...place, depth, waits.count, waits.us, poolWork, poolUs]),
    };
  }
};
