// A network that can be clicked, dragged and zoomed. Nodes keep their places when others are added.
const [WIDTH, HEIGHT] = [860, 600];

function add(parent, tag, attributes = {}, text = "") {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.textContent = text;
  return parent.appendChild(element);
}

function place(nodes, edges, places) {
  const fresh = nodes.filter((node) => !places[node.id]);
  fresh.forEach((node, at) => {
    const parent = places[edges.find((edge) => edge.to === node.id && places[edge.from])?.from];
    const [turn, reach] = [at * 2.4, parent ? 60 : 140 + 4 * at];
    places[node.id] = { x: (parent?.x ?? 0) + reach * Math.cos(turn), y: (parent?.y ?? 0) + reach * Math.sin(turn) };
  });
  for (let step = fresh.length ? 300 : 0; step > 0; step--) {
    const moves = Object.fromEntries(nodes.map(({ id }) => [id, { x: -places[id].x / 90, y: -places[id].y / 75 }]));
    const push = (a, b, force) => {
      const [x, y] = [places[a].x - places[b].x, places[a].y - places[b].y];
      const length = Math.hypot(x, y) || 1;
      const share = force(length) / length;
      [moves[a].x, moves[a].y] = [moves[a].x + x * share, moves[a].y + y * share];
      [moves[b].x, moves[b].y] = [moves[b].x - x * share, moves[b].y - y * share];
    };
    nodes.forEach((a, at) => nodes.slice(at + 1).forEach((b) => push(a.id, b.id, (d) => 26000 / (d * d + 300))));
    edges.forEach((edge) => push(edge.from, edge.to, (d) => (95 - d) / 22));
    for (const { id } of nodes) {
      const speed = Math.min(1, (1 + step / 20) / (Math.hypot(moves[id].x, moves[id].y) || 1));
      places[id].x += moves[id].x * speed;
      places[id].y += moves[id].y * speed;
    }
  }
}

function frame(nodes, places) {
  const ends = ["x", "y"].map((axis) => nodes.map(({ id }) => places[id][axis])).map((all) => [Math.min(...all), Math.max(...all)]);
  const scale = Math.max(1, (ends[0][1] - ends[0][0] + 190) / WIDTH, (ends[1][1] - ends[1][0] + 110) / HEIGHT);
  const [x, y] = ends.map(([low, high]) => (low + high) / 2);
  return [x - (WIDTH * scale) / 2, y + 8 - (HEIGHT * scale) / 2, WIDTH * scale, HEIGHT * scale];
}

export default function ({ data: { nodes, edges }, parentElement, setTriggerValue }) {
  const root = parentElement.querySelector(".root");
  const places = (root.places ??= {});
  root.replaceChildren();
  if (!nodes.length) return;
  place(nodes, edges, places);
  let box = frame(nodes, places);
  const svg = add(root, "svg", { class: "graph" });
  const heaviest = Math.max(1, ...edges.map((edge) => edge.weight));
  const largest = Math.max(1, ...nodes.map((node) => node.size));
  const lines = edges.map((edge) => {
    const group = add(svg, "g", { class: "edge" });
    add(group, "title", {}, edge.label ?? `${edge.weight} sentences`);
    group.onclick = () => setTriggerValue("pick", { pick: edge.pick });
    return [edge, [1.5 + 7 * (edge.weight / heaviest) ** 0.7 * (heaviest > 1), 14].map((width) => add(group, "line", { "stroke-width": width }))];
  });
  let held = null;
  const groups = nodes.map((node) => {
    const group = add(svg, "g", { class: `node ${node.kind} ${node.open ? "open" : ""}`, tabindex: 0, role: "button", "aria-label": `${node.kind} ${node.label}` });
    const radius = 6 + 18 * Math.sqrt(node.size / largest) * (largest > 1);
    const square = { x: -radius, y: -radius, width: 2 * radius, height: 2 * radius, rx: ["stage", "target"].includes(node.kind) ? 5 : radius };
    add(group, "rect", { ...square, fill: node.colour });
    add(group, "text", { y: radius + 16 }, node.label.slice(0, 28));
    add(group, "text", { y: radius + 29, class: "gloss" }, node.gloss.length > 22 ? `${node.gloss.slice(0, 21)}…` : node.gloss);
    add(group, "title", {}, `${node.label} ${node.gloss}`);
    const choose = () => setTriggerValue("pick", { node: node.id, pick: node.pick });
    group.onpointerdown = (event) => { held = { id: node.id, choose, moved: 0 }; event.stopPropagation(); };
    group.onkeydown = (event) => event.key === "Enter" && choose();
    return [node, group];
  });
  const redraw = () => {
    svg.setAttribute("viewBox", box.join(" "));
    const size = Math.min(1.5, 1 / (svg.getScreenCTM()?.a || 1)); // labels stay readable when it is zoomed out
    for (const [{ id }, group] of groups) group.setAttribute("transform", `translate(${places[id].x} ${places[id].y}) scale(${size})`);
    for (const [edge, both] of lines) {
      const ends = { x1: places[edge.from].x, y1: places[edge.from].y, x2: places[edge.to].x, y2: places[edge.to].y };
      for (const line of both) for (const [name, value] of Object.entries(ends)) line.setAttribute(name, value);
    }
  };
  svg.onpointerdown = () => (held = { moved: 0 });
  svg.onpointermove = ({ movementX, movementY }) => {
    if (!held) return;
    const [x, y] = [movementX, movementY].map((move) => move / svg.getScreenCTM().a);
    held.moved += Math.hypot(movementX, movementY);
    if (held.id) places[held.id] = { x: places[held.id].x + x, y: places[held.id].y + y };
    else box = [box[0] - x, box[1] - y, box[2], box[3]];
    redraw();
  };
  svg.onpointerup = () => { if (held?.moved < 5) held.choose?.(); held = null; };
  svg.onpointerleave = () => (held = null);
  svg.onwheel = (event) => {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    const grow = event.deltaY > 0 ? 0.1 : -0.1;
    box = [box[0] - (box[2] * grow) / 2, box[1] - (box[3] * grow) / 2, box[2] * (1 + grow), box[3] * (1 + grow)];
    redraw();
  };
  redraw();
}
