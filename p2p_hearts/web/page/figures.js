// Small pictures that a phone and a television share.

import { make, vary } from "./dom.js";

const SPARKS = 48;

/** @type {(name: string, bot?: boolean) => HTMLElement} A name has the same colour everywhere. */
export function drawAvatar(name, bot = false) {
  const letters = [...name];
  const hue = letters.reduce((sum, letter) => sum + 137 * (letter.codePointAt(0) ?? 0), 0) % 360;
  const avatar = make("span", bot ? "avatar bot" : "avatar", letters[0]);
  avatar.setAttribute("aria-hidden", "true");
  return vary(avatar, { hue });
}

/** Stars or confetti, scattered by multiples of irrational numbers so that no two line up. */
export function drawSky() {
  const spark = (/** @type {number} */ n) =>
    vary(make("i", ""), { x: (n * 0.4142) % 1, y: (n * 0.618) % 1, n: n % 7 });
  return make("div", "sky", ...Array.from({ length: SPARKS }, (_, n) => spark(n + 1)));
}
