// What the pages add to the theme: menus, a cue where something scrolls, figures that enlarge, and choices that survive Back.

function choose(control, value) {
  if (value !== control.value && (!control.options || [...control.options].some((it) => it.value === value))) {
    control.value = value;
    control.dispatchEvent(new Event("change"));
  }
}

// A notebook has a fold for each panel, which needs no script.
function makeMenu(heading) {
  const panels = [...heading.parentElement.querySelectorAll(":scope > .kugiri-panel")];
  const menu = document.createElement("select");
  menu.append(...panels.map((panel) => new Option(panel.firstElementChild.textContent)));
  menu.dataset.label = heading.textContent;
  menu.onchange = () => {
    panels.forEach((panel, number) => (panel.open = number === menu.selectedIndex));
    // A menu inside a panel has a twin in each other panel, so its choice outlasts a change of the outer menu.
    const outer = menu.closest(".kugiri-panel")?.parentElement;
    for (const twin of outer?.querySelectorAll("select") ?? []) {
      if (twin.dataset.label === menu.dataset.label) choose(twin, menu.value);
    }
  };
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
  const restore = () => choose(control, new URLSearchParams(location.search).get(key) ?? control.dataset.first);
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
  const controls = all(".kugiri-explorer :is(select, input)");
  controls.forEach((control) => (control.dataset.first = control.value));
  controls.forEach(remember);
  const contents = document.getElementById("pst-secondary-sidebar-modal"); // on a phone
  contents?.addEventListener("click", (event) => event.target.closest("a") && contents.close());
});
