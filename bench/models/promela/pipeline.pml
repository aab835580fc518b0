/* Eight bits pass through N stages, each of which sends on the parity of those that it has seen. */
chan q[N + 1] = [8] of { bit };
proctype stage(chan from, to) { xr from; xs to; bit v, parity;
end: do :: from?v -> parity = parity ^ v; to!parity; v = 0 od }
proctype sink(chan from) { xr from;
end: do :: from?_ od }
proctype source(chan to) { xs to; byte sent;
  do :: sent < 8 -> if :: to!0 :: to!1 fi; sent++ :: else -> break od }
init { byte i;
  atomic { run source(q[0]); do :: i < N -> run stage(q[i], q[i + 1]); i++ :: else -> break od; run sink(q[N]) } }
