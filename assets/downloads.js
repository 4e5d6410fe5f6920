// A download that the server refuses gives its reason on the page. The browser would save that as the file.
addEventListener("click", async event => {
  const link = event.target.closest("a[download][href^='/']");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  const complain = problem => dash_clientside.set_props("notice", {children: problem, is_open: Boolean(problem)});
  link.ariaBusy = "true";
  try {
    const response = await fetch(link.href, {cache: "no-store"});
    if (!response.ok) {
      complain(`Nothing was downloaded. ${response.status === 400 ? await response.text() : "The server could not make this file."}`);
      return scrollTo(0, 0);
    }
    const name = link.download || response.headers.get("Content-Disposition").match(/filename="?([^";]+)/)[1];
    const file = gazediff.add("a", null, {href: URL.createObjectURL(await response.blob()), download: name});
    file.click();
    setTimeout(() => URL.revokeObjectURL(file.href), 60_000);
  } catch {
    complain("Nothing was downloaded, because the server does not answer.");
  } finally {
    link.ariaBusy = null;
  }
});
