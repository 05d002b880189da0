// Repeats a draw from its published figures and list. It takes no result from the server.
const form = /** @type {HTMLFormElement} */ (document.getElementById("check"));
const ranked = /** @type {HTMLElement} */ (document.getElementById("ranked"));
// Hashes that are asked for at a time, so that a million entries leave the page alive.
const CHUNK = 2000;

/** @type {(text: string) => Uint8Array} */
const utf8 = (text) => new TextEncoder().encode(text);
/** @type {(digits: string) => Uint8Array} */
const bytes = (digits) => Uint8Array.from(digits.match(/../g) ?? [], (pair) => parseInt(pair, 16));

/** @type {(...parts: Uint8Array[]) => Promise<string>} */
async function sha256(...parts) {
  const joined = new Uint8Array(parts.reduce((length, part) => length + part.length, 0));
  parts.reduce((start, part) => (joined.set(part, start), start + part.length), 0);
  const hash = new Uint8Array(await crypto.subtle.digest("SHA-256", joined));
  return hash.reduce((digits, byte) => digits + byte.toString(16).padStart(2, "0"), "");
}

/** @type {(url: string) => Promise<string>} */
async function read(url) {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url} answered ${response.status}`);
  return response.text();
}

/** @type {(entry: string) => Promise<{ verdicts: string[], rank?: number }>} */
async function check(entry) {
  const [draw, list] = [JSON.parse(await read(`${form.dataset.draw}`)), await read(`${form.dataset.draw}/entries`)];
  const seed = await sha256(bytes(draw.secret), bytes(draw.entries_hash), utf8(draw.public_value ?? ""));
  const agrees = (await sha256(bytes(draw.secret))) === draw.commitment && (await sha256(utf8(list))) === draw.entries_hash;
  if (!agrees || seed !== draw.seed) return { verdicts: ["wrong"] };

  const ids = list.split("\n").slice(0, -1);
  if (!ids.includes(entry)) return { verdicts: entry ? ["right", "unlisted"] : ["right"] };
  const start = bytes(seed);
  const own = await sha256(start, utf8(entry));
  let rank = 1;
  for (let first = 0; first < ids.length; first += CHUNK) {
    const lots = await Promise.all(ids.slice(first, first + CHUNK).map((id) => sha256(start, utf8(id))));
    rank += lots.filter((lot) => lot < own).length;
  }
  return { verdicts: ["right", "ranked"], rank };
}

/** @type {(found: { verdicts: string[], rank?: number }) => void} */
function show({ verdicts, rank }) {
  for (const line of form.querySelectorAll("[role=status] p")) line.toggleAttribute("hidden", !verdicts.includes(line.id));
  /** @type {HTMLElement} */ (ranked.lastElementChild).textContent = rank?.toLocaleString(document.documentElement.lang) ?? "";
}

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  show({ verdicts: ["checking"] });
  // Without HTTPS a browser has no SHA-256.
  const entry = String(new FormData(form).get("entry")).trim().toUpperCase();
  show(await check(entry).catch(() => ({ verdicts: ["cannot-check"] })));
});
