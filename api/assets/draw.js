// Verifies a draw by recomputing it from its published figures and list. It trusts no result from the server.
const form = /** @type {HTMLFormElement} */ (document.getElementById("check"));
const ranked = /** @type {HTMLElement} */ (document.getElementById("ranked"));
// The number of hashes to compute at a time, so that the page stays responsive with a million entries.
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

const QUICKNET = {
  key:
    "83cf0f2896adee7eb8b5f01fcad3912212c437e0073e911fb90022d3e760183c8c4b450b6a0a6c3ac6a5776a2d1064510d1fec758c921cc2" +
    "2b0e17e63aaf4bcb5ed66304de9cf809bd274ca73bab4af5a6e9c76a4bc09e76eae8991ef5ece45a",
  firstRoundAt: 1_692_803_367_000,
  period: 3000,
};
const BEACON_DELAY_MS = 10_000;

/**
 * Checks that the public value is the signature of the round that follows the start. With a free choice among rounds, a
 * shop could pick the result.
 * @type {(draw: Record<string, string>) => Promise<string[]>}
 */
async function checkBeacon({ starts_at, closed_at, beacon_round, beacon_public_key, public_value }) {
  const periods = Math.ceil((Date.parse(starts_at) + BEACON_DELAY_MS - QUICKNET.firstRoundAt) / QUICKNET.period);
  const round = Math.max(periods, 0) + 1;
  const message = bytes(await sha256(bytes(round.toString(16).padStart(16, "0"))));
  /** @type {(signature: Uint8Array, message: Uint8Array, key: Uint8Array) => boolean} */
  const verify = Reflect.get(globalThis, "verifyBls");
  const isSigned = /^[0-9a-f]{96}$/.test(public_value) && verify(bytes(public_value), message, bytes(beacon_public_key));
  if (!isSigned || Number(beacon_round) !== round) return ["unsigned"];
  const isLate = Date.parse(closed_at) >= QUICKNET.firstRoundAt + periods * QUICKNET.period;
  return [beacon_public_key === QUICKNET.key ? "signed" : "other-key", ...(isLate ? ["closed-late"] : [])];
}

const ENTRY_ID = /^[0-7][0-9A-HJKMNP-TV-Z]{25}$/;

/** @type {(entry: string, ids: string[], seed: Uint8Array) => Promise<number>} */
async function rankOf(entry, ids, seed) {
  const own = await sha256(seed, utf8(entry));
  let rank = 1;
  for (let first = 0; first < ids.length; first += CHUNK) {
    const lots = await Promise.all(ids.slice(first, first + CHUNK).map((id) => sha256(seed, utf8(id))));
    rank += lots.filter((lot) => lot < own).length;
  }
  return rank;
}

/**
 * Returns verdicts only about what has been checked. A field that was left empty is not checked.
 * @type {(given: { entry: string, rank: string, commitment: string }) => Promise<{ verdicts: string[], rank?: number }>}
 */
async function check(given) {
  const [draw, list] = [JSON.parse(await read(`${form.dataset.draw}`)), await read(`${form.dataset.draw}/entries`)];
  const [value, ids] = [draw.public_value ?? "", list.split("\n").slice(0, -1)];
  const seed = await sha256(bytes(draw.secret), bytes(draw.entries_hash), utf8(value));
  const agrees = (await sha256(bytes(draw.secret))) === draw.commitment && (await sha256(utf8(list))) === draw.entries_hash;
  // The ids must be strictly ascending, because a duplicate id would worsen the ranks of other entries.
  const isInOrder = ids.every((id, index) => ENTRY_ID.test(id) && (index === 0 || ids[index - 1] < id));
  if (!agrees || !isInOrder || ids.length !== draw.entries || seed !== draw.seed) return { verdicts: ["wrong"] };
  if (given.commitment && given.commitment !== draw.commitment) return { verdicts: ["other-commitment"] };

  // An empty list is drawn without waiting for the beacon.
  const beacon = draw.beacon_round && ids.length > 0 ? await checkBeacon(draw) : [];
  if (beacon.includes("unsigned")) return { verdicts: beacon };
  const verdicts = [/^[0-9a-z]*$/.test(value) ? "right" : "odd-value", ...beacon];
  if (!given.entry) return { verdicts };
  if (!ids.includes(given.entry)) return { verdicts: [...verdicts, ENTRY_ID.test(given.entry) ? "unlisted" : "no-id"] };
  const rank = await rankOf(given.entry, ids, bytes(seed));
  const compared = given.rank ? [Number(given.rank) === rank ? "same-rank" : "other-rank"] : [];
  return { verdicts: [...verdicts, "ranked", ...compared], rank };
}

/** @type {(found: { verdicts: string[], rank?: number }) => void} */
function show({ verdicts, rank }) {
  for (const line of form.querySelectorAll("[role=status] p")) line.toggleAttribute("hidden", !verdicts.includes(line.id));
  /** @type {HTMLElement} */ (ranked.lastElementChild).textContent = rank?.toLocaleString(document.documentElement.lang) ?? "";
}

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  show({ verdicts: ["checking"] });
  const typed = (/** @type {string} */ name) => String(new FormData(form).get(name)).trim();
  const given = { entry: typed("entry").toUpperCase(), rank: typed("rank").replace(/\D/g, ""), commitment: typed("commitment").toLowerCase() };
  // The check can fail, for example because a browser offers no SHA-256 without HTTPS.
  show(await check(given).catch(() => ({ verdicts: ["cannot-check"] })));
});
