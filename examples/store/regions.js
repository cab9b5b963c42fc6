const depots = Array.from({ length: 400 }, (_, i) => (i * 7919) % 100_000);

const nearestDepot = new Uint16Array(100_000).map((_, postcode) => {
  let best = 0;
  for (let i = 1; i < depots.length; i++) {
    if (Math.abs(depots[i] - postcode) < Math.abs(depots[best] - postcode)) best = i;
  }
  return best;
});

/** @param {string} postcode */
export const regionOf = (postcode) => nearestDepot[Number(postcode)] ?? 0;
