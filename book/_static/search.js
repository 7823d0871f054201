// Sphinx's own weights for the search. Among equals a chapter comes first, then its checks, and then the other pages.
var Scorer = {
  score: ([page, , , , score]) =>
    score + (page.endsWith("_checks") ? 1 : 2 * !/^(manual\/|speed|references|data)/.test(page)),
  objNameMatch: 11,
  objPartialMatch: 1,
  objPrio: {},
  objPrioDefault: 0,
  title: 15,
  partialTitle: 4,
  term: 5,
  partialTerm: 2,
};

// A result's address names the words, and Sphinx marks them on its page.
function leadToTheWords(results) {
  const query = new URLSearchParams(location.search).get("q")?.trim();
  if (!query) return results.append("Type a word in the box, in English or Japanese, and press Enter.");
  new MutationObserver(() => {
    localStorage.removeItem("sphinx_highlight_terms"); // which Sphinx would prefer, and only for one visit
    results.querySelectorAll("li > a").forEach((link) => (link.search = new URLSearchParams({ highlight: query })));
  }).observe(results, { childList: true, subtree: true });
}

function scrollToTheWords() {
  const marks = [...document.querySelectorAll("article .highlighted")];
  const first = marks.find((mark) => mark.checkVisibility()) ?? marks[0]?.closest(".cell, section");
  first?.scrollIntoView({ block: "center", behavior: "instant" });
}

if (new URLSearchParams(location.search).has("highlight") && !location.hash) {
  addEventListener("load", () => setTimeout(scrollToTheWords, 50)); // Sphinx marks them after a timeout of its own
}
document.addEventListener("DOMContentLoaded", () => document.querySelectorAll("#search-results").forEach(leadToTheWords));
