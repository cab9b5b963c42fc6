// Runs in any engine. spend() takes known times in two functions.
function large(end) {
  var sum = 0;
  while (Date.now() < end) for (var i = 0; i < 20000; i++) sum += i % 7;
  return sum;
}

function small(end) {
  var sum = 0;
  while (Date.now() < end) for (var i = 0; i < 20000; i++) sum += i % 5;
  return sum;
}

/** Returns the milliseconds that each function took. */
globalThis.spend = function spend(largeMs, smallMs) {
  var start = Date.now();
  large(start + largeMs);
  var middle = Date.now();
  small(middle + smallMs);
  return { large: middle - start, small: Date.now() - middle };
};
