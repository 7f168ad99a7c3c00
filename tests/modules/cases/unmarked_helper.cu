// A helper for the host, which nvcc leaves out of the device's code.
inline int blocks_for(int threads) { return (threads + 255) / 256; }

extern "C" __global__ void answer(int *out, int added) { *out = added + 42; }
