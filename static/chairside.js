// Behaviour that all pages share. Pages opt in with data attributes, since inline scripts are forbidden.

const DOUBLE_CLICK_MILLISECONDS = 700;
let lastSubmission = {};

document.addEventListener("submit", (event) => {
  const { target: form, submitter, timeStamp } = event;
  const repeated = submitter && submitter === lastSubmission.submitter
    && timeStamp - lastSubmission.timeStamp < DOUBLE_CLICK_MILLISECONDS;
  if (repeated || (form.dataset.confirm && !window.confirm(form.dataset.confirm))) {
    event.preventDefault();
    event.stopPropagation();
  }
}, true);

// This runs last, so a submission that was declined or held back does not count.
window.addEventListener("submit", ({ submitter, defaultPrevented }) => {
  if (!defaultPrevented) lastSubmission = { submitter, timeStamp: performance.now() };
});

document.addEventListener("change", (event) => {
  if (event.target.matches("[data-submits]")) event.target.form.requestSubmit();
});

document.addEventListener("click", (event) => {
  if (event.target.matches("[data-dismiss]")) event.target.closest(".alert").remove();
});

document.addEventListener("keydown", (event) => {
  const typing = event.target.closest("textarea, select, input:not([type=checkbox], [type=radio])");
  if (typing || event.ctrlKey || event.metaKey || event.altKey) return;
  const target = [...document.querySelectorAll("[data-key]")].find((each) => each.dataset.key === event.key);
  if (!target) return;
  event.preventDefault();
  if (target.matches("input")) target.focus();
  else target.click();
});

for (const name of ["htmx:sendError", "htmx:responseError"]) {
  document.addEventListener(name, (event) => {
    if (event.detail.requestConfig.verb !== "get") document.getElementById("failed-request").hidden = false;
  });
}

// Polling stops at a redirect, or each further poll would start a slow page's loading again.
document.addEventListener("htmx:beforeOnLoad", ({ detail: { xhr, elt } }) => {
  if (xhr.getResponseHeader("HX-Redirect")) elt.addEventListener("htmx:beforeRequest", (next) => next.preventDefault());
});
