// Small pictures that a phone and a television share.

import { make, shape, vary } from "./dom.js";

/** @import { PodiumStep } from "./views.d.ts" */

const SPARKS = 48;
const CROWN = "M8 52 2 14l24 18L50 2l24 30 24-18-6 38zM8 57h84v9H8z";
const MOST_FACES = 3;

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

/** @param {PodiumStep} step */
export function drawStep({ rank, place, names, points }) {
  const crown = shape(
    "svg",
    { viewBox: "0 0 100 68", class: "crown" },
    shape("path", { d: CROWN }),
  );
  const faces = names.length <= MOST_FACES ? names.map((name) => drawAvatar(name)) : [];
  const element = make(
    "li",
    `rank-${rank}`,
    rank === 1 && crown,
    make("div", "faces", ...faces),
    make("div", "names", ...names.map((name) => make("b", "", name))),
    make("div", "step", make("strong", "", place), make("span", "", points)),
  );
  return vary(element, { sharing: names.length });
}
