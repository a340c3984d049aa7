// The player's own cards: the fan, and choosing from it. One touch never plays a card.

import { face, short, spoken } from "./cards.js";
import { byId, isStill, make, vary } from "./dom.js";
import { spread } from "./fan.js";
import { send } from "./link.js";

/** @import { Ask, Held, Table } from "./views.d.ts" */

// A touch this soon after the last one, or after the turn came, was a bounce or meant for before.
const SLIP_MS = 350;
const LONG_PROMPT_CHARS = 70;

const hand = byId("hand");
const confirm = byId("confirm");
/** @type {Map<string, HTMLButtonElement>} */
const buttons = new Map();
/** @type {Map<string, DOMRect>} Where cards were when they left, so that they fly from there. */
export const leftFrom = new Map();
/** @type {Table | null} */
let table = null;
/** @type {Ask | null} The last question about these cards. It outlasts a pause, as picks do. */
let asked = null;
/** @type {string[]} One that is put back leaves a gap, "", so that the rest keep their receivers. */
let chosen = [];
let refusal = "";
let changedAt = 0;

/** @param {Table | null} shown */
const cardsOf = (shown) => shown?.hand.map((held) => held.card) ?? [];
const picks = () => chosen.filter(Boolean);
/** The place in `chosen` that the next pick takes. */
const firstGap = () => [...chosen, ""].indexOf("");

/** @param {Table} next */
export function showHand(next) {
  if (next.ask?.number !== table?.ask?.number) {
    changedAt = performance.now();
    refusal = "";
  }
  if (`${cardsOf(next)}` !== `${cardsOf(table)}`) [chosen, asked] = [[], null];
  table = next;
  asked = next.ask ?? asked;
  chosen = chosen.filter((card) => !next.hand.some((held) => held.card === card && held.refusal));
  const focused = hand.contains(document.activeElement);
  for (const [card, button] of buttons) {
    if (next.hand.some((held) => held.card === card)) continue;
    leftFrom.set(card, button.getBoundingClientRect());
    button.remove();
    buttons.delete(card);
  }
  next.hand.forEach(({ card }, index) => {
    if (!buttons.has(card)) hand.insertBefore(deal(card, index), hand.children[index] ?? null);
  });
  if (focused && !hand.contains(document.activeElement)) [...buttons.values()][0]?.focus();
  draw();
}

/** @param {string[]} cards */
export function choose(cards) {
  chosen = cards;
  refusal = "";
  changedAt = performance.now();
  draw();
}

/** @param {number} step Moves the focus to the next card that may be played. */
export function moveFocus(step) {
  const all = [...hand.querySelectorAll("button:not(.barred), button:focus")];
  const at = all.findIndex((button) => button === document.activeElement);
  const next = all.at(at < 0 ? Math.min(step, 0) : (at + step) % all.length);
  if (next instanceof HTMLElement) next.focus();
}

/** @type {(card: string, index: number) => HTMLElement} */
function deal(card, index) {
  const button = make("button", "card", face(card));
  button.dataset.card = card;
  button.onclick = () => touch(card);
  buttons.set(card, button);
  if (!isStill()) {
    const from = { transform: "translateY(-45vh) scale(0.5)", opacity: 0, offset: 0 };
    button.animate([from], {
      duration: 320,
      delay: 22 * index,
      easing: "ease-out",
      fill: "backwards",
    });
  }
  return button;
}

/** @param {string} card */
function touch(card) {
  const why = table?.hand.find((held) => held.card === card)?.refusal;
  const picked = chosen.includes(card);
  if (why) refuse(card, why);
  else if (asked && asked.count > 1) {
    const gap = firstGap();
    if (picked) choose(chosen.map((other) => (other === card ? "" : other)));
    else if (gap < asked.count) choose([...chosen.slice(0, gap), card, ...chosen.slice(gap + 1)]);
    else refuse(card, `You have picked ${asked.count}. Put one back first.`);
  } else if (!picked) choose([card]);
  else if (!table?.ask) choose([]);
  else if (performance.now() - changedAt > SLIP_MS) answer();
}

/** @type {(card: string, why: string) => void} */
function refuse(card, why) {
  refusal = why;
  draw();
  const shake = { marginLeft: ["0", "-5px", "5px", "-3px", "0"] };
  if (!isStill()) buttons.get(card)?.animate(shake, 260);
}

/** @param {"answer" | "why"} type To choose the picked cards, or to ask the coach why not. */
function answer(type = "answer") {
  if (picks().length !== table?.ask?.count) return;
  send({ type, question: table.ask.number, cards: chosen });
}

/** @type {(held: Held, button: HTMLElement) => void} */
function drawHeld({ card, refusal: why, received }, button) {
  const picked = chosen.includes(card);
  const target = asked?.targets[chosen.indexOf(card)];
  const notes = [received && "passed to you", target && `for ${target}`, why];
  button.classList.toggle("barred", Boolean(why));
  button.classList.toggle("received", received);
  button.dataset.target = target ?? "";
  button.setAttribute("aria-pressed", `${picked}`);
  button.setAttribute("aria-label", [spoken(card), ...notes.filter(Boolean)].join(", "));
}

function draw() {
  if (!table) return;
  const { ask } = table;
  const cards = cardsOf(table);
  const places = spread(cards, hand);
  [...buttons.values()].forEach((button) => {
    const index = cards.indexOf(button.dataset.card ?? "");
    if (table) drawHeld(table.hand[index], vary(button, places[index]));
  });
  const missing = ask ? ask.count - picks().length : 0;
  const target = ask?.targets[firstGap()];
  const pick = target ? `Pick for ${target}` : `Pick ${missing}${picks().length ? " more" : ""}`;
  const ready = [ask?.verb, ...picks().map(short)].join(" ");
  confirm.hidden = !ask;
  byId("why").hidden = !ask?.coached;
  byId("why").toggleAttribute("disabled", missing > 0);
  confirm.toggleAttribute("disabled", missing > 0);
  confirm.textContent = missing ? (ask?.count === 1 ? "Pick a card" : pick) : ready;
  const prompt = byId("prompt");
  prompt.classList.toggle("refused", Boolean(refusal));
  const text = refusal || table.prompt;
  prompt.classList.toggle("long", text.length > LONG_PROMPT_CHARS);
  if (prompt.textContent === text) return;
  prompt.textContent = text;
  prompt.scrollTop = 0;
}

confirm.onclick = () => answer();
byId("why").onclick = () => answer("why");
new ResizeObserver(draw).observe(hand);
