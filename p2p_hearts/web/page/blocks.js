// The pieces that the room, the sheet and the panels are made of: buttons, links, lists and grids.

import { drawChip } from "./cards.js";
import { byId, dialog, fill, make } from "./dom.js";
import { drawStep } from "./figures.js";
import { send } from "./link.js";

/** @import { Block, Grid, Link, Offer, Room, Row } from "./views.d.ts" */

const ROOMY_COLUMNS = 5;

/**
 * Asks in the page. The browser's own `confirm` would stop the script, and so the link.
 * @type {(offer: Offer, act: () => void) => void}
 */
function makeSure({ label, warning }, act) {
  fill(byId("sure-text"), warning);
  fill(byId("sure-yes"), label);
  byId("sure-no").onclick = () => dialog("sure").close();
  byId("sure-yes").onclick = () => {
    dialog("sure").close();
    act();
  };
  dialog("sure").showModal();
}

/** @param {Offer} offer */
export function drawOffer(offer) {
  const { id, label, first, warning } = offer;
  const press = () => send({ type: "press", id });
  const button = make("button", first ? "button first" : "button", label);
  button.dataset.offer = id;
  button.onclick = warning ? () => makeSure(offer, press) : press;
  return button;
}

/** @param {Offer[]} offers */
export const drawOffers = (offers) =>
  offers.length > 0 && make("div", "offers", ...offers.map(drawOffer));

/** @param {Link} link It opens in a new tab, so that this one keeps its seat. */
export function drawLink({ label, href }) {
  return Object.assign(make("a", "", label), { href, target: "_blank" });
}

/** @param {Link[]} links */
export const drawLinks = (links) =>
  links.length > 0 && make("div", "links", ...links.map(drawLink));

/** @param {string} url A line may break before the `#`, but not among the letters. */
export const drawAddress = (url) => url.split(/(?=#)/).map((part) => make("span", "whole", part));

/** @param {string[]} lines */
export const drawLines = (lines) => lines.map((line) => make("p", "", line));

/** @param {Row} row */
function drawRow({ name, note, value, marked, links, card }) {
  const who = make("span", "", make("b", "", name), make("small", "", note));
  const end = drawLinks(links) || make("strong", "", value);
  const element = make("li", marked ? "marked" : "", who, card && drawChip(card), end);
  element.classList.toggle("linked", links.length > 0);
  return element;
}

/** @param {Block} block */
export function drawBlock({ title, lines, rows, offers }) {
  return make(
    "section",
    "block paper",
    make("h3", "", title),
    rows.length > 0 && make("ul", "rows", ...rows.map(drawRow)),
    ...drawLines(lines),
    drawOffers(offers),
  );
}

/** @param {Grid} grid */
export function drawGrid({ head, notes, rows, foot, marked }) {
  /** @type {(cells: string[], tag: "th" | "td") => HTMLElement} */
  const line = (cells, tag) => {
    /** @type {(text: string, column: number) => HTMLElement} */
    const cell = (text, column) =>
      make(column ? tag : "th", marked.includes(column) ? "marked" : "", text);
    return make("tr", "", ...cells.map(cell));
  };
  const heads = line(head, "th");
  notes.forEach((note, column) => heads.children[column].append(make("small", "", note)));
  return make(
    "table",
    head.length > ROOMY_COLUMNS ? "grid crowded" : "grid",
    make("thead", "", heads),
    make("tbody", "", ...rows.map((row) => line(row, "td"))),
    make("tfoot", "", line(foot, "td")),
  );
}

/** @type {(element: HTMLElement, room: Room) => void} */
export function showRoom(element, { title, lines, podium = [], blocks, offers }) {
  if (!element.firstChild) element.append(make("header", ""), make("div", "blocks"));
  const [header, body] = element.children;
  header.setAttribute("aria-live", "polite");
  const steps = podium.length > 0 && make("ol", "steps", ...podium.map(drawStep));
  fill(header, make("h2", "", title), steps, ...drawLines(lines), drawOffers(offers));
  fill(body, ...blocks.map(drawBlock));
}
