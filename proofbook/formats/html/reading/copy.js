// Buttons that copy code.
function copyButton(pre) {
  const button = make("button", { type: "button", className: "copy", textContent: _("Copy") });
  button.ariaLive = "polite";
  button.addEventListener("click", async () => {
    const code = pre.cloneNode(true);
    for (const number of code.querySelectorAll(".linenos")) number.remove();
    try {
      await navigator.clipboard.writeText(code.textContent);
    } catch {
      // Plain http has no clipboard API.
      const area = document.body.appendChild(make("textarea", { value: code.textContent }));
      area.style.cssText = "position: fixed; top: 0; opacity: 0";
      area.select();
      const copied = document.execCommand("copy");
      area.remove();
      button.focus();
      if (!copied) return;
    }
    button.textContent = _("Copied");
    setTimeout(() => (button.textContent = _("Copy")), 2000);
  });
  return button;
}

function addCopyButtons() {
  for (const script of main.querySelectorAll(".proof-script")) {
    script.querySelector(".proof-files").prepend(copyButton(script.querySelector("pre")));
  }
  if (!document.querySelector(".masthead") || !settings.copyButtons) return; // a theme's own affair
  for (const pre of main.querySelectorAll(".highlight > pre")) {
    if (!pre.closest(".proof")) pre.after(copyButton(pre));
  }
}

addCopyButtons();
