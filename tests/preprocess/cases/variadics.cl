#define all(...) f(__VA_ARGS__)
#define rest(first, ...) f(first; __VA_ARGS__)
#define named(format, arguments...) printf(format, ##arguments)
#define report(format, ...) printf(format, ## __VA_ARGS__)
#define quoted(...) #__VA_ARGS__
#define suffixed(x, ...) x ## __VA_ARGS__ ## z
#define ONE 1
all(); all(1); all(1, (2, 3), 4); rest(1); rest(1, ); rest(1, 2, 3); named("a"); named("a", 1, ONE);
report("a"); report("a", ONE); report("a", report("b")); quoted(); quoted(a,b , c); suffixed(a); suffixed(a, b, c);

#define fifth(a, b, c, d, n, ...) n
#define count(...) fifth(__VA_ARGS__, 4, 3, 2, 1, 0)
count(a); count(a, b, c);

#define nothing
#define optional(x, ...) f(x __VA_OPT__(, (0), ) __VA_ARGS__)
#define glued(x, ...) x ## __VA_OPT__(y z) ## x __VA_OPT__() end
optional(1); optional(1, 2); optional(1, nothing); glued(a); glued(a, 1);
