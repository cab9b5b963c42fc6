/** @type {{path: string, at: number, counters: number[]}[]} */
const recentVisits = [];

/** @param {string} path */
export function noteVisit(path) {
  recentVisits.push({ path, at: Date.now(), counters: new Array(2500).fill(0) });
}
