// Loaded before the body is drawn, so that a chosen theme never flashes.
if (localStorage.theme) document.documentElement.dataset.theme = localStorage.theme;

document.addEventListener("click", async (event) => {
  document.querySelectorAll("details.menu[open]").forEach((menu) => (menu.open = menu.contains(event.target)));
  if (event.target.closest("[data-theme-toggle]")) {
    const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
    const next = (localStorage.theme ?? system) === "dark" ? "light" : "dark";
    localStorage.theme = document.documentElement.dataset.theme = next;
  }
  const copy = event.target.closest("[data-copy]");
  if (copy) {
    const source = document.querySelector(copy.dataset.copy);
    source.select ? source.select() : getSelection().selectAllChildren(source);
    // The clipboard is closed to plain-HTTP pages; there the selection is the copy.
    await navigator.clipboard?.writeText(source.value ?? source.textContent);
    copy.textContent = navigator.clipboard ? "Copied" : "Selected";
  }
});

// A form is sent once while its answer is awaited. The wait is bounded, because a download never leaves the page.
const RESEND_AFTER_MS = 10_000;
let sentAt = new WeakMap();
addEventListener("pageshow", () => (sentAt = new WeakMap()));

document.addEventListener("submit", (event) => {
  if (event.timeStamp - sentAt.get(event.target) < RESEND_AFTER_MS) return event.preventDefault();
  const question = event.submitter?.dataset.confirm ?? event.target.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
  if (!event.defaultPrevented && event.target.method === "post") sentAt.set(event.target, performance.now());
});

// A key presses the visible control that carries it in data-key. While typing, only "mod+Enter" and Escape act.
document.addEventListener("keydown", (event) => {
  const modified = event.ctrlKey || event.metaKey;
  const typing = event.target.matches("textarea, select, input:not([type=checkbox], [type=radio])");
  if (typing && event.key === "Escape" && !event.isComposing) {
    event.target.blur();
    return document.querySelector("[data-home]")?.focus({ preventScroll: true });
  }
  const menu = event.key === "Escape" && document.querySelector("details.menu[open]");
  if (menu) {
    menu.open = false;
    return menu.querySelector("summary").focus();
  }
  const key = modified ? `mod+${event.key}` : event.key.length === 1 ? event.key.toLowerCase() : event.key;
  if (event.altKey || event.isComposing || (typing && !modified) || document.querySelector("dialog[open]")) return;
  const control = document.querySelector(`[data-key="${CSS.escape(key)}"]:not([inert] *)`);
  if (!control) return;
  event.preventDefault();
  // A held key may scroll through steps but must never label a row of items.
  if (event.repeat && !("repeat" in control.dataset)) return;
  control.matches("textarea, input[type=text], input[type=search]") ? control.focus() : control.click();
});
