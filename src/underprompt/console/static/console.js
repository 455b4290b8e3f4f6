// The live preview, adding rules, and picking a choice. Every other form works without it.
"use strict";

const PAUSE_MS = 200;
const settings = document.querySelector("form[data-preview]");
let timer, asking, isLeaving;

async function refreshPreview() {
  asking?.abort();
  asking = new AbortController();
  try {
    const body = new URLSearchParams(new FormData(settings));
    const response = await fetch(settings.dataset.preview, { method: "POST", body, signal: asking.signal });
    if (!response.ok) throw new Error(response.statusText);
    const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
    const focused = document.activeElement;
    const nearby = focused.closest("details")?.querySelector("summary");
    for (const part of fresh.querySelectorAll("[data-live]")) {
      const shown = document.getElementById(part.id);
      if (shown && !shown.isEqualNode(part)) shown.replaceWith(part);
    }
    if (!focused.isConnected) nearby?.focus({ preventScroll: true });
  } catch (error) {
    if (error.name !== "AbortError") document.getElementById("status").textContent = settings.dataset.offline;
  }
}

function addRule(pattern) {
  const rules = document.getElementById("rules");
  let row = rules.lastElementChild;
  const field = (name) => row.querySelector(`[name=${name}]`);
  if (field("pattern").value) {
    row = rules.appendChild(row.cloneNode(true));
    field("rule").value = rules.children.length - 1;
  }
  field("rule").checked = true;
  field("pattern").value = pattern;
  field("strategy").value = "redact";
  if (pattern) refreshPreview();
  else field("pattern").focus();
}

settings?.addEventListener("input", () => {
  clearTimeout(timer);
  timer = setTimeout(refreshPreview, PAUSE_MS);
});

document.addEventListener("click", ({ target }) => {
  const button = target.closest("button");
  if (button?.dataset.addRule !== undefined) addRule(button.dataset.addRule);
  if (button?.dataset.position && button.form) {
    button.form.elements.choice.value = button.closest("[data-choice]").dataset.choice;
    button.form.elements.position.value = button.dataset.position;
    button.form.requestSubmit();
  }
});

window.addEventListener("beforeunload", (event) => {
  if (!isLeaving && settings?.querySelector("#status :is(strong, .error)")) event.preventDefault();
});

document.addEventListener("submit", ({ target, submitter }) => {
  isLeaving = target === settings;
  if (target.dataset.busy && submitter) submitter.textContent = target.dataset.busy;
});
