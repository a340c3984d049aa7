// Runs the page's cryptography for test_noise.py: calls in on standard input, and results out.

import * as ciphers from "../../p2p_hearts/web/page/ciphers.js";
import { Handshake } from "../../p2p_hearts/web/page/noise.js";

const fromHex = (hex) => Uint8Array.from(hex.match(/../g) ?? [], (pair) => parseInt(pair, 16));

/** The initiator's side: it encrypts the even messages, and decrypts the odd ones. */
function initiate(psk, prologue, ephemeral, first, second, ...rest) {
  const handshake = new Handshake(psk, prologue, ephemeral);
  const written = handshake.write(first);
  const { payload, sending, receiving } = handshake.read(second);
  const later = rest.map((each, n) => n % 2 ? receiving.decrypt(each) : sending.encrypt(each));
  return ciphers.joined(written, payload, ...later);
}

const calls = await new Response(Deno.stdin.readable).json();
console.log(JSON.stringify(calls.map(([name, ...parts]) => {
  try {
    return ciphers.toHex({ ...ciphers, initiate }[name](...parts.map(fromHex)));
  } catch {
    return null;
  }
})));
