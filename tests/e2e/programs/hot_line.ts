// Valid as JavaScript too, once the type alias is blanked. The tests look for the word in capitals.
type Unused = { onlyHereToMoveTheLines: true };

const banner = '😀 é 😀 wide characters come before the hot code';

function scramble(seed) {
  let hash = seed | 0;
  for (let round = 0; round < 40; round++) hash = (Math.imul(hash, 31) + round) % 1000003; // HOT
  return hash;
}

function checksum(count) {
  let sum = 0;
  for (let index = 0; index < count; index++) {
    sum = (sum + scramble(index)) | 0;
  }
  return sum;
}

let total = banner.length;
for (let pass = 0; pass < 4000; pass++) total ^= checksum(500);
console.log(total, checksum(1), scramble(1), banner);
