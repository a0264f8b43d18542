#!/bin/sh
# Fibonacci numbers: from their recurrence, modulo a prime, and as a corner of a matrix power.
matpow_gpu term 100 --coeffs 1,1 --init 0,1
# prints: 354224848179261915075
matpow_gpu term 1e18 --coeffs 1,1 --init 0,1 --mod 1e9+7
# prints: 209783453
printf '1 1\n1 0\n' | matpow_gpu power - 101 --from 1 --to 2 -q
# prints: 573147844013817084101
