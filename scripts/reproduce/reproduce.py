"""Regenerate both papers' tables and result figures from aerodock's own runs, as one page."""

import argparse
import subprocess
import sys
from pathlib import Path

import landing_paper
import recovery_paper
from paper_page import Page


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path, help="the aerodock to run")
    parser.add_argument("out", type=Path, help="the folder for index.html and the runs behind it")
    parser.add_argument("--force", action="store_true", help="replace the results in that folder")
    parser.add_argument("--seed", type=int, default=2027)
    parser.add_argument("--recoveries", type=int, default=10000, help="for each law and case")
    parser.add_argument("--spirals", type=int, default=1000, help="for each controller")
    parser.add_argument("--landings", type=int, default=10, help="by day, and again by night")
    options = parser.parse_args()
    if not options.force and any(options.out.glob("*")):
        parser.error(f"{options.out} is not empty; add --force to replace its results")
    page = Page(options.program, options.out, options.seed)
    try:
        recovery_paper.add_to(page, options.recoveries)
        landing_paper.add_to(page, options.spirals, options.landings)
    except subprocess.CalledProcessError as failure:
        sys.exit(failure.returncode)  # aerodock has said why
    print(f"Open {page.finish().resolve()}")


if __name__ == "__main__":
    main()
