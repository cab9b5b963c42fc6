// The views that a page can offer, in the order of their tabs.
import { createBytecodeView } from './bytecode.js';
import { createComparisonView } from './comparison.js';
import { FlameView } from './flame.js';
import { createMemoryView } from './memory.js';
import { createImportsView } from './report.js';
import { createRequestsView } from './requests.js';
import { SourceView } from './source.js';
import { createStallsView } from './stalls.js';
import { createSummaryView } from './summary.js';
import { createTableView } from './table.js';
import { createThreadsView } from './threads.js';

/**
 * @typedef {Pick<import('../ui/parts.js').Scene, 'page' | 'profile'>} Contents
 *
 * @typedef {object} ViewKind
 * @property {string} label
 * @property {() => import('../ui/parts.js').View} create
 * @property {(contents: Contents) => unknown} [isOffered] By default it always is.
 * @property {boolean} [needsSamples] It has nothing to show for a selection without samples.
 * @property {('range' | 'thread' | 'route' | 'hidden')[]} [ignores] The parts of a selection that it cannot follow.
 * @property {import('../data/types.js').Topic[]} [topics] The caveats that stand above it.
 */

/** @type {Record<string, ViewKind>} */
export const VIEW_KINDS = {
  comparison: {
    label: 'Comparison',
    create: createComparisonView,
    isOffered: ({ page }) => page.comparisons.length > 0,
    ignores: ['range', 'thread', 'route'],
  },
  summary: { label: 'Summary', create: createSummaryView, needsSamples: true },
  flame: { label: 'Flame graph', create: () => new FlameView(), needsSamples: true },
  table: { label: 'Table', create: createTableView, needsSamples: true },
  source: { label: 'Source', create: () => new SourceView(), needsSamples: true },
  bytecode: {
    label: 'Bytecode',
    create: createBytecodeView,
    isOffered: ({ profile }) => profile.bytecode,
    needsSamples: true,
    ignores: ['hidden'],
    topics: ['bytecode'],
  },
  stalls: {
    label: 'Stalls',
    create: createStallsView,
    isOffered: ({ profile }) => profile.stalls.length > 0,
    topics: ['stalls'],
  },
  threads: {
    label: 'Threads',
    create: createThreadsView,
    isOffered: ({ profile }) => profile.threads.length > 1 || profile.processes.length > 0,
  },
  requests: {
    label: 'Requests',
    create: createRequestsView,
    isOffered: ({ profile }) => profile.routes,
    topics: ['routes'],
  },
  memory: {
    label: 'Memory',
    create: createMemoryView,
    isOffered: ({ page }) => page.roles.includes('allocated'),
    ignores: ['range', 'thread', 'route'],
  },
  imports: {
    label: 'Imports',
    create: createImportsView,
    isOffered: ({ profile }) => profile.reports.imports,
    ignores: ['range', 'thread', 'route', 'hidden'],
  },
};

/**
 * The views that the page has the facts for. The first is the default.
 * @param {Contents} contents
 */
export const viewNames = (contents) =>
  Object.keys(VIEW_KINDS).filter((view) => VIEW_KINDS[view].isOffered?.(contents) ?? !VIEW_KINDS[view].isOffered);
