// On a trajectory opened from a search result: unfolds the step and marks the words there.
const asked = new URLSearchParams(location.search);
const excerptUrl = document.querySelector("script[data-excerpt]").dataset.excerpt;
const id = `s-${asked.get("step")}`;

// Result links spell a term as its pieces: in quotes with spaces between them, or else with slashes.
const patterns = [...asked.get("q").matchAll(/"([^"]+)"|\S+/g)].map(([term, phrase]) => {
  const pieces = (phrase ?? term).split(/[ /]/).map((piece) => piece.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
  const start = /^[a-z\d]/.test(pieces[0]) ? "(?<![a-z\\d])" : "";
  const end = phrase && /[a-z\d]$/.test(phrase) ? "(?![a-z\\d])" : "";
  return new RegExp(start + pieces.join("[^\\p{L}\\p{N}]*") + end, "giu");
});

function markMatches(place, pattern) {
  const walker = document.createTreeWalker(place, NodeFilter.SHOW_TEXT);
  const nodes = [];
  while (walker.nextNode()) nodes.push(walker.currentNode);
  let count = 0;
  for (const node of nodes) {
    for (const match of [...node.data.matchAll(pattern)].slice(0, 200).reverse()) {
      const range = new Range();
      range.setStart(node, match.index);
      range.setEnd(node, match.index + match[0].length);
      range.surroundContents(document.createElement("mark"));
      count++;
    }
  }
  return count;
}

// The match may lie past where the card is cut, or be split by its layout.
async function addExcerpt(card) {
  const reply = await fetch(excerptUrl + location.search, { headers: { "X-Requested-With": "fetch" } });
  const excerpt = Object.assign(document.createElement("div"), { className: "part excerpt" });
  const html = reply.ok ? await reply.text() : "<p>It could not be loaded; reload the page.</p>";
  excerpt.innerHTML = `<p class="muted small">Around the match</p>${html}`;
  if (html) card.querySelector("header").after(excerpt);
}

async function show(card) {
  if (card?.id !== id || card.matches(".pending, .marked")) return;
  card.classList.add("open", "measured", "marked");
  const places = [...card.querySelectorAll(":scope > header > :is(b, .muted), .part > :not(.muted)")];
  const counts = patterns.map((pattern) => places.reduce((sum, place) => sum + markMatches(place, pattern), 0));
  if (counts.includes(0)) await addExcerpt(card);
  if (card.matches(".current")) card.querySelector("mark")?.scrollIntoView({ block: "nearest" });
}

document.addEventListener("viewer:card", ({ target }) => show(target));
// Until the page has loaded, the browser keeps scrolling to the top of the step.
addEventListener("load", () => requestAnimationFrame(() => show(document.getElementById(id))));
