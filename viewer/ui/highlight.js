// Colours one line of JavaScript. It sees no other line, so it only marks what it can be sure of.
import { el } from './dom.js';

const KEYWORDS =
  'async await break case catch class const continue default delete do else export extends false finally for ' +
  'function if import in instanceof let new null of return static switch this throw true try typeof undefined var void while yield';
const TOKEN = new RegExp(
  [
    /(\/\/.*|\/\*.*?(?:\*\/|$)|^\s*\*(?: .*|\/|$))/.source,
    /("(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|`(?:[^`\\]|\\.)*`)/.source,
    `(?<![.$\\w])(${KEYWORDS.replaceAll(' ', '|')})(?![$\\w])`,
    /\\./.source,
  ].join('|'),
  'g',
);

/**
 * @param {string} text
 * @param {string} search If the line contains this text, the match is marked in place of the syntax.
 */
export function highlight(text, search = '') {
  const found = search ? text.toLowerCase().indexOf(search.toLowerCase()) : -1;
  if (found >= 0)
    return [
      text.slice(0, found),
      el('mark', {}, text.slice(found, found + search.length)),
      text.slice(found + search.length),
    ];
  const parts = [];
  let at = 0;
  for (const match of text.matchAll(TOKEN)) {
    const kind = ['comment', 'string', 'keyword'].find((_, group) => match[group + 1]);
    if (!kind) continue;
    parts.push(text.slice(at, match.index), el('span', kind, match[0]));
    at = match.index + match[0].length;
  }
  return [...parts, text.slice(at)];
}
