// The tree of function calls, with some categories of frames left out.
import { remembered } from './weights.js';

/**
 * @typedef {import('../data/profile.js').Profile} Profile
 * @typedef {ReturnType<typeof buildTree>} Tree
 */

/** Adds nodes to a prefix tree, each once. Node 0 is the root. */
class TreeBuilder {
  /** @param {number} capacity */
  constructor(capacity) {
    this.size = 1;
    this.parent = new Int32Array(capacity);
    this.label = new Int32Array(capacity).fill(-1, 0, 1);
    this.firstChild = new Int32Array(capacity);
    this.nextSibling = new Int32Array(capacity);
  }

  /**
   * A child that is found moves to the front, which keeps the searches short.
   * @param {number} parent
   * @param {number} label
   */
  intern(parent, label) {
    const { firstChild, nextSibling } = this;
    let previous = 0;
    let node = firstChild[parent];
    for (; node !== 0 && this.label[node] !== label; node = nextSibling[node]) previous = node;
    if (node === 0) {
      node = this.size++;
      this.parent[node] = parent;
      this.label[node] = label;
    } else if (previous === 0) {
      return node;
    } else {
      nextSibling[previous] = nextSibling[node];
    }
    nextSibling[node] = firstChild[parent];
    return (firstChild[parent] = node);
  }
}

/** The mask of hidden categories that acts as --app does. @param {Profile} profile */
export const allButApp = ({ rules: { categories } }) =>
  (2 ** Object.keys(categories).length - 1) ^ (1 << categories.app);

/**
 * Merges the profile's paths by function. As with --hide, a hidden frame's time goes to its caller.
 * @param {Profile} profile
 * @param {number} hiddenCategories A mask with one bit for each category.
 */
function buildTree(profile, hiddenCategories) {
  const { paths, locations, isScripted } = profile;
  const isHidden = Uint8Array.from(profile.functions, (fn) => (hiddenCategories >> fn.category) & 1);
  const builder = new TreeBuilder(paths.parent.length + 1);
  const nodeOfPath = new Int32Array(paths.parent.length);
  const ownerOfPath = new Int32Array(paths.parent.length).fill(-1, 0, 1);
  for (let path = 1; path < nodeOfPath.length; path++) {
    const parent = paths.parent[path];
    const location = paths.location[path];
    const fn = locations.fn[location];
    nodeOfPath[path] = isHidden[fn] ? nodeOfPath[parent] : builder.intern(nodeOfPath[parent], fn);
    ownerOfPath[path] = isScripted[fn] && !isHidden[fn] ? location : ownerOfPath[parent];
  }
  const isOnlyApp = hiddenCategories === allButApp(profile);
  const hiddenNode = builder.intern(0, isOnlyApp ? profile.outsideAppFunction : profile.hiddenFunction);
  const { size, firstChild, nextSibling } = builder;
  return {
    profile,
    parent: builder.parent.subarray(0, size),
    fn: builder.label.subarray(0, size),
    firstChild,
    nextSibling,
    nodeOfPath,
    /** The location of the innermost JavaScript or Wasm frame that is shown, or -1. */
    ownerOfPath,
    hiddenNode,
    isHidden,
  };
}

export const treeOf = remembered(buildTree, 2);

/**
 * The profile's paths without the frames that a tree hides. Unlike in the tree, a function's lines stay apart.
 * `ofPath` gives the new number of each path, unless nothing is hidden.
 * @param {Tree} tree
 */
export function shownPaths({ profile: { paths, locations }, isHidden }) {
  if (!isHidden.includes(1)) return { ...paths, ofPath: undefined };
  const ofPath = new Int32Array(paths.parent.length);
  const builder = new TreeBuilder(paths.parent.length);
  for (let path = 1; path < ofPath.length; path++) {
    const [parent, location] = [ofPath[paths.parent[path]], paths.location[path]];
    ofPath[path] = isHidden[locations.fn[location]] ? parent : builder.intern(parent, location);
  }
  return { parent: builder.parent.subarray(0, builder.size), location: builder.label, ofPath };
}

/**
 * The functions from the root down to a node.
 * @param {Tree} tree
 * @param {number} node
 */
export function functionsDownTo({ parent, fn }, node) {
  const functions = [];
  for (; node > 0; node = parent[node]) functions.push(fn[node]);
  return functions.reverse();
}

/**
 * The node that some functions lead to from the root, or 0 if there is none.
 * @param {Tree} tree
 * @param {number[]} functions
 */
export function nodeAtEndOf({ firstChild, nextSibling, fn }, functions) {
  let node = 0;
  for (const wanted of functions) {
    for (node = firstChild[node]; node !== 0 && fn[node] !== wanted; ) node = nextSibling[node];
    if (node === 0) break;
  }
  return node;
}

/** Moves from one stack to the next, and lists only the frames that differ. Consecutive samples share most frames. */
export class Cursor {
  /** @param {Int32Array} parent */
  constructor(parent) {
    this.parent = parent;
    this.at = 0;
    /**
     * The nodes that the last move left and entered, both innermost first.
     * @type {number[]}
     */
    this.left = [];
    /** @type {number[]} */
    this.entered = [];
    this.leftCount = 0;
    this.enteredCount = 0;
  }

  /** @param {number} target */
  moveTo(target) {
    const { parent, left, entered } = this;
    let leftCount = 0;
    let enteredCount = 0;
    for (let up = this.at, down = target; up !== down; ) {
      if (up > down) {
        left[leftCount++] = up;
        up = parent[up];
      } else {
        entered[enteredCount++] = down;
        down = parent[down];
      }
    }
    this.at = target;
    this.leftCount = leftCount;
    this.enteredCount = enteredCount;
  }
}
