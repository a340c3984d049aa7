// Finished games: fetched over the socket, shown in a frame over the page, and saved from here.

import { joined } from "./ciphers.js";
import { fill, make } from "./dom.js";
import { fetchPiece, isGone } from "./link.js";
import { tell } from "./trouble.js";

const KEEP_ADVICE = "If the browser says that it cannot download this securely, choose Keep. It " +
  "says so of every file from a laptop.";
const FRAME = new URL("frame.html", import.meta.url).href;
const SAVING_MS = 60_000; // how long a browser may take to ask where

/** @type {Map<string, Uint8Array>} The files that this browser keeps, by name. */
export const held = new Map();

const back = make("button", "button", "Back");
const saveButton = make("button", "button", "Save");
const call = make("div", "call");
const stage = make("div", "stage");
const viewer = Object.assign(
  make("dialog", "", make("header", "", back, call, saveButton), stage),
  {
    id: "viewer",
  },
);

/** @param {string} name Throws, with a sentence for the guest. */
export async function download(name) {
  /** @type {Uint8Array[]} */
  const parts = [];
  let [start, checksum] = [0, 0];
  while (true) {
    const piece = await fetchPiece(name, start);
    if (piece.trouble) throw new Error(piece.trouble);
    if (start > 0 && piece.checksum !== checksum) return await download(name); // it has changed
    const data = Uint8Array.from(atob(piece.data), (char) => char.charCodeAt(0));
    parts.push(data);
    [start, checksum] = [start + data.length, piece.checksum];
    if (start >= piece.size) return joined(...parts);
  }
}

/** @type {(name: string, bytes: Uint8Array) => void} */
export function save(name, bytes) {
  const type = name.endsWith(".html") ? "text/html" : "application/octet-stream";
  const href = URL.createObjectURL(new Blob([joined(bytes)], { type }));
  Object.assign(make("a", ""), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), SAVING_MS);
  tell(KEEP_ADVICE);
}

/** @type {(name: string, bytes: Uint8Array) => void} The page goes on running beneath it. */
export function view(name, bytes) {
  const frame = Object.assign(make("iframe", ""), { src: FRAME, title: name });
  const fillIn = () => frame.contentWindow?.postMessage(new TextDecoder().decode(bytes), "*");
  frame.addEventListener("load", fillIn, { once: true });
  stage.replaceChildren(frame);
  saveButton.onclick = () => save(name, bytes);
  if (!viewer.open) viewer.showModal();
}

/** @param {string} name A page is shown, and a transcript is saved. */
async function openFile(name) {
  if (isGone() && !held.has(name)) {
    tell("That is on the laptop, which has gone.");
    return;
  }
  tell("Fetching…");
  try {
    const bytes = held.get(name) ?? await download(name);
    tell("");
    if (name.endsWith(".html")) view(name, bytes);
    else save(name, bytes);
  } catch (error) {
    tell(/** @type {Error} */ (error).message);
  }
}

/** Loads the frame, unseen, so that the browser has it when the laptop has gone. */
export function keepFrame() {
  if (!stage.firstChild) stage.append(Object.assign(make("iframe", ""), { src: FRAME }));
}

export const closeViewer = () => viewer.close();
export const isViewing = () => viewer.open;

/** @type {(text: string, ...buttons: Element[]) => void} */
export const showOverViewer = (text, ...buttons) =>
  fill(call, text && make("p", "", text), ...buttons);

back.onclick = call.onclick = closeViewer;
call.setAttribute("role", "alert");
viewer.addEventListener("close", () => stage.replaceChildren());
document.body.append(viewer);
addEventListener("click", (event) => {
  const anchor = event.target instanceof Element ? event.target.closest("a") : null;
  const [folder, name] = (anchor?.getAttribute("href") ?? "").split("/");
  if (folder === "program") tell(KEEP_ADVICE);
  if (folder !== "games") return;
  event.preventDefault();
  openFile(decodeURIComponent(name));
});
