// The script that Node is given with `--require`. The recorder appends a call of this function with
// the settings, so no semicolon may follow it. Like preload.cjs, it must load on any Node from 4.
(
/** @param {import('./preload.cjs').Settings} settings */
function (settings) {
  try {
    require('./preload.cjs')(settings, __filename);
    // eslint-disable-next-line no-unused-vars
  } catch (_) {
    // No fault of the recorder may keep the program from starting.
  }
})
