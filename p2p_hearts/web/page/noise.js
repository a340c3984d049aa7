// The page's end of Noise_NNpsk0_25519_ChaChaPoly_SHA256; ../noise.py is the lender's. The names
// are those of the Noise specification.

import {
  BASE_POINT,
  decrypt,
  encrypt,
  hmac,
  joined,
  sha256,
  toLittleEndian,
  x25519,
} from "./ciphers.js";

/** @param {string} text */
export const utf8 = (text) => new TextEncoder().encode(text);
/** @param {number} count */
export const randomBytes = (count) => crypto.getRandomValues(new Uint8Array(count));

const PROTOCOL = utf8("Noise_NNpsk0_25519_ChaChaPoly_SHA256");
const PROLOGUE = utf8("p2p-hearts/1/phones");
/** @type {Uint8Array} */
const NOTHING = new Uint8Array(0);

/** One direction's key. Messages are counted, so none can be repeated, dropped or moved. */
export class CipherState {
  /** @param {Uint8Array} key */
  constructor(key) {
    this.key = key;
    this.count = 0n;
  }

  /** @param {Uint8Array} plaintext */
  encrypt(plaintext, associated = NOTHING) {
    return encrypt(this.key, this.nextNonce(), associated, plaintext);
  }

  /** @param {Uint8Array} ciphertext If this throws, the connection must end. */
  decrypt(ciphertext, associated = NOTHING) {
    return decrypt(this.key, this.nextNonce(), associated, ciphertext);
  }

  nextNonce() {
    return joined([0, 0, 0, 0], toLittleEndian(this.count++, 8));
  }
}

/** The initiator: it writes one message, and reads one. */
export class Handshake {
  /** @param {Uint8Array} psk */
  constructor(psk, prologue = PROLOGUE, ephemeral = randomBytes(32)) {
    this.ephemeral = ephemeral;
    /** @type {Uint8Array} */
    this.chainingKey = sha256(PROTOCOL);
    this.hash = sha256(joined(this.chainingKey, prologue));
    this.mixHash(this.mixKey(psk));
  }

  write(payload = NOTHING) {
    const own = x25519(this.ephemeral, BASE_POINT);
    this.mixHash(own);
    const ciphertext = new CipherState(this.mixKey(own)).encrypt(payload, this.hash);
    this.mixHash(ciphertext);
    return joined(own, ciphertext);
  }

  /** @param {Uint8Array} message Throws unless it is from a holder of the same `psk`. */
  read(message) {
    const [theirs, ciphertext] = [message.subarray(0, 32), message.subarray(32)];
    this.mixHash(theirs);
    this.mixKey(theirs);
    const key = this.mixKey(x25519(this.ephemeral, theirs));
    const payload = new CipherState(key).decrypt(ciphertext, this.hash);
    const [sending, receiving] = this.derive(NOTHING).map((each) => new CipherState(each));
    return { payload, sending, receiving };
  }

  /** @param {Uint8Array} data */
  mixHash(data) {
    this.hash = sha256(joined(this.hash, data));
  }

  /** @param {Uint8Array} material Returns the second output, which is a key or is hashed. */
  mixKey(material) {
    const [chainingKey, output] = this.derive(material);
    this.chainingKey = chainingKey;
    return output;
  }

  /** @param {Uint8Array} material Two outputs of HKDF; this pattern never uses a third. */
  derive(material) {
    const key = hmac(this.chainingKey, material);
    const first = hmac(key, Uint8Array.of(1));
    return [first, hmac(key, joined(first, [2]))];
  }
}
