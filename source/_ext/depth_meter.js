// Repeats the meter of the section being read, with the floors named. `floorNames` is given.
if (document.querySelector(".depth-meter")) {
  const shaft = document.createElement("ol");
  shaft.className = "depth-shaft";
  shaft.setAttribute("aria-hidden", "true");
  for (const name of floorNames) shaft.appendChild(document.createElement("li")).textContent = name;
  document.querySelector(".page-contents")?.append(shaft);
  document.addEventListener("proofbook:section", ({ detail: section }) => {
    while (section && !section.querySelector(":scope > .depth-meter")) section = section.parentElement.closest("section");
    const cells = section?.querySelector(":scope > .depth-meter .depth-gauge").children;
    shaft.classList.toggle("depth-shown", Boolean(cells));
    [...shaft.children].forEach((floor, index) => (floor.className = cells?.[index].className ?? ""));
  });
}
