// ES5, for every engine. Most of its time goes to the remainder on line 5, in hot().
function hot(count) {
  var value = 0.5;
  for (var i = 0; i < count; i++) {
    value += (1e300 + value) % 3.7;
  }
  return value;
}

function main() {
  var end = Date.now() + 500;
  for (var turns = 0; turns < 100 || Date.now() < end; turns++) hot(2000);
}
main();
