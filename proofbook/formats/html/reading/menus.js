// A menu closes when the focus leaves it.
function closeBehind({ target }) {
  for (const menu of document.querySelectorAll("details.language-picker[open], details[data-menu][open]")) {
    // Safari gives a clicked link no focus, but may give it to an element around the menu.
    if (!menu.contains(target) && !target.contains(menu)) menu.open = false;
  }
}

document.addEventListener("focusin", closeBehind);
addEventListener("blur", () => closeBehind({ target: document.head })); // to the browser's own controls, or into a frame
