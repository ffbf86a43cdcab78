"""Small programs by name, with the expected findings beside the code."""

import re
from pathlib import Path

PROGRAMS = {
    f"{path.stem}: {name}": source
    for path in sorted(Path(__file__).parent.glob("*.txt"))
    for name, source in re.findall(r"(?ms)^## ([^\n]*)\n(.*?)(?=^## |\Z)", path.read_text())
}
