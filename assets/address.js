// The address holds every choice. Controls write to it here, with no round trip, so that none is ever lost or late.
// Dash's callbacks then update what depends on it.
gazediff.address = (() => {
  // These belong to one page, and do not follow a link to the next.
  const OF_ONE_PAGE = ["show", "x", "y", "tab", "from", "find", "method", "who", "nth", "trial", "marks", "draft", "person", "kind", "yes", "no"];
  // A change of these keys alone needs no drawing.
  const QUIET = {controls: ["step"], results: ["step", "more"]};
  const query = () => new URLSearchParams(location.search);
  const setProps = (id, props) => dash_clientside.set_props(id, props);
  const asked = {controls: null, results: null};
  const STALE_AFTER_MS = 400;
  let shownPage = null, staleTimer = null;

  // null removes a key, and {without: name} removes that column from it.
  function changed(changes, next = query()) {
    for (const [key, change] of Object.entries(changes)) {
      const values = change?.without ? next.getAll(key).filter(each => each.split("=")[0] !== change.without) : [change].flat();
      next.delete(key);
      for (const value of values) if (value !== null && value !== "") next.append(key, value);
    }
    return next.size ? `?${next}` : "";
  }

  function go(address, write = "pushState") {
    const pageBefore = location.pathname;
    if (address === pageBefore + location.search) return;
    if (write === "pushState") dispatchEvent(new Event("gazediff-leaving"));
    history[write](null, "", address);
    if (location.pathname === pageBefore) return setProps("url", {search: location.search});
    dispatchEvent(new PopStateEvent("popstate"));  // Dash's pages follow this.
    scrollTo(0, 0);
  }

  const set = changes => go(location.pathname + changed(changes));
  const replace = changes => go(location.pathname + changed(changes), "replaceState");
  const open = ({page = location.pathname, ...changes}) => go(page + changed(changes));

  // A control's rule is described in `choices.py`.
  const ruleOf = field => JSON.parse(field.closest("[data-rule]").dataset.rule);
  const queryFor = ({start = {}}) => new URLSearchParams(query().has(Object.keys(start)[0]) ? location.search : changed(start));

  function write(rule, value) {
    const {key, clears = [], order, least = 0, none = null} = rule;
    if (Array.isArray(value) && value.length < least) return redraw();
    if (order) value = order.filter(each => value.includes(each));
    if (Array.isArray(value) && (!value.length || value.length === order?.length)) value = none;
    const cleared = clears === "all" ? [...query().keys()] : clears;
    const own = key ? {[key]: typeof value === "string" ? value.trim() : value} : JSON.parse(value);
    go(location.pathname + changed({...Object.fromEntries(cleared.map(each => [each, null])), ...own}, queryFor(rule)));
  }

  // Typed text is written as the field is left, and so before any click that leaves it.
  addEventListener("change", ({target}) => target.matches(".typed") && write(ruleOf(target), target.value));
  let lastTyped = null;
  addEventListener("input", ({target}) => (lastTyped = target));
  addEventListener("change", () => (lastTyped = null));

  function showTypedValues() {
    for (const field of document.querySelectorAll(".typed")) {
      const rule = ruleOf(field), value = queryFor(rule).get(rule.key) ?? String(rule.usual ?? "");
      if (field !== lastTyped && field.value !== value) setProps(JSON.parse(field.id), {value});
    }
  }

  function stepImage(by) {
    const menu = document.querySelector(".image-menu select"), names = [...(menu?.options ?? [])].filter(each => !each.disabled).map(each => each.value);
    if (names.length > 1) setProps(JSON.parse(menu.id), {value: names.at((names.indexOf(menu.value) + by) % names.length)});
  }

  addEventListener("keydown", event => {
    const by = {ArrowLeft: -1, ArrowRight: 1}[event.key];
    const isTaken = event.defaultPrevented || event.altKey || event.metaKey || event.target.closest("input, select, textarea, .table-box");
    if (by && !isTaken) stepImage(by);
  });

  addEventListener("keydown", ({key, repeat, isComposing, target}) => {
    if (key === "Enter" && !repeat && !isComposing) target.closest(".entry")?.closest(".controls")?.querySelector(".once")?.click();
  });

  // By its second click, a double click may be on another thing's button.
  addEventListener("click", event => {
    if (event.detail < 2 || !event.target.closest(".once, a")) return;
    event.preventDefault();
    event.stopPropagation();
  }, true);

  // A link's address is worked out as it is clicked, from the choices of that moment.
  function aim({target}) {
    const link = target.closest("a[data-page], a[data-set]");
    const changes = link?.dataset.page ? Object.fromEntries(OF_ONE_PAGE.map(key => [key, null])) : JSON.parse(link?.dataset.set ?? "{}");
    if (link) link.href = link.pathname + changed(changes);
    const named = target.closest("a[data-unnamed]");  // The name in its row may not have reached the server yet.
    const find = named?.closest(".head").querySelector("input").value.trim().replace(/\s+/g, " ");
    if (named) named.search = changed({find: find || named.dataset.unnamed}, new URLSearchParams(named.search));
  }
  for (const name of ["auxclick", "contextmenu", "click"]) addEventListener(name, aim);

  addEventListener("click", event => {
    const button = event.target.closest("button[data-set], button[data-image-step]");
    const link = event.target.closest("a[href^='/']:not([download])");
    if (button?.dataset.imageStep) stepImage(Number(button.dataset.imageStep));
    else if (button) set(JSON.parse(button.dataset.set));
    else if (link && !(event.ctrlKey || event.metaKey || event.shiftKey)) {
      event.preventDefault();
      go(link.pathname + link.search);
    }
  });

  function redraw() {
    if (shownPage) setProps("redraw", {data: Date.now()});
    else addEventListener("gazediff-shown", redraw, {once: true});  // Dash has no layout to set yet.
  }

  // For a job's news, after which what is on screen is no less true, and so does not fade.
  let newsAt = null;
  const showNews = () => setProps("redraw", {data: (newsAt = Date.now())});

  function keyOf({page, search, redraw}, stage) {
    const loud = new URLSearchParams(search);
    for (const key of QUIET[stage]) loud.delete(key);
    loud.sort();
    return `${page}?${loud} ${redraw ?? ""}`;
  }

  const now = redraw => ({page: location.pathname, search: location.search, redraw});

  function markStale(isStale) {
    document.querySelector("main").ariaBusy = isStale;
    if (isStale) return (staleTimer ??= setTimeout(() => document.body.classList.add("is-stale"), STALE_AFTER_MS));
    clearTimeout(staleTimer);
    staleTimer = null;
    document.body.classList.toggle("is-stale", false);
  }

  (window.dash_clientside ??= {}).address = {
    controlChanged(value) {
      const {control} = dash_clientside.callback_context.triggered_id;
      const field = document.querySelector(`[data-control="${CSS.escape(control)}"]`);
      if (field) write(ruleOf(field), value ?? []);
    },

    // A page that is still on its way is drawn whole, and needs no update.
    askForDrawing(_page, _search, redraw) {
      showTypedValues();
      for (const link of document.querySelectorAll("nav a")) link.ariaCurrent = link.dataset.page === location.pathname ? "page" : null;
      return ["controls", "results"].map(stage => {
        const key = keyOf(now(redraw), stage), isDue = key !== asked[stage] && (stage === "controls" || shownPage === location.pathname);
        const isOnlyNews = redraw === newsAt && key.split(" ")[0] === asked[stage]?.split(" ")[0];
        if (stage === "results" && key !== asked[stage] && shownPage && !isOnlyNews) markStale(true);
        asked[stage] = key;
        return isDue ? now(redraw) : dash_clientside.no_update;
      });
    },

    afterDrawing([shown], redrawnAt) {
      if (shown?.page !== location.pathname) return dash_clientside.no_update;
      shownPage = shown.page;
      if (keyOf(shown, "results") !== keyOf(now(redrawnAt), "results")) {  // It changed while the page was on its way.
        redraw();
        return dash_clientside.no_update;
      }
      markStale(false);
      const corrected = {...shown, search: changed(shown.corrections)};
      for (const stage of ["controls", "results"]) {
        if (asked[stage] === keyOf(now(redrawnAt), stage)) asked[stage] = keyOf(corrected, stage);
      }
      replace(shown.corrections);
      requestAnimationFrame(() => setTimeout(() => setProps("tables-due", {data: shown})));
      dispatchEvent(new CustomEvent("gazediff-shown", {detail: shown}));
      return shown.pending.length ? shown.pending : dash_clientside.no_update;
    },

    follow: ({changes}) => open(changes),

    figureClicked({points = [], xvals, yvals}) {
      const named = points.find(each => each.customdata?.open);
      if (named) open(named.customdata.open);
      else if (Number.isFinite(xvals?.[0] + yvals?.[0])) set({x: Math.round(xvals[0]), y: Math.round(yvals[0])});
    },
  };

  // The cookie now holds the session. The token must not show on a projector or travel with a copied link.
  if (query().has("token")) history.replaceState(null, "", location.pathname + changed({token: null}));
  return {query, go, set, replace, open, redraw, showNews};
})();
