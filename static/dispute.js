// The lead's page: annotators' notes appear on their steps, and a half-written reason survives a reload.
for (const source of document.querySelectorAll("[data-note-on]")) {
  const id = `s-${source.dataset.noteOn}`;
  const note = Object.assign(document.createElement("p"), { className: "step-note" });
  note.append(Object.assign(document.createElement("b"), { textContent: `Said ${source.dataset.vote}: ` }), source.textContent);
  document.getElementById(id)?.append(note);
  document.querySelector(`.outline [href="#${CSS.escape(id)}"]`)?.classList.add("noted");
}

const reason = document.querySelector("[data-draft]");
const draftKey = `reason:${location.pathname}`;
if (document.querySelector('form[action$="/reopen/"]')) sessionStorage.removeItem(draftKey);
if (reason) {
  reason.value ||= sessionStorage[draftKey] ?? "";
  reason.addEventListener("input", () => (sessionStorage[draftKey] = reason.value));
  // Arrow keys must still move between the choices, so only a key's or a pointer's click moves on.
  let arrowing = false;
  document.addEventListener("keydown", (event) => (arrowing = event.key.startsWith("Arrow")), true);
  document.addEventListener("pointerdown", () => (arrowing = false), true);
  reason.form.addEventListener("click", (event) => event.target.name === "outcome" && !arrowing && reason.focus());
}
