// The annotator's page. The next item is fetched while this one is read, and shown once the save is confirmed.
// All that is typed is also kept in localStorage until the server has it.
const FETCH = { "X-Requested-With": "fetch" };
const SAVE_TIMEOUT_MS = 15_000;
const BOUNCE_MS = 300; // a second press this soon was meant for the item just left
const IDLE_MS = 180_000;

const byId = (id) => document.getElementById(id);
let state, draft, prefetched, retry;
let busy = false;
let advancedAt = -Infinity;
let activeAt = performance.now();

// Drafts

function keepDraft() {
  draft.note = byId("comment").value.toWellFormed();
  draft.broken = byId("broken").checked;
  draft.step_notes = {};
  for (const box of document.querySelectorAll(".step-note textarea")) {
    if (box.value.trim()) draft.step_notes[box.closest(".step").id.slice(2)] = box.value.toWellFormed();
  }
  draft.edited = true;
  markOutline();
  storeDraft();
}

function storeDraft() {
  if (!draft || state.closed) return;
  try {
    localStorage[state.draft] = JSON.stringify(draft.edited ? draft : { seconds: draft.seconds });
  } catch {
    byId("status").textContent = "This browser cannot keep drafts, so do not reload before you save.";
  }
}

function markOutline() {
  document.querySelectorAll(".outline .noted").forEach((link) => link.classList.remove("noted"));
  for (const step of Object.keys(draft.step_notes)) {
    document.querySelector(`#main .outline [href="#s-${CSS.escape(step)}"]`)?.classList.add("noted");
  }
}

function noteBox(card, text = "") {
  let box = card.querySelector(".step-note textarea");
  if (!box) {
    box = Object.assign(document.createElement("textarea"), {
      value: text, rows: 2, maxLength: 20_000, readOnly: state.closed,
      ariaLabel: "Note on this step", placeholder: "Note on this step. Esc leaves the box.",
    });
    const holder = Object.assign(document.createElement("div"), { className: "step-note" });
    holder.append(box);
    card.append(holder);
  }
  return box;
}

// Time counts while the page is in view and has been touched in the last few minutes.
function tick() {
  const now = performance.now();
  if (draft) draft.seconds += Math.min(now - activeAt, IDLE_MS) / 1000;
  activeAt = now;
}

// Moving between items

async function fetchPanes(url) {
  const reply = await fetch(url, { headers: FETCH, signal: AbortSignal.timeout(SAVE_TIMEOUT_MS) });
  if (!reply.ok) throw new Error(reply.status);
  const holder = document.createElement("template");
  holder.innerHTML = await reply.text();
  return holder.content.firstElementChild;
}

// The next item waits under this one, already laid out, without ids and out of reach of keys and screen readers.
function layOutBehind(panes, url) {
  if (prefetched?.url !== url) return panes;
  renameAttribute(panes, "id", "data-id");
  Object.assign(panes, { inert: true, ariaHidden: "true" });
  document.querySelector(".panes[inert]")?.remove();
  byId("main").after(panes);
  return panes;
}

function bringForward(panes) {
  const old = byId("main");
  if (!panes.isConnected) {
    document.querySelector(".panes[inert]")?.remove();
    old.after(panes);
  }
  old.remove();
  renameAttribute(panes, "data-id", "id");
  Object.assign(panes, { inert: false, ariaHidden: null });
}

function renameAttribute(root, from, to) {
  for (const element of [root, ...root.querySelectorAll(`[${from}]`)].filter((one) => one.hasAttribute(from))) {
    element.setAttribute(to, element.getAttribute(from));
    element.removeAttribute(from);
  }
}

function begin(progress) {
  state = JSON.parse(byId("state").textContent);
  const stored = state.closed ? {} : JSON.parse(localStorage[state.draft] ?? "{}");
  draft = { note: "", step_notes: {}, broken: false, seconds: 0, ...state.saved, ...stored };
  byId("comment").value = draft.note;
  byId("broken").checked = draft.broken;
  for (const [step, text] of Object.entries(draft.step_notes)) if (byId(`s-${step}`)) noteBox(byId(`s-${step}`), text);
  markOutline();
  if (progress) {
    Object.assign(document.querySelector(".bar progress"), { value: progress.done, max: progress.size });
    byId("done").textContent = `${progress.done} of ${progress.size}`;
    state.upcoming = progress.upcoming;
  }
  if (draft.value) complain(`Your label “${draft.value}” is not saved yet.`, () => save(draft.value));
  else if (draft.edited) byId("status").textContent = "Your unsaved notes are restored.";
  document.querySelector(".guideline")?.toggleAttribute("open", !sessionStorage.guidelineFolded);
  activeAt = performance.now();
  const url = state.upcoming;
  prefetched = url && { url, panes: new Promise((painted) => setTimeout(painted, 50)).then(() => fetchPanes(url)).then((panes) => layOutBehind(panes, url)).catch(() => null) };
}

