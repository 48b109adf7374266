// Light or dark: as the system is, unless the user has switched away from that.

import { iconButton } from "../chat/icons";

export function themeSwitch(): HTMLElement {
  const { dataset } = document.documentElement;
  const apply = () => (dataset.theme = localStorage.getItem("theme") ?? "system");
  apply();
  return iconButton("half", "Switch between light and dark", () => {
    const opposite = matchMedia("(prefers-color-scheme: dark)").matches ? "light" : "dark";
    if (dataset.theme === opposite) localStorage.removeItem("theme");
    else localStorage.setItem("theme", opposite);
    apply();
  });
}
