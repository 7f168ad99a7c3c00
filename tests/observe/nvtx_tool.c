/* Stands in for a profiler's NVTX library, and prints the ranges. NVIDIA's own header states the protocol. */
#include <stdio.h>

#include <nvtx3/nvToolsExt.h>

static int push(const char *name) { return printf("push %s\n", name); }
static int pop(void) { return puts("pop"); }

int InitializeInjectionNvtx2(NvtxGetExportTableFunc_t get_export);
int InitializeInjectionNvtx2(NvtxGetExportTableFunc_t get_export) {
  const NvtxExportTableVersionInfo *version = get_export(NVTX_ETID_VERSIONINFO);
  const NvtxExportTableCallbacks *callbacks = get_export(NVTX_ETID_CALLBACKS);
  if (version->struct_size != sizeof *version || callbacks->struct_size != sizeof *callbacks) return 0;
  version->SetInjectionNvtxVersion(NVTX_VERSION);

  NvtxFunctionTable table;
  unsigned size;
  if (!callbacks->GetModuleFunctionTable(NVTX_CB_MODULE_CORE, &table, &size) || size <= NVTX_CBID_CORE_RangePop)
    return 0;
  *table[NVTX_CBID_CORE_RangePushA] = (NvtxFunctionPointer)push;
  *table[NVTX_CBID_CORE_RangePop] = (NvtxFunctionPointer)pop;
  return 1;
}
