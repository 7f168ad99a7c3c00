// What nvcc gives a file that includes nothing.
extern "C" __global__ void answer(int *out, int added) {
  uint pi = fmaxf(-INFINITY, M_PI);
  *out = added + std::floor(14.5f) * pi;
}
