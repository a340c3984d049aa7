// What comes and goes over the table: announcements, chat, and the clock.

import { byId, make, vary } from "./dom.js";
import { isChatting } from "./panels.js";

/** @import { Clock, Remark } from "./views.d.ts" */

const MOST_WAITING = 3;
const HURRIED_MS = 1500; // for a line that others are waiting behind
const URGENT_S = 5;
const news = byId("news");
const clock = byId("clock");
/** @type {number | null} Null until the first list, which is old news. */
let heard = null;
/** @type {HTMLElement[]} */
const waiting = [];
let shownAt = 0;
let turning = 0;
let ticker = 0;

/** @param {Remark[]} talk */
export function showNews(talk) {
  for (const { number, name, text, own } of talk) {
    if (heard === null || number <= heard || own) continue;
    if (name && !isChatting()) byId("unread").hidden = false;
    waiting.push(make("p", name ? "said" : "", name && make("b", "", `${name}: `), text));
    if (waiting.length > MOST_WAITING) waiting.shift();
  }
  heard = talk.at(-1)?.number ?? 0;
  turnOver();
}

/** One line at a time, so that none covers a card or a player. */
function turnOver() {
  clearTimeout(turning);
  const shown = news.textContent ?? "";
  const lasts = waiting.length > 0 ? HURRIED_MS : 2200 + 45 * shown.length;
  if (shown && performance.now() < shownAt + lasts) {
    turning = setTimeout(turnOver, shownAt + lasts - performance.now());
    return;
  }
  news.replaceChildren(...waiting.splice(0, 1));
  shownAt = performance.now();
  if (news.firstChild) turnOver();
}

/** @param {Clock | null} countdown */
export function showClock(countdown) {
  clearInterval(ticker);
  clock.hidden = !countdown;
  byId("table").classList.toggle("timed", Boolean(countdown));
  if (!countdown) return;
  const since = performance.now();
  const tick = () => {
    const left = Math.max(0, countdown.left - (performance.now() - since) / 1000);
    vary(clock, { left: left / countdown.total }).classList.toggle("urgent", left <= URGENT_S);
    clock.children[1].textContent = `${Math.ceil(left)} s`;
  };
  tick();
  if (countdown.running) ticker = setInterval(tick, 250);
}
