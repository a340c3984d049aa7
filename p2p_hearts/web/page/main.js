// The guest's page. It knows no rule of Hearts: it draws what the lender sends, and sends choices.

import { keepToken, token } from "./address.js";
import { drawLines, drawLink, drawOffer, drawOffers, showRoom } from "./blocks.js";
import { drawCard } from "./cards.js";
import { byId, fill, input, onSubmit } from "./dom.js";
import { showFelt } from "./felt.js";
import { closeViewer } from "./files.js";
import { choose, moveFocus, showHand } from "./hand.js";
import { connect, pageName, send } from "./link.js";
import { showClock, showNews } from "./news.js";
import { openPanel, showPanels } from "./panels.js";
import { showSheet } from "./sheet.js";
import { applyLook, recall, remember, signal } from "./signals.js";

/** @import { State, Table } from "./views.d.ts" */

/** @type {State} */
const state = {};
/** @type {number | undefined} */
let asked;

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

/** @param {State} changes */
function show(changes) {
  const { door, room, table, question, heading, hint } = Object.assign(state, changes);
  if (door === undefined) return;
  if (changes.token) keepToken(changes.token);
  byId("door").hidden = !door;
  byId("bar").hidden = Boolean(door);
  byId("room").hidden = Boolean(door || !room);
  byId("table").hidden = Boolean(door || !table);
  document.body.classList.toggle("at-table", !byId("table").hidden);
  byId("question").hidden = Boolean(door || !question);
  document.title = table?.ask ? "Your turn · Hearts" : "Hearts";
  if (door) {
    fill(byId("carried"), door.carried);
    fill(byId("refusal"), door.refusal);
    fill(byId("door-links"), ...(state.links ?? []).map(drawLink));
    input("name").focus();
    return;
  }
  fill(byId("heading"), heading?.[0] ?? "");
  fill(byId("subheading"), heading?.[1] ?? "");
  if (changes.room) showRoom(byId("room"), changes.room);
  if (changes.table) showTable(changes.table);
  if (changes.hint && hint && hint.question === asked) choose(hint.cards);
  if (changes.talk) showNews(changes.talk);
  if (changes.clock !== undefined) showClock(changes.clock);
  if (changes.sheet !== undefined) showSheet(changes.sheet);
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
byId("emblem").append(...["JD", "QS", "AH"].map((card) => drawCard(card)));
input("name").value = recall("name");
onSubmit("knock", () => {
  remember("name", input("name").value);
  send({ type: "join", name: input("name").value });
});
connect(() => ({ type: "hello", token: token(), page: pageName }), show);
