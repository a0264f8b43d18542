#!/bin/sh
# A semiring of one's own: the way from Paris to Vienna whose longest leg is shortest, for a car
# that must charge in a city.
matpow_gpu closure "$(dirname "$0")/roads.csv" --undirected --from Paris --to Vienna \
    --semiring 'zero=inf; one=0; add=min(a,b); mul=max(a,b)'
# prints: 435
