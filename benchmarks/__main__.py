"""Every timing in docs/speed.md, one after another: python -m benchmarks [SEED]"""

import subprocess
import sys

seed = sys.argv[1] if sys.argv[1:] else "0"
for module, *arguments in (
    ["speed", seed],
    ["mistakes", "500", seed],
    ["page"],
    ["classroom", "1000", "10000"],
):
    print(f"\n## {module}", flush=True)
    subprocess.run([sys.executable, "-m", f"benchmarks.{module}", *arguments], check=True)
