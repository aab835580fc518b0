/* A probe goes down a binary tree of N nodes. Each leaf finds a fault or none, and the findings are gathered upwards. */
mtype = { probe, echo };
chan q[N] = [2] of { mtype, bit };
proctype leaf(chan own, parent) { xr own;
  own?probe,_; if :: parent!echo,0 :: parent!echo,1 fi }
proctype inner(byte me; chan own) { xr own; bit found, v;
  if :: me > 0 -> own?probe,_ :: else fi;
  q[2 * me + 1]!probe,0; q[2 * me + 2]!probe,0;
  own?echo,found; own?echo,v;
  if :: me > 0 -> q[(me - 1) / 2]!echo,found | v :: else fi;
  found = 0; v = 0 }
init { byte i;
  atomic { do :: i < N / 2 -> run inner(i, q[i]); i++
              :: i >= N / 2 && i < N -> run leaf(q[i], q[(i - 1) / 2]); i++
              :: else -> break od } }
