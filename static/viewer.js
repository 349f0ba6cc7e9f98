// The turn-by-turn view: moving between steps, folding, raw text, and cards that load as they come near.
// The review page swaps whole views in, so listeners sit on the document and announce themselves by events:
// it sends "viewer:shown" after a swap, and hears "viewer:card" and "viewer:note".
const pane = () => document.querySelector(".steps");
const cards = () => [...pane().querySelectorAll(".step")];
const current = () => pane().querySelector(".step.current") ?? pane().querySelector(".step");
const outlineLink = (card) => document.querySelector(`.outline [href="#${CSS.escape(card.id)}"]`);
const partUrl = (query) => `${pane().dataset.parts}?${new URLSearchParams(query)}`;

let scrolledByHand = false;
let nearing;
let loading = false;

// Cards out of view have a guessed height. Those just above get their real one first, or the view would drift.
function scrollToCard(card) {
  for (let above = card, left = 40; above && left--; above = above.previousElementSibling) above.classList.add("measured");
  card.scrollIntoView({ block: "start" });
  card.querySelector("mark")?.scrollIntoView({ block: "nearest" });
}

function select(card, scroll = true) {
  if (!card) return;
  pane().querySelector(".current")?.classList.remove("current");
  document.querySelector(".outline [aria-current]")?.removeAttribute("aria-current");
  card.classList.add("current");
  if (card.matches(".pending")) loadNearCards();
  outlineLink(card).setAttribute("aria-current", "step");
  if (card.previousElementSibling || scroll) outlineLink(card).scrollIntoView({ block: "nearest" });
  if (!scroll) return;
  scrolledByHand = false;
  scrollToCard(card);
  history.replaceState(null, "", `#${card.id}`);
}

async function fetchPart(query) {
  const reply = await fetch(partUrl(query), { headers: { "X-Requested-With": "fetch" } });
  if (!reply.ok) throw new Error(reply.status === 401 ? "You are signed out; reload to sign in." : "The server refused.");
  const holder = document.createElement("template");
  holder.innerHTML = await reply.text();
  return [...holder.content.children];
}

function complain(place, error) {
  place.querySelector(":scope > .notice")?.remove();
  const notice = Object.assign(document.createElement("p"), { className: "notice error", role: "alert" });
  notice.textContent = `This part could not be loaded. ${error.message}`;
  place.append(notice);
}

async function redraw(card, query) {
  const shown = pane();
  try {
    for (const fresh of await fetchPart({ step: card.id.slice(2), ...query })) {
      const old = shown.querySelector(`#${CSS.escape(fresh.id)}`);
      if (query.show === "onward" && !old.matches(".pending")) continue;
      for (const name of ["current", "open"]) fresh.classList.toggle(name, old.classList.contains(name));
      const focused = old.contains(document.activeElement) && document.activeElement;
      fresh.append(...old.querySelectorAll(".step-note"));
      nearing.unobserve(old);
      old.replaceWith(fresh);
      // A note that lost the focus would turn the rest of its letters into keys.
      if (focused) (focused.isConnected ? focused : shown).focus({ preventScroll: true });
      fresh.dispatchEvent(new Event("viewer:card", { bubbles: true }));
    }
    if (shown.isConnected && !scrolledByHand && location.hash === `#${current().id}`) scrollToCard(current());
    return true;
  } catch (error) {
    complain(card, error);
    return false;
  }
}

async function loadNearCards() {
  const card = pane().querySelector(".pending.current") ?? pane().querySelector(".pending[data-near]");
  if (loading || !card) return;
  loading = true;
  const loaded = await redraw(card, { show: "onward" });
  loading = false;
  if (loaded) loadNearCards();
}

function following(selector) {
  const links = [...document.querySelectorAll("#main .outline a")];
  const from = links.indexOf(outlineLink(current())) + 1;
  const link = [...links.slice(from), ...links.slice(0, from)].find((one) => one.matches(selector));
  return link && document.getElementById(link.getAttribute("href").slice(1));
}

const actions = {
  next: () => select(cards()[cards().indexOf(current()) + 1]),
  previous: () => select(cards()[cards().indexOf(current()) - 1]),
  error: () => select(following(".failed")),
  write: () => select(following(".writes")),
  last: () => select(current() === cards().at(-1) ? cards()[0] : cards().at(-1)),
  unfold: (card) => card.classList.toggle("open") || card.scrollIntoView({ block: "nearest" }),
  unfoldAll: () => (pane().classList.toggle("all-open"), select(current())),
  raw: (card) => redraw(card, { show: card.matches(".raw") ? "card" : "raw" }),
  more: (card) => (card.classList.add("open"), redraw(card, { show: card.matches(".raw") ? "raw" : "card", more: 1 })),
  download: (card) => location.assign(partUrl({ step: card.id.slice(2), show: "download" })),
  note: (card) => card.dispatchEvent(new Event("viewer:note", { bubbles: true })),
  keys: () => document.getElementById("keys").showModal(),
};

document.addEventListener("click", (event) => {
  const card = event.target.closest(".step");
  const link = event.target.closest('a[href^="#s-"]');
  const action = event.target.closest("[data-act]")?.dataset.act;
  if (card) select(card, false);
  if (link) {
    event.preventDefault();
    select(document.getElementById(link.getAttribute("href").slice(1)));
    pane().focus({ preventScroll: true });
  } else if (action) {
    if (current() || action === "keys") actions[action](current());
  } else if (event.target.closest(".fold")) {
    card.classList.add("open");
  }
});

document.addEventListener("toggle", async ({ target }) => {
  if (!target.open || !target.dataset.part) return;
  try {
    target.replaceChildren(target.firstElementChild, ...(await fetchPart({ show: target.dataset.part })));
    delete target.dataset.part;
  } catch (error) {
    complain(target, error);
  }
}, true);

// Scrolling by hand moves the selection along, so that "n" and "r" act on what is being read.
for (const name of ["wheel", "touchmove", "pointerdown", "keydown"]) {
  document.addEventListener(name, (event) => {
    if (name !== "keydown" || /^(Arrow|Page|Home|End| )/.test(event.key)) scrolledByHand = true;
    // A passive wheel event can arrive after the scroll that it caused.
    if (name === "wheel") followScroll();
  }, { passive: true, capture: true });
}
document.addEventListener("scroll", ({ target }) => target === pane() && followScroll(), true);

function followScroll() {
  if (!scrolledByHand || !current()) return;
  const view = pane().getBoundingClientRect();
  const box = current().getBoundingClientRect();
  if (box.bottom > view.top + 40 && box.top < view.bottom - 40) return;
  select(cards().find((card) => card.getBoundingClientRect().bottom > view.top + 60), false);
}

function begin() {
  nearing?.disconnect();
  nearing = new IntersectionObserver((changes) => {
    for (const { target, isIntersecting } of changes) target.toggleAttribute("data-near", isIntersecting);
    loadNearCards();
  }, { root: pane(), rootMargin: "1500px 0px" });
  pane().querySelectorAll(".pending").forEach((card) => nearing.observe(card));
  const linked = document.getElementById(decodeURIComponent(location.hash.slice(1)) || pane().dataset.openAt);
  linked?.matches(".step") ? select(linked) : select(current(), false);
  pane().focus({ preventScroll: true });
}

document.addEventListener("viewer:shown", begin);
begin();
