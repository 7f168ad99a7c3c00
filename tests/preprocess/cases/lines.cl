#define here __LINE__
#define at(x) x __LINE__
__LINE__ here __FILE__
at(__LINE__
   )
spl\
iced "str\
ing" __LINE__ // a comment \
that goes on
#def\
ine long_one 1 + \
   2 /* over
   lines */ + 3
long_one __LINE__
??=define trigraph ??( ??) ??/
  ??!
trigraph "what??!"
/* */ # /* */ define spaced 1
spaced
#line 100
__LINE__
#define NUMBER 200
#line NUMBER "a \"b\".cl"
__LINE__ __FILE__
1.e+5f 0x1p-3 1..2 a$b .5 a+++++b x<<=y ...
