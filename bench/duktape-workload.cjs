// @ts-nocheck: ES5, for Duktape. Calls, arithmetic, objects, strings and native functions.
function fibonacci(n) {
  return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
}

function checksum(count) {
  for (var i = 0, value = 1; i < count; i++) value = (value * 31 + i) % 1000003;
  return value;
}

function sortRecords(count) {
  for (var i = 0, records = []; i < count; i++) records.push({ key: (i * 7919) % count, name: 'n' + i });
  records.sort(function (a, b) { return a.key - b.key; });
  return JSON.parse(JSON.stringify(records)).length;
}

for (var turn = 0; turn < 4; turn++) fibonacci(22) + checksum(100000) + sortRecords(2000);
