// Follows each HTTP request through its awaits and callbacks, for `run --requests`. It records when
// the thread worked for which request. docs/requests.md has the format of the file.
'use strict';

const { createHook, executionAsyncResource } = require('async_hooks');
const { subscribe } = require('diagnostics_channel');
const { foldedPathOf, routeOf, watchFrameworks } = require('./route_names.cjs');
const WaitTrace = require('./wait_trace.cjs');

// Keep the real function: test frameworks replace it with a fake later.
const { setTimeout } = globalThis;

// A program that is killed outright loses the requests of at most this time.
const WRITE_AFTER_MS = 100;
const MOST_UNWRITTEN_NUMBERS = 30000;
const MOST_ROUTES = 1000;
// Pieces of one request's work that are this close are stored as one.
const JOIN_WITHIN_US = 20;
// Tracing waits may take this much at first, and then this share of the time.
const TRACING_ALLOWANCE_US = 100000;
const TRACING_SHARE = 0.01;
const TRACE_AGAIN_AFTER_US = 1e6;

/**
 * @typedef {object} Request
 * @property {number} id
 * @property {number} start
 * @property {number} busy The time of its pieces of work that have ended.
 * @property {boolean} isOpen
 * @property {WaitTrace | null} trace
 */

/** The request for which a promise, timer, socket or other resource was made. */
const OWNER = Symbol('tickscope.request');

/** @param {import('./loop_file.cjs').LoopFile} loop @returns {() => void} Saves what is not yet written. */
module.exports = function followRequests(loop) {
  const { now } = loop;
  const write = loop.openSibling('requests', { zero_us: loop.zeroUs });
  /** @type {Map<string, number>} */
  const routes = new Map();
  /** The members of the next line. @type {{routes: string[], work: number[], ended: number[], traced: object[]}} */
  let unwritten = { routes: [], work: [], ended: [], traced: [] };
  /** @type {NodeJS.Timeout | undefined} */
  let timer;
  let isTimerSet = false;
  let requestCount = 0;
  let tracingUs = 0;

  /** @type {Request | null} */
  let current = null;
  let currentSince = 0;
  /** What `current` was when each of the running callbacks began. @type {(Request | null)[]} */
  const interrupted = [];

  /** @param {Request | null} request */
  function switchTo(request) {
    if (request === current) return;
    const time = now();
    if (current) addWork(current, time);
    current = request;
    currentSince = time;
  }

  /** @param {Request} request @param {number} end */
  function addWork(request, end) {
    const { work } = unwritten;
    const last = work.length - 3;
    request.busy += end - currentSince;
    if (last >= 0 && work[last] === request.id && currentSince - work[last + 1] - work[last + 2] <= JOIN_WITHIN_US) {
      work[last + 2] = end - work[last + 1];
    } else if (work.push(request.id, currentSince, end - currentSince) > MOST_UNWRITTEN_NUMBERS) {
      save();
    }
  }

  const hook = createHook({
    init(_id, type, _trigger, /** @type {any} */ resource) {
      if (current === null) return;
      // A library may hand over an object that takes no new property, and an error here would end the process.
      if (type === 'PROMISE') resource[OWNER] = current;
      else Reflect.set(resource, OWNER, current);
      if (current.trace === null) return;
      const time = now();
      current.trace.onCreated(resource, type, time, current.busy + time - currentSince);
      tracingUs += now() - time;
    },
    before() {
      const resource = /** @type {any} */ (executionAsyncResource());
      const owner = resource[OWNER];
      interrupted.push(current);
      // A pooled connection outlives the request that opened it, and then works for others.
      switchTo(owner !== undefined && owner.isOpen ? owner : null);
      if (current === null || current.trace === null) return;
      const time = now();
      current.trace.onResumed(resource, time, current.busy + time - currentSince);
    },
    after() {
      switchTo(interrupted.pop() || null);
    },
  });

  /** The first few requests for a path are traced, and then fewer and fewer. @param {import('./route_names.cjs').FoldedPath} path @param {number} time */
  function startTrace(path, time) {
    const count = ++path.requests;
    const isDue = count <= 4 || (count & (count - 1)) === 0 || time - path.tracedAt > TRACE_AGAIN_AFTER_US;
    if (!isDue || tracingUs > TRACING_ALLOWANCE_US + TRACING_SHARE * time) return null;
    path.tracedAt = time;
    return new WaitTrace();
  }

  /** @param {any} message */
  function onRequest({ request: incoming, response }) {
    if (requestCount === 0) hook.enable();
    const { method, url } = incoming;
    const path = foldedPathOf(url);
    const start = now();
    /** @type {Request} */
    const request = { id: ++requestCount, start, busy: 0, isOpen: true, trace: startTrace(path, start) };
    // The connection's resource delivers the request's body later.
    Reflect.set(executionAsyncResource(), OWNER, request);
    switchTo(request);
    // One more listener must not set off Node's warning about too many.
    if (response.getMaxListeners() > 0) response.setMaxListeners(response.getMaxListeners() + 1);
    response.on('close', () => request.isOpen && end(request, `${method} ${routeOf(incoming, url, path)}`));
  }

  /** @param {Request} request @param {string} name Its route's. */
  function end(request, name) {
    const route = routes.size < MOST_ROUTES || routes.has(name) ? name : '(other)';
    const running = current;
    switchTo(null);
    if (!routes.has(route)) {
      routes.set(route, routes.size);
      unwritten.routes.push(route);
    }
    unwritten.ended.push(request.id, routes.get(route) || 0, request.start, now() - request.start);
    if (request.trace) unwritten.traced.push({ request: request.id, ...request.trace.result() });
    request.isOpen = false;
    request.trace = null;
    if (!isTimerSet) timer = timer ? timer.refresh() : setTimeout(onTimer, WRITE_AFTER_MS).unref();
    isTimerSet = true;
    switchTo(running);
  }

  function onTimer() {
    isTimerSet = false;
    save();
  }

  function save() {
    if (unwritten.work.length + unwritten.ended.length > 0 && !write(unwritten)) hook.disable();
    unwritten = { routes: [], work: [], ended: [], traced: [] };
  }

  watchFrameworks();
  subscribe('http.server.request.start', onRequest);
  return save;
};
