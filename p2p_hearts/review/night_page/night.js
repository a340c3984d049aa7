// The page is whole without this. It adds the replays, and picks out one line of a chart.
"use strict";

const byId = (id) => document.getElementById(id);

// DEFLATE with its fixed codes only (RFC 1951, 3.2.6). An iPhone has a decoder from iOS 16.4 on.
function unpack(piece) {
  const [input, output] = [atob(piece), []];
  let place = 0; // in bits
  const bit = () => (input.charCodeAt(place >> 3) >> (place++ & 7)) & 1;
  const number = (bits) => (bits ? bit() | (number(bits - 1) << 1) : 0);
  const code = (bits, start = 0) => (bits ? code(bits - 1, (start << 1) | bit()) : start);
  const symbol = () => {
    const seven = code(7);
    if (seven < 24) return seven + 256;
    const eight = code(1, seven);
    return eight < 192 ? eight - 48 : eight < 200 ? eight + 88 : code(1, eight) - 256;
  };
  // Lengths and distances come in groups of codes, each group with one more extra bit.
  const span = (index, group) => {
    const extra = Math.floor(index / group) - 1;
    return extra < 1 ? index : ((group + (index % group)) << extra) + number(extra);
  };
  for (let isLast = 0; !isLast; ) {
    isLast = bit();
    if (number(2) === 0) {
      place = (place + 7) & ~7;
      for (let left = number(32) & 0xffff; left; left--) output.push(number(8));
      continue;
    }
    for (let next = symbol(); next !== 256; next = symbol()) {
      if (next < 256) {
        output.push(next);
        continue;
      }
      const length = next === 285 ? 258 : 3 + span(next - 257, 4);
      const distance = 1 + span(code(5), 2);
      for (let left = length; left; left--) output.push(output[output.length - distance]);
    }
  }
  return new TextDecoder().decode(new Uint8Array(output));
}

function watch({ game, label, place }) {
  byId("viewing").textContent = label;
  byId("viewer").showModal();
  const { pieces, games } = JSON.parse(byId("replays").textContent);
  const texts = games[game].map((number) => unpack(pieces[number]));
  const frame = document.createElement("iframe");
  Object.assign(frame, { title: label, name: place, srcdoc: texts.join("") });
  byId("stage").replaceChildren(frame);
  frame.focus();
}

function pickOut(chart, line) {
  const was = chart.querySelector(".picked");
  was?.classList.remove("picked");
  chart.classList.toggle("picking", Boolean(line) && line !== was);
  if (line && line !== was) {
    line.classList.add("picked");
    chart.append(line);
  }
}

for (const button of document.querySelectorAll("[data-game]")) {
  button.onclick = () => watch(button.dataset);
}
for (const chart of document.querySelectorAll(".chart")) {
  chart.onclick = (event) => pickOut(chart, event.target.closest("g"));
}
byId("back").onclick = () => byId("viewer").close();
byId("viewer").onclose = () => byId("stage").replaceChildren();
document.body.classList.add("live");
