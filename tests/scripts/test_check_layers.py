import runpy
from pathlib import Path

import pytest

faults_in = runpy.run_path(Path(__file__).parents[2] / "scripts/check_layers.py")["faults_in"]


@pytest.mark.parametrize(
    ("folder", "line", "allowed"),
    [
        ("mission", '#include "world/point_mass.h"', True),
        ("flight", '#include "world/point_mass.h"', False),
        ("files", '#include "campaign/csv.h"', False),
        ("flight", '#include "../world/point_mass.h"', False),
        ("files", 'fprintf(stderr, "no");', False),
        ("files", 'snprintf(text, size, "exit(1)"); // not to stdout', True),
        ("cli", "exit(1);", True),
        ("flight", "float *more = malloc(4);", False),
        ("math", "static int calls = 0;", False),
        ("math", "static const float tens[] = {1, 10};", True),
    ],
)
def test_rules(folder, line, allowed):
    assert (not list(faults_in(folder, line))) == allowed
