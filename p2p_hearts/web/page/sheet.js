// The score sheet that covers the table after a hand, under a night sky if the moon was shot.

import { drawGrid, drawLines, drawLinks, drawOffers } from "./blocks.js";
import { byId, fill, make } from "./dom.js";
import { drawSky } from "./figures.js";
import { signal } from "./signals.js";

/** @import { Sheet } from "./views.d.ts" */

const element = byId("sheet");
let title = "";

/** @type {(sheet: Sheet | null | undefined, proved: string) => void} */
export function showSheet(sheet, proved) {
  element.hidden = !sheet?.open;
  byId("table").classList.toggle("covered", !element.hidden);
  if (!sheet?.open) {
    title = "";
    return;
  }
  const fresh = title !== sheet.title;
  if (fresh) {
    title = sheet.title;
    element.className = sheet.moon ? "moonlit" : sheet.cheer ? "won" : "";
    const sky = element.className ? drawSky() : make("div", "sky");
    element.replaceChildren(sky, make("div", "moon"), make("div", "paper"));
    if (element.className) signal(sheet.moon ? "moon" : "won");
    fill(byId("spoken"), [title, ...sheet.lines].join(" "));
  }
  const paper = element.children[2];
  fill(
    paper,
    make("h2", "", sheet.title),
    make("div", "lines", ...drawLines(sheet.lines)),
    make("div", "scroll", drawGrid(sheet.grid)),
    make("p", "quiet", proved),
    drawLinks(sheet.links),
    drawOffers(sheet.offers),
  );
  if (fresh) {
    paper.querySelector(".scroll")?.scrollTo(0, paper.querySelector("table")?.offsetHeight ?? 0);
  }
}
