// Talking to the server outside Dash: buttons' actions, pins, downloads, and noticing when it is gone.
gazediff.server = (() => {
  const {add, button, address} = gazediff;
  const redraw = () => dash_clientside.set_props("redraw", {data: Date.now()});
  let banner = null, turn = Promise.resolve(), seen = null;
  // Each change says what the page showed, so that the server can refuse a stale one.
  addEventListener("gazediff-shown", ({detail}) => (seen = structuredClone(detail.seen)));

  function report(lack) {
    if (lack) {
      banner ??= add("div", document.body, {className: "lost", role: "alert"});
      banner.textContent = lack;
    } else if (banner) {
      banner.remove();
      banner = null;
      redraw();
    }
  }

  // Throws if the server is gone. Its refusals come back as {problem}.
  async function call(route, options) {
    const response = await fetch(`/api/${route}`, options).catch(() => null);
    if (!response) report("The server does not answer. Start gazediff again, and this page will carry on by itself.");
    else if (response.status === 403) report("gazediff was restarted with a new token. Open the address that it printed, and this page will carry on.");
    else report("");
    if (!response?.ok) throw new Error(response?.status > 403 ? "The server could not do that." : "The server cannot be reached, so nothing was changed.");
    return response.headers.get("Content-Type") === "application/json" ? response.json() : {file: await response.blob()};
  }

  function post(route, content = {}) {
    const body = JSON.stringify({search: location.search, page: location.pathname, seen, ...content});
    return call(route, {method: "POST", headers: {"Content-Type": "application/json"}, body});
  }

  // One after another, so that a note is saved before its pin is moved.
  function act(control, route, content) {
    const fields = [...(control.closest("[data-form]")?.querySelectorAll("[name]") ?? [])].map(each => [each.name, each.value]);
    const all = {search: location.search, page: location.pathname, seen, ...content, ...Object.fromEntries(fields)};
    return (turn = turn.then(() => post(route, all)).catch(error => ({problem: error.message})).then(reply => {
      address.complain(control, reply.problem);
      if (reply.marks) all.seen.marks = reply.marks;
      return reply.problem ? null : reply;
    }));
  }

  addEventListener("click", async ({target, detail: clicks}) => {
    const control = target.closest("[data-post]");
    if (target.closest("#pin")) openPinDialog(target.closest("#pin"));
    if (!control || clicks > 1) return;  // By its second click, a double click may be on another thing's button.
    const content = JSON.parse(control.dataset.content), reply = await act(control, control.dataset.post, content);
    if (reply?.go) return address.go(reply.go);
    if (reply && content.then) address.set(content.then);
    if (reply) redraw();
  });

  addEventListener("change", ({target}) => {
    const control = target.closest("[data-saves]");
    if (control) act(control, control.dataset.saves, JSON.parse(control.dataset.content));
  });

  function openPinDialog(opener) {
    const dialog = add("dialog", document.body, {ariaLabel: "Pin", className: "pin-dialog", onclose: () => dialog.remove()});
    const note = gazediff.field(dialog, "Note for the slide", "textarea", {maxLength: 600}), row = add("div", dialog, {className: "controls"});
    const save = async () => {
      const reply = await post("pins/add", {note: note.value}).catch(error => ({problem: error.message}));
      if (reply.problem) return (problem.textContent = reply.problem);
      opener.textContent = `Pinned as ${reply.count}`;
      dialog.close();
    };
    button(row, "Pin this view", save, {className: "btn btn-sm primary"});
    button(row, "Cancel", () => dialog.close());
    const problem = add("p", dialog, {className: "caption", role: "status"});
    dialog.showModal();
  }
  addEventListener("gazediff-shown", () => document.querySelector("#pin")?.firstChild.replaceData(0, 99, "Pin"));

  // The small buttons beside a figure or table. `content` gives what the server needs.
  function downloads(parent, name, kinds, content) {
    const row = add("div", parent, {className: "downloads"});
    for (const kind of kinds) {
      const own = button(row, kind.toUpperCase(), async () => {
        const {file} = (await act(own, `download/${kind}`, {name, ...content()})) ?? {};
        if (!file) return;
        const link = add("a", null, {href: URL.createObjectURL(file), download: `${name}.${kind}`});
        link.click();
        setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
      }, {className: "", title: `Download as ${kind.toUpperCase()}`});
    }
  }

  // Results that the page shows without are made one by one, and the page is drawn again when all are there.
  let isPreparing = false;
  gazediff.widgets.pending = (element, {address}) => {
    Object.assign(element, {className: "content caption", textContent: "Working it out…", address});
    if (!isPreparing) setTimeout(prepareAll);
  };

  async function prepareAll() {
    if (isPreparing) return;
    isPreparing = true;
    const next = () => [...document.querySelectorAll(".pending-widget > .content")].find(each => each.address);
    let last = null;
    for (let each; (each = next()); last = each) {
      const {address} = each;
      each.address = null;
      await post("prepare", {address}).catch(() => {});
    }
    isPreparing = false;
    if (last?.isConnected) redraw();
  }

  return {call, post, act, redraw, downloads};
})();
