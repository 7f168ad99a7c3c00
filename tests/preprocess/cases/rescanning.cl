#define self self + 1
#define ping pong ping
#define pong ping pong
self; ping; pong;

#define id(x) x
#define call(f, x) f(x)
#define twice(x) x x
id(self); id(id)(1); id(id(id(2))); call(id, 3); twice(twice(ping));

/* A call may take its arguments from beyond the macro that started it. */
#define opener id(left
#define alias id
opener right); alias(4); alias
  (5); alias; id;

#define hop(a) a * skip
#define skip(a) hop(a)
hop(2)(9);

#define nothing
#define later(f) f nothing
#define comma ,
#define pair(a, b) [a | b]
#define spread(x) pair(x)
later(id)(6); id(later(id)(7)); spread(1 comma 2); pair((1, 2), (3, (4, 5))); pair(, );

/* A name that was passed over stays so, even after its macro has ended. */
#define frozen id(frozen
frozen);

#define none() 8
none(); none( ); none; none /* a comment */ ();

id(a
#ifdef id
   b
#else
   c
#endif
#define within 9
   within);

/* Neighbours that must not read back as one token. */
#define plus +
+plus; plus+; id(-)-; id(a)b; id(1)id(2); id(<)<id(=); id(/)/; id(/)*; id(.)id(.).; id(1e)+1; id(L)"x"; id(.)5;
