// Keeps a draft's page up to date with co-chairs' changes, without taking away what the user has begun.

const POLL_MILLISECONDS = 2000;

function isBusy() {
  const fields = document.querySelectorAll("#main input:not([type=hidden]), #main textarea");
  const touched = (field) => field.checked !== field.defaultChecked
    || (field.type !== "checkbox" && field.value !== field.defaultValue);
  return [...fields].some(touched)
    || document.activeElement.matches("select, textarea, input")
    || document.querySelector(".htmx-request") !== null;
}

async function poll() {
  const live = document.getElementById("live");
  if (!live || document.hidden) return;
  const reply = await fetch(live.dataset.url);
  if (!reply.ok || reply.redirected || await reply.text() === live.dataset.stamp || !live.isConnected) return;
  if (isBusy()) live.hidden = false;
  else await htmx.ajax("GET", location.href, { target: "#main", select: "#main", swap: "outerHTML" });
}

async function pollForever() {
  await poll().catch(() => {}); // The server may be restarting; the next poll tries again.
  setTimeout(pollForever, POLL_MILLISECONDS);
}
setTimeout(pollForever, POLL_MILLISECONDS);

document.addEventListener("change", (event) => {
  const name = event.target.dataset.ticks;
  if (name) for (const box of document.getElementsByName(name)) box.checked = event.target.checked;
});

// An edit may return to the same page with another query, which a later refresh must use.
document.addEventListener("htmx:afterSwap", (event) => {
  const address = event.detail.xhr?.responseURL;
  if (address && event.detail.target.id === "main") history.replaceState(null, "", address);
});
