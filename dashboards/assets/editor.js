// A SPARQL editor: a transparent text area over its highlighted copy, with completion of names.
const TOKENS = new RegExp(
  [
    /(?<iri><[^\s<>]*>)/, /(?<string>"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*')/, /(?<comment>#.*)/,
    /(?<variable>[?$][\p{L}\p{N}_]+)/u, /(?<name>\w*:[\p{L}\p{N}_-]*)/u, /(?<number>\b\d+(?:\.\d+)?)/,
    /(?<keyword>[A-Za-z_]+)/, /(?<plain>[^])/,
  ].map((part) => part.source).join("|"),
  "gu",
);

function element(parent, tag, className, text = "") {
  return parent.appendChild(Object.assign(document.createElement(tag), { className, textContent: text }));
}

function highlight(copy, query, error) {
  copy.replaceChildren();
  query.split("\n").forEach((line, number) => {
    const faulty = error?.[0] === number + 1;
    const row = element(copy, "div", faulty ? "row faulty" : "row");
    const fault = faulty ? [...line].slice(0, error[1] - 1).join("").length : -1;
    for (const { 0: text, index, groups } of line.matchAll(TOKENS)) {
      const here = index <= fault && (fault < index + text.length || index + text.length === line.length);
      element(row, "span", Object.keys(groups).find((kind) => groups[kind]) + (here ? " fault" : ""), text);
    }
  });
}

export default function ({ data: { query, terms, error }, parentElement, setTriggerValue }) {
  const root = parentElement.querySelector(".root");
  if (!root.firstChild) {
    const editor = element(root, "div", "editor");
    element(editor, "div", "copy").ariaHidden = "true";
    Object.assign(element(editor, "textarea", ""), { spellcheck: false, ariaLabel: "Query" });
    const bar = element(root, "div", "toolbar");
    element(bar, "button", "primary", "Run").title = "Ctrl+Enter";
    element(bar, "span", "hints");
  }
  const [copy, area, run, hints] = [".copy", "textarea", "button", ".hints"].map((own) => root.querySelector(own));
  if (root.given !== query) area.value = root.given = query;
  const insert = (text) => { area.focus(); document.execCommand("insertText", false, text); }; // keeps the undo history
  const refresh = () => {
    highlight(copy, area.value, area.value === query ? error : null);
    const typed = area.value.slice(0, area.selectionStart).match(/\w+:\w*$/)?.[0];
    const fitting = terms.filter((term) => typed && term !== typed && term.startsWith(typed)).slice(0, 7);
    hints.textContent = fitting.length ? "Tab: " : "Ctrl+Enter runs it. Type mkg: or domain: for names.";
    for (const term of fitting) element(hints, "button", "", term).onclick = () => insert(term.slice(typed.length));
  };
  run.onclick = () => setTriggerValue("pick", { query: area.value });
  area.oninput = refresh;
  area.onkeydown = (event) => {
    const action = event.key === "Enter" && (event.ctrlKey || event.metaKey) ? run : event.key === "Tab" && hints.querySelector("button");
    if (action && !event.isComposing) { event.preventDefault(); action.click(); }
    event.stopPropagation();
  };
  refresh();
}
