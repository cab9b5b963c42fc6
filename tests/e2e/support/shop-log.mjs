// A made-up server's log, for tests of the page that must know every sample.
import { MadeUpLog } from './made-up-log.mjs';

const SHOP = `function handle(request) {
  const cart = parse(request);
  return price(cart);
}
function parse(request) {
  return JSON.parse(request.secretBody);
}
function price(cart) {
  return round(cart.total) + price(cart.rest);
}
`;

/** Requests of 20 ms between waits, and in the middle one that parses for `parseMs`. */
export function shopLog(parseMs = 200) {
  const log = new MadeUpLog();
  const app = log.script('/shop/app.js', SHOP);
  const emit = log.js('emit', log.script('node:events', 'function emit() {}')).at();
  const round = log.js('round', log.script('/shop/node_modules/money/index.js', 'function round() {}')).at();
  const handle = log.js('handle', app, 'function handle', ['parse(', 'price(']);
  const parse = log.js('parse', app, 'function parse', ['JSON.parse']).at('JSON.parse');
  const price = log.js('price', app, 'function price', ['round(']);
  const [jsonParse, collect, poll] = ['JsonParse', 'Scavenge', 'Poll'].map((name) => log.native('Builtin', name));
  const pricing = [price.at('round('), price.at('round('), handle.at('price('), emit];
  for (let request = 0; request < 9; request++) {
    log.ticks(request === 4 ? parseMs : 6, [jsonParse, parse, handle.at('parse('), emit]);
    log.ticks(4, [collect], 1);
    log.ticks(5, [round, ...pricing]);
    log.ticks(4, pricing);
    log.ticks(1, [emit]);
    if (request < 3) log.deopt(price, '/shop/app.js:9:10', 'wrong map');
    log.wait(30, poll);
  }
  return log.save();
}
