// Sound and vibration, and the few choices that this browser remembers.

/** @type {Record<string, {notes: number[], buzz: number[]}>} Hertz, and milliseconds on and off. */
const SIGNALS = {
  turn: { notes: [660, 880], buzz: [60] },
  won: { notes: [523, 659, 784, 1047], buzz: [80, 60, 160] },
  moon: { notes: [262, 392, 523, 659, 784, 1047, 1319, 1568], buzz: [60, 60, 60, 60, 400] },
};
const NOTE_S = 0.11;

/** @type {AudioContext | undefined} */
let audio;
/** @type {Map<string, string>} What the browser would not store, being full or forbidden to. */
const memory = new Map();

/** @param {string} key */
export function recall(key) {
  try {
    return memory.get(key) ?? localStorage.getItem(key) ?? "";
  } catch {
    return "";
  }
}

/** @type {(key: string, value: string) => void} */
export function remember(key, value) {
  try {
    localStorage.setItem(key, value);
    memory.delete(key);
  } catch {
    memory.set(key, value);
  }
}

/** @param {"turn" | "won" | "moon"} name */
export function signal(name) {
  if (!audio) return;
  const { notes, buzz } = SIGNALS[name];
  if (recall("buzz") !== "off") navigator.vibrate?.(buzz);
  if (recall("sound") === "off") return;
  for (const [index, frequency] of notes.entries()) {
    const at = audio.currentTime + index * NOTE_S;
    const tone = new OscillatorNode(audio, { frequency, type: "triangle" });
    const volume = new GainNode(audio);
    volume.gain.setValueAtTime(0.16, at).exponentialRampToValueAtTime(0.001, at + 0.45);
    tone.connect(volume).connect(audio.destination);
    tone.start(at);
    tone.stop(at + 0.45);
  }
}

const darkness = matchMedia("(prefers-color-scheme: dark)");

export function applyLook() {
  const { dataset } = document.documentElement;
  dataset.theme = recall("theme") || (darkness.matches ? "dark" : "light");
  dataset.colours = recall("colours");
}

darkness.addEventListener("change", applyLook);
// Browsers allow neither sound nor vibration before a touch, and silence a page that has slept.
addEventListener("click", () => {
  audio ??= new AudioContext();
  audio.resume();
});
