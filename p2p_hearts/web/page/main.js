// The guest's page. It knows no rule of Hearts: it draws what the lender sends, and sends choices.

import { keepToken, lettersOf, token } from "./address.js";
import { drawLines, drawOffer, drawOffers, showRoom } from "./blocks.js";
import { byId, fill } from "./dom.js";
import { showDoor } from "./door.js";
import { showFelt } from "./felt.js";
import { closeViewer, isViewing, showOverViewer } from "./files.js";
import { choose, moveFocus, showHand } from "./hand.js";
import { keep, offerAtDoor } from "./home.js";
import { connect, pageName } from "./link.js";
import { showClock, showNews } from "./news.js";
import { openPanel, showPanels } from "./panels.js";
import { showSheet } from "./sheet.js";
import { applyLook, signal } from "./signals.js";
import { tell } from "./trouble.js";

/** @import { State, Table } from "./views.d.ts" */

/** @type {State} */
const state = {};
/** @type {number | undefined} */
let asked;
/** @type {string | undefined} */
let calledWith;

/** @param {Table} table */
function showTable(table) {
  showHand(table);
  showFelt(table);
  fill(byId("offers"), ...table.offers.map(drawOffer));
  byId("table").classList.toggle("urgent", table.urgent);
  if (table.ask && table.ask.number !== asked) {
    signal("turn");
    closeViewer();
  }
  asked = table.ask?.number;
}

/** @param {State["question"]} question */
function showQuestion(question) {
  const element = byId("question");
  if (question && !element.firstChild) signal("turn");
  fill(element, ...drawLines(question?.lines ?? []), drawOffers(question?.offers ?? []));
}

/** @param {State["call"]} call Reaches a guest in a replay, or far down the standings. */
function showCall(call) {
  showOverViewer(call?.text ?? "", ...(call?.offers ?? []).map(drawOffer));
  if (call && call.text !== calledWith && (isViewing() || state.room)) {
    signal("turn");
    if (!isViewing() && call.offers.length > 0) tell(call.text);
    byId("room").scrollTop = 0;
  }
  calledWith = call?.text;
}

/** @param {State} changes */
function show(changes) {
  const { door, room, table, question, heading, hint } = Object.assign(state, changes);
  if (door === undefined) return;
  if (changes.token) keepToken(changes.token);
  if ((changes.url || changes.token) && state.url && state.token) {
    keepToken(state.token, lettersOf(state.url));
  }
  byId("door").hidden = !door;
  byId("bar").hidden = Boolean(door);
  byId("room").hidden = Boolean(door || !room);
  byId("table").hidden = Boolean(door || !table);
  document.body.classList.toggle("at-table", !byId("table").hidden);
  byId("question").hidden = Boolean(door || !question);
  byId("question").classList.toggle("call", Boolean(state.call));
  document.title = table?.ask ? "Your turn · Hearts" : "Hearts";
  offerAtDoor(Boolean(door));
  if (changes.call !== undefined) showCall(changes.call);
  if (changes.keepsakes) keep(changes.keepsakes);
  if (door) {
    showDoor(door, state.links ?? []);
    return;
  }
  fill(byId("heading"), heading?.[0] ?? "");
  fill(byId("subheading"), heading?.[1] ?? "");
  if (changes.room) showRoom(byId("room"), changes.room);
  if (changes.table) showTable(changes.table);
  if (changes.hint && hint && hint.question === asked) choose(hint.cards);
  if (changes.talk) showNews(changes.talk);
  if (changes.clock !== undefined) showClock(changes.clock);
  if (changes.sheet !== undefined || changes.proved) showSheet(state.sheet, state.proved ?? "");
  if (changes.question !== undefined) showQuestion(changes.question);
  showPanels(state);
}

/** @param {string} selector */
function press(selector) {
  const button = document.querySelector(selector);
  if (button instanceof HTMLElement && button.offsetParent) button.click();
}

/** @type {Record<string, () => void>} */
const KEYS = {
  ArrowLeft: () => moveFocus(-1),
  ArrowRight: () => moveFocus(1),
  Escape: () => choose([]),
  p: () => press("#confirm"),
  n: () => press("#sheet .first"),
  i: () => press("[data-offer^=hint]"),
  y: () => press("#why"),
  l: () => press("#open-last"),
  s: () => press("#open-scores"),
  "/": () => press("#open-chat"),
  m: () => press("#open-menu"),
  "?": () => openPanel("help"),
};

addEventListener("keydown", (event) => {
  const busy = state.door || document.querySelector("dialog[open]");
  // A key that is held down must not lift a card and then play it.
  if (event.repeat && event.key === "Enter") event.preventDefault();
  if (busy || event.ctrlKey || event.metaKey || event.altKey || !(event.key in KEYS)) return;
  event.preventDefault();
  KEYS[event.key]();
});

applyLook();
connect(() => ({ type: "hello", token: token(), page: pageName }), show);
