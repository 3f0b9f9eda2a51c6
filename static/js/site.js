// What every page needs: CSRF for htmx, failed requests in words, one submit for a
// double click, and the theme switch.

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

function switchTheme() {
  const root = document.documentElement;
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  root.dataset.theme = (root.dataset.theme || system) === "dark" ? "light" : "dark";
  document.cookie = `lexreview_theme=${root.dataset.theme}; path=/; max-age=31536000; samesite=lax`;
}

// The server shows times in this zone.
const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
document.cookie = `lexreview_zone=${zone}; path=/; max-age=31536000; samesite=lax`;
