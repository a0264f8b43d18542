"""Draws some rows of docs/performance.md, so that their figures stand only there.

python3 bench/chart.py < docs/performance.md > docs/performance.svg
"""

import math
import sys
from html import escape

LEFT, DECADE, ROW, TOP = 280, 150, 22, 34
LEAST, MOST = 0.1, 1000
COLOURS = {"H100": "#2a7ab0", "CPU": "#d9822b"}

# A label, the peer, how the row starts, and the column that has its ratio.
BARS = {
    "H100": [
        ("stack of 4 x 4", "cuBLAS", "stack, f64, n = 4 |", 4),
        ("stack of 16 x 16", "cuBLAS", "stack, f64, n = 16 |", 4),
        ("stack of 64 x 64", "cuBLAS", "stack, f64, n = 64 |", 4),
        ("n = 1024, f64", "cuBLAS", "one, f64, n = 1024 |", 4),
        ("n = 4096, f64", "cuBLAS", "one, f64, n = 4096 |", 4),
        ("n = 4096, symmetric", "cuBLAS", "symmetric, f64, n = 4096 |", 4),
        ("n = 4096, f32", "cuBLAS", "one, f32, n = 4096 |", 4),
    ],
    "CPU": [
        ("stack of 4 x 4", "LIBXSMM", "4 | f64 | unrolled", 5),
        ("stack of 16 x 16", "LIBXSMM", "16 | f64 | fused", 5),
        ("n = 2048, f64", "numpy", "2048 | f64 | orthogonal", 6),
        ("n = 2048, symmetric", "numpy", "2048 | f64 | symmetric", 6),
        ("all of P^50, wiki-Vote", "scipy", "wiki-Vote.txt", 4),
        ("all of P^50, a power grid", "scipy", "USpowerGrid", 4),
        ("x G^50, 16 M edges", "scipy", "whole call", 2),
        (
            "shortest paths, n = 1024",
            "scipy",
            "min-plus float64, floyd_warshall | 1024",
            5,
        ),
        ("K = 10^18 modulo a prime, n = 512", "FLINT", "998244353 | 512", 4),
    ],
}


def ratio_in(page: str, start: str, column: int) -> str:
    row = next(line for line in page.splitlines() if line.startswith(f"| {start}"))
    return row.split("|")[column + 1].split()[0].removesuffix("x")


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
    page = sys.stdin.read()
    rows = [
        (device, job, peer, ratio_in(page, start, column))
        for device, bars in BARS.items()
        for job, peer, start, column in bars
    ]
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
