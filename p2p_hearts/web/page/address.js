// What the page's address holds, and finding the lender when it is no longer there.
// All after the `#` stays in the browser: `#INVITATION`, `#INVITATION/tv`, `#INVITATION/seat/TOKEN`.

import { sha256, toHex } from "./ciphers.js";
import { utf8 } from "./noise.js";
import { recall, remember } from "./signals.js";

const FIRST_PORT = 47480;
const PORTS = 32;
const ANSWER_MS = 1200;

const [letters, suffix, carriedToken] = location.hash.slice(1).split("/");
export const invitation = letters.toUpperCase();
export const psk = sha256(utf8(`p2p-hearts/1/phones/key ${invitation}`));
const tag = toHex(sha256(utf8(`p2p-hearts/1/phones/tag ${invitation}`))).slice(0, 16);
const version = new URL(import.meta.url).pathname.split("/")[1];

export const token = () => recall(`seat at /${invitation}/`);
/** @param {string} value It is also kept under the letters that replace ours, for a new scan. */
export const keepToken = (value, under = invitation) => remember(`seat at /${under}/`, value);
/** @param {string} url */
export const lettersOf = (url) => new URL(url).hash.slice(1);

/** @param {string} lenders The browser may have kept the page of another version. */
export function matchVersion(lenders) {
  if (lenders !== version) location.reload();
}

/**
 * Who answers at that host and port. "stranger" is a lender that gave out another invitation.
 * @param {string} host
 * @returns {Promise<"lender" | "stranger" | "busy" | "program" | "nobody">}
 */
export async function whoIsAt(host) {
  const patience = new AbortController();
  setTimeout(() => patience.abort(), ANSWER_MS);
  const answer = await fetch(`http://${host}/here`, { signal: patience.signal }).catch(() => null);
  if (!answer) return "nobody";
  if (answer.status === 429) return "busy";
  const about = await answer.json().catch(() => null);
  if (!about?.hearts) return patience.signal.aborted ? "nobody" : "program";
  if (host === location.host) matchVersion(about.hearts);
  return about.tags.includes(tag) ? "lender" : "stranger";
}

/** A lender whose port was taken while it was stopped has taken another of its own. */
export function followToAnotherPort() {
  for (let port = FIRST_PORT; port < FIRST_PORT + PORTS; port++) {
    const host = `${location.hostname}:${port}`;
    if (host !== location.host) whoIsAt(host).then((who) => who === "lender" && moveTo(host));
  }
}

/** @param {string} host A browser keeps nothing from one address for another, so the token goes. */
export function moveTo(host) {
  const there = new URL(location.href);
  there.host = host;
  there.hash = `${invitation}/seat/${token()}`;
  location.replace(there);
}

if (suffix?.toLowerCase() === "tv") {
  location.replace(`/tv#${invitation}`);
} else if (suffix !== undefined) {
  if (suffix === "seat" && carriedToken && !token()) keepToken(carriedToken);
  history.replaceState(null, "", `#${invitation}`);
}
// Opening another invitation at the same address does not load the page again by itself.
addEventListener("hashchange", () => location.reload());
