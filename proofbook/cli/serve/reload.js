// Reloads the page when the site has been built again, and shows the faults of a failed build.
(() => {
  const shown = document.currentScript.dataset.version;
  const panel = document.createElement("pre");
  panel.id = "proofbook-faults";
  panel.setAttribute("role", "alert");
  panel.style.cssText = `position: fixed; inset: auto 0 0; z-index: 1000; max-height: 40vh;
    margin: 0; padding: 1em; overflow: auto; white-space: pre-wrap; font: 14px/1.5 monospace;
    color: #fff; background: #7f1d1d; border-radius: 0;`;

  let events;
  const listen = () => {
    events?.close();
    // A browser allows six connections to a server, so hidden tabs give theirs up.
    if (document.hidden) return;
    events = new EventSource("/_proofbook/events");
    events.onmessage = (event) => {
      const news = JSON.parse(event.data);
      if (news.building) return;
      if (news.version !== shown) return location.reload();
      panel.textContent = news.faults.join("\n");
      if (news.faults.length) document.body.append(panel);
      else panel.remove();
    };
  };
  document.addEventListener("visibilitychange", listen);
  listen();
})();
