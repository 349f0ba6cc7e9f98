// Folding for two trajectories side by side. Longer text is on each trajectory's own page.
document.addEventListener("click", ({ target }) => {
  if (target.closest("[data-unfold]")) document.querySelector(".beside").classList.toggle("all-open");
  const card = target.closest(".step");
  if (target.closest("[data-act=more]")) card.querySelector("header a").click();
  else if (target.closest(".fold")) card.classList.add("open");
});
