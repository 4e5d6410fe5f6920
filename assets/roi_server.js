// How the ROI editor asks the server. A refusal comes back as {problem}, and a server that is gone throws.
gazediff.post = async (route, content) => {
  const body = JSON.stringify({search: location.search, ...content});
  const response = await fetch(`/api/${route}`, {method: "POST", headers: {"Content-Type": "application/json"}, body}).catch(() => null);
  if (response?.ok) return response.json();
  gazediff.connection.check();
  throw new Error(response?.status > 403 ? "The server could not do that." : "The server cannot be reached, so nothing was changed.");
};
