#ifndef GUARDED_H
#define GUARDED_H
#include "once.h"
guarded __LINE__
#endif
