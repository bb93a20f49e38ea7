// Shows HTML from the escaping templates, and reports what is clicked or chosen by keyboard.
export default function ({ data, parentElement, setTriggerValue }) {
  const root = parentElement.querySelector(".root");
  if (root.shown !== data) root.innerHTML = root.shown = data;
  const report = (event) => {
    const picked = event.target.closest("[data-pick]");
    if (!picked) return;
    event.preventDefault();
    setTriggerValue("pick", JSON.parse(picked.dataset.pick));
  };
  root.onclick = report;
  root.onkeydown = (event) => event.key === "Enter" && report(event);
}
