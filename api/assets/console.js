// Every page works without this script. It asks for confirmation before drastic actions, and refreshes live regions.
const REFRESH_MS = 1000;
const TIMEOUT_MS = 30_000;
const DOUBLE_CLICK_MS = 800;

const address = new URL(location.href);
const followsAction = address.searchParams.has("done");
// A reload or a shared link should not say "Saved" again.
if (followsAction) {
  address.searchParams.delete("done");
  history.replaceState(null, "", address);
}

document.addEventListener("submit", (event) => {
  const form = /** @type {HTMLFormElement} */ (event.target);
  // The second click of a double click can land on the next page, where the same button does the opposite.
  if ("flips" in form.dataset && followsAction && performance.now() < DOUBLE_CLICK_MS) return event.preventDefault();
  const isTicked = form.querySelector(`[name="${form.dataset.tick}"]:checked`);
  // An edit form keeps its original values in the hidden field `was`.
  const [sent, was] = [new FormData(form), new URLSearchParams(String(new FormData(form).get("was") ?? ""))];
  const bare = (/** @type {unknown} */ value) => String(value ?? "").replace(/\s|T/g, "");
  // In `data-watch`, a star stands for the number of a table's row.
  const watched = [...sent.keys()].filter((name) => form.dataset.watch?.split(" ").includes(name.replace(/\d+/, "*")));
  const isChanged = watched.some((name) => bare(sent.get(name)) !== bare(was.get(name)));
  const usual = isChanged ? form.dataset.confirmChanged : form.dataset.confirm;
  const question = event.submitter?.dataset.confirm ?? (isTicked ? form.dataset.confirmTicked : usual);
  // The question shows the public value as the server will normalise it.
  const value = String(sent.get("public_value")).normalize("NFKC").toLowerCase().replace(/^\s*0x|[^\p{L}\p{N}]/gu, "");
  const start = String(sent.get("starts_at")).replace("T", " ");
  if (question && !confirm(question.replace("{value}", value).replace("{start}", start))) event.preventDefault();
});
// The server would abort an upload that is too large, and the browser would then show only its own error page.
document.addEventListener("change", ({ target }) => {
  if (!(target instanceof HTMLInputElement && target.files)) return;
  target.setCustomValidity(target.files[0]?.size > Number(target.dataset.maxBytes) ? "The file is larger than 100 MB." : "");
});
document.addEventListener("click", ({ target }) => {
  if (target instanceof HTMLInputElement && target.matches(".copy")) target.select();
});
/** @type {HTMLElement | null} */ (document.querySelector("[aria-invalid]"))?.focus();

/**
 * A region is redrawn only when this state changes. A region that contains a form gives its state in `data-key`.
 * @param {HTMLElement} region
 */
const stateOf = (region) => region.dataset.key ?? region.innerHTML.replaceAll(/name="once" value="\w+"/g, "");

/** @typedef {HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement} Field */

/**
 * Returns the region's editable fields, each under a key that stays the same when the region is redrawn.
 * @param {HTMLElement} region
 */
function fieldsOf(region) {
  const selector = ":is(input, textarea, select)[name]:not([type=hidden])";
  const fields = [.../** @type {NodeListOf<Field>} */ (region.querySelectorAll(selector))];
  const keyOf = (/** @type {Field} */ field) =>
    [field.form?.getAttribute("action"), field.name, field.type === "checkbox" && field.value].join(" ");
  return new Map(fields.map((field) => [keyOf(field), field]));
}

/** @type {(old: Field, fresh: Field) => void} */
function carryOver(old, fresh) {
  fresh.value = old.value;
  if (old instanceof HTMLInputElement && fresh instanceof HTMLInputElement) fresh.checked = old.checked;
}

/** @type {(region: HTMLElement, fresh: HTMLElement) => void} */
function replace(region, fresh) {
  const selector = "a, button, summary, [readonly]";
  const controls = () => [.../** @type {NodeListOf<HTMLElement>} */ (region.querySelectorAll(selector))];
  const [active, typedIn] = [document.activeElement, fieldsOf(region)];
  const focused = controls().findIndex((control) => control === active);
  const label = controls()[focused]?.textContent;
  const isText = active instanceof HTMLInputElement || active instanceof HTMLTextAreaElement;
  const [start, end] = isText ? [active.selectionStart, active.selectionEnd] : [null, null];
  region.replaceChildren(...fresh.childNodes);
  if (fresh.dataset.key) region.dataset.key = fresh.dataset.key;
  for (const [key, field] of fieldsOf(region)) {
    const old = typedIn.get(key);
    if (old) carryOver(old, field);
    if (old !== active) continue;
    field.focus({ preventScroll: true });
    if (start !== null && !(field instanceof HTMLSelectElement)) field.setSelectionRange(start, end);
  }
  // Focus returns only to a control with the same label, so that a key press cannot trigger a different action.
  if (controls()[focused]?.textContent === label) controls()[focused]?.focus({ preventScroll: true });
}

/**
 * Fetches the page `source`, and updates each region from the element that has the same id on that page.
 * @type {(source: string, regions: HTMLElement[]) => Promise<void>}
 */
async function refresh(source, regions) {
  const response = await fetch(source, { signal: AbortSignal.timeout(TIMEOUT_MS) });
  if (response.redirected) throw new Error("Your session has ended, so this page is out of date. Log in again.");
  if (!response.ok) throw new Error("This page cannot be read at the moment, so it is out of date.");
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  // An opened <details> element stays open, and does not count as a change.
  for (const { id } of document.querySelectorAll("details[id][open]")) {
    page.getElementById(id)?.setAttribute("open", "");
  }
  for (const region of regions) {
    const fresh = page.getElementById(region.id);
    if (fresh && stateOf(fresh) !== stateOf(region)) replace(region, fresh);
  }
  document.dispatchEvent(new Event("refreshed"));
}

/** @type {(source: string, regions: HTMLElement[]) => Promise<void>} */
async function keepCurrent(source, regions) {
  const started = performance.now();
  const stale = /** @type {HTMLElement} */ (document.getElementById("stale"));
  try {
    if (!document.hidden) await refresh(source, regions);
    stale.hidden = true;
  } catch (error) {
    const isOwn = error instanceof Error && error.name === "Error";
    stale.textContent = isOwn ? error.message : "The API does not answer, so this page is out of date.";
    stale.hidden = false;
  }
  // A slow response means that the page is costly or the server is busy, so the page is polled less often.
  setTimeout(() => keepCurrent(source, regions), Math.max(REFRESH_MS, 4 * (performance.now() - started)));
}

const regions = [.../** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll("[data-live]"))];
for (const source of new Set(regions.map((region) => region.dataset.live))) {
  if (source) keepCurrent(source, regions.filter((region) => region.dataset.live === source));
}
