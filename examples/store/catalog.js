import lodash from 'lodash';

const products = Array.from({ length: 300 }, (_, id) => ({
  id,
  price: 100 + (id % 37) * 25,
  sizes: ['small', 'medium', 'large'].map((name) => ({ name, inStock: id % 5 > 0 })),
}));

/** @param {number} region */
export function listProducts(region) {
  const copy = lodash.cloneDeep(products);
  return copy.slice(0, 10).map(({ id, price }) => ({ id, price: price + region }));
}
