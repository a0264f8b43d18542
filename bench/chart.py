"""Draws the first table of docs/performance.md, so that its figures stand only there.

python3 bench/chart.py < docs/performance.md > docs/performance.svg
"""

import math
import re
import sys
from html import escape

LEFT, DECADE, ROW, TOP = 400, 150, 22, 34
LEAST, MOST = 0.1, 1000
COLOURS = {"H100": "#2a7ab0", "CPU": "#d9822b"}


def place(ratio: float) -> float:
    return round(LEFT + DECADE * math.log10(min(ratio, MOST) / LEAST), 1)


def text(x: float, y: float, words: str, anchor: str) -> str:
    return f'<text x="{x}" y="{y}" text-anchor="{anchor}">{escape(words)}</text>'


def bar(index: int, device: str, job: str, peer: str, ratio: str) -> str:
    y, ends = TOP + index * ROW, sorted([place(1), place(float(ratio))])
    return (
        text(LEFT - 10, y + 13, f"{device}: {job}", "end")
        + f'<rect x="{ends[0]}" y="{y + 2}" width="{max(1, ends[1] - ends[0]):.1f}" '
        + f'height="15" fill="{COLOURS[device]}"/>'
        + text(ends[1] + 6, y + 13, f"{ratio}x {peer}", "start")
    )


def main() -> None:
    pattern = r"^\| (H100|CPU) \| (.+?) \| (.+?) \| ([\d.]+)x \|$"
    rows = re.findall(pattern, sys.stdin.read(), re.MULTILINE)
    bottom = TOP + len(rows) * ROW
    print(
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{place(MOST) + 40}" '
        f'height="{bottom + 10}" font-family="sans-serif" font-size="12">'
        '<rect width="100%" height="100%" fill="white"/>'
    )
    for ratio in 0.1, 1, 10, 100, 1000:
        print(text(place(ratio), TOP - 12, f"{ratio:g}x", "middle"))
        print(f'<path d="M{place(ratio)} {TOP - 6}V{bottom}" stroke="#ddd"/>')
    for index, row in enumerate(rows):
        print(bar(index, *row))
    print("</svg>")


if __name__ == "__main__":
    main()
