// SHA-256, X25519 and ChaCha20-Poly1305. Browsers keep `crypto.subtle` from a plain-HTTP page.
// Letters are those of FIPS 180-4, RFC 7748 and RFC 8439. BigInt does not take constant time:
// protocol/phones.md says why that is borne.

const TAG_BYTES = 16;

/** @param {...ArrayLike<number>} parts */
export function joined(...parts) {
  const whole = new Uint8Array(parts.reduce((size, part) => size + part.length, 0));
  let at = 0;
  for (const part of parts) {
    whole.set(part, at);
    at += part.length;
  }
  return whole;
}

/** @param {Uint8Array} bytes */
export const toHex = (bytes) =>
  Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");

/** @param {Uint8Array} bytes */
const viewOf = (bytes) => new DataView(bytes.buffer, bytes.byteOffset, bytes.length);

/** @param {Uint8Array} bytes */
const fromLittleEndian = (bytes) => bytes.reduceRight((n, byte) => (n << 8n) | BigInt(byte), 0n);

/** @type {(n: bigint, length: number) => Uint8Array<ArrayBuffer>} */
export const toLittleEndian = (n, length) =>
  Uint8Array.from({ length }, (_, i) => Number((n >> BigInt(8 * i)) & 255n));

/** @type {(x: number, bits: number) => number} */
const rotateRight = (x, bits) => (x >>> bits) | (x << (32 - bits));

/** @type {(n: number, degree: bigint) => number} The first 32 bits after the point of a root. */
function rootBits(n, degree) {
  let root = 0n;
  for (let bit = 1n << 36n; bit; bit >>= 1n) {
    if ((root | bit) ** degree <= BigInt(n) << (32n * degree)) root |= bit;
  }
  return Number(root & 0xffffffffn);
}

/** @type {number[]} */
const PRIMES = [];
for (let n = 2; PRIMES.length < 64; n++) if (PRIMES.every((p) => n % p)) PRIMES.push(n);
const SHA_START = PRIMES.slice(0, 8).map((prime) => rootBits(prime, 2n));
const K = PRIMES.map((prime) => rootBits(prime, 3n));

/** @param {Uint8Array} message */
export function sha256(message) {
  const zeros = new Uint8Array((119 - message.length % 64) % 64);
  const bits = toLittleEndian(BigInt(message.length) * 8n, 8).reverse();
  const blocks = viewOf(joined(message, [0x80], zeros, bits));
  const H = Int32Array.from(SHA_START);
  const W = new Int32Array(64);
  for (let at = 0; at < blocks.byteLength; at += 64) {
    for (let t = 0; t < 16; t++) W[t] = blocks.getInt32(at + 4 * t);
    for (let t = 16; t < 64; t++) {
      const s0 = rotateRight(W[t - 15], 7) ^ rotateRight(W[t - 15], 18) ^ (W[t - 15] >>> 3);
      const s1 = rotateRight(W[t - 2], 17) ^ rotateRight(W[t - 2], 19) ^ (W[t - 2] >>> 10);
      W[t] = s1 + W[t - 7] + s0 + W[t - 16];
    }
    let [a, b, c, d, e, f, g, h] = H;
    for (let t = 0; t < 64; t++) {
      const S0 = rotateRight(a, 2) ^ rotateRight(a, 13) ^ rotateRight(a, 22);
      const S1 = rotateRight(e, 6) ^ rotateRight(e, 11) ^ rotateRight(e, 25);
      const T1 = h + S1 + ((e & f) ^ (~e & g)) + K[t] + W[t];
      const T2 = S0 + ((a & b) ^ (a & c) ^ (b & c));
      [a, b, c, d, e, f, g, h] = [(T1 + T2) | 0, a, b, c, (d + T1) | 0, e, f, g];
    }
    [a, b, c, d, e, f, g, h].forEach((word, i) => H[i] += word);
  }
  const digest = new Uint8Array(32);
  H.forEach((word, i) => viewOf(digest).setInt32(4 * i, word));
  return digest;
}

/** @type {(key: Uint8Array, message: Uint8Array) => Uint8Array} The key has at most 64 bytes. */
export function hmac(key, message) {
  const block = joined(key, new Uint8Array(64 - key.length));
  const inner = sha256(joined(block.map((byte) => byte ^ 0x36), message));
  return sha256(joined(block.map((byte) => byte ^ 0x5c), inner));
}

const P = (1n << 255n) - 19n;
export const BASE_POINT = toLittleEndian(9n, 32);

/** @param {bigint} x */
function inverse(x) {
  let result = 1n;
  for (let exponent = P - 2n; exponent; exponent >>= 1n) {
    if (exponent & 1n) result = result * x % P;
    x = x * x % P;
  }
  return result;
}

