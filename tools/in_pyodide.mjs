// Run Python in Pyodide, under Node.js, with this checkout and NumPy and nothing else:
//
//     node tools/in_pyodide.mjs script.py [arguments]
//     node tools/in_pyodide.mjs -m module [arguments]
//
// `python examples/browser/serve.py --no-serve` fetches the runtime. The checkout, and the folders
// in PYODIDE_PATH, appear under their own paths. Variables that start with MOTES_ are passed on.

import { readdirSync, realpathSync } from "node:fs";
import { delimiter, join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";

const root = realpathSync(fileURLToPath(new URL("..", import.meta.url)));
const runtime = join(root, "examples", "browser", "runtime");
const extras = (process.env.PYODIDE_PATH ?? "").split(delimiter).filter(Boolean);
const { loadPyodide } = await import(pathToFileURL(join(runtime, "pyodide.mjs")));

const pyodide = await loadPyodide({
  indexURL: runtime,
  packageBaseUrl: `${runtime}/`,
  env: Object.fromEntries(Object.entries(process.env).filter(([name]) => name.startsWith("MOTES_"))),
});
const numpy = readdirSync(runtime).find((name) => /^numpy-.*\.whl$/.test(name));
await pyodide.loadPackage(join(runtime, numpy), { messageCallback() {} });
for (const folder of [root, ...extras]) {
  pyodide.FS.mkdirTree(folder);
  pyodide.mountNodeFS(folder, folder);
}

const run = pyodide.runPython(`
import ast, os, runpy, sys, traceback
from pathlib import Path

async def run(root, extras, arguments):
    """The exit status. A script may use await outside a function."""
    os.chdir(root)
    sys.path[:0] = [root, f"{root}/src", *extras]
    sys.dont_write_bytecode = False
    sys.argv = list(arguments)
    try:
        if sys.argv[0] == "-m":
            del sys.argv[0]
            runpy.run_module(sys.argv[0], run_name="__main__", alter_sys=True)
        else:
            source, flags = Path(sys.argv[0]).read_text(), ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
            scope = {"__name__": "__main__", "__file__": sys.argv[0]}
            if waiting := eval(compile(source, sys.argv[0], "exec", flags), scope):
                await waiting
    except SystemExit as stop:
        return int(stop.code or 0)
    except BaseException:
        traceback.print_exc()
        return 1
    finally:
        sys.stdout.flush()
    return 0

run
`);
try {
  process.exitCode = await run(root, extras, process.argv.slice(2));
} catch (error) {
  console.error(error.message); // Node.js would quote the line, which is all of Pyodide
  process.exitCode = 1;
}
