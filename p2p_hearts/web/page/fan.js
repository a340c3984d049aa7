// Where each card of a hand lies. On a narrow screen a long hand is two fans, one behind the other.

const LEAST_STEP_PX = 30; // of a card that shows from under the next; less is hard to hit

/**
 * The first card of the front row: at the change of suit that is nearest to the middle.
 * @param {string[]} cards
 */
function breakAt(cards) {
  const half = Math.floor(cards.length / 2);
  return [half, half + 1, half - 1].find((at) => cards[at][1] !== cards[at - 1][1]) ?? half;
}

/**
 * @param {string[]} cards
 * @param {HTMLElement} hand
 * @returns {{x: string, y: string, turn: string}[]} From the middle of the hand's lower edge.
 */
export function spread(cards, hand) {
  const width = hand.querySelector("button")?.offsetWidth ?? 0;
  const room = hand.clientWidth - 1.45 * width;
  const tall = hand.clientHeight > 1.9 * width;
  const doubled = tall && cards.length > 3 && room / (cards.length - 1) < LEAST_STEP_PX;
  const behind = doubled ? breakAt(cards) : 0;
  const rise = doubled ? -0.1 : tall ? 0.4 : 0;
  return cards.map((_, index) => {
    const back = index < behind;
    const count = back ? behind : cards.length - behind;
    const step = Math.min(0.62 * width, room / Math.max(1, count - 1));
    const x = (index - (back ? 0 : behind) - (count - 1) / 2) * step;
    const radius = Math.max(2.4 * room, 9 * width);
    const y = (x * x) / (2 * radius) - (back ? 0.72 : rise) * width;
    return { x: `${x}px`, y: `${y}px`, turn: `${x / radius}rad` };
  });
}
