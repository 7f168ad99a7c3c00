#include "nested/guarded.h"
#include "nested/guarded.h"
#undef GUARDED_H
#include "nested/guarded.h"
#include "nested/../nested/once.h"

#define quote(x) #x
#define path(name) quote(nested/name.h)
#define ANGLED <nested/repeated.h>
#include path(repeated)
#include ANGLED
#include <nested//repeated.h>

#if __has_include("nested/once.h") && __has_include(<nested//once.h>) && __has_include(ANGLED)
found
#endif
#if defined(__has_include) && !__has_include("missing.h") && !__has_include(<once.h>)
missing
#endif
