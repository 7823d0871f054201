// Draws the senses of the word in the box. The data has [tokens, neighbours, x, y] for each sense of each word.
(function () {
  const WIDTH = 360, HEIGHT = 300, MARGIN = 30;

  function element(name, attributes, ...children) {
    const inSvg = ["svg", "g", "line", "rect", "text"].includes(name);
    const made = inSvg ? document.createElementNS("http://www.w3.org/2000/svg", name) : document.createElement(name);
    Object.entries(attributes).forEach(([key, value]) => made.setAttribute(key, value));
    made.append(...children);
    return made;
  }

  // The first place, on a spiral from a label's own, where it covers no other.
  function freePlace(taken, x, y, width) {
    for (let step = 0; ; step++) {
      const box = { x: x + 0.7 * step * Math.cos(step), y: y + 0.7 * step * Math.sin(step), width };
      box.x = Math.min(Math.max(box.x, width / 2), WIDTH - width / 2);
      box.y = Math.min(Math.max(box.y, 10), HEIGHT - 10);
      const covers = (it) => Math.abs(it.x - box.x) < (it.width + width) / 2 + 2 && Math.abs(it.y - box.y) < 19;
      if (step > 500 || !taken.some(covers)) return taken[taken.push(box) - 1];
    }
  }

  function map(word, senses, tints, choose, known) {
    const taken = [], lines = [], labels = [];
    const label = (sense, at, text, tint) => {
      const x = MARGIN + (sense.x[at] / 99) * (WIDTH - 2 * MARGIN), y = 15 + (sense.y[at] / 99) * (HEIGHT - 30);
      const box = freePlace(taken, x, y, (at ? 6.6 : 7.4) * text.length + 8);
      const shape = { x: box.x - box.width / 2, y: box.y - 9, width: box.width, height: 18, rx: 4, fill: tint };
      const type = { x: box.x, y: box.y + 4, "text-anchor": "middle", "font-size": 12, "font-weight": at ? 400 : 700 };
      const group = element("g", { fill: "currentColor", cursor: at && known.has(text) ? "pointer" : "default" },
        element("rect", { ...shape, stroke: at ? "none" : "currentColor" }), element("text", type, text));
      if (at && known.has(text)) group.onclick = () => choose(text);
      labels.push(group);
      return box;
    };
    const centres = senses.map((sense, n) => label(sense, 0, senses.length > 1 ? `${word} ${n + 1}` : word, tints[n]));
    senses.forEach((sense, n) => sense.neighbours.forEach((other, at) => {
      const { x, y } = label(sense, at + 1, other, tints[n]);
      lines.push(element("line", { x1: centres[n].x, y1: centres[n].y, x2: x, y2: y, stroke: tints[n] }));
    }));
    const frame = { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, style: "display: block; margin: auto; max-width: 460px" };
    const alt = `The senses of ${word}, as listed below`;
    return element("svg", { ...frame, role: "img", "aria-label": alt }, ...lines, ...labels);
  }

  function list(senses, tints, choose, known) {
    const total = senses.reduce((sum, sense) => sum + sense.tokens, 0);
    return element("ol", {}, ...senses.map((sense, n) => {
      const percent = Math.round((100 * sense.tokens) / total);
      const share = element("b", { style: `background: ${tints[n]}; padding: 0 .3em` }, `${percent}%`);
      const button = (word) => Object.assign(element("button", {}, word), { onclick: () => choose(word) });
      const near = sense.neighbours.map((other) => (known.has(other) ? button(other) : other));
      return element("li", {}, share, " of its uses, near ", ...near.flatMap((it, at) => (at ? [", ", it] : [it])));
    }));
  }

  for (const root of document.querySelectorAll(".kugiri-map:not([data-ready])")) {
    root.dataset.ready = "yes";
    root.querySelector("label").hidden = false;
    const { words, tints } = JSON.parse(root.querySelector("script[type='application/json']").textContent);
    const known = new Map(Object.entries(words));
    const [input, status, drawing] = ["input", "[role=status]", ".kugiri-drawing"].map((it) => root.querySelector(it));
    root.querySelector("datalist").append(...[...known.keys()].sort().map((value) => element("option", { value })));
    const choose = (word, detail = "walk") => {
      input.value = word;
      input.dispatchEvent(new CustomEvent("change", { detail }));
    };
    const draw = () => {
      const word = input.value.trim().toLowerCase();
      if (word === drawing.dataset.word) return; // leaving the box must not replace the button that is being pressed
      drawing.dataset.word = word;
      const senses = (known.get(word) || []).map(([tokens, ...lists]) => {
        const [neighbours, x, y] = lists.map((text) => text.split(" "));
        return { tokens, neighbours, x, y };
      });
      const count = senses.length > 1 ? `${senses.length} senses` : "one sense";
      const stem = [...word].map((_, cut) => word.slice(0, -cut)).find((it) => it.length > 2 && known.has(it));
      const hint = stem ? ` Try “${stem}”.` : "";
      const unknown = word ? `“${word}” is not one of the map's words.${hint}` : "Type a word.";
      status.textContent = senses.length ? `The model gives “${word}” ${count}.` : unknown;
      const parts = () => [map(word, senses, tints, choose, known), list(senses, tints, choose, known)];
      drawing.replaceChildren(...(senses.length ? parts() : []));
    };
    input.addEventListener("input", () => choose(input.value, "typing"));
    input.addEventListener("change", draw);
    draw();
  }
})();
