"""Check the rules of docs/architecture.md on what each folder of src/ may use."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

SOURCE = Path(__file__).resolve().parent.parent / "src"

FLOORS = [
    {"core", "math"},
    {"flight", "world", "nn"},
    {"vision", "design", "link"},
    {"mission"},
    {"files"},
    {"campaign"},
    {"learn", "report"},
    {"environment"},
    {"api", "cli"},
]
FLOOR_OF = {folder: floor for floor, folders in enumerate(FLOORS) for folder in folders}
PUBLIC_HEADERS = "aerodock"
FREESTANDING = {"math", "flight"}

INCLUDE = re.compile(r'#\s*include\s*"([^"/]*)')
COMMENT_OR_STRING = re.compile(r'//.*|"(?:\\.|[^"\\])*"')
PRINT_OR_EXIT = re.compile(r"\b(?:(?:printf|puts|putchar|perror|_?exit|abort)\(|stdout\b|stderr\b)")
HEAP_OR_IO = re.compile(r"\b(?:\w*alloc|free)\(|<(?:stdio|unistd|fcntl)\.h>")
MUTABLE_STATIC = re.compile(r"^\s*static\s+(?!.*\bconst\b)[^(]*[=;]")


def faults_in(folder: str, line: str) -> Iterator[str]:
    include = INCLUDE.match(line)
    if include and include[1] not in (folder, PUBLIC_HEADERS):
        if include[1] not in FLOOR_OF:
            yield 'write a project header as "folder/name.h", and a library\'s as <name.h>'
        elif FLOOR_OF[include[1]] >= FLOOR_OF[folder]:
            yield f"{folder} may include only from lower floors, and {include[1]} is not one"
    code = COMMENT_OR_STRING.sub("", line)
    if folder != "cli" and PRINT_OR_EXIT.search(code):
        yield "the library never prints or exits"
    if folder in FREESTANDING and (HEAP_OR_IO.search(code) or MUTABLE_STATIC.match(code)):
        yield f"{folder} uses no heap, I/O or mutable globals"


def faults(source: Path) -> Iterator[str]:
    for path in sorted(source.rglob("*.[ch]")):
        name = path.relative_to(source.parent)
        folder = name.parts[1]
        if folder not in FLOOR_OF:
            yield f"{name}: its folder has no floor in scripts/check_layers.py"
            continue
        for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
            yield from (f"{name}:{number}: {fault}" for fault in faults_in(folder, line))


if __name__ == "__main__":
    sys.exit("\n".join(faults(SOURCE)) or 0)
