// Start Pyodide, with NumPy and motes, from the files that serve.py put in ./runtime.

import { loadPyodide } from "./runtime/pyodide.mjs";

const runtime = new URL("runtime/", import.meta.url).href;

async function download(name) {
  const response = await fetch(runtime + name);
  if (!response.ok) throw new Error(`${name} is missing: run python examples/browser/serve.py`);
  return response;
}

export async function loadMotes() {
  const { numpy } = await (await download("runtime.json")).json();
  const [pyodide, motes] = await Promise.all([
    loadPyodide({ indexURL: runtime, packageBaseUrl: runtime, packages: [runtime + numpy] }),
    download("motes.zip").then((response) => response.arrayBuffer()),
  ]);
  pyodide.unpackArchive(motes, "zip");
  return pyodide;
}
