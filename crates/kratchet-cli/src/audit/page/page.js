"use strict";
const PAGE = 100;
const byId = (id) => document.getElementById(id);
const [about, entries] = JSON.parse(byId("data").textContent);
const operations = new Map([...about.operations, ["unknown", "it could not be judged"]]);
const order = [...operations.keys()];
const worst = (blocked) => order.find((operation) => blocked.includes(operation)) ?? "unknown";

// Strings become text nodes, so nothing from the cluster is ever read as markup.
function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

const findings = entries.map(([finding, headings]) => {
  const { kind, namespace, name, causes } = finding;
  const title = `${kind} ${namespace ? `${namespace}/` : ""}${name}`;
  const rules = new Map();
  causes.forEach((cause, index) => rules.set(headings[index], [...(rules.get(headings[index]) ?? []), ...cause.blocked]));
  const text = [title, ...causes.flatMap((cause) => [cause.rule, cause.path, cause.message])].join("\n").toLowerCase();
  const blocked = finding.blocked.length ? finding.blocked : ["unknown"];
  return { ...finding, title, rules, text, blocked, worst: worst(blocked), namespace: namespace || "(cluster)" };
});
findings.sort((left, right) => order.indexOf(left.worst) - order.indexOf(right.worst));

const filter = { rule: null, namespace: null, operation: null };
let shown = PAGE;

// A chart leaves out its own filter, so that its other bars stay to be chosen.
function matching(except) {
  const words = byId("search").value.toLowerCase().split(/\s+/);
  const passes = (key, test) => key === except || filter[key] === null || test(filter[key]);
  return findings.filter(
    (finding) =>
      passes("rule", (rule) => finding.rules.has(rule)) &&
      passes("namespace", (namespace) => finding.namespace === namespace) &&
      passes("operation", (operation) => finding.blocked.includes(operation)) &&
      words.every((word) => finding.text.includes(word)),
  );
}

function toggle(key, value, properties, ...children) {
  const onclick = () => {
    filter[key] = filter[key] === value ? null : value;
    refresh();
    [...document.querySelectorAll(`button[name=${key}]`)].find((button) => button.value === value)?.focus();
  };
  const ariaPressed = String(filter[key] === value);
  return element("button", { type: "button", name: key, value, ariaPressed, onclick, ...properties }, ...children);
}

// `marks` gives the bars that a finding counts in, each with its colour there.
function chart(key, marks) {
  const bars = new Map();
  for (const [name, operation] of matching(key).flatMap(marks)) {
    if (!bars.has(name)) bars.set(name, { name, total: 0, parts: order.map(() => 0) });
    bars.get(name).total += 1;
    bars.get(name).parts[order.indexOf(operation)] += 1;
  }
  const rank = (bar) => (key === "rule" ? bar.parts.findIndex(Boolean) : 0);
  const sorted = [...bars.values()].sort((left, right) => rank(left) - rank(right) || right.total - left.total);
  const largest = sorted.reduce((most, bar) => Math.max(most, bar.total), 1);
  const part = (count, index) => {
    const title = `${order[index]}: ${count}`;
    return count ? [element("span", { className: order[index], title, style: `width: ${(100 * count) / largest}%` })] : [];
  };
  const row = ({ name, total, parts }) =>
    toggle(
      key,
      name,
      { title: name },
      element("span", { className: "name" }, name),
      element("span", { className: "bar" }, ...parts.flatMap(part)),
      element("span", { className: "total" }, total.toLocaleString("en")),
    );
  byId(`${key}s`).replaceChildren(...sorted.map(row));
}

function tiles() {
  const candidates = matching("operation");
  const tile = ([operation, meaning]) => {
    const count = candidates.filter((finding) => finding.blocked.includes(operation)).length;
    const parts = [element("strong", {}, count.toLocaleString("en")), operation, element("span", { className: "quiet" }, meaning)];
    return toggle("operation", operation, { className: operation }, ...parts);
  };
  byId("operations").replaceChildren(...[...operations].map(tile));
}

function command(line) {
  const code = element("code", {}, line);
  const onclick = async ({ target }) => {
    getSelection().selectAllChildren(code);
    await navigator.clipboard.writeText(line);
    target.textContent = "Copied";
  };
  return element("div", { className: "command" }, code, element("button", { type: "button", onclick }, "Copy"));
}

function card(finding) {
  const releases = finding.kubernetesVersion === about.releases ? "" : ` on ${finding.kubernetesVersion}`;
  const place = element("span", { className: "quiet" }, ` ${finding.file}:${finding.line}${releases}`);
  const tag = (operation) => element("span", { className: `tag ${operation}`, title: operations.get(operation) }, operation);
  const cause = ({ rule, path, message }) =>
    element("p", {}, element("code", {}, path || "the object"), `: ${message} `, element("span", { className: "quiet", title: about.help[rule] }, rule));
  const notes = [
    ...finding.frozenLists.map((list) => `Appending to ${list} is refused too.`),
    ...finding.patchNotes.map((note) => `The patch ${note}.`),
    ...finding.advice,
  ];
  return element(
    "article",
    { className: finding.worst },
    element("header", {}, element("h3", {}, finding.title, place), ...finding.blocked.map(tag)),
    ...finding.causes.map(cause),
    ...finding.commands.map(command),
    ...notes.map((note) => element("p", {}, note)),
  );
}

function list() {
  const found = matching();
  byId("count").textContent = `${found.length.toLocaleString("en")} of ${findings.length.toLocaleString("en")} findings`;
  byId("findings").replaceChildren(...found.slice(0, shown).map(card));
  byId("more").hidden = found.length <= shown;
}

function refresh() {
  shown = PAGE;
  tiles();
  chart("rule", (finding) => [...finding.rules].map(([rule, blocked]) => [rule, worst(blocked)]));
  chart("namespace", (finding) => [[finding.namespace, finding.worst]]);
  list();
}

byId("search").oninput = refresh;
byId("more").onclick = () => {
  shown += PAGE;
  list();
};
byId("clear").onclick = () => {
  Object.assign(filter, { rule: null, namespace: null, operation: null });
  byId("search").value = "";
  refresh();
};
byId("summary").textContent = about.summary;
byId("errors").append(...about.errors.map((error) => element("li", {}, error)));
byId("report").hidden = findings.length === 0;
refresh();
