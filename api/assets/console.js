// Every page works without this. It adds questions before drastic actions, and keeps live regions current.
const REFRESH_MS = 1000;
const GIVE_UP_MS = 30_000;

document.addEventListener("submit", (event) => {
  const question = event.target.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});
document.addEventListener("click", ({ target }) => target.matches(".copy") && target.select());
document.querySelector("[aria-invalid]")?.focus();

// A reload or a shared link should not say "Saved" again.
const address = new URL(location);
if (address.searchParams.has("done")) {
  address.searchParams.delete("done");
  history.replaceState(null, "", address);
}

// A region names the page that it comes from, and is filled from the element with its id there.
const regions = [...document.querySelectorAll("[data-live]")];

async function refresh() {
  const response = await fetch(regions[0].dataset.live, { signal: AbortSignal.timeout(GIVE_UP_MS) });
  if (response.redirected) throw new Error("Your session has ended, so these figures are old. Log in again.");
  if (!response.ok) throw new Error("The figures cannot be read at the moment, so these are old.");
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  for (const region of regions) {
    const fresh = page.getElementById(region.id);
    if (fresh.innerHTML === region.innerHTML) continue;
    const links = () => [...region.querySelectorAll("a")];
    const focused = links().indexOf(document.activeElement);
    region.replaceChildren(...fresh.childNodes);
    links()[focused]?.focus({ preventScroll: true });
  }
  document.dispatchEvent(new Event("refreshed"));
}

async function keepCurrent() {
  const started = performance.now();
  const stale = document.getElementById("stale");
  try {
    if (!document.hidden) await refresh();
    stale.hidden = true;
  } catch (error) {
    stale.textContent = error.name === "Error" ? error.message : "The API does not answer, so these figures are old.";
    stale.hidden = false;
  }
  // A slow answer means a costly one or a busy server, so it is asked for less often.
  setTimeout(keepCurrent, Math.max(REFRESH_MS, 4 * (performance.now() - started)));
}

if (regions.length) keepCurrent();
