// The table itself: the players around it, and the cards that travel to the trick and its taker.

import { drawCard, drawChip, spoken } from "./cards.js";
import { drawAvatar } from "./figures.js";
import { byId, fill, isStill, make, vary } from "./dom.js";
import { leftFrom } from "./hand.js";

/** @import { Laid, Seat, Table } from "./views.d.ts" */

/** @type {Record<number, number[][]>} By head count, each place from -1 to 1 across and down. */
const PLACES = {
  3: [[0, 1], [-1, -0.7], [1, -0.7]],
  4: [[0, 1], [-1, 0], [0, -1], [1, 0]],
  5: [[0, 1], [-1, 0.25], [-0.6, -1], [0.6, -1], [1, 0.25]],
  6: [[0, 1], [-1, 0.3], [-1, -0.65], [0, -1], [1, -0.65], [1, 0.3]],
};

const seats = byId("seats");
const trick = byId("trick");
/** @type {Map<string, HTMLElement>} */
const lying = new Map();
/** @type {number | null} */
let taker = null;

/** @param {Table} table */
export function showFelt(table) {
  const places = PLACES[table.seats.length];
  byId("felt").dataset.seats = `${places.length}`;
  while (seats.children.length > places.length) seats.lastElementChild?.remove();
  while (seats.children.length < places.length) seats.append(make("li", "seat"));
  [...seats.querySelectorAll("li")].forEach((element, place) => {
    const [x, y] = places[place];
    drawSeat(vary(element, { x, y }), table.seats[place], place === table.taker);
  });
  for (const [card, element] of lying) {
    if (table.trick.some((laid) => laid.card === card)) continue;
    lying.delete(card);
    sweep(element);
  }
  for (const laid of table.trick) {
    const element = lying.get(laid.card) ?? lay(laid, places[laid.place]);
    element.classList.toggle("high", laid.high && table.taker !== null);
  }
  leftFrom.clear();
  taker = table.taker;
  fill(byId("middle"), table.middle);
}

/** @type {(element: HTMLElement, seat: Seat, taking: boolean) => void} */
function drawSeat(element, seat, taking) {
  const unseen = (/** @type {string} */ text) => make("span", "unseen", text);
  const taken = `${seat.taken > 0 ? "+" : "−"}${Math.abs(seat.taken)}`;
  element.classList.toggle("awaited", seat.awaited);
  element.classList.toggle("taking", taking);
  element.classList.toggle("dim", seat.dim);
  fill(
    element,
    drawAvatar(seat.name, seat.bot),
    make("b", "name", seat.name),
    make(
      "span",
      "points",
      make("span", "total", unseen("total "), `${seat.total}`),
      seat.taken !== 0 && make("span", "taken", taken, unseen(" this hand")),
    ),
    make("span", "trophies", ...seat.trophies.map(drawChip)),
    make("small", "note", seat.note),
  );
}

/** @type {(element: Element, there: DOMRect) => string} The way from the element to there. */
function way(element, there) {
  const here = element.getBoundingClientRect();
  const x = there.x + there.width / 2 - here.x - here.width / 2;
  return `translate(${x}px, ${there.y + there.height / 2 - here.y - here.height / 2}px)`;
}

/** @type {(laid: Laid, place: number[]) => HTMLElement} */
function lay({ card, name, place }, [x, y]) {
  const said = `${name}: ${spoken(card)}`;
  const tilt = `${((card.charCodeAt(0) * 7 + card.charCodeAt(1)) % 9) - 4}deg`;
  const element = vary(drawCard(card, said), { x, y, tilt });
  trick.append(element);
  lying.set(card, element);
  fill(byId("spoken"), said);
  if (!isStill()) {
    const held = leftFrom.get(card);
    const shift = way(element, held ?? seats.children[place].getBoundingClientRect());
    const from = {
      transform: `${shift} scale(${held ? 1.15 : 0.4})`,
      opacity: held ? 1 : 0.3,
      offset: 0,
    };
    element.animate([from], { duration: 280, easing: "cubic-bezier(.2, .8, .3, 1)" });
  }
  return element;
}

/** @param {HTMLElement} element */
function sweep(element) {
  const seat = taker === null ? undefined : seats.children[taker];
  if (!seat || isStill() || document.hidden) {
    element.remove();
    return;
  }
  const to = {
    transform: `${way(element, seat.getBoundingClientRect())} scale(0.3)`,
    opacity: 0.2,
  };
  element.animate([to], { duration: 380, easing: "ease-in" }).onfinish = () => element.remove();
}

// A hundredth of the felt each way, for browsers that have no container units.
new ResizeObserver(([{ contentRect: { width, height } }]) => {
  vary(byId("felt"), { w: `${width / 100}px`, h: `${height / 100}px` });
}).observe(byId("felt"));
