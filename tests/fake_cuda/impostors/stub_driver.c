/* Like the toolkit's stub, which answers 34 to everything and writes nothing. */
#define STUB(symbol) \
  int symbol(void);  \
  int symbol(void) { return 34; }

STUB(cuInit)
STUB(cuDriverGetVersion)
STUB(cuDeviceGetCount)
STUB(cuGetErrorName)
STUB(cuGetErrorString)
