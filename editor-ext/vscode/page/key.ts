// The page's half of being signed in. The cookie alone is worth nothing, since other ports of the host get it too.

/** Takes the key out of the address, where the link that signs in has put it. Says whether there was one. */
export function takeKey(): boolean {
  const key = /^#key=(.*)/.exec(location.hash)?.[1];
  if (key === undefined) return false;
  localStorage.setItem("key", key);
  history.replaceState(null, "", location.pathname);
  return true;
}

/** The socket's address, with the latest key: another tab may have signed in anew. */
export function socketURL(): URL {
  const url = new URL("socket", document.baseURI);
  url.searchParams.set("key", localStorage.getItem("key") ?? "");
  return url;
}
