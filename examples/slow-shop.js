// A small shop with three planted performance faults. `make demo` profiles it.
'use strict';

/** @typedef {{ id: number, name: string, price: number, tags: string[] }} Product */

/** @type {Product[]} */
const catalog = Array.from({ length: 2000 }, (_, id) => ({
  id,
  name: `product ${id}`,
  price: 100 + (id % 97),
  tags: ['new', 'sale'],
}));

/** Copies everything, although a request changes nothing. @returns {Product[]} */
function cloneCatalog() {
  return JSON.parse(JSON.stringify(catalog));
}

/** Backtracks exponentially on an address without an at sign. @param {string} email */
function validateEmail(email) {
  return /^([a-z0-9]+)*@/.test(email);
}

/** Searches the whole catalogue for each item. @param {Product[]} products @param {number[]} cart */
function priceCart(products, cart) {
  let total = 0;
  for (const id of cart) {
    for (const product of products) {
      if (product.id === id) total += product.price;
    }
  }
  return total;
}

/** @param {number} request */
function handle(request) {
  if (request % 100 === 50) validateEmail('someonewithoutanaddress1');
  const cart = Array.from({ length: 200 }, (_, item) => (request * 31 + item * 7) % catalog.length);
  return priceCart(cloneCatalog(), cart);
}

let revenue = 0;

/** @param {number} request */
function serve(request) {
  revenue += handle(request);
  if (request < 400) setTimeout(serve, 1, request + 1);
  else console.log(`served ${request} requests, revenue ${revenue}`);
}

serve(1);
