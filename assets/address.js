// The address holds every choice. Controls write to it, and Dash draws the page from it.
gazediff.address = (() => {
  // These belong to one page, and do not follow a link to the next.
  const OF_ONE_PAGE = ["show", "x", "y", "tab", "from", "find", "method", "who", "nth", "marks", "draft", "person"];
  const query = () => new URLSearchParams(location.search);
  let lastControl = null, keepsFocus = false, isPressed = false, isWaiting = false, lastRefusal = null;

  // A press that leaves a field would otherwise redraw its button before the click arrives.
  function tellDash() {
    isWaiting = isPressed;
    if (!isPressed) dispatchEvent(new Event("_dashprivate_pushstate"));
  }
  addEventListener("pointerdown", event => {
    isPressed = Boolean(event.target.closest("button, a"));
    keepsFocus = false;
  }, true);
  for (const name of ["pointerup", "pointercancel"]) {
    addEventListener(name, () => setTimeout(() => ((isPressed = false), isWaiting && tellDash())), true);
  }

  function changed(changes) {
    const next = query();
    for (const [key, value] of Object.entries(changes)) {
      next.delete(key);
      for (const each of [value].flat()) if (each !== null && each !== "") next.append(key, each);
    }
    return next.size ? `?${next}` : "";
  }

  function go(address) {
    dispatchEvent(new Event("gazediff-leaving"));
    if (address !== location.pathname + location.search) history.pushState(null, "", address);
    tellDash();
  }

  const set = changes => go(location.pathname + changed(changes));
  const setQuietly = changes => history.replaceState(null, "", location.pathname + changed(changes));

  function fromControl(control, changes) {
    lastControl = control;
    keepsFocus = control.contains(document.activeElement);
    set({...JSON.parse(control.closest("[data-with-changes]")?.dataset.withChanges ?? "{}"), ...changes});
  }

  addEventListener("change", ({target}) => {
    const control = target.closest("[data-address]");
    if (!control) return;
    const {address: key, clears = "", appends} = control.dataset, value = target.value.trim();
    if (key === "*") return value && fromControl(control, JSON.parse(value));
    const cleared = clears === "*" ? [...query().keys()] : clears.split(" ").filter(Boolean);
    const own = appends ? [...query().getAll(key), value] : target.inputMode === "decimal" ? value.replace(/^(-?\d*),(\d{1,2})$/, "$1.$2") : value;
    fromControl(control, {...Object.fromEntries(cleared.map(each => [each, null])), [key]: own});
  });

  // A level goes off or on. The levels keep the study's order, so that the same choice finds its stored result.
  function switched({level, drawn, known}) {
    const asked = [...query().getAll("a"), ...query().getAll("b")];
    const chosen = asked.length > 1 ? asked : asked.length ? drawn : known;
    const next = known.filter(each => (each === level ? !chosen.includes(each) : chosen.includes(each)));
    if (next.length < 2) return {};
    const isEveryLevel = next.length === known.length && !chosen.includes(level);
    return {a: isEveryLevel ? null : next, b: null};
  }

  addEventListener("click", event => {
    const setter = event.target.closest("[data-set]"), link = event.target.closest("a[href^='/']:not([download])");
    if (setter?.dataset.switches) return fromControl(setter, switched(JSON.parse(setter.dataset.switches)));
    if (setter) return fromControl(setter, JSON.parse(setter.dataset.set));
    if (!link) return;
    if (link.dataset.page) link.href = link.dataset.page + changed(Object.fromEntries(OF_ONE_PAGE.map(key => [key, null])));
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    lastControl = null;
    go(link.pathname + link.search);
    scrollTo(0, 0);
  });

  addEventListener("keydown", event => {
    const way = {ArrowLeft: "previous", ArrowRight: "next"}[event.key];
    if (!way || event.defaultPrevented || event.altKey || event.metaKey || event.target.matches("input, select, textarea, .scrolling")) return;
    // From the address, not from the buttons: presses may come faster than pages.
    const options = [...document.querySelectorAll(".bar [data-address=image] option")], names = options.map(each => each.value);
    const place = names.indexOf(query().get("image") ?? options.find(each => each.selected)?.value) + (way === "next" ? 1 : -1);
    if (names.length > 1) set({image: names.at(place % names.length), x: null, y: null});
  });

  function complain(control, message) {
    for (const old of document.querySelectorAll(".complaint")) old.remove();
    for (const old of document.querySelectorAll("[aria-invalid]")) old.removeAttribute("aria-invalid");
    if (!message) return;
    const note = gazediff.add("div", document.body, {className: "complaint", role: "alert", textContent: message, onclick: () => note.remove()});
    const {left, bottom} = (control?.isConnected ? control : document.querySelector("#bar")).getBoundingClientRect();
    Object.assign(note.style, {left: `${Math.max(8, Math.min(left, innerWidth - note.offsetWidth - 16))}px`, top: `${bottom + scrollY + 4}px`});
    note.scrollIntoView({block: "nearest"});  // Its control may be at the window's lower edge.
    control?.querySelector("input, select")?.setAttribute("aria-invalid", "true");
  }

  // Dash calls this with each page that it has drawn, and with each address that the server has refused.
  function noticed(shown, refusal) {
    if (refusal && refusal.at !== lastRefusal) {
      lastRefusal = refusal.at;
      history.replaceState(null, "", location.pathname + refusal.search);
      complain(lastControl, refusal.message);
      tellDash();
    } else if (shown) {
      complain();
      document.title = `${shown.title} · gazediff`;
      if (!query().has("study") && shown.is_good) setQuietly({study: shown.study});  // A bookmark names its study.
      for (const link of document.querySelectorAll("[data-page]")) link.ariaCurrent = link.dataset.page === shown.path ? "page" : null;
      dispatchEvent(new CustomEvent("gazediff-shown", {detail: shown}));
      setTimeout(refocus, 50);
    }
    return Date.now();
  }

  function refocus() {
    if (!keepsFocus || !lastControl || lastControl.isConnected || document.activeElement !== document.body) return;
    const key = lastControl.dataset.address;
    const twins = [...document.querySelectorAll(key ? `[data-address="${key}"]` : "[data-set]")];
    const twin = twins.find(each => each.firstChild?.textContent === lastControl.firstChild?.textContent) ?? (key && twins[0]);
    (twin?.querySelector?.("input, select") ?? twin)?.focus?.({preventScroll: true});
  }

  // The cookie now holds the session. The token must not show on a projector or travel with a copied link.
  if (query().has("token")) setQuietly({token: null});
  return {query, go, set, setQuietly, complain, noticed};
})();
