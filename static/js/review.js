// The review page: keys, rivals, and sending a verdict so that it counts exactly once.

import { inView } from "./desk.js";
import { failureMessage, isPlainText } from "./site.js";

// Nobody has read a card this soon: a press by then is the second half of a double press.
const UNSEEN_MS = 300;
const TIMEOUT_MS = 30000;

const byId = (id) => document.getElementById(id);
const problem = byId("problem");

let shownAt = performance.now();
let readyAt = 0;
let isSending = false;
let unsaved = null; // The last request's values, until the server has answered it.
let isAnswerSent = false; // For the card on the screen.
const notes = new Map(); // By relation, for when its card comes back.

document.addEventListener("submit", (event) => {
  if (event.target !== byId("card")) return;
  event.preventDefault();
  if (!event.submitter || isSending || performance.now() < readyAt) return;
  document.querySelector("dialog[open]")?.close();
  const fields = new FormData(event.target, event.submitter);
  fields.set("seconds", ((performance.now() - shownAt) / 1000).toFixed(1));
  send(fields);
});

byId("retry").addEventListener("click", () => isSending || send(unsaved));

// The card's action id goes with each try, so the server records it once however often it comes.
function send(fields) {
  const card = byId("card");
  unsaved = fields;
  isAnswerSent ||= fields.get("do") !== "undo";
  if (fields.has("note")) notes.set(fields.get("chosen"), fields.get("note"));
  isSending = true;
  card.setAttribute("aria-busy", "true");
  card.setAttribute("hx-request", JSON.stringify({ timeout: TIMEOUT_MS }));
  card.addEventListener("htmx:afterRequest", answered, { once: true });
  const options = { source: card, target: card, swap: "outerHTML", values: fields };
  htmx.ajax("POST", card.getAttribute("action"), options).catch(() => {}); // `answered` shows it.
}

function answered({ detail: { xhr } }) {
  isSending = false;
  byId("card").removeAttribute("aria-busy");
  const isAnswered = xhr.status === 200;
  const isRefused = isAnswered && Boolean(xhr.getResponseHeader("HX-Retarget"));
  const isLoggedOut = xhr.status === 401 || (xhr.status === 403 && !isPlainText(xhr));
  if (isAnswered) unsaved = null;
  else byId("problem-text").textContent = isLoggedOut ? problem.dataset.expired : failureMessage(xhr);
  problem.hidden = isAnswered && !isRefused;
  byId("retry").hidden = isAnswered;
  const isSaved = isRefused && Boolean(byId("go-on"));
  byId("reload").hidden = !isRefused || isSaved;
  byId("log-in-again").hidden = !isLoggedOut;
  const mayBeSaved = isAnswerSent && (isSaved || !isAnswered);
  byId("take-back").hidden = !mayBeSaved;
  if (isAnswerSent) leaveLastCardAlone(mayBeSaved);
}

// Z now means the answer that was just tried, so it must not reach the card before.
function leaveLastCardAlone(mayBeOutdated) {
  const last = document.querySelector("#card .last");
  if (!last) return;
  last.hidden = mayBeOutdated;
  last.querySelector("[data-key]")?.removeAttribute("data-key");
  last.querySelector("kbd")?.remove();
}

document.addEventListener("htmx:afterSwap", ({ target }) => {
  if (target !== byId("card")) return;
  shownAt = performance.now();
  readyAt = shownAt + UNSEEN_MS;
  isAnswerSent = false;
  const { note } = target.elements;
  if (note) note.value ||= notes.get(target.querySelector("[name=chosen]:checked").value) ?? "";
  scrollTo(0, 0);
  // The address named the card that was asked for, which a reload must not bring back.
  const address = new URL(location);
  address.searchParams.delete("candidate");
  history.replaceState(null, "", address);
});

addEventListener("beforeunload", (event) => {
  if (unsaved && !isSending) event.preventDefault();
});

document.addEventListener("change", ({ target }) => {
  if (!target.dataset.shows) return;
  for (const panel of document.querySelectorAll("[data-panel]")) {
    panel.hidden = panel.dataset.panel !== target.dataset.shows;
  }
});

// `code` is the key's place, the same on Arabic and German layouts. Z and Y trade places on the
// German one, so both undo; and "?" is wherever the layout has it.
function keyOf({ code, key, shiftKey }) {
  if (key === "?" || key === "؟" || (code === "Slash" && shiftKey)) return "?";
  return code.replace(/^Numpad(?=\d)/, "Digit").replace("KeyY", "KeyZ");
}

document.addEventListener("keydown", (event) => {
  const { target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  if (target.matches("input:not([type=radio]), textarea, select")) {
    if (target.matches("#card .note") && ["Enter", "Escape"].includes(event.key)) target.blur();
    return;
  }
  const key = keyOf(event);
  if (event.repeat) {
    if (key === "Enter") event.preventDefault();
    return;
  }
  if (key === "Enter" && target.matches("a, button, summary")) return;
  if (press(key)) event.preventDefault();
});

function press(key) {
  const dialog = document.querySelector("dialog[open]");
  if (dialog?.dataset.closesWith === key) {
    dialog.close();
    return true;
  }
  if (key === "KeyM" && !dialog) {
    const folds = inView("#card details");
    const isOpening = folds.some((fold) => !fold.open);
    for (const fold of folds) fold.open = isOpening;
    return true;
  }
  const control = inView("[data-key]").find(
    (element) => element.dataset.key === key && element.closest("dialog") === dialog,
  );
  if (control?.matches(".note")) control.focus();
  else control?.click();
  return Boolean(control);
}