async function show(url, progress) {
  let panes = prefetched?.url === url && (await prefetched.panes);
  panes ||= await fetchPanes(url).catch(() => null);
  if (!panes) return location.assign(url);
  tick();
  storeDraft();
  history.pushState(null, "", url);
  bringForward(panes);
  begin(progress);
  document.dispatchEvent(new Event("viewer:shown"));
}

// Saving

function complain(sentence, again, signedOut = false) {
  const trouble = byId("trouble");
  trouble.hidden = false;
  trouble.querySelector("span").textContent = sentence;
  trouble.querySelector("a").hidden = !signedOut;
  retry = again;
}

async function post(action, body) {
  const token = document.cookie.match(/(?:^|; )csrftoken=([^;]+)/)?.[1];
  let reply;
  try {
    reply = await fetch(`${state.url}${action}/`, {
      method: "POST", body: JSON.stringify(body), signal: AbortSignal.timeout(SAVE_TIMEOUT_MS),
      headers: { ...FETCH, "X-CSRFToken": token, "Content-Type": "application/json" },
    });
    if (reply.ok) return await reply.json();
  } catch {
    throw new Error("The server did not answer.");
  }
  if (reply.status === 409) throw new Error((await reply.json()).detail);
  if (reply.status === 503) throw new Error((await reply.json().catch(() => ({}))).detail ?? "The server is unavailable.");
  if (reply.status === 404) throw new Error("This item is no longer in your queue.");
  const signedOut = reply.status === 401 || reply.status === 403;
  throw Object.assign(new Error(signedOut ? "You are signed out." : `The server failed (${reply.status}).`), { signedOut });
}

async function advance(progress, sentence) {
  if (!progress.next) return location.assign(progress.queue);
  await show(progress.next, progress);
  advancedAt = performance.now();
  if (!draft.edited) byId("status").textContent = sentence;
}

// crypto.randomUUID is missing on plain-HTTP pages.
const newId = () => [...crypto.getRandomValues(new Uint8Array(16))].map((b) => b.toString(16).padStart(2, "0")).join("");

async function save(value) {
  tick();
  const before = JSON.stringify([draft.value, draft.sent]);
  keepDraft();
  draft.value = value;
  draft.sent = [draft.note, draft.step_notes, draft.broken];
  if (before !== JSON.stringify([draft.value, draft.sent])) draft.submission = newId();
  storeDraft();
  const { note, step_notes, broken, seconds, submission } = draft;
  let progress;
  byId("status").textContent = "Saving…";
  try {
    progress = await post("label", { value, note, step_notes, broken, seconds, submission });
  } catch (error) {
    byId("status").textContent = "\u00a0";
    return complain(`Not saved. ${error.message} Your label and notes are kept in this browser.`, () => save(value), error.signedOut);
  }
  localStorage.removeItem(state.draft);
  draft = null;
  await advance(progress, `Saved the last item as ${value}.`);
}

async function skip() {
  try {
    await advance(await post("skip", {}), "Skipped. It comes back at the end.");
  } catch (error) {
    complain(error.message, skip, error.signedOut);
  }
}

async function oneAtATime(action) {
  if (busy) return;
  busy = true;
  const fields = [...document.querySelectorAll("#main textarea:not([readonly])")];
  fields.forEach((field) => (field.readOnly = true));
  try {
    await action();
  } finally {
    fields.forEach((field) => (field.readOnly = false));
    busy = false;
  }
}

document.addEventListener("click", (event) => {
  const verdict = event.target.closest(".verdicts button");
  const link = event.target.closest("a[data-go]");
  if (verdict && draft && performance.now() - advancedAt > BOUNCE_MS) oneAtATime(() => save(verdict.value));
  else if (event.target.closest("#skip")) oneAtATime(skip);
  else if (event.target.closest("#retry")) oneAtATime(retry);
  else if (link && !(event.ctrlKey || event.metaKey)) {
    event.preventDefault();
    advancedAt = -Infinity;
    oneAtATime(() => show(link.getAttribute("href")));
  }
});
document.addEventListener("input", () => draft && keepDraft());
document.addEventListener("viewer:note", ({ target }) => state.closed || noteBox(target).focus());
document.addEventListener("focusout", ({ target }) => {
  // Later, so that a click that took the focus lands before the page shifts.
  if (target.matches(".step-note textarea")) setTimeout(() => target.value.trim() || target === document.activeElement || target.parentElement.remove(), 150);
});
document.addEventListener("click", ({ target }) => {
  if (target.matches(".guideline > summary")) sessionStorage.guidelineFolded = target.parentElement.open ? "yes" : "";
});
for (const name of ["keydown", "pointerdown", "wheel"]) document.addEventListener(name, tick, { passive: true, capture: true });
document.addEventListener("visibilitychange", () => {
  if (!document.hidden) return void (activeAt = performance.now());
  tick();
  storeDraft();
});
addEventListener("popstate", () => location.pathname === state.url || location.reload());
addEventListener("pageshow", (event) => event.persisted && location.reload());
begin();
