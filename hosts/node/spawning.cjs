// Turns a Launch into the arguments of Node's spawn functions.
'use strict';

const isWindows = process.platform === 'win32';

/** Both cmd.exe and the program behind it read a doubled quote as one. @param {string} word */
const quotedForCmd = (word) => (/^[\w./:\\@+-]+$/.test(word) ? word : `"${word.replace(/\\+(?="|$)/g, '$&$&').replaceAll('"', '""')}"`);

/**
 * @param {import('../exchange.cjs').Launch} launch
 * @returns {[string, string[], {env: NodeJS.ProcessEnv, argv0?: string, windowsVerbatimArguments?: boolean}]}
 */
function spawnArguments({ program, words: [argv0, ...rest], environment }) {
  const env = { ...process.env, ...environment };
  if (!isWindows) return [program, rest, { env, argv0 }];
  const file = program.replaceAll('/', '\\');
  const isShell = /\bcmd\.exe$/i.test(file) && rest.length === 4 && rest.slice(0, 3).join(' ') === '/d /s /c';
  if (!isShell && !/\.(cmd|bat)$/i.test(file)) return [file, rest, { env }];
  const line = isShell ? rest[3] : [file, ...rest].map(quotedForCmd).join(' ');
  return [process.env.ComSpec ?? 'cmd.exe', ['/d', '/s', '/c', `"${line}"`], { env, windowsVerbatimArguments: true }];
}

module.exports = { isWindows, quotedForCmd, spawnArguments };
