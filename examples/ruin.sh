#!/bin/sh
# A gambler with 1 to 4 coins wins one with chance 0.4 or else loses one, and stops at 0 or 5.
# A holds the moves within 1 to 4, and b the chance of reaching 5 at once: x = A x + b.
b=$(mktemp)
printf '%s\n' 0 0 0 0.4 >"$b"
printf '%s\n' '0 .4 0 0' '.6 0 .4 0' '0 .6 0 .4' '0 0 .6 0' |
    matpow_gpu closure - --times "$b" -q
rm "$b"
# prints: 0.07582938388625
# prints: 0.61611374407582
