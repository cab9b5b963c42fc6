// ES5. The same loop runs 7 and 3 parts, in turns of uneven length so that no period can match.
function seventy(count) {
  for (var i = 0, sum = 0; i < count; i++) sum += i & 3;
  return sum;
}

function thirty(count) {
  for (var i = 0, sum = 0; i < count; i++) sum += i & 3;
  return sum;
}

for (var turn = 0; turn < 2000; turn++) {
  var part = 200 + ((turn * 7919) % 400);
  seventy(7 * part);
  thirty(3 * part);
}
