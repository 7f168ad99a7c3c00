#define quote(x) #x
#define expand_and_quote(x) quote(x)
#define join(a, b) a##b
#define join3(a, b, c) a ## b ## c
#define expand_and_join(a, b) join(a, b)
#define WIDTH 4
#define nothing
#define id(x) x

quote(); quote(  a   +  b  ); quote(a/**/b); quote("x\n\"" '\'' '"'); quote(WIDTH); expand_and_quote(WIDTH);
quote(one
      two); quote(@ `); quote(\n); quote(<: %:); expand_and_quote(a nothing+b); expand_and_quote((id( a )id(b) id(c)));
expand_and_quote(-join(, ) -join(a, ) join(, b));

join(float, WIDTH); expand_and_join(float, WIDTH); join(WID, TH); join(1, e3f); join(<<, =); join(-, >); join(L, 'a');
join(, ); join(a, ); join(, b); join(a b, c d); join3(, , ); join3(a, , c); join3(, , c); join3(a, b, ); join(i, d)(1);

#define object wor ## d
#define wide(x) L ## #x
#define hashes # ## #
object; wide(text); expand_and_quote(hashes);

#define digraph(a, b) %:a a %:%: b
digraph(x, y);

#define unique(name) expand_and_join(name, __COUNTER__)
#define both(x) x x
unique(a); unique(a); both(__COUNTER__); quote(__COUNTER__); __COUNTER__;
