// The first screen: giving a name, or coming back as somebody who has been here.

import { drawLink } from "./blocks.js";
import { drawCard } from "./cards.js";
import { byId, fill, input, make, onSubmit } from "./dom.js";
import { send } from "./link.js";
import { recall, remember } from "./signals.js";

/** @import { Door, Link, Message } from "./views.d.ts" */

/** @type {(label: string, message: Message, classes?: string) => HTMLElement} */
const button = (label, message, classes = "button") =>
  Object.assign(make("button", classes, label), { type: "button", onclick: () => send(message) });

/** @type {(door: Door, links: Link[]) => void} */
export function showDoor({ carried, lender, refusal, own, names, claim }, links) {
  fill(byId("carried"), carried);
  fill(byId("refusal"), refusal);
  fill(byId("door-links"), ...links.map(drawLink));
  fill(byId("own"), own && button(`Come back as ${own}`, { type: "join", name: own }));
  fill(
    byId("earlier"),
    names.length > 0 && make("p", "quiet", "Been here tonight?"),
    ...names.map((name) => button(`I am ${name}`, { type: "claim", name })),
  );
  byId("knock").hidden = Boolean(claim);
  byId("claim").hidden = !claim;
  if (!claim) return;
  fill(
    byId("claim"),
    make("p", "", `Show this number to ${lender}, who can confirm that you are ${claim.name}.`),
    make("strong", "", `${claim.number}`),
    button("Cancel", { type: "claim", name: "" }),
  );
}

byId("emblem").append(...["JD", "QS", "AH"].map((card) => drawCard(card)));
input("name").value = recall("name");
onSubmit("knock", () => {
  remember("name", input("name").value);
  send({ type: "join", name: input("name").value });
});
