// The scoreboard for a television. It holds no seat, and is sent no hand.

import { showRoom } from "./blocks.js";
import { byId, fill, vary } from "./dom.js";
import "./files.js";
import { connect } from "./link.js";

const SCALES = [1.25, 1, 0.85, 0.7, 0.6, 0.5];

/** Nobody scrolls a television, so the letters shrink until everything shows. */
function fit() {
  for (const scale of SCALES) {
    vary(document.documentElement, { scale });
    if (byId("room").scrollHeight <= byId("room").clientHeight) return;
  }
}

addEventListener("resize", fit);
connect(
  () => ({ type: "board" }),
  ({ room, url, qr, code }) => {
    if (room) {
      showRoom(byId("room"), room);
      fit();
    }
    if (qr) byId("qr").setAttribute("src", qr);
    if (url) fill(byId("url"), url);
    if (code) fill(byId("code"), code);
    if (code) byId("laptops").hidden = false;
  },
);
