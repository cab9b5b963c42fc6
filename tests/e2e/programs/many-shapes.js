// Objects of ever new shapes: `price` is deoptimised for each, until its access is megamorphic.
function price(item) {
  return item.cents + 1; // planted
}

function checkout(item) {
  let total = 0;
  for (let i = 0; i < 10_000; i++) total += price(item);
  return total;
}

for (let shape = 0; shape < 8; shape++) {
  const item = { [`field${shape}`]: true, cents: shape };
  for (let round = 0; round < 300; round++) checkout(item);
}
