// The encrypted socket to the lender; protocol/phones.md specifies it. Phones lose a socket without
// a word, so it is replaced at the least doubt, and what the guest sent is kept until it is heard.

import { followToAnotherPort, invitation, matchVersion, psk, whoIsAt } from "./address.js";
import { joined, toHex } from "./ciphers.js";
import { Handshake, randomBytes, utf8 } from "./noise.js";
import { onTakeBack, showTrouble, tell } from "./trouble.js";

/** @import { CipherState } from "./noise.js" */
/** @import { Message, Piece, State } from "./views.d.ts" */

const SILENCE_MS = 4000; // the lender speaks every second
const RETRY_MS = 300;
const LOST_MS = 10_000;
const SEARCH_EVERY_MS = 5000;
const FAILED_SOCKETS = 4; // in a row, to a lender that answers, before the socket is blamed
const TAP_LASTS_MS = 10_000; // after that the table has moved on; chat and names wait for ever
const PIECE_EVERY_MS = 200; // which leaves half of the lender's limit on messages for taps
const MOST_UNHEARD = 20;
const BLOCK_BYTES = 512; // so that a tap, a line of chat and a heartbeat look alike

/** Tells this page's sockets from any other page's, so that nothing sent twice is done twice. */
export const pageName = toHex(randomBytes(16));

/** @type {WebSocket | null} */
let socket = null;
/** @type {CipherState | null} */
let sending = null;
/** @type {() => Message} */
let greeting;
/** @type {(changes: State) => void} */
let onChanges;
/**
 * For the next socket and no other. It is made at a quiet moment, so that waking need not wait.
 * @type {ReturnType<typeof beginHandshake> | null}
 */
let spare = null;
let timer = 0;
let attempt = 0;
let failures = 0;
let heardAt = Date.now();
let searchedAt = 0;
/** @type {State["dismissed"]} */
let dismissed;
/** What the lender said as it closed. */
let farewell = "";

/** @type {{ message: Message, number: number }[]} */
let unheard = [];
let numbered = 0;
/** @type {{ request: Message, resolve: (piece: Piece) => void } | null} */
let wanted = null;

/** Whether the lender has closed, or has been silent for too long to be expected. */
let gone = false;
let whenGone = () => {};

export const isGone = () => gone;

/** @param {() => void} act */
export function onGone(act) {
  whenGone = act;
}

/** @param {string} words What to say if the lender does not answer this newly loaded page. */
export function expectNoLender(words) {
  if (!sending) farewell = words;
}

/** @param {Message} message One that need not be kept, since the next socket will prompt it too. */
export const report = (message) => transmit(message);

/** @param {Message & { number?: number }} message */
function transmit(message) {
  if (!sending) return;
  const text = utf8(JSON.stringify(message));
  const spaces = utf8(" ".repeat(-text.length & (BLOCK_BYTES - 1)));
  socket?.send(sending.encrypt(joined(text, spaces)));
}

/** @param {Message} message It arrives once, or the guest is told that it did not. */
export function send(message) {
  if (unheard.length >= MOST_UNHEARD) {
    tell("Not sent: too much is already waiting for the laptop.");
    return;
  }
  const kept = { message, number: ++numbered };
  unheard.push(kept);
  transmit({ ...message, number: kept.number });
  const isTap = ["press", "answer", "why"].includes(message.type);
  if (isTap) setTimeout(() => giveUp(kept), TAP_LASTS_MS);
  if (farewell) tell(`Not sent yet. ${farewell}`);
  else if (!sending) tell("That will be sent when the laptop answers.");
}

/** @param {typeof unheard[number]} kept */
function giveUp(kept) {
  if (!unheard.includes(kept)) return;
  unheard = unheard.filter((each) => each !== kept);
  tell("Your tap did not reach the laptop.");
}

/** @type {Promise<unknown>} */
let fetching = Promise.resolve();

/**
 * One piece of a file, however many sockets it takes. Pieces are asked for one at a time.
 * @param {string} name
 * @param {number} start
 * @returns {Promise<Piece>}
 */
export function fetchPiece(name, start) {
  const piece = fetching.then(() =>
    new Promise((resolve) => {
      wanted = { request: { type: "fetch", name, start }, resolve };
      transmit(wanted.request);
    })
  );
  fetching = piece.then(() => new Promise((resolve) => setTimeout(resolve, PIECE_EVERY_MS)));
  return piece;
}

