// What a guest takes home: the podium, the night's page and their own games. They are fetched as
// soon as they exist, and kept in the browser, so that they need no laptop.

import { invitation } from "./address.js";
import { showRoom } from "./blocks.js";
import { byId, dialog, fill, make } from "./dom.js";
import { download, held, keepFrame, save, view } from "./files.js";
import { expectNoLender, isGone, onGone, report } from "./link.js";

/** @import { Keepsake, Keepsakes } from "./views.d.ts" */
/** @typedef {{ at: number, keepsakes?: Keepsakes, stamp?: number, bytes?: Uint8Array }} Stored */

const KEPT_MS = 30 * 24 * 3600 * 1000;
const ADVICE = "These are on this phone now. Save what you want to keep. With the laptop gone, a " +
  "reload fails; open the address again instead.";

/** @type {Keepsakes | null} */
let keepsakes = null;
/** @type {Map<string, number>} The stamp of each file that is held, or that cannot be had. */
const stamps = new Map();
let isAtDoor = false;

/** @type {Promise<IDBDatabase>} */
const database = new Promise((resolve, reject) => {
  const opening = indexedDB.open("hearts", 1);
  opening.onupgradeneeded = () => opening.result.createObjectStore("kept");
  opening.onsuccess = () => resolve(opening.result);
  opening.onerror = () => reject(opening.error);
});

/** @param {(store: IDBObjectStore) => void} act Where storage is refused, memory must do. */
function inStorage(act) {
  return database.then((opened) =>
    new Promise((resolve) => {
      const transaction = opened.transaction("kept", "readwrite");
      transaction.oncomplete = transaction.onabort = resolve;
      act(transaction.objectStore("kept"));
    })
  ).catch(() => {});
}

/** @type {(name: string, value: Omit<Stored, "at">) => Promise<unknown>} */
const store = (name, value) =>
  inStorage((kept) => kept.put({ ...value, at: Date.now() }, `${invitation}/${name}`));

/** Takes up what an earlier page stored tonight, and deletes what is a month old. */
function restore() {
  return inStorage((kept) => {
    const reading = kept.openCursor();
    reading.onsuccess = () => {
      const cursor = reading.result;
      if (!cursor) return;
      const [evening, name] = `${cursor.key}`.split("/");
      const stored = /** @type {Stored} */ (cursor.value);
      if (Date.now() - stored.at > KEPT_MS) cursor.delete();
      else if (evening === invitation && stored.bytes) {
        held.set(name, stored.bytes);
        stamps.set(name, stored.stamp ?? 0);
      } else if (evening === invitation) keepsakes = keepsakes ?? stored.keepsakes ?? null;
      cursor.continue();
    };
  });
}

/** @param {Keepsakes} wanted */
async function collect(wanted) {
  for (const { name, stamp } of wanted.files) {
    if (wanted !== keepsakes) return;
    if (stamps.get(name) === stamp) continue;
    const bytes = await download(name).catch(() => null);
    stamps.set(name, stamp);
    if (bytes) {
      held.set(name, bytes);
      await store(name, { stamp, bytes });
    }
    draw();
  }
  report({ type: "kept", edition: wanted.edition });
}

/** @param {Keepsake} file */
function drawFile({ name, label }) {
  const bytes = held.get(name);
  /** @type {(text: string, act: typeof save) => HTMLElement | false} */
  const button = (text, act) => {
    const onclick = () => act(name, /** @type {Uint8Array} */ (held.get(name)));
    const element = Object.assign(make("button", "button", text), { onclick });
    element.setAttribute("aria-label", `${text}: ${label}`);
    return Boolean(bytes) && element;
  };
  const why = stamps.has(name) || isGone() ? "did not arrive" : "on its way…";
  const words = make("span", "", make("b", "", label), make("small", "", bytes ? "" : why));
  return make(
    "li",
    "",
    words,
    name.endsWith(".html") && button("Open", view),
    button("Save", save),
  );
}

function draw() {
  const podium = keepsakes?.podium;
  byId("open-home").hidden = !keepsakes || !(podium || isAtDoor || isGone());
  fill(byId("open-home"), podium ? "Take the night home" : "Your games tonight");
  fill(byId("home-files"), ...(keepsakes?.files ?? []).map(drawFile));
  fill(byId("home-advice"), ADVICE);
  byId("home-podium").hidden = !podium;
  // With a podium, the first file is the night's page.
  const name = keepsakes?.files[0].name ?? "";
  const night = podium && held.get(name);
  byId("save-night").hidden = !night;
  byId("save-night").onclick = () => night && save(name, night);
  if (podium) showRoom(byId("home-podium"), podium);
}

function openHome() {
  draw();
  if (!dialog("home").open) dialog("home").showModal();
}

/** @type {Promise<unknown>} One collection at a time, after the stored files have been read. */
let collecting = restore().then(() => {
  if (keepsakes?.podium) expectNoLender("The night is over, and the laptop has gone.");
  draw();
});

/** @param {Keepsakes | null} offered */
export function keep(offered) {
  if (!offered) return;
  keepsakes = offered;
  keepFrame();
  store("", { keepsakes: offered });
  collecting = collecting.then(() => collect(offered));
  draw();
}

/** @param {boolean} atDoor Somebody who has left can still reach their games. */
export function offerAtDoor(atDoor) {
  if (atDoor === isAtDoor) return;
  isAtDoor = atDoor;
  draw();
}

onGone(() => keepsakes?.podium ? openHome() : draw());
byId("open-home").onclick = openHome;
byId("close-home").onclick = () => dialog("home").close();
// With the laptop gone, a button such as "The podium" leads to all that there still is.
addEventListener("click", (event) => {
  const isOffer = event.target instanceof Element && event.target.closest("[data-offer]");
  if (!isOffer || !isGone() || !keepsakes?.podium) return;
  event.stopPropagation();
  openHome();
}, true);
