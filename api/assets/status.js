// Keeps the waiting page current. Each event is the page's content, rendered and escaped by the server.
const outcome = document.getElementById("outcome");
const FOLLOW_AFTER_MS = 4000;
let deadline, following;

function shown() {
  document.title = outcome.querySelector("h1").textContent;
  deadline = Date.now() + outcome.querySelector("[data-seconds]")?.dataset.seconds * 1000;
  const onward = outcome.querySelector("[data-follow]");
  clearTimeout(following);
  // Replacing keeps the Back button from landing here and being sent on again.
  if (onward) following = setTimeout(() => location.replace(onward.href), FOLLOW_AFTER_MS);
}

function tick() {
  const timer = outcome.querySelector("[data-seconds]");
  if (!timer) return;
  const left = Math.max(0, Math.round((deadline - Date.now()) / 1000));
  const [hours, minutes, seconds] = [Math.floor(left / 3600), Math.floor(left / 60) % 60, left % 60];
  const two = (number) => String(number).padStart(2, "0");
  timer.textContent = hours ? `${hours}:${two(minutes)}:${two(seconds)}` : `${minutes}:${two(seconds)}`;
}

function listen() {
  if (outcome.querySelector("[data-last]")) return;
  const events = new EventSource(`${location.pathname}/events`);
  events.onmessage = ({ data, lastEventId: version }) => {
    // A screen reader would announce the same state again.
    if (version === outcome.dataset.version) return;
    outcome.dataset.version = version;
    outcome.innerHTML = data;
    shown();
    if (outcome.querySelector("[data-last]")) events.close();
  };
  // A browser reconnects by itself after a broken connection, but not after a 503.
  events.onerror = () => {
    if (events.readyState === EventSource.CLOSED) setTimeout(listen, 2000 + Math.random() * 3000);
  };
}

shown();
listen();
setInterval(tick, 500);
