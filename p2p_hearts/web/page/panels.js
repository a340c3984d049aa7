// The panels behind the buttons at the top: last trick, scores, chat, the rules and the menu.

import { drawAddress, drawBlock, drawGrid, drawLinks, drawOffer } from "./blocks.js";
import { drawCard, drawChip } from "./cards.js";
import { byId, dialog, fill, input, make, onSubmit } from "./dom.js";
import { send } from "./link.js";
import { applyLook, recall, remember } from "./signals.js";

/** @import { Laid, Offer, Remark, State } from "./views.d.ts" */
/** @typedef {keyof typeof PANELS} Name */

const panel = dialog("panel");
const body = byId("panel-body");
/** @type {State} */
let state = {};
/** @type {Name} */
let current = "menu";
/** @type {Offer[]} The menu's buttons when it opened. They keep their places while it is open. */
let listed = [];

/** @type {(label: string, act: () => void) => HTMLElement} */
const button = (label, act) => Object.assign(make("button", "button", label), { onclick: act });

/** @type {(label: string, key: string, on: boolean, values: string[]) => HTMLElement} */
function toggle(label, key, on, [ifOff, ifOn]) {
  const element = button(label, () => {
    remember(key, on ? ifOff : ifOn);
    applyLook();
    draw();
  });
  element.setAttribute("aria-pressed", `${on}`);
  return element;
}

/** @param {Offer} offer It is greyed once it is no longer on offer. */
function menuItem(offer) {
  const now = state.menu?.find(({ id }) => id === offer.id);
  const element = Object.assign(drawOffer(now ?? offer), { disabled: !now });
  element.addEventListener("click", () => panel.close(), { capture: true });
  return element;
}

function menu() {
  const dark = document.documentElement.dataset.theme === "dark";
  return [
    make(
      "div",
      "menu",
      button("Rules and help", () => openPanel("help")),
      button("Invite a friend", () => openPanel("invite")),
      Boolean(state.name) && button("Change name", () => openPanel("rename")),
      ...listed.map(menuItem),
    ),
    make(
      "div",
      "menu",
      toggle("Sound", "sound", recall("sound") !== "off", ["off", ""]),
      "vibrate" in navigator && toggle("Buzz", "buzz", recall("buzz") !== "off", ["off", ""]),
      toggle("Dark", "theme", dark, ["light", "dark"]),
      toggle("Four colours", "colours", recall("colours") === "four", ["", "four"]),
    ),
    make("p", "quiet", state.carried ?? ""),
    drawLinks(state.links ?? []),
  ];
}

function lastTrick() {
  /** @param {Laid} laid */
  const figure = ({ card, name, high }) =>
    make("figure", high ? "high" : "", drawCard(card), make("figcaption", "", name));
  const last = (state.sheet?.open ? state.sheet.tricks.at(-1) : state.table?.last) ?? [];
  const taker = last.find((laid) => laid.high);
  if (!taker) return [make("p", "", "No trick has been taken in this hand yet.")];
  return [make("div", "last", ...last.map(figure)), make("p", "", `Taken by ${taker.name}.`)];
}

function scores() {
  if (!state.sheet) return [];
  /** @param {Laid[]} trick */
  const line = (trick) => {
    const chips = make("span", "chips", ...trick.map((laid) => drawChip(laid.card)));
    const taker = trick.find((laid) => laid.high)?.name ?? "";
    return make("li", "", chips, make("span", "taker", taker));
  };
  const { grid, tricks } = state.sheet;
  return [
    drawGrid(grid),
    make("p", "quiet", state.proved ?? ""),
    tricks.length > 0 && make("h3", "", "The last hand, and who took each trick"),
    make("ol", "tricks", ...tricks.map(line)),
  ];
}

function chat() {
  /** @param {Remark} remark */
  const line = ({ name, text, own }) =>
    make("li", own ? "own" : name ? "said" : "", make("b", "", name), text);
  return [make("ul", "talk", ...(state.talk ?? []).map(line))];
}

const help = () => [...state.rules ?? [], ...state.help ?? []].map(drawBlock);

function invite() {
  const picture = Object.assign(make("img", "qr"), { src: state.qr, alt: "QR code of this page" });
  return [picture, make("p", "address", ...drawAddress(state.url ?? ""))];
}

const PANELS = {
  menu: { title: "Menu", content: menu },
  last: { title: "Last trick", content: lastTrick },
  scores: { title: "Scores", content: scores },
  chat: { title: "Chat", content: chat },
  help: { title: "Rules and help", content: help },
  invite: { title: "Invite a friend", content: invite },
  rename: { title: "Change name", content: () => [] },
};

function draw() {
  fill(byId("panel-title"), PANELS[current].title);
  const atEnd = body.scrollHeight - body.scrollTop - body.clientHeight < 40;
  fill(body, ...PANELS[current].content());
  byId("say").hidden = current !== "chat";
  byId("rename").hidden = current !== "rename";
  if (current === "chat" && atEnd) body.scrollTop = body.scrollHeight;
}

/** @param {Name} name */
export function openPanel(name) {
  current = name;
  listed = state.menu ?? [];
  draw();
  if (!panel.open) panel.showModal();
  body.scrollTop = name === "chat" ? body.scrollHeight : 0;
  if (name === "chat") byId("unread").hidden = true;
  if (name === "rename") input("new-name").value = state.name ?? "";
  byId(name === "chat" ? "words" : name === "rename" ? "new-name" : "panel-body").focus();
}

export const isChatting = () => panel.open && current === "chat";

/** @param {State} next */
export function showPanels(next) {
  state = next;
  byId("open-last").hidden = !state.table;
  byId("open-scores").hidden = !state.table;
  panel.classList.toggle("urgent", Boolean(state.table?.ask));
  if (panel.open) draw();
}

for (const name of /** @type {Name[]} */ (["last", "scores", "chat", "menu"])) {
  byId(`open-${name}`).onclick = () => openPanel(name);
}
byId("close").onclick = () => panel.close();
panel.addEventListener("click", (event) => {
  if (event.target === panel) panel.close();
});
onSubmit("say", () => {
  if (input("words").value.trim()) send({ type: "say", text: input("words").value });
  input("words").value = "";
});
onSubmit("rename", () => {
  send({ type: "rename", name: input("new-name").value });
  panel.close();
});
