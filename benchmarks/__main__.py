"""Run the named benchmarks, or all but `scale`, each in a process of its own."""

import compileall
import os
import subprocess
import sys
from pathlib import Path

folder = Path(__file__).parent
known = [path.stem for path in sorted(folder.glob("*.py")) if "\ndef main(" in path.read_text()]
names = sys.argv[1:] or [name for name in known if name != "scale"]
if unknown := set(names) - set(known):
    sys.exit(f"No benchmark {', '.join(unknown)}. Choose among {', '.join(known)}.")

# These two hold OpenBLAS to an older processor's kernels.
held = ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE")
environment = {name: value for name, value in os.environ.items() if name not in held}
compileall.compile_dir(folder.parent / "src", quiet=1)  # as pip does, but not for a clone
failed = []
for name in names:
    print(f"\n## {name}\n\n| What | Measured | Target |\n|---|---|---|", flush=True)
    call = f"from benchmarks.{name} import main; main()"
    if subprocess.run([sys.executable, "-c", call], env=environment).returncode:
        failed.append(name)
sys.exit(f"Failed: {', '.join(failed)}" if failed else 0)
