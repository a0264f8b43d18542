#!/bin/sh
# In how many ways can 200 tosses of a coin avoid three heads in a row? A node is the length of the
# run so far, so each way is a walk of 200 edges from node 0. Integers keep every digit.
ones=$(mktemp)
printf '1\n1\n1\n' >"$ones"
printf '%s\n' 'none none' 'none one' 'one none' 'one two' 'two none' |
    matpow_gpu power - 200 --from none --times "$ones" -q
rm "$ones"
# prints: 96788021483868185755366794750676207936615188985358133
