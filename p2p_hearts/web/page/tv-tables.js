// A table on the television: in play, with its trick, or between rounds as a result.

import { drawCard, drawChip } from "./cards.js";
import { make } from "./dom.js";
import { drawAvatar, drawSky } from "./figures.js";

/** @import { BoardSeat, BoardTable } from "./views.d.ts" */

/** @param {BoardSeat} seat */
const botMark = ({ bot }) => bot && make("small", "bot-mark", "bot");

/** @param {BoardSeat} seat */
const partnerMark = ({ partner }) => partner && make("small", "partner", `& ${partner}`);

/** @type {(seat: BoardSeat, side: number) => HTMLElement} Partners' plates have one colour. */
function drawPlate(seat, side) {
  const figures = make(
    "span",
    "figures",
    botMark(seat),
    seat.total && make("span", "total", seat.total),
    seat.taken && make("span", "taken", seat.taken),
    partnerMark(seat),
  );
  const about = make("span", "about", make("b", "", seat.name), figures);
  const plate = make(
    "div",
    seat.won ? "plate winner" : "plate",
    drawAvatar(seat.name, seat.bot),
    about,
    seat.queen && drawChip("QS"),
  );
  if (seat.partner) plate.classList.add(`pair-${side}`);
  return plate;
}

/** @param {BoardSeat} seat */
const drawSpot = ({ card, high }) =>
  make("div", high ? "spot high" : "spot", card && drawCard(card));

/** @param {BoardTable} table A queen or a moon fills the table for some seconds when it comes. */
function drawFanfare({ news, moon }) {
  const picture = moon ? [drawSky(), make("div", "moon")] : [drawCard("QS")];
  const element = make(
    "div",
    moon ? "fanfare moonlit" : "fanfare",
    ...picture,
    make("p", "", news),
  );
  element.dataset.news = news; // so that other news is a new element, whose animation starts afresh
  return element;
}

/** @param {BoardTable} table The seats go clockwise: along the top, and back along the bottom. */
export function drawTable(table) {
  const half = Math.ceil(table.seats.length / 2);
  const [far, near] = [table.seats.slice(0, half), table.seats.slice(half).reverse()];
  const plate = (/** @type {BoardSeat} */ seat) => drawPlate(seat, table.seats.indexOf(seat) % 2);
  const hasCards = table.seats.some((seat) => seat.card);
  const trick = [far, near].map((side) => make("div", "side", ...side.map(drawSpot)));
  const words = [make("strong", "", table.over ? table.progress : table.title)];
  const progress = make("span", "", table.over ? "finished" : table.progress);
  const element = make(
    "section",
    "table",
    make("header", "", make("h2", "", table.title), progress),
    make("div", "side", ...far.map(plate)),
    make("div", "middle", ...(hasCards ? trick : words)),
    make("div", "side", ...near.map(plate)),
    table.news && drawFanfare(table),
  );
  element.classList.toggle("over", table.over);
  element.classList.toggle("night", table.moon);
  element.classList.add(half > 2 ? "crowded" : "square");
  return element;
}

/** @param {BoardTable} table */
export function drawResult({ title, seats, news }) {
  /** @param {BoardSeat} seat */
  const row = (seat) =>
    make(
      "li",
      seat.won ? "winner" : "",
      make("b", "", seat.name),
      botMark(seat),
      partnerMark(seat),
      make("span", "", seat.total),
    );
  const ranked = [...seats].sort((a, b) => Number(a.total) - Number(b.total));
  const head = make("header", "", make("h2", "", title), make("span", "", news));
  return make("section", "result", head, make("ol", "", ...ranked.map(row)));
}
