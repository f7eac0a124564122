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
  // Not through htmx.ajax, which would drop a click, and overwrite what is typed, while the page is on its way.
  const page = isBusy() ? null : await fetch(location.href);
  const html = page?.ok && !page.redirected && await page.text();
  if (!html || isBusy()) live.hidden = false;
  else if (live.isConnected) htmx.swap("#main", html, { swapStyle: "outerHTML" }, { select: "#main" });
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

// A half-written note outlasts the other edits on its page.
let unsentNote = null;
document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  const form = document.getElementById("note");
  const isUnsent = form?.elements.text.value && detail.requestConfig.elt !== form;
  unsentNote = isUnsent ? { text: form.elements.text.value, reviewer: form.elements.reviewer.value } : null;
});
document.addEventListener("htmx:afterSwap", () => {
  const form = document.getElementById("note");
  if (form && unsentNote) {
    form.elements.text.value = unsentNote.text;
    form.elements.reviewer.value = unsentNote.reviewer;
    form.closest("details").open = true;
  }
  unsentNote = null;
});
