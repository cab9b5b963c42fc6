// Names the route of an HTTP request: by the framework's pattern, or else by its path with the ids
// folded. A name never holds a query, a fragment or a host, and there is only a limited number.
'use strict';

const MOST_PATTERNS = 500;
const MOST_FOLDED_PATHS = 200;
// Among more different segments than this in one place, the later ones are taken for values.
const MOST_SIBLINGS = 24;
const MOST_SEGMENTS = 8;
const LONGEST_PATTERN = 200;

// A number, a long or escaped word, an address, a short prefix and a number, or a word of eight
// characters or more with two digits in it. Words such as v2, oauth2 and sha256 are none of these.
const ID = /^\d+$|.{25}|[%@=:]|^[a-z]+[-_]\d+$|\d{4}|^(?=.{8}).*\d.*\d/i;

/**
 * @typedef {object} FoldedPath
 * @property {string} name
 * @property {Map<string, FoldedPath>} children
 * @property {number} requests How many have had this path.
 * @property {number} tracedAt When the waits of one of them were last traced.
 */

/** @param {string} name @returns {FoldedPath} */
const newPath = (name) => ({ name, children: new Map(), requests: 0, tracedAt: 0 });

const root = newPath('');
const overflow = newPath('(other)');
let pathCount = 0;
const patterns = new Set();
/** Fastify's pattern for each of Node's requests. @type {WeakMap<object, string>} */
const fastifyPatterns = new WeakMap();

/** A proxy is sent whole URLs, which may hold a password. @param {string} url */
const segmentsOf = (url) => url.replace(/[?#;].*/s, '').replace(/^[^/]*\/\/[^/]*/, (host) => (host[0] === '/' ? host : '')).split('/').filter(Boolean);

/** @param {string[]} segments */
function fold(segments) {
  let path = root;
  for (let i = 0; i < segments.length && i <= MOST_SEGMENTS; i++) {
    let segment = i === MOST_SEGMENTS ? '*' : ID.test(segments[i]) ? ':id' : segments[i];
    if (segment !== ':id' && !path.children.has(segment) && path.children.size >= MOST_SIBLINGS) segment = '*';
    let child = path.children.get(segment);
    if (!child) {
      if (pathCount === MOST_FOLDED_PATHS) return overflow;
      pathCount++;
      path.children.set(segment, (child = newPath(`${path.name}/${segment}`)));
    }
    path = child;
  }
  return path;
}

/**
 * Express keeps only the pattern within the innermost router, and the part of the path that led to that router.
 * @param {any} request @param {string} url
 */
function expressPattern(request, url) {
  const own = request.route && request.route.path;
  if (own === undefined || own === null) return undefined;
  const pattern = String(own);
  // An error resets `baseUrl` on its way out of a router. A plain pattern tells how long that was.
  const isPlain = typeof own === 'string' && !/[*?+({]/.test(own);
  const segments = segmentsOf(isPlain ? url : String(request.baseUrl || ''));
  const base = isPlain ? segments.slice(0, Math.max(0, segments.length - segmentsOf(own).length)) : segments;
  return base.length === 0 ? pattern : fold(base).name + (pattern === '/' ? '' : pattern);
}

/** Call it before the program creates its Fastify. */
exports.watchFrameworks = function () {
  require('diagnostics_channel').subscribe('fastify.initialization', (/** @type {any} */ { fastify }) => {
    fastify.addHook('onRequest', (/** @type {any} */ request, /** @type {unknown} */ _, /** @type {() => void} */ done) => {
      fastifyPatterns.set(request.raw, 'routeOptions' in request ? request.routeOptions.url : request.routerPath);
      done();
    });
  });
};

/** @param {string} url */
exports.foldedPathOf = (url) => fold(segmentsOf(url));

/**
 * Call it once the response is complete, when the framework has chosen its route.
 * @param {import('http').IncomingMessage} request
 * @param {string} url As it arrived.
 * @param {FoldedPath} path
 */
exports.routeOf = function (request, url, path) {
  const pattern = fastifyPatterns.get(request) || expressPattern(request, url);
  const isKept = pattern && (patterns.has(pattern) || (patterns.size < MOST_PATTERNS && patterns.add(pattern)));
  return isKept ? pattern.slice(0, LONGEST_PATTERN) : path.name || '/';
};
