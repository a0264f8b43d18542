#!/bin/sh
# An expression for the binary numbers that 3 divides, put to work.
thirds=$(matpow_gpu regex "$(dirname "$0")/thirds.txt" --from 0 --to 0)
echo "$thirds"
# prints: (0|1(01*0)*1)*
printf '%s\n' 11 100 101 110 111 1000 1001 | grep -Ex "$thirds" | xargs
# prints: 11 110 1001
