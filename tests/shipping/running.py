import os
import subprocess
import sys


def run_python(program, folder, *options):
    """Run in a new interpreter, which has chosen no engine and imported nothing yet."""
    (folder / "program.py").write_text(program, "utf-8")
    command = [sys.executable, *options, "program.py"]
    environment = {**os.environ, "PYTHONUTF8": "1", "PYTHONDONTWRITEBYTECODE": "1"}
    done = subprocess.run(
        command, cwd=folder, env=environment, capture_output=True, encoding="utf-8"
    )
    assert done.returncode == 0, f"exit status {done.returncode}\n{done.stderr}"
    return done
