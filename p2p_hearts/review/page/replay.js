// Draws the frames that the program worked out. Text reaches the page only as text nodes.
"use strict";

const byId = (id) => document.getElementById(id);
const hands = JSON.parse(byId("hands").textContent);
const SUITS = { C: "♣ clubs", D: "♦ diamonds", S: "♠ spades", H: "♥ hearts" };
const RANKS = "23456789TJQKA";
const DASHES = ["none", "8 4", "2 3", "10 3 2 3", "14 4", "4 4"];
// How long a frame stays while the page plays itself.
const STAY_MS = { card: 700, trick: 1500, reading: 5000 };
// Safari throws if a page rewrites its address more than 100 times in 30 seconds.
const ADDRESS_AFTER_MS = 400;
const SWIPE_PX = 40;
const MOST_COSTLIEST = 5;
// Every choice of a person's that the coach judged, in the order of play, and those that cost most.
const judged = hands.flatMap((each, hand) => each.marks.map((mark) => readMark(mark, hand)));
const marks = judged.filter((mark) => mark.mistake);
const costOf = (mark) => mark.choices[mark.chosen].cost;
// As the program's sentences round it: 2.25 is 2.2, where `toFixed` alone gives 2.3.
const tenths = (cost) => (cost % 1 === 0.25 ? cost - 0.01 : cost).toFixed(1);
let hand = 0;
let step = 0;
let studied = null; // the judged choice on show, and `asked`, the place of the one asked about
let asked = null;
let trial = null; // the frames of the hand, if another card is being tried
const framesOf = (index) => (trial && index === hand ? trial : hands[index].frames);
const pretty = (name) => `${name[0].replace("T", "10")}${SUITS[name[1]][0]}\ufe0e`;
let timer = null; // set while the page plays itself
let addressTimer = 0;

// A brief mark's choices have only their cards and cost.
function readMark([step, seat, chosen, rows, mistake, plan], hand) {
  const choices = rows.map(([cards, cost, error, verdict, hindsight, line]) => {
    return { cards: cards.split(" "), cost, error, verdict, hindsight, line };
  });
  return { hand, step, seat, trick: hands[hand].frames[step].number, chosen, choices, mistake, plan };
}

function make(tag, className, ...children) {
  const element = document.createElement(tag);
  element.className = className;
  element.append(...children);
  return element;
}

