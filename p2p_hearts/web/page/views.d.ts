// What the lender sends to a page; p2p_hearts/web/views/ makes it. A message holds only the parts
// of `State` that have changed. Seats are counted from the viewer's own, which is place 0.

/** A button. Pressing it sends `id` back, and the lender acts only if it is still on offer. */
export interface Offer {
  id: string;
  label: string;
  first: boolean;
  warning: string;
}
export interface Link {
  label: string;
  href: string;
}
export interface Clock {
  total: number;
  left: number;
  running: boolean;
}

export interface Seat {
  name: string;
  note: string;
  bot: boolean;
  dim: boolean;
  awaited: boolean;
  total: number;
  taken: number;
  trophies: string[];
}
export interface Laid {
  place: number;
  name: string;
  card: string;
  high: boolean;
}
export interface Held {
  card: string;
  refusal: string;
  received: boolean;
}
/** Choose `count` cards. With `targets`, the order matters: one card goes to each. */
export interface Ask {
  coached: boolean;
  number: number;
  count: number;
  verb: string;
  targets: string[];
}

export interface Table {
  seats: Seat[];
  trick: Laid[];
  taker: number | null;
  last: Laid[];
  middle: string;
  hand: Held[];
  ask: Ask | null;
  prompt: string;
  urgent: boolean;
  offers: Offer[];
}

/** Rows of text under headings; `marked` rows or columns stand out. */
export interface Grid {
  head: string[];
  notes: string[];
  rows: string[][];
  foot: string[];
  marked: number[];
}
export interface Sheet {
  open: boolean;
  title: string;
  moon: boolean;
  won: boolean;
  cheer: boolean;
  lines: string[];
  grid: Grid;
  tricks: Laid[][];
  offers: Offer[];
  links: Link[];
}

export interface Row {
  name: string;
  note: string;
  value: string;
  marked: boolean;
  links: Link[];
  card: string;
}
export interface Block {
  title: string;
  lines: string[];
  rows: Row[];
  offers: Offer[];
}
export interface PodiumStep {
  rank: number;
  place: string;
  names: string[];
  points: string;
}
export interface Room {
  podium?: PodiumStep[];
  title: string;
  lines: string[];
  blocks: Block[];
  offers: Offer[];
}
export interface Remark {
  number: number;
  name: string;
  text: string;
  own: boolean;
}

/** Of a file that the page asked for. `data` is in base 64. */
export interface Piece {
  name: string;
  start: number;
  size: number;
  checksum: number;
  data: string;
  trouble?: string;
}

/** What a television shows; p2p_hearts/present/board.py says what each part means. */
export interface BoardSeat {
  name: string;
  bot: boolean;
  total: string;
  taken: string;
  card: string;
  high: boolean;
  queen: boolean;
  won: boolean;
  partner: string;
}
export interface BoardTable {
  title: string;
  progress: string;
  news: string;
  moon: boolean;
  over: boolean;
  seats: BoardSeat[];
}
export interface ChartLine {
  name: string;
  points: number[];
}
export interface Board {
  scene: "gathering" | "seating" | "playing" | "between" | "podium";
  title: string;
  status: string;
  warnings: string[];
  tables: BoardTable[];
  people: { name: string; state: string; is_in: boolean; awaited: boolean }[];
  rules: string[];
  standings: { rank: number; name: string; points: string }[];
  season_title: string;
  season: Board["standings"];
  podium: PodiumStep[];
  honours: [string, string, string][];
  chart: ChartLine[];
  games: Block[];
}

/** `own` is whom this browser can prove that it is; any of `names` needs the lender's word. */
export interface Door {
  carried: string;
  lender: string;
  refusal: string;
  tries: number;
  own: string;
  names: string[];
  claim: { name: string; number: number } | null;
}

/** A file to hold. It is fetched again if its `stamp` changes. */
export interface Keepsake {
  name: string;
  label: string;
  stamp: number;
}
export interface Keepsakes {
  edition: number;
  files: Keepsake[];
  podium: Room | null;
}

export interface State {
  board?: Board;
  door?: Door | null;
  /** The next round awaits this guest, or this one has begun without them. */
  call?: { text: string; offers: Offer[] } | null;
  keepsakes?: Keepsakes | null;
  token?: string;
  heading?: [string, string];
  carried?: string;
  room?: Room | null;
  table?: Table | null;
  clock?: Clock | null;
  sheet?: Sheet | null;
  proved?: string;
  question?: { lines: string[]; offers: Offer[] } | null;
  hint?: { question: number; cards: string[] } | null;
  talk?: Remark[];
  menu?: Offer[];
  name?: string | null;
  rules?: Block[];
  help?: Block[];
  links?: Link[];
  url?: string;
  code?: string;
  /** Another tab has taken the seat; or the page has no seat, and its invitation is retired. */
  dismissed?: "displaced" | "retired";
  /** What the lender says as it closes. */
  closed?: string;
  qr?: string;
  version?: string;
  /** The number of the last message that the lender has had from this page. */
  heard?: number;
  piece?: Piece;
}

export type Message =
  | { type: "hello"; token: string; page: string }
  | { type: "fetch"; name: string; start: number }
  | { type: "join" | "claim" | "rename"; name: string }
  | { type: "kept"; edition: number }
  | { type: "press"; id: string }
  | { type: "answer" | "why"; question: number; cards: string[] }
  | { type: "say"; text: string }
  | { type: "board" | "here" };