/** @type {(scalar: Uint8Array, point: Uint8Array) => Uint8Array} Throws for a low-order point. */
export function x25519(scalar, point) {
  const k = (BigInt.asUintN(254, fromLittleEndian(scalar)) & ~7n) | (1n << 254n);
  const x1 = BigInt.asUintN(255, fromLittleEndian(point));
  let [x2, z2, x3, z3] = [1n, 0n, x1, 1n];
  for (let t = 254n; t >= 0n; t--) {
    const bit = (k >> t) & 1n;
    if (bit) [x2, z2, x3, z3] = [x3, z3, x2, z2];
    const [A, B, C, D] = [x2 + z2, x2 - z2, x3 + z3, x3 - z3];
    const [AA, BB, DA, CB] = [A * A % P, B * B % P, D * A % P, C * B % P];
    const E = AA - BB;
    [x2, z2] = [AA * BB % P, E * (AA + 121665n * E) % P];
    [x3, z3] = [(DA + CB) ** 2n % P, x1 * (DA - CB) ** 2n % P];
    if (bit) [x2, z2, x3, z3] = [x3, z3, x2, z2];
  }
  const u = (x2 * inverse(z2) % P + P) % P; // `%` keeps the sign
  if (u === 0n) throw new Error("The key is of low order.");
  return toLittleEndian(u, 32);
}

const SIGMA = new TextEncoder().encode("expand 32-byte k");

/** @type {(x: Int32Array, a: number, b: number, c: number, d: number) => void} */
function quarterRound(x, a, b, c, d) {
  x[a] += x[b];
  x[d] = rotateRight(x[d] ^ x[a], 32 - 16);
  x[c] += x[d];
  x[b] = rotateRight(x[b] ^ x[c], 32 - 12);
  x[a] += x[b];
  x[d] = rotateRight(x[d] ^ x[a], 32 - 8);
  x[c] += x[d];
  x[b] = rotateRight(x[b] ^ x[c], 32 - 7);
}

/**
 * @param {Uint8Array} key
 * @param {Uint8Array} nonce
 * @param {number} counter
 * @param {Uint8Array} text
 */
function chacha20(key, nonce, counter, text) {
  const words = viewOf(joined(SIGMA, key, [counter, 0, 0, 0], nonce));
  const state = Int32Array.from({ length: 16 }, (_, i) => words.getInt32(4 * i, true));
  const x = new Int32Array(16);
  const result = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at += 64) {
    x.set(state);
    for (let round = 0; round < 20; round += 2) {
      for (let i = 0; i < 4; i++) quarterRound(x, i, 4 + i, 8 + i, 12 + i);
      for (let i = 0; i < 4; i++) {
        quarterRound(x, i, 4 + (i + 1) % 4, 8 + (i + 2) % 4, 12 + (i + 3) % 4);
      }
    }
    for (let i = 0; i < 64 && at + i < text.length; i++) {
      result[at + i] = text[at + i] ^ ((x[i >> 2] + state[i >> 2]) >>> (8 * (i % 4)));
    }
    state[12] += 1;
  }
  return result;
}

/**
 * @param {Uint8Array} key
 * @param {Uint8Array} message Whole blocks of 16 bytes.
 */
function poly1305(key, message) {
  const r = fromLittleEndian(key.subarray(0, 16)) & 0x0ffffffc0ffffffc0ffffffc0fffffffn;
  const [p, top, blocks] = [(1n << 130n) - 5n, 1n << 128n, viewOf(message)];
  let a = 0n;
  for (let at = 0; at < message.length; at += 16) {
    const n = blocks.getBigUint64(at, true) | (blocks.getBigUint64(at + 8, true) << 64n) | top;
    a = (a + n) * r % p;
  }
  return toLittleEndian(a + fromLittleEndian(key.subarray(16)), TAG_BYTES);
}

/**
 * @typedef {(key: Uint8Array, nonce: Uint8Array, associated: Uint8Array, text: Uint8Array) =>
 *   Uint8Array<ArrayBuffer>} Aead
 */

/** @type {Aead} */
function tagOf(key, nonce, associated, ciphertext) {
  const parts = [associated, ciphertext];
  const padded = parts.flatMap((part) => [part, new Uint8Array(-part.length & 15)]);
  const lengths = parts.map((part) => toLittleEndian(BigInt(part.length), 8));
  return poly1305(chacha20(key, nonce, 0, new Uint8Array(32)), joined(...padded, ...lengths));
}

/** @type {Aead} */
export function encrypt(key, nonce, associated, plaintext) {
  const ciphertext = chacha20(key, nonce, 1, plaintext);
  return joined(ciphertext, tagOf(key, nonce, associated, ciphertext));
}

/** @type {Aead} Throws unless the tag is right. */
export function decrypt(key, nonce, associated, message) {
  const [ciphertext, tag] = [message.subarray(0, -TAG_BYTES), message.subarray(-TAG_BYTES)];
  const right = tagOf(key, nonce, associated, ciphertext);
  const difference = right.reduce((bits, byte, i) => bits | (byte ^ tag[i]), 0);
  if (difference || tag.length < TAG_BYTES) throw new Error("The message has been altered.");
  return chacha20(key, nonce, 1, ciphertext);
}
