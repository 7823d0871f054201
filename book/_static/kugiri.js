// What the pages add to the theme: menus, a cue where something scrolls, figures that enlarge, and choices that survive Back.

// A notebook has a fold for each panel, which needs no script.
function makeMenu(heading) {
  const panels = [...heading.parentElement.querySelectorAll(":scope > .kugiri-panel")];
  const menu = document.createElement("select");
  menu.append(...panels.map((panel) => new Option(panel.firstElementChild.textContent)));
  menu.onchange = () => panels.forEach((panel, number) => (panel.open = number === menu.selectedIndex));
  const label = document.createElement("label");
  label.append(heading.textContent, " ", menu);
  heading.replaceWith(label);
}

function cueScrolling(box) {
  const cue = Object.assign(document.createElement("p"), { className: "kugiri-cue", hidden: true });
  cue.textContent = "Scroll sideways for more →";
  box.before(cue);
  const watcher = new ResizeObserver(() => {
    cue.hidden = box.scrollWidth <= box.clientWidth + 1;
    if (cue.hidden) box.removeAttribute("tabindex");
    else box.tabIndex = 0;
  });
  [box, ...box.children].forEach((element) => watcher.observe(element));
}

function enlarge(event) {
  event.preventDefault();
  const { href: src, firstElementChild: { alt } } = event.currentTarget;
  const dialog = Object.assign(document.createElement("dialog"), { className: "kugiri-large", ariaLabel: alt });
  const close = Object.assign(document.createElement("button"), { textContent: "Close" });
  dialog.append(close, Object.assign(new Image(), { src, alt }));
  dialog.onclick = () => dialog.close();
  dialog.onclose = () => dialog.remove();
  document.body.append(dialog);
  dialog.showModal();
}

// A choice is kept in the address, so it can also be reloaded and shared.
function remember(control, number) {
  const key = control.name || `choice${number}`;
  const first = control.value;
  const restore = () => {
    const saved = new URLSearchParams(location.search).get(key) ?? first;
    if (saved !== control.value && (!control.options || [...control.options].some((it) => it.value === saved))) {
      control.value = saved;
      control.dispatchEvent(new Event("change"));
    }
  };
  restore();
  addEventListener("popstate", restore);
  control.addEventListener("change", (event) => {
    const address = new URL(location);
    address.searchParams.set(key, control.value);
    history[event.detail === "walk" ? "pushState" : "replaceState"](history.state, "", address); // Back undoes a step
  });
}

// What the theme and the bibliography leave unnamed for a screen reader.
function mendRoles() {
  const each = (selector, mend) => document.querySelectorAll(selector).forEach(mend);
  each(".sidebar-primary-items__start", (it) => Object.assign(it, { role: "region", ariaLabel: "The book" }));
  each(".bd-sidenav summary", (it) => (it.ariaLabel = `Pages under ${it.closest("li").firstElementChild.textContent}`));
  each(".citation", (it) => (it.role = "listitem"));
}

document.addEventListener("DOMContentLoaded", () => {
  mendRoles();
  const all = (selector) => document.querySelectorAll(`article :is(${selector})`);
  all(".kugiri-explorer:has(> .kugiri-panel) > p").forEach(makeMenu);
  all(".kugiri-scroll, .pst-scrollable-table-container, .highlight pre").forEach(cueScrolling);
  all(".kugiri-enlarge").forEach((link) => link.addEventListener("click", enlarge));
  all(".kugiri-explorer :is(select, input)").forEach(remember);
});
