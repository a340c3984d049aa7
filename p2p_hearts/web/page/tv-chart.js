// The night's chart on the television: everybody's points, round by round.

import { shape } from "./dom.js";

/** @import { ChartLine } from "./views.d.ts" */

const COLOURS = ["#ffd166", "#7fd4ff", "#ff9f6e", "#8ce8a8", "#f5a3dd", "#b9b0ff"];
// The plot, within a picture that has room for the names on its right.
const [WIDTH, HEIGHT, LEFT, RIGHT, TOP, BOTTOM] = [640, 560, 54, 420, 64, 505];
const LABEL_HEIGHT = 30;
const LABEL_LETTERS = 10;
const MOST_TICKS = 8;

/** @param {number[]} heights From the top down. They are moved apart until each label shows. */
function apart(heights) {
  const placed = [...heights];
  for (let index = 1; index < placed.length; index++) {
    placed[index] = Math.max(placed[index], placed[index - 1] + LABEL_HEIGHT);
  }
  return placed.map((y, index) => Math.min(y, BOTTOM - (placed.length - 1 - index) * LABEL_HEIGHT));
}

/** @param {string} name */
function brief(name) {
  const letters = [...name];
  return letters.length > LABEL_LETTERS ? `${letters.slice(0, LABEL_LETTERS - 1).join("")}…` : name;
}

/** @param {ChartLine[]} lines Best first. The leaders have a colour and a name, and the rest are grey. */
export function drawChart(lines) {
  const rounds = lines[0].points.length;
  const most = Math.max(1, ...lines.flatMap((line) => line.points));
  const unit = 50 * Math.ceil(most / 50 / 6);
  const ceiling = Math.ceil(most / unit) * unit;
  const x = (/** @type {number} */ round) => LEFT + ((RIGHT - LEFT) * round) / rounds;
  const y = (/** @type {number} */ points) => BOTTOM - ((BOTTOM - TOP) * points) / ceiling;
  const axes = [shape("text", { x: 8, y: 28, class: "caption" }, "Points, round by round")];
  for (let points = 0; points <= ceiling; points += unit) {
    axes.push(shape("line", { x1: LEFT, x2: RIGHT, y1: y(points), y2: y(points) }));
    axes.push(shape("text", { x: LEFT - 10, y: y(points) + 6, "text-anchor": "end" }, `${points}`));
  }
  for (let round = rounds; round > 0; round -= Math.ceil(rounds / MOST_TICKS)) {
    axes.push(shape("text", { x: x(round), y: BOTTOM + 32, "text-anchor": "middle" }, `${round}`));
  }
  const labels = apart(lines.slice(0, COLOURS.length).map(({ points }) => y(points[rounds - 1])));
  const drawn = lines.map(({ name, points }, place) => {
    const path = [0, ...points].map((each, round) => `${x(round)},${y(each)}`).join(" ");
    const line = shape("polyline", { points: path });
    if (place >= COLOURS.length) return line;
    const dots = points.map((each, index) =>
      shape("circle", { cx: x(index + 1), cy: y(each), r: 6 })
    );
    const label = `${points[rounds - 1]} ${brief(name)}`;
    const text = shape("text", { x: RIGHT + 16, y: labels[place] + 8 }, label);
    return shape("g", { color: COLOURS[place] }, line, ...dots, text);
  });
  const picture = {
    viewBox: `0 0 ${WIDTH} ${HEIGHT}`,
    role: "img",
    "aria-label": "Points by round",
  };
  return shape("svg", picture, ...axes, ...drawn.reverse());
}
