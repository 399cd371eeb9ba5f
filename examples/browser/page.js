// Joins the page's controls to the Playground in playground.py, which does the rest.

import { loadMotes } from "./load.js";

const [stage, status, presets, source, run, messages] =
  ["stage", "status", "presets", "source", "run", "messages"].map((id) => document.getElementById(id));
const textOf = async (file) => (await fetch(file)).text();

async function start() {
  source.value = await textOf("swirl.py");
  const pyodide = await loadMotes();
  pyodide.FS.writeFile("playground.py", await textOf("playground.py"));
  const fit = () => Object.assign(stage, { width: stage.clientWidth, height: stage.clientHeight });
  fit();
  new ResizeObserver(fit).observe(stage);
  const report = (text) => { messages.textContent = text; }; // as text, and never as markup
  const playground = pyodide.pyimport("playground").Playground(stage, report);

  const press = (chosen) => {
    for (const button of presets.children) button.ariaPressed = button === chosen;
  };
  for (const name of playground.presets()) {
    const button = presets.appendChild(document.createElement("button"));
    button.textContent = name;
    button.onclick = () => {
      playground.choose(name);
      press(button);
    };
  }
  run.onclick = () => playground.run(source.value) && press(null);
  run.disabled = false;
  source.onkeydown = (event) => {
    if (event.key !== "Enter") return;
    event.preventDefault();
    if (event.ctrlKey || event.metaKey) return run.click();
    const line = source.value.slice(0, source.selectionStart).split("\n").pop();
    const indent = line.match(/^ */)[0] + (line.endsWith(":") ? "    " : "");
    document.execCommand("insertText", false, `\n${indent}`); // which Undo knows about
  };
  stage.onpointermove = (event) => playground.point(event.offsetX, event.offsetY);
  stage.onpointerdown = (event) => playground.click(event.offsetX, event.offsetY);

  let before = null;
  function frame(now) {
    status.textContent = playground.frame((now - (before ?? now)) / 1000);
    before = now;
    requestAnimationFrame(frame);
  }
  run.click();
  requestAnimationFrame(frame);
}

start().catch((error) => {
  status.textContent = "Python could not start.";
  messages.textContent = error.message;
});
