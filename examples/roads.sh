#!/bin/sh
# The shortest way from Paris to Vienna, and the best that takes exactly four legs.
roads=$(dirname "$0")/roads.csv
matpow_gpu closure "$roads" --semiring min-plus --undirected --from Paris --to Vienna
# prints: 1285
matpow_gpu power "$roads" 4 --semiring min-plus --undirected --from Paris --to Vienna
# prints: 1540
