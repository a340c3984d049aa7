// What the page says when it has no lender or no seat: the true cause, and a way on.

import { moveTo } from "./address.js";
import { fill, make } from "./dom.js";

const NOTE_MS = 7000;
const WIFI =
  "Check that the laptop is awake, and that you are on its Wi-Fi. If that Wi-Fi has no " +
  "Internet, turn mobile data off. This page keeps trying.";
const BACK = "If it comes back, this page goes on by itself.";
const BLOCKED = "The laptop answers, but this browser cannot open a live connection to it. Turn " +
  "off any VPN, proxy or data saver, or open the address in another browser.";
const TAKEN = "The laptop has stopped, and another program answers in its place. This page is " +
  "looking for the game at the laptop's other ports.";

/** @type {(id: string, label: string, options: object, act: (text: string) => void) => Element} */
function form(id, label, options, act) {
  const field = Object.assign(make("input", ""), { id, required: true }, options);
  const caption = Object.assign(make("label", "", label), { htmlFor: id });
  const line = make("div", "line", field, make("button", "button", "Go"));
  const element = make("form", "", caption, line);
  element.onsubmit = (event) => {
    event.preventDefault();
    act(field.value.replace(/\s/g, ""));
  };
  return element;
}

const newAddress = form(
  "address",
  "Has the laptop a new address? Type the numbers under its QR code to keep your seat.",
  { placeholder: "192.168.1.20", pattern: "\\s*\\d+([.,]\\d+){3}(:\\d+)?\\s*" },
  (host) => moveTo(host.replaceAll(",", ".")),
);
const newLetters = form(
  "letters",
  "Or type the 16 letters and digits after the # in the address under it.",
  { pattern: "\\s*([0-9A-Za-z]\\s*){16}", autocapitalize: "characters", spellcheck: false },
  (letters) => location.hash = letters,
);
const takeBack = make("button", "button first", "Play here");

/**
 * By cause. One with no `text` is only a banner, and one that `waits` opens when that is touched.
 * One that `stays` cannot be put away.
 * @type {Record<string, {
 *   title: string, text?: string, way?: Element, waits?: boolean, stays?: boolean
 * }>}
 */
const TROUBLES = {
  reconnecting: { title: "Reconnecting…" },
  closed: { title: "The laptop has gone", text: BACK, way: newAddress, waits: true },
  lost: { title: "No word from the laptop", text: WIFI, way: newAddress },
  blocked: { title: "The connection is blocked", text: BLOCKED },
  program: { title: "Another program has this address", text: TAKEN, way: newAddress },
  busy: { title: "The laptop is getting too many requests. Waiting…" },
  stranger: {
    title: "This invitation is not tonight's",
    text: "It is from another evening, or mistyped. Scan the QR code on the laptop.",
    way: newLetters,
  },
  retired: {
    title: "This invitation has been replaced",
    text: "It was opened without its #, so anybody on the network could have read it. Scan the " +
      "new QR code on the laptop.",
    way: newLetters,
    stays: true,
  },
  uninvited: {
    title: "You need an invitation",
    text: "Scan the QR code on the laptop.",
    way: newLetters,
    stays: true,
  },
  displaced: {
    title: "Open in another tab",
    text: "Your seat has moved there.",
    way: takeBack,
    stays: true,
  },
};

const banner = Object.assign(make("button", "pill"), { id: "reconnecting", hidden: true });
const note = Object.assign(make("p", "pill"), { id: "note" });
const pills = Object.assign(make("div", "", banner, note), { id: "pills" });
const cut = Object.assign(make("dialog", "paper"), { id: "cut" });
/** @type {typeof TROUBLES[string] | null} */
let current = null;
let noteTimer = 0;

/** @param {string} text A line that shows for a few seconds, over whatever is open. */
export function tell(text) {
  fill(note, text);
  ([...document.querySelectorAll("dialog[open]")].pop() ?? document.body).append(pills);
  clearTimeout(noteTimer);
  noteTimer = setTimeout(() => fill(note), NOTE_MS);
}

function explain() {
  if (!current?.text) return;
  const { title, text, way, stays } = current;
  const heading = Object.assign(make("h2", "", title), { id: "cut-title", tabIndex: -1 });
  const close = Object.assign(make("button", "button", "Close"), { onclick: () => cut.close() });
  const parts = make("div", "", heading, make("p", "", text), way ?? false, !stays && close);
  cut.replaceChildren(...parts.childNodes);
  if (!cut.open) cut.showModal();
  heading.focus();
}

/**
 * @param {string | null} cause A key of `TROUBLES`, or null when all is well.
 * @param {string} words The lender's own, in place of the title.
 */
export function showTrouble(cause, words = "") {
  const trouble = cause ? TROUBLES[cause] : null;
  if (trouble === current) return;
  current = trouble;
  banner.hidden = !trouble || Boolean(trouble.stays);
  fill(banner, trouble && !banner.hidden ? words || trouble.title : "");
  if (trouble?.text && !trouble.waits) explain();
  else cut.close();
}

/** @param {() => void} act */
export function onTakeBack(act) {
  takeBack.onclick = act;
}

banner.onclick = explain;
pills.setAttribute("role", "status");
cut.setAttribute("aria-labelledby", "cut-title");
// A browser lets a page refuse one Escape but not a second, so the notice is opened again instead.
cut.addEventListener("close", () => current?.stays && explain());
addEventListener("close", () => document.body.append(pills), true);
document.body.append(pills, cut);