/** @param {State} message */
function receive(message) {
  const { heard, piece, version, ...changes } = message;
  [failures, heardAt, gone] = [0, Date.now(), false];
  // Answering, unlike a timer of our own, is not slowed down in a background tab.
  if (Object.keys(message).length === 0) {
    transmit({ type: "here" });
    spare ??= beginHandshake();
  }
  if (version) matchVersion(version);
  if (heard) unheard = unheard.filter(({ number }) => number > heard);
  if (piece) {
    wanted?.resolve(piece);
    wanted = null;
  }
  farewell = changes.closed ?? farewell;
  dismissed = changes.dismissed;
  showTrouble(dismissed ?? null);
  if (dismissed) drop();
  else if (Object.keys(changes).length > 0) onChanges(changes);
}

/** Returns what takes each frame of one socket, and gives a message when its last frame comes. */
function reader(/** @type {Handshake} */ handshake) {
  /** @type {CipherState | undefined} */
  let receiving;
  /** @type {Uint8Array[]} */
  const parts = [];
  /** @type {(frame: Uint8Array) => State | undefined} */
  return (frame) => {
    if (!receiving) {
      ({ sending, receiving } = handshake.read(frame));
      transmit(greeting());
      for (const { message, number } of unheard) transmit({ ...message, number });
      if (wanted) transmit(wanted.request);
      return;
    }
    const plaintext = receiving.decrypt(frame);
    parts.push(plaintext.subarray(1));
    if (plaintext[0] === 0) return JSON.parse(new TextDecoder().decode(joined(...parts.splice(0))));
  };
}

/** A new key: the first frame of one socket, and the `reader` of the answers. */
function beginHandshake() {
  const handshake = new Handshake(psk);
  return { first: handshake.write(), read: reader(handshake) };
}

function open() {
  drop();
  dismissed = undefined;
  socket = new WebSocket(`ws://${location.host}/socket`);
  socket.binaryType = "arraybuffer";
  // Without a spare, the key is made while the browser connects.
  const { first, read } = spare ?? beginHandshake();
  spare = null;
  socket.onopen = () => {
    expectWord();
    socket?.send(first);
  };
  socket.onclose = retry;
  socket.onmessage = (event) => {
    let message;
    try {
      message = read(new Uint8Array(event.data));
    } catch {
      retry();
      return;
    }
    expectWord();
    if (message) receive(message);
  };
  timer = setTimeout(probe, 2 * RETRY_MS); // the Wi-Fi may wake later than the page
}

function drop() {
  clearTimeout(timer);
  attempt += 1;
  sending = null;
  if (!socket) return;
  socket.onopen = socket.onmessage = socket.onclose = null;
  socket.close();
  socket = null;
}

function expectWord() {
  clearTimeout(timer);
  timer = setTimeout(retry, SILENCE_MS);
}

function retry() {
  drop();
  timer = setTimeout(probe, RETRY_MS);
}

// Browsers make each failed socket wait longer than the last, so ask by plain HTTP first. The
// requests overlap, because one that was sent into a dead network may never fail.
async function probe() {
  if (document.hidden) return;
  const mine = attempt;
  timer = setTimeout(probe, RETRY_MS);
  const who = await whoIsAt(location.host);
  if (mine !== attempt || socket?.readyState === WebSocket.OPEN) return;
  const isLost = Date.now() - heardAt > LOST_MS;
  if (who === "lender") {
    failures += 1;
    showTrouble(failures > FAILED_SOCKETS ? "blocked" : "reconnecting");
    // A socket that is slow to open is given as long as a silent one, once it has been retried.
    open();
    if (failures > 1) expectWord();
    return;
  }
  if (who !== "nobody") showTrouble(who);
  else if (farewell) showTrouble("closed", farewell);
  else showTrouble(isLost ? "lost" : "reconnecting");
  const mayHaveMoved = isLost || who === "program" || who === "stranger";
  if (!gone && (mayHaveMoved || farewell)) {
    gone = true;
    whenGone();
  }
  if (mayHaveMoved && Date.now() - searchedAt > SEARCH_EVERY_MS) {
    searchedAt = Date.now();
    followToAnotherPort();
  }
}

function wake() {
  if (dismissed) return;
  if (!document.hidden) {
    heardAt = Date.now(); // time spent asleep is not the lender's silence
    open();
  } else if (matchMedia("(pointer: coarse)").matches) {
    drop(); // a phone in a pocket may keep its page running, but the table should not wait for it
  }
}

/**
 * Stays connected, until the lender dismisses this page, and shows any trouble.
 * @param {() => Message} hello The first message on each socket.
 * @param {(changes: State) => void} show
 */
export function connect(hello, show) {
  if (!invitation) {
    showTrouble("uninvited");
    return;
  }
  [greeting, onChanges] = [hello, show];
  onTakeBack(open);
  document.addEventListener("visibilitychange", wake);
  addEventListener("online", wake);
  addEventListener("pageshow", (event) => event.persisted && wake());
  addEventListener("pagehide", drop);
  open();
}
