// Whether the server is there. This cannot be a callback on the server, since it has to work without one.
gazediff.connection = (() => {
  const NO_ANSWER = "The server does not answer. Start gazediff again, and this page will carry on by itself.";
  const NEW_TOKEN = "gazediff was restarted with a new token. Open the address that it printed, and this page will carry on.";
  const setProps = (id, props) => dash_clientside.set_props(id, props);
  let lack = "", known = null, shownPage = null;
  addEventListener("gazediff-shown", ({detail}) => (shownPage = detail.page));

  async function check() {
    const response = await fetch("/alive", {cache: "no-store"}).catch(() => null);
    const server = response?.ok ? await response.json().catch(() => null) : null, wasLost = Boolean(lack);
    lack = server ? "" : response?.status === 403 ? NEW_TOKEN : NO_ANSWER;
    if (lack || wasLost) setProps("connection", {children: lack, className: lack ? "lost" : ""});
    document.body.classList.toggle("is-lost", !server);
    if (!server) return;
    if (known && (wasLost || known.id !== server.id)) catchUp();
    const news = {...server, study: gazediff.address.query().get("study")};
    if (JSON.stringify(news) !== JSON.stringify(known)) setProps("server-news", {data: (known = news)});
  }

  function catchUp() {
    if (shownPage && shownPage !== location.pathname) return location.reload();  // It was opened meanwhile.
    // Dash leaves a button disabled if its callback got no answer.
    for (const button of document.querySelectorAll("button.once[id^='{']:disabled")) setProps(JSON.parse(button.id), {disabled: false});
    gazediff.address.redraw();
    setProps("unwatched", {data: Date.now()});
  }

  addEventListener("click", async event => {
    if (!event.target.closest(".once, .downloads button")) return;
    const isRefused = Boolean(lack);
    if (isRefused) event.stopPropagation();
    else await check();
    const children = isRefused ? "The server could not be reached, so that was not done." : "The server stopped answering, so that may not have been done.";
    if (lack) setProps("notice", {children, is_open: true});
  }, true);

  (window.dash_clientside ??= {}).connection = {check: () => void check()};
  return {check};
})();
