"""Set a fresh clone up in .venv, then run the demo or the tests. Needs only Python 3.15+.

python3 .ci/local.py demo
python3 .ci/local.py test [pytest options]
"""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / "bin" / "python"
CONSTRAINTS = ROOT / "config" / "constraints.txt"
# One more than there are cores, as tests often wait for a server or a process.
TEST_PROCESSES = min((os.cpu_count() or 1) + 1, 4)
# What each task installs, and what it runs.
TASKS = {
    "demo": (".", ["producer", "demo"]),
    "test": (".[dev]", ["pytest", "-q", f"-n{TEST_PROCESSES}", "--dist=loadgroup"]),
    "install": (".[dev]", ["producer", "--help"]),
}


def install(target: str) -> None:
    inputs = (ROOT / "pyproject.toml").read_bytes() + CONSTRAINTS.read_bytes()
    done = ENVIRONMENT / f"installed-{hashlib.sha256(inputs + target.encode()).hexdigest()[:16]}"
    if done.exists():
        return
    print("Installing into .venv; this happens once.", file=sys.stderr)
    if not PYTHON.with_name("pip").exists():
        venv.create(ENVIRONMENT, with_pip=True)
    pip = [PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    if subprocess.call([*pip, "-c", CONSTRAINTS, "-e", target], cwd=ROOT):
        sys.exit("The installation failed; pip's message is above.")
    # pip compiles what it installs, but not a checkout, and Python may be set to keep no bytecode.
    subprocess.call([PYTHON, "-m", "compileall", "-q", "producer", "resolvers"], cwd=ROOT)
    done.touch()


def main() -> None:
    if sys.version_info < (3, 15):
        sys.exit("producer needs Python 3.15 or later.")
    if len(sys.argv) < 2 or sys.argv[1] not in TASKS:
        sys.exit(__doc__)
    target, command = TASKS[sys.argv[1]]
    install(target)
    sys.exit(subprocess.call([PYTHON, "-m", *command, *sys.argv[2:]], cwd=ROOT))


if __name__ == "__main__":
    main()
