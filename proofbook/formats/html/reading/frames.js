// What is wider than the screen.

// What scrolls sideways must be reachable by keyboard; what does not should be no tab stop.
function letKeysScroll() {
  const observer = new ResizeObserver((entries) => {
    for (const { target } of entries) {
      if (target.scrollWidth > target.clientWidth) target.tabIndex = 0;
      else target.removeAttribute("tabindex");
    }
  });
  const scrolling = "pre, .table-frame, .formula, .drawing-frame";
  for (const element of main.querySelectorAll(scrolling)) observer.observe(element);
}

// On a narrow screen a tap shows a drawing at its full size, to be moved sideways.
function letDrawingsGrow() {
  for (const image of main.querySelectorAll("figure.drawing > img")) {
    const frame = make("div", { className: "drawing-frame" });
    image.replaceWith(frame);
    frame.append(image);
    image.addEventListener("click", ({ offsetX }) => {
      const share = offsetX / image.clientWidth;
      frame.classList.toggle("enlarged");
      frame.scrollLeft = share * (frame.scrollWidth - frame.clientWidth);
    });
  }
}

letDrawingsGrow();
letKeysScroll();
