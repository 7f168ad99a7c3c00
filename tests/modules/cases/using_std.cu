// These names are both built into NVRTC and defined by libcu++.
#include <algorithm>
#include <cmath>
#include <utility>
using namespace std;

extern "C" __global__ void answer(int *out, int added) {
  int minus_forty = -40, forty = abs(minus_forty);
  int moved = move(forty);
  *out = added + forward<int>(moved) + labs(-1L) + abs(-0.5f) + max(0.5, abs(-0.25));
}
