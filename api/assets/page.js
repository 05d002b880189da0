// Keeps a customer's page current. Every page works without this script. The server escapes all HTML that it inserts.
const outcome = /** @type {HTMLElement} */ (document.getElementById("outcome"));
const offline = /** @type {HTMLElement} */ (document.getElementById("offline"));
const FOLLOW_AFTER_MS = 4000;
// The page polls for changes that have no event: its position, a message, a coupon's use, the resulting order's status.
const POLL_MS = 5000;
// Unless the customer waits for such a change, the interval doubles up to this limit, so that idle pages cost little.
const MAX_POLL_MS = 60_000;
const DAY_SECONDS = 86_400;

let deadline = NaN;
let following = 0;
let retrying = 0;
let polling = 0;
let failures = 0;
let interval = POLL_MS;
/** @type {EventSource | undefined} */
let events;

/** @type {(selector: string, within?: ParentNode) => HTMLElement | null} */
const find = (selector, within = outcome) => within.querySelector(selector);

function shown() {
  deadline = Date.now() + Number(find("[data-seconds]")?.dataset.seconds) * 1000;
  find("[data-copied]")?.removeAttribute("hidden");
  redirectOnce();
  tick();
}

// Redirects to the shop only once. A customer who returns, with the Back button or from a mail, wants to read the page.
function redirectOnce() {
  clearTimeout(following);
  const [url, key] = [find("[data-follow]")?.getAttribute("href"), `sent on ${find("[data-id]")?.dataset.id}`];
  if (!url || document.hidden || localStorage.getItem(key)) return;
  find("[data-following]")?.removeAttribute("hidden");
  following = setTimeout(() => {
    localStorage.setItem(key, "yes");
    location.replace(url);
  }, FOLLOW_AFTER_MS);
}

function tick() {
  const timer = find("[data-seconds]");
  if (!timer || Number.isNaN(deadline)) return;
  const left = Math.max(0, Math.ceil((deadline - Date.now()) / 1000));
  const [hours, minutes, seconds] = [Math.floor(left / 3600), Math.floor(left / 60) % 60, left % 60];
  const two = (/** @type {number} */ number) => String(number).padStart(2, "0");
  if (left < DAY_SECONDS) timer.textContent = `${hours ? `${hours}:${two(minutes)}` : minutes}:${two(seconds)}`;
  // A button that waits for a sale's start is enabled at that start, so that customers do not all reload the page.
  const button = find("[data-opens]");
  button?.toggleAttribute("disabled", left > 0);
  if (left > 0) return;
  deadline = NaN;
  // The countdown keeps its space, so that the button does not move under a waiting finger.
  if (button) timer.parentElement?.style.setProperty("visibility", "hidden");
  else if (find("[data-state]")) reread();
  // The random delay spreads the reloads of a sale's public page.
  else setTimeout(() => location.reload(), 1000 + Math.random() * 2000);
}

/** @param {string} html */
function show(html) {
  offline.hidden = true;
  failures = 0;
  const fresh = new DOMParser().parseFromString(html, "text/html");
  const card = find("[data-state]", fresh);
  // A polled page can arrive after a newer event, so an older version is ignored.
  if (!card || parseInt(card.dataset.state ?? "") < parseInt(find("[data-state]")?.dataset.state ?? "")) return;
  // The card is replaced only if it has changed, because a screen reader would announce it again.
  if (card.dataset.state !== find("[data-state]")?.dataset.state) {
    // An open confirmation for leaving the line stays open, unless the entry's status has changed.
    const isAsking = find("details[open]") && card.dataset.status === find("[data-state]")?.dataset.status;
    find("details", card)?.toggleAttribute("open", Boolean(isAsking));
    outcome.replaceChildren(card);
    document.title = card.dataset.title ?? "";
    interval = POLL_MS;
    shown();
  } else if (find("[data-seconds]", card)) {
    deadline = Date.now() + Number(find("[data-seconds]", card)?.dataset.seconds) * 1000;
    // Only the server has the words for days and hours.
    find("[data-seconds]")?.replaceChildren(find("[data-seconds]", card)?.textContent ?? "");
  }
  if (!find("[data-unfinished]")) events?.close();
  // The retry of a failed poll may have cancelled the stream's retry, because both use the same timer.
  else if (events?.readyState === EventSource.CLOSED) listen();
  schedulePoll();
}

function schedulePoll() {
  clearTimeout(polling);
  if (!find("[data-may-change]") || document.hidden) return;
  const poll = () => {
    if (!find("[data-waits]")) interval = Math.min(interval * 2, MAX_POLL_MS);
    reread();
  };
  polling = setTimeout(poll, interval * (1 + Math.random()));
}

/** @param {() => void} again */
function retryLater(again) {
  offline.hidden = false;
  clearTimeout(retrying);
  // Backoff with jitter, so that many open pages do not keep an overloaded service down.
  retrying = setTimeout(again, Math.min(2000 * 1.5 ** failures++, 15000) * (1 + Math.random()));
}

async function reread() {
  const response = await fetch(location.href).catch(() => undefined);
  if (response?.ok) show(await response.text());
  else if (response?.status === 404) location.reload();
  else retryLater(reread);
}

// A browser allows only six connections to a host, so a hidden or finished page closes its stream.
function listen() {
  events?.close();
  if (document.hidden || !find("[data-unfinished]")) return;
  const stream = (events = new EventSource(`${location.pathname}/events?language=${document.documentElement.lang}`));
  stream.onopen = () => (offline.hidden = true);
  stream.onmessage = ({ data }) => show(data);
  // A browser reconnects by itself after a broken connection, but not after a 503.
  stream.onerror = () => (stream.readyState === EventSource.CLOSED ? retryLater(listen) : (offline.hidden = false));
}

outcome.addEventListener("click", async ({ target }) => {
  const [code, button] = [find(".code"), find("[data-copied]")];
  if (target === find("[data-follow]")) localStorage.setItem(`sent on ${find("[data-id]")?.dataset.id}`, "yes");
  if (!code || !button || target !== button) return;
  // Without HTTPS there is no clipboard, and the code is left selected.
  getSelection()?.selectAllChildren(code);
  await navigator.clipboard.writeText(code.textContent ?? "");
  button.textContent = button.dataset.copied ?? "";
});

document.addEventListener("visibilitychange", () => {
  listen();
  if (!document.hidden && find("[data-state]") && !find("[data-unfinished]")) reread();
  redirectOnce();
});

listen();
schedulePoll();
setInterval(tick, 250);
shown();
