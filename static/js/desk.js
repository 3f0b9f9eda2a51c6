// Dialogs, synset pickers and row selection, on any of the desk's pages.

document.addEventListener("click", ({ target }) => {
  const opener = target.closest("[data-opens]");
  if (opener) open(document.getElementById(opener.dataset.opens));
  if (target.matches("[data-selects-all]")) selectRows(target);
  // Whoever unticks a row no longer means all that match.
  if (target.name === "keys" && target.form.everything) target.form.everything.checked = false;
});

export function inView(selector) {
  return [...document.querySelectorAll(selector)].filter((element) => !element.closest("[hidden]"));
}

function open(dialog) {
  if (dialog.id === "flag") loadFlagForm(dialog);
  if (dialog.id === "guideline") {
    const [text] = inView("template.guideline");
    dialog.querySelector("#guideline-text").replaceChildren(text.content.cloneNode(true));
  }
  for (const picker of dialog.querySelectorAll(".picker")) {
    picker.querySelector("input").value = "";
    picker.querySelector(".choices").replaceChildren();
  }
  dialog.showModal();
}

function loadFlagForm(dialog) {
  const synsets = inView("[data-synset]").map((link) => ["synset", link.dataset.synset]);
  const body = dialog.querySelector("#flag-body");
  body.replaceChildren();
  htmx.ajax("GET", `${dialog.dataset.url}?${new URLSearchParams(synsets)}`, body);
}

function selectRows(box) {
  for (const row of box.form.querySelectorAll("[name=keys]")) row.checked = box.checked;
  if (!box.checked) box.form.everything.checked = false;
}

// Arrows walk a list of choices. Enter in a picker goes to its first choice, and gives no verdict.
document.addEventListener("keydown", (event) => {
  const list = event.target.closest(".picker") ?? event.target.closest(".choices");
  const isEnterInField = event.key === "Enter" && event.target.matches("input");
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key] ?? (isEnterInField ? 1 : 0);
  if (!list || !step) return;
  event.preventDefault();
  const stops = [...list.querySelectorAll("input, button")];
  stops[stops.indexOf(event.target) + step]?.focus();
});

// A search field would use up the first Escape on clearing itself.
document.addEventListener("keydown", ({ key, target }) => {
  if (key === "Escape") target.closest("dialog")?.close();
});

// A field that has the focus at once takes keys before htmx is there to hear them.
addEventListener("load", () => {
  for (const field of document.querySelectorAll("[type=search][autofocus]")) {
    if (field.value !== field.defaultValue) field.dispatchEvent(new Event("input", { bubbles: true }));
  }
});
