// The profiles of a page. A comparison has one for each run, so each is unpacked only when it is wanted.
import { readBlock } from './blocks.js';
import { loadProfile } from './profile.js';

const ROLE_LABELS = {
  main: 'Time',
  allocated: 'Allocated memory',
  live: 'Live memory',
  before: 'Before',
  after: 'After',
};

export class Profiles {
  /** @param {import('./types.js').Page['roles']} roles */
  constructor(roles) {
    this.roles = roles;
    /** @type {ReturnType<typeof loadProfile>[]} */
    this.loading = [];
  }

  /** @param {number} side */
  load(side) {
    return (this.loading[side] ??= loadProfile(side, readBlock));
  }

  /** @param {string} role @returns {number[]} */
  withRole(role) {
    return this.roles.flatMap((other, side) => (other === role ? side : []));
  }

  /** The one that is shown first. */
  get usual() {
    return Math.max(0, this.roles.indexOf('after'));
  }

  /**
   * Each one's index and label, with the runs of a side together.
   * @returns {[number, string][]}
   */
  get choices() {
    return Object.entries(ROLE_LABELS).flatMap(([role, label]) =>
      this.withRole(role).map(
        (side, run, all) =>
          /** @type {[number, string]} */ ([side, all.length > 1 ? `${label}, run ${run + 1}` : label]),
      ),
    );
  }
}
