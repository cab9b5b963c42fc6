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
    this.fn = new Int32Array(capacity).fill(-1, 0, 1);
    this.firstChild = new Int32Array(capacity);
    this.nextSibling = new Int32Array(capacity);
  }

  /**
   * A child that is found moves to the front, which keeps the searches short.
   * @param {number} parent
   * @param {number} fn
   */
  intern(parent, fn) {
    const { firstChild, nextSibling } = this;
    let previous = 0;
    let node = firstChild[parent];
    for (; node !== 0 && this.fn[node] !== fn; node = nextSibling[node]) previous = node;
    if (node === 0) {
      node = this.size++;
      this.parent[node] = parent;
      this.fn[node] = fn;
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
export const allButApp = ({ rules }) => 0xffff ^ (1 << rules.categories.app);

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
    fn: builder.fn.subarray(0, size),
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
