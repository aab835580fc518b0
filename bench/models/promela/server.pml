/* N clients that ask again and again, and a server that grants or refuses each request. */
chan requests = [N] of { byte };
chan replies[N] = [1] of { bit };
proctype client(byte me; chan reply) { xr reply;
end: do :: requests!me; if :: reply?1 -> skip :: reply?0 fi od }
init { byte i; xr requests;
  atomic { do :: i < N -> run client(i, replies[i]); i++ :: else -> break od; i = 0 };
end: do :: atomic { requests?i; if :: replies[i]!1 :: replies[i]!0 fi; i = 0 } od }
