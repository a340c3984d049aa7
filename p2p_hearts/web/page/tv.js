// The television. It holds no seat and is sent no hand. Nobody scrolls it, so all is sized to fit.

import { invitation, lettersOf } from "./address.js";
import { drawAddress, drawBlock, drawLines } from "./blocks.js";
import { byId, dialog, fill, make, vary } from "./dom.js";
import { drawAvatar, drawSky, drawStep } from "./figures.js";
import "./files.js";
import { connect } from "./link.js";
import { drawChart } from "./tv-chart.js";
import { drawResult, drawTable } from "./tv-tables.js";

/** @import { Board } from "./views.d.ts" */

const GAP_REM = 0.8; // between tiles, as in tv.css
const [NARROW_EMS, WIDE_EMS, TALL_EMS] = [22, 27, 24.5]; // tables with layouts of their own
const SHRINKING = [1, 0.9, 0.8, 0.72, 0.65, 0.58, 0.52, 0.46, 0.4];

/** @param {Board["people"][0]} person */
function drawPerson({ name, state, is_in, awaited }) {
  const about = make("span", "", make("b", "", name), make("small", "", state));
  return make("li", is_in ? "in" : awaited ? "awaited" : "out", drawAvatar(name), about);
}

/** @param {Board["standings"][0]} row */
const drawRank = ({ rank, name, points }) =>
  make(
    "li",
    `rank-${rank}`,
    make("i", "", `${rank}`),
    make("b", "", name),
    make("span", "", points),
  );

/** @param {Board["honours"][0]} honour */
const drawHonour = ([title, names, text]) =>
  make("li", "", make("h3", "", title), make("b", "", names), make("small", "", text));

/**
 * Chooses the number of columns that lets the tiles be largest, and the type size that goes with it.
 * The style sheet gives a tile's least --wide and --high in ems, and what each --row in it adds.
 * @param {HTMLElement} area
 */
function tile(area) {
  const [count, style] = [area.children.length, getComputedStyle(area)];
  const ems = (/** @type {string} */ name) => Number(style.getPropertyValue(`--${name}`));
  const [wide, high] = [ems("wide"), ems("high") + ems("row") * ems("seats")];
  const gap = GAP_REM * parseFloat(getComputedStyle(document.documentElement).fontSize);
  const layouts = Array.from({ length: count }, (_, index) => {
    const [columns, rows] = [index + 1, Math.ceil(count / (index + 1))];
    const width = (area.clientWidth + gap) / columns - gap;
    const height = (area.clientHeight + gap) / rows - gap;
    return { columns, rows, width, height, em: Math.min(width / wide, height / high) };
  });
  const [best] = layouts.sort((a, b) => b.em - a.em);
  if (!best) return;
  vary(area, { columns: best.columns, rows: best.rows, em: `${best.em}px` });
  area.classList.toggle("wide", best.width >= WIDE_EMS * best.em);
  area.classList.toggle("tall", best.height >= TALL_EMS * best.em);
  area.classList.toggle("narrow", best.width < NARROW_EMS * best.em);
}

/** @param {HTMLElement} area */
function shrink(area) {
  SHRINKING.find((scale) => vary(area, { scale }).scrollHeight <= area.clientHeight);
}

function fit() {
  for (const id of ["rules", "standings", "season"]) shrink(byId(id));
  for (const id of ["people", "tables", "honours"]) tile(byId(id));
}

/** @type {(id: string, children: (Element | string)[]) => void} An empty part takes no room. */
function showPart(id, children) {
  fill(byId(id), ...children);
  byId(id).hidden = children.length === 0;
}

/** @param {Board} board */
function showBoard(board) {
  document.body.className = board.scene;
  fill(byId("title"), board.title);
  fill(byId("status"), board.status);
  showPart("warnings", drawLines(board.warnings));
  showPart("people", board.people.map(drawPerson));
  showPart("tables", board.tables.map(board.scene === "between" ? drawResult : drawTable));
  vary(byId("tables"), { seats: Math.max(0, ...board.tables.map(({ seats }) => seats.length)) });
  showPart("rules", drawLines(board.rules));
  showPart("standings", board.standings.map(drawRank));
  showPart("season", board.season.map(drawRank));
  fill(byId("season-title"), board.season_title);
  showPart("podium", board.podium.map(drawStep));
  showPart("chart", board.chart.length > 0 ? [drawChart(board.chart)] : []);
  showPart("honours", board.honours.map(drawHonour));
  showPart("confetti", board.podium.length > 0 ? [drawSky()] : []);
  showPart("games-list", board.games.map(drawBlock));
  byId("finale").hidden = board.podium.length === 0;
  byId("ranking").hidden = board.standings.length === 0;
  byId("club").hidden = board.season.length === 0;
  byId("invitation").hidden = board.podium.length > 0;
  byId("open-games").hidden = board.games.length === 0;
}

addEventListener("resize", fit);
byId("open-games").onclick = () => dialog("games").showModal();
byId("close-games").onclick = () => dialog("games").close();
connect(
  () => ({ type: "board" }),
  ({ board, url, qr, code }) => {
    if (board) showBoard(board);
    if (qr) byId("qr").setAttribute("src", qr);
    if (url) fill(byId("url"), ...drawAddress(url));
    // A television has no token with which to come back under a retired invitation.
    if (url && lettersOf(url) !== invitation) location.hash = lettersOf(url);
    if (code) fill(byId("code"), code);
    if (code) byId("laptops").hidden = false;
    if (board || url || code) fit();
  },
);
