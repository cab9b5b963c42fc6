// Reads the compressed blocks that src/present/page/blocks.cc puts in the page.

/** @param {string} text */
function bytesOfBase64(text) {
  if ('fromBase64' in Uint8Array && typeof Uint8Array.fromBase64 === 'function') {
    return /** @type {Uint8Array} */ (Uint8Array.fromBase64(text));
  }
  const binary = atob(text);
  const bytes = new Uint8Array(binary.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = binary.charCodeAt(i);
  return bytes;
}

/** @param {string} id */
export async function readBlock(id) {
  const stream = new DecompressionStream('deflate-raw');
  const writer = stream.writable.getWriter();
  const [bytes] = await Promise.all([
    new Response(stream.readable).arrayBuffer(),
    writer.write(bytesOfBase64(document.getElementById(id)?.textContent ?? '')),
    writer.close(),
  ]);
  return new Uint8Array(bytes);
}

/** @param {string} id */
export async function readTextBlock(id) {
  return new TextDecoder().decode(await readBlock(id));
}

/**
 * Reads zigzag varints of 32 bits. It is quicker than decodeNumbers(), which matters for the longest columns.
 * @param {Uint8Array} bytes
 * @param {number} count
 */
export function decodeIds(bytes, count) {
  const column = new Int32Array(count);
  for (let at = 0, row = 0; row < count; row++) {
    let bits = 0;
    let byte = 128;
    for (let shift = 0; byte > 127; shift += 7) bits |= ((byte = bytes[at++]) & 127) << shift;
    column[row] = (bits >>> 1) ^ -(bits & 1);
  }
  return column;
}

/**
 * Reads zigzag varints of any size.
 * @param {Uint8Array} bytes
 * @param {number} count
 */
export function decodeNumbers(bytes, count) {
  const column = new Float64Array(count);
  for (let at = 0, row = 0; at < bytes.length; row++) {
    let byte = bytes[at++];
    const negative = byte & 1;
    let value = (byte & 127) >> 1;
    for (let scale = 64; byte > 127; scale *= 128) {
      byte = bytes[at++];
      value += (byte & 127) * scale;
    }
    column[row] = negative ? -value - 1 : value;
  }
  return column;
}
