// Runs in the jsc shell after the program's last file, and calls the hook that jsc_prologue.js left.
/** @type {JscShell} */ (/** @type {unknown} */ (globalThis))[Symbol.for('tickscope')]();
