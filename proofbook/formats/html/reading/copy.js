// Buttons that copy code.
function codeOf(pre) {
  const code = pre.cloneNode(true);
  for (const number of code.querySelectorAll(".linenos")) number.remove();
  return code.textContent;
}

function copyButton(text) {
  const button = make("button", { type: "button", className: "copy", textContent: _("Copy") });
  button.setAttribute("aria-live", "polite");
  button.addEventListener("click", async () => {
    try {
      await navigator.clipboard.writeText(text());
    } catch {
      // Plain http has no clipboard API.
      const area = document.body.appendChild(make("textarea", { value: text() }));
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
    // The page holds the script a second time where what it shows is not the same.
    const text = () => script.querySelector("[data-script]")?.dataset.script ?? codeOf(script.querySelector("pre"));
    script.closest(".proof")?.querySelector(".proof-files").prepend(copyButton(text));
  }
  if (!document.querySelector(".masthead") || !settings.copyButtons) return; // a theme's own affair
  for (const pre of main.querySelectorAll(".highlight > pre")) {
    if (!pre.closest(".proof")) pre.after(copyButton(() => codeOf(pre)));
  }
}

addCopyButtons();