function shape(tag, attributes, ...children) {
  const element = document.createElementNS(byId("chart").namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

function card(name, lit) {
  const [symbol, word] = SUITS[name[1]].split(" ");
  const sign = `${symbol}\ufe0e`; // or a phone would draw an emoji
  const rank = name[0].replace("T", "10");
  const corner = [make("span", rank === "10" ? "ten" : "", rank), make("span", "", sign)];
  const element = make("div", "card", ...corner, make("span", "pip", sign));
  element.classList.toggle("red", "DH".includes(name[1]));
  element.classList.toggle("lit", lit);
  element.dataset.card = name;
  element.setAttribute("role", "img");
  element.setAttribute("aria-label", `${rank} of ${word}${lit ? ", marked" : ""}`);
  return element;
}

function drawSeat(frame, name, seat) {
  const place = (each) => Object.keys(SUITS).indexOf(each[1]) * 13 + RANKS.indexOf(each[0]);
  const cards = frame.cards[seat].split(" ").filter(Boolean).sort((a, b) => place(a) - place(b));
  const taken = frame.taken[seat];
  const points = make("span", "points", taken < 0 ? `${taken}` : `+${taken}`);
  const total = make("span", "", `total ${frame.totals[seat]}`);
  const fan = cards.map((each) => make("div", "", card(each, frame.lit.includes(each))));
  const element = make(
    "div",
    frame.trick.at(-1)?.[0] === seat ? "seat mover" : "seat",
    make("div", "plate", make("b", "", name), points, total),
    make("div", "fan", ...fan),
  );
  element.style.setProperty("--area", `s${seat}`);
  return element;
}

function drawSpot(frame, name, seat) {
  const spot = make("div", "spot", make("b", "", name));
  const angle = (2 * Math.PI * seat) / frame.cards.length;
  spot.style.setProperty("--x", -Math.sin(angle).toFixed(3));
  spot.style.setProperty("--y", Math.cos(angle).toFixed(3));
  const turn = frame.trick.findIndex((play) => play[0] === seat);
  if (turn >= 0) {
    const played = card(frame.trick[turn][1], frame.high === seat);
    played.classList.toggle("fresh", turn === frame.trick.length - 1);
    spot.append(played, turn === 0 ? make("small", "", "led") : "");
  }
  return spot;
}

function visit(mark) {
  trial = null;
  go(mark.hand, mark.step, mark);
  byId("replay").scrollIntoView({ block: "nearest" });
}

function markButton(mark, place) {
  const when = `${place}${mark.trick ? `Trick ${mark.trick}` : "The pass"}. `;
  const button = make("button", "", make("b", "", when), mark.mistake);
  button.onclick = () => visit(mark);
  return button;
}

// One person's row of bars: the pass, and then each trick.
function lossChart(own, tricks, worst) {
  const bars = Array.from({ length: tricks + 1 }, (_, trick) => {
    const mark = own.find((each) => each.trick === trick);
    const bar = make("i", mark?.mistake ? "mistake" : "");
    const button = make("button", "", bar, trick ? `${trick}` : "P");
    button.disabled = !mark;
    if (mark) {
      bar.style.height = `${2 + (38 * costOf(mark)) / worst}px`;
      button.title = `${trick ? `Trick ${trick}` : "The pass"}: ${tenths(costOf(mark))}`;
      button.setAttribute("aria-label", button.title);
      button.onclick = () => visit(mark);
    }
    return button;
  });
  const lost = own.reduce((sum, mark) => sum + costOf(mark), 0).toFixed(1);
  const name = hands[hand].names[own[0].seat];
  return [make("b", "", `${name} lost ${lost} points`), make("div", "bars", ...bars)];
}

function drawMarks() {
  const here = judged.filter((mark) => mark.hand === hand);
  const worst = Math.max(4, ...here.map(costOf));
  const tricks = hands[hand].frames.at(-1).number;
  const people = hands[hand].names.map((_, seat) => here.filter((mark) => mark.seat === seat));
  const charts = people.flatMap((own) => (own.length ? lossChart(own, tricks, worst) : []));
  byId("losses").replaceChildren(...charts);
  const mistakes = here.filter((mark) => mark.mistake);
  byId("mark-list").replaceChildren(...mistakes.map((mark) => markButton(mark, "")));
  byId("marks").hidden = !here.length;
  byId("marks").dataset.hand = hand;
}

function drawCostliest() {
  const worst = [...marks].sort((a, b) => costOf(b) - costOf(a)).slice(0, MOST_COSTLIEST);
  const buttons = worst.map((mark) => markButton(mark, `Hand ${hands[mark.hand].number}. `));
  byId("costliest-list").append(...buttons);
  byId("costliest").hidden = hands.length === 1 || !worst.length;
}

// The frames of the hand, had these cards been played from the studied choice on.
function framesAfter(line) {
  const { names, values, frames } = hands[hand];
  const shown = frames.slice(0, studied.step);
  let seat = studied.seat;
  for (const name of line) {
    const last = shown.at(-1);
    const trick = [...(last.rest ? [] : last.trick), [seat, name]];
    const power = ([, each]) => (each[1] === trick[0][1][1] ? RANKS.indexOf(each[0]) : -1);
    const [high] = trick.reduce((best, play) => (power(play) > power(best) ? play : best));
    const rest = trick.length === names.length;
    const points = rest ? trick.reduce((sum, [, each]) => sum + (values[each] ?? 0), 0) : 0;
    const ending = rest ? ` ${names[high]} takes the trick.` : "";
    shown.push({
      ...last,
      caption: `${names[seat]} would play the ${pretty(name)}.${ending}`,
      cards: last.cards.map((held) => held.replace(name, "")),
      lit: [],
      number: last.number + (last.rest ? 1 : 0),
      taken: last.taken.map((taken, each) => taken + (each === high ? points : 0)),
      trick,
      high,
      rest,
    });
    seat = rest ? high : (seat + 1) % names.length;
  }
  const [tried, real] = [shown, frames].map((each) => each.at(-1).taken[studied.seat]);
  shown.at(-1).caption += ` ${names[studied.seat]} takes ${tried} this way, and took ${real}.`;
  return shown;
}

// Says why a choice costs what it does. A card that was not played is then played out.
function ask(place) {
  const { line } = studied.choices[place];
  trial = line && place !== studied.chosen ? framesAfter(line.split(" ")) : null;
  go(hand, studied.step, studied, place);
  if (trial) play();
}

function backToTheGame() {
  if (trial) visit(studied);
}

function costButton(choice, place) {
  const costs = choice.verdict ? [choice.cost, choice.hindsight] : [choice.cost];
  const figures = make("small", "", costs.map(tenths).join(" · "));
  const kind = place === studied.chosen ? "chosen" : "";
  const button = make("button", kind, choice.cards.map(pretty).join(" "), figures);
  button.disabled = !choice.verdict;
  if (button.disabled) return button;
  button.title = `Costs ${choice.cost} ± ${choice.error}, and ${choice.hindsight} in hindsight`;
  button.setAttribute("aria-pressed", place === (asked ?? studied.chosen));
  button.onclick = () => ask(place);
  return button;
}

function drawCosts() {
  const costs = byId("costs");
  const focused = [...costs.children].indexOf(document.activeElement);
  const scrolled = trial || asked !== null ? costs.scrollLeft : 0;
  costs.replaceChildren(...(studied?.choices.map(costButton) ?? []));
  costs.children[focused]?.focus({ preventScroll: true });
  costs.scrollLeft = scrolled;
  const plan = studied?.plan && `${hands[hand].names[studied.seat]}'s plan: ${studied.plan}`;
  const said = asked === null ? studied?.mistake || plan : studied.choices[asked].verdict;
  byId("coach").textContent = said ? `Coach: ${said}` : "";
  byId("real").hidden = !trial;
  byId("mark-on").hidden = Boolean(trial) || !marks.length;
}

function draw() {
  const { names, news } = hands[hand];
  const frames = framesOf(hand);
  const better = studied?.mistake && studied.trick && !trial;
  const frame = better ? { ...frames[step], lit: studied.choices[0].cards } : frames[step];
  const trick = make("div", "", ...names.map((name, seat) => drawSpot(frame, name, seat)));
  trick.id = "trick";
  byId("felt").className = `seats-${names.length}${trial ? " trial" : ""}`;
  byId("felt").replaceChildren(...names.map((name, seat) => drawSeat(frame, name, seat)), trick);
  byId("news").textContent = step === 0 ? news : "";
  byId("caption").textContent = (frame.number ? `Trick ${frame.number}. ` : "") + frame.caption;
  drawCosts();
  byId("hand").selectedIndex = hand;
  Object.assign(byId("step"), { max: frames.length - 1, value: step });
  for (const unit of ["card", "trick"]) {
    byId(`${unit}-back`).disabled = !next([hand, step], -1);
    byId(`${unit}-on`).disabled = !next([hand, step], 1);
  }
  byId("chart").querySelectorAll("rect").forEach((column, index) => {
    column.classList.toggle("now", index === hand);
  });
  if (byId("marks").dataset.hand !== `${hand}`) drawMarks();
}

function drawChart() {
  const totals = [hands[0].frames[0].totals, ...hands.map((each) => each.frames.at(-1).totals)];
  const [least, most] = [Math.min(0, ...totals.flat()), Math.max(10, ...totals.flat())];
  const unit = roundStep((most - least) / 6);
  const [low, high] = [Math.floor(least / unit) * unit, Math.ceil(most / unit) * unit];
  const x = (index) => 34 + (316 * index) / hands.length;
  const y = (total) => 208 - (200 * (total - low)) / (high - low);
  const label = (text, x, y, anchor) => shape("text", { x, y, "text-anchor": anchor }, text);
  const chart = byId("chart");
  for (let total = low; total <= high; total += unit) {
    chart.append(shape("line", { x1: x(0), x2: x(hands.length), y1: y(total), y2: y(total) }));
    chart.append(label(total, 28, y(total) + 4, "end"));
  }
  hands.at(-1).names.forEach((name, seat) => {
    const stroke = (points) => {
      const line = shape("polyline", { points, "stroke-dasharray": DASHES[seat] });
      line.style.color = `var(--seat${seat})`;
      return line;
    };
    chart.append(stroke(totals.map((each, index) => `${x(index)},${y(each[seat])}`).join(" ")));
    const sitters = [...new Set(hands.map((each) => each.names[seat]))].join(", then ");
    const key = shape("svg", {}, stroke("0,5 34,5"));
    byId("legend").append(make("li", "", key, sitters, make("b", "", totals.at(-1)[seat])));
  });
  hands.forEach(({ number }, index) => {
    const size = { x: x(index), y: 8, width: x(1) - x(0), height: 200 };
    const column = shape("rect", size, shape("title", {}, `Hand ${number}`));
    column.onclick = () => go(index, 0);
    chart.append(column);
    if (number % roundStep(hands.length / 14) === 0) {
      chart.append(label(number, x(index + 0.5), 224, "middle"));
    }
  });
}

// The first of 1, 2, 5, 10, 20… that is at least this.
function roundStep(least) {
  const power = 10 ** Math.floor(Math.log10(Math.max(1, least)));
  return power * [1, 2, 5, 10].find((factor) => factor * power >= least);
}

// The place one frame on or back, or null at either end of the game.
function next([hand, step], way) {
  if (hands[hand].frames[step + way]) return [hand, step + way];
  const other = !trial && hands[hand + way];
  return other ? [hand + way, way > 0 ? 0 : other.frames.length - 1] : null;
}

function move(way, wholeTrick) {
  let place = next([hand, step], way);
  while (place && wholeTrick && !hands[place[0]].frames[place[1]].rest) place = next(place, way);
  if (place) go(...place);
}

function toNextMark() {
  const later = marks.find((mark) => mark.hand > hand || (mark.hand === hand && mark.step > step));
  const following = marks.includes(studied) && marks[marks.indexOf(studied) + 1];
  const mark = following || later || marks[0];
  if (mark) visit(mark);
}

function pause() {
  clearTimeout(timer);
  timer = null;
  byId("play").textContent = "Play";
  byId("said").setAttribute("aria-live", "polite");
}

function play() {
  const frames = framesOf(hand);
  const frame = frames[step];
  const toRead = (studied?.mistake && !trial) || !frame.number || frame === frames.at(-1);
  timer = setTimeout(
    () => {
      move(1, false);
      if (next([hand, step], 1)) play();
    },
    STAY_MS[toRead ? "reading" : frame.rest ? "trick" : "card"] / (frame.number ? 1 : 2),
  );
  byId("play").textContent = "Pause";
  byId("said").setAttribute("aria-live", "off"); // a screen reader could not keep up
}

function playOrPause() {
  if (timer) return pause();
  if (!next([hand, step], 1)) go(0, 0);
  play();
}

// A swipe moves a trick. A tap moves a card: back on the left third of the felt, and on elsewhere.
function followFinger(felt) {
  let startX = null;
  felt.onpointerdown = (event) => (startX = event.button === 0 ? event.clientX : null);
  felt.onpointerup = (event) => {
    if (startX === null) return;
    const [dragged, box] = [event.clientX - startX, felt.getBoundingClientRect()];
    startX = null;
    if (Math.abs(dragged) >= SWIPE_PX) move(dragged < 0 ? 1 : -1, true);
    else move(event.clientX < box.left + box.width / 3 ? -1 : 1, false);
  };
}

// The address names the place, so that it can be sent to whoever has the same page.
function go(toHand, toStep, mark = null, place = null) {
  if (!hands[toHand]?.frames[toStep]) return;
  pause();
  if (trial && (toHand !== hand || toStep < studied.step)) trial = null;
  if (mark || !trial) {
    const here = judged.filter((each) => each.hand === toHand && each.step === toStep);
    [studied, asked] = [mark ?? here.sort((a, b) => costOf(b) - costOf(a))[0] ?? null, place];
  }
  [hand, step] = [toHand, toStep];
  draw();
  clearTimeout(addressTimer);
  if (location.protocol === "about:") return; // a page within a page has no address to rewrite
  const address = `#${hands[hand].number}.${trial ? studied.step : step}`;
  addressTimer = setTimeout(() => history.replaceState(null, "", address), ADDRESS_AFTER_MS);
}

function followAddress() {
  const [number, toStep] = location.hash.slice(1).split(".").map(Number);
  go(hands.findIndex((each) => each.number === number), toStep || 0);
}

byId("hand").append(...hands.map((each) => new Option(`Hand ${each.number} · ${each.passing}`)));
byId("hand").onchange = (event) => go(event.target.selectedIndex, 0);
byId("step").oninput = (event) => go(hand, Number(event.target.value));
for (const unit of ["card", "trick"]) {
  byId(`${unit}-back`).onclick = () => move(-1, unit === "trick");
  byId(`${unit}-on`).onclick = () => move(1, unit === "trick");
}
byId("play").onclick = playOrPause;
byId("mark-on").onclick = toNextMark;
byId("real").onclick = backToTheGame;
followFinger(byId("felt"));
document.onkeydown = (event) => {
  const action = {
    ArrowLeft: () => move(-1, event.shiftKey),
    ArrowRight: () => move(1, event.shiftKey),
    "[": () => go(step ? hand : hand - 1, 0),
    "]": () => go(hand + 1, 0),
    c: toNextMark,
    Escape: backToTheGame,
    " ": event.target === document.body && playOrPause, // elsewhere it presses what has the focus
  }[event.key];
  if (action && !event.altKey && !event.ctrlKey && !event.metaKey) {
    event.preventDefault();
    action();
  }
};
window.onhashchange = followAddress;
byId(judged[0]?.choices[0].verdict ? "brief" : "full").hidden = true;
drawChart();
drawCostliest();
studied = judged.find((mark) => mark.hand === 0 && mark.step === 0) ?? null;
draw();
if (location.hash) followAddress();
else if (!matchMedia("(prefers-reduced-motion)").matches) play();
