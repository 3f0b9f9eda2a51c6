// What every page needs: CSRF for htmx, failed requests in words, one submit for a
// double click, and the language and theme switches.

const trouble = document.getElementById("trouble");

// The cookie is read each time, because logging in again in another tab replaces the token.
function csrfToken() {
  return document.cookie.match(/(?:^|; )lexreview_csrf=(\w+)/)?.[1] ?? document.body.dataset.csrf;
}

export function isPlainText(xhr) {
  return Boolean(xhr.getResponseHeader("Content-Type")?.startsWith("text/plain"));
}

export function failureMessage(xhr) {
  return isPlainText(xhr) ? xhr.responseText : trouble.dataset.fallback;
}

document.addEventListener("htmx:configRequest", (event) => {
  event.detail.headers["X-CSRFToken"] = csrfToken();
});

document.addEventListener("htmx:afterRequest", ({ detail, target }) => {
  const isPoll = target.hasAttribute?.("data-background");
  if (isPoll || target.closest?.("[data-own-errors]")) return;
  if (detail.successful) trouble.hidden = true;
  else if (detail.xhr.status) report(detail.xhr);
});

document.addEventListener("htmx:sendError", ({ detail, target }) => {
  if (!target.closest("[data-own-errors], [data-background]")) report(detail.xhr);
});

function report(xhr) {
  trouble.textContent = failureMessage(xhr);
  trouble.hidden = false;
}

document.addEventListener("click", ({ target }) => {
  if (target === trouble) trouble.hidden = true;
  for (const menu of document.querySelectorAll("details.menu[open]")) {
    if (!menu.contains(target)) menu.open = false;
  }
  if (target.closest("[data-theme-switch]")) switchTheme();
});

// A browser drops the answer to the first of two clicks, and with it any cookie of a new login.
const DOUBLE_CLICK_MS = 700;
const sentAt = new WeakMap();

addEventListener("submit", (event) => {
  if (event.defaultPrevented || event.target.getAttribute("method") !== "post") return;
  if (event.timeStamp - sentAt.get(event.target) < DOUBLE_CLICK_MS) event.preventDefault();
  else sentAt.set(event.target, event.timeStamp);
});

// Another language means another load of the page. A form that says what it showed can safely be
// filled in again as it was, since that goes along.
const KEPT = "lexreview_forms";
const keptFields = () =>
  [...document.querySelectorAll("form:has([name=seen])")].flatMap((form) =>
    [...form.querySelectorAll("[name=seen], .field [name]")].map((field) => [
      `${form.getAttribute("action")} ${field.name}`,
      field,
      field.type === "checkbox" ? "checked" : "value",
    ]),
  );

document.getElementById("languages").addEventListener("submit", () => {
  const values = keptFields().map(([key, field, property]) => [key, field[property]]);
  sessionStorage.setItem(KEPT, JSON.stringify(values));
});

const kept = new Map(JSON.parse(sessionStorage.getItem(KEPT)));
sessionStorage.removeItem(KEPT);
for (const [key, field, property] of keptFields()) {
  if (kept.has(key)) field[property] = kept.get(key);
}

function switchTheme() {
  const root = document.documentElement;
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  root.dataset.theme = (root.dataset.theme || system) === "dark" ? "light" : "dark";
  document.cookie = `lexreview_theme=${root.dataset.theme}; path=/; max-age=31536000; samesite=lax`;
}

// The server shows times in this zone.
const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
document.cookie = `lexreview_zone=${zone}; path=/; max-age=31536000; samesite=lax`;
