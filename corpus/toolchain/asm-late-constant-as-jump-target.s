# RUN: clang --target=bpfel -mcpu=v3 -c %s
# ORACLES: assembly
# A distance that is set further down is divided by 8 and relocated, unlike one that is set above.
goto DISTANCE
.set DISTANCE, 24
