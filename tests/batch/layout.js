// What is wrong with a page's layout at the window's present width. Every fold and every explorer's panel is opened.
async (isDesktop) => {
  const all = (selector, root = document.querySelector("article")) => [...root.querySelectorAll(selector)];
  const faults = [];
  const report = (kind, it) => faults.push(`${kind}: ${(it.alt || it.textContent).trim().slice(0, 60)}`);
  all("details").forEach((fold) => (fold.open = true));
  for (const _ of [1, 2]) await new Promise(requestAnimationFrame);

  if (document.documentElement.scrollWidth > innerWidth) faults.push("the page scrolls sideways");
  for (const formula of all("mjx-math")) {
    const room = formula.closest("div, p, li").getBoundingClientRect();
    if (formula.getBoundingClientRect().right > room.right + 1) report("a formula is cut", formula.parentElement);
  }
  for (const box of all("div:not(.math), pre")) {
    if (box.scrollWidth <= box.clientWidth + 1 || getComputedStyle(box).overflowX === "visible") continue;
    if (!box.previousElementSibling?.textContent.includes("Scroll") || box.previousElementSibling.hidden) {
      report("no cue to scroll", box);
    }
    if (isDesktop && box.querySelector("table")) report("a table is cut", box);
  }
  for (const result of all(".kugiri-claims td:last-child")) {
    if (result.getBoundingClientRect().right > innerWidth) report("a result is hidden", result);
  }
  for (const name of all("td .pre")) {
    const letters = document.createRange();
    letters.selectNodeContents(name);
    if (name.textContent.length < 30 && letters.getClientRects().length > 1) report("a name is broken", name);
  }

  for (const image of all("img.kugiri-figure")) {
    const holder = document.body.appendChild(document.createElement("div"));
    holder.innerHTML = await (await fetch(image.src)).text();
    const svg = holder.querySelector("svg"), frame = svg.getBoundingClientRect(), style = getComputedStyle(image);
    const width = image.clientWidth - parseFloat(style.paddingLeft) - parseFloat(style.paddingRight);
    if (svg.querySelector("image")) report("not a vector figure", image);
    // Matplotlib draws glyphs of 100 points, and scales them.
    const size = (it) => 100 * it.getAttribute("transform").match(/scale\(([\d.]+)/)[1];
    const sizes = all("[id^=text_] g[transform]", svg).map(size);
    if ((Math.min(...sizes) * width) / svg.viewBox.baseVal.width < 8.95) report("type too small", image);
    const boxes = (selector) => all(selector, svg).map((it) => it.getBoundingClientRect()).filter((it) => it.width);
    const meet = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
    const plots = boxes("[id^=axes_] > [id^=patch_]:first-child");
    const covers = (legend) => plots.some((plot) => meet(legend, plot));
    if (boxes("[id^=legend_]").some(covers)) report("a legend on the axes", image);
    const spills = (it) => Math.min(it.left - frame.left, frame.right - it.right, it.top - frame.top) < -1;
    if (boxes("[id^=text_]").some(spills)) report("a label is cut", image);
    holder.remove();
  }
  return faults;
}
