/* The symbols that came after CUDA 11.4, which fake_cuda_11_4 is built without. */
#include "internal.h"

__attribute__((constructor)) static void raise_version(void) { newest_version = 13000; }

CALL(cuLaunchKernelEx, const CUlaunchConfig *config, CUfunction function, void **arguments, void **extra) {
  ENTER(NEEDS_HEALTH); /* the stream tells the context */
  bool cooperative = false, early = false;
  for (unsigned i = 0; i < config->numAttrs; i++) {
    const CUlaunchAttribute *attribute = &config->attrs[i];
    if (attribute->id == CU_LAUNCH_ATTRIBUTE_COOPERATIVE) cooperative = attribute->value.cooperative;
    if (attribute->id == CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION)
      early = attribute->value.programmaticStreamSerializationAllowed;
  }
  CUDA_KERNEL_NODE_PARAMS_v1 launch = {
      function,          config->gridDimX,  config->gridDimY,       config->gridDimZ, config->blockDimX,
      config->blockDimY, config->blockDimZ, config->sharedMemBytes, arguments,        extra};
  return launch_now(&launch, config->hStream, cooperative, early);
}

CALL(cuCtxGetId, CUcontext handle, unsigned long long *id) {
  ENTER(NEEDS_INIT);
  const struct context *context = object_find(CONTEXT, handle);
  if (!context || !context->id) return CUDA_ERROR_CONTEXT_IS_DESTROYED;
  *id = context->id;
  return CUDA_SUCCESS;
}

CALL(cuFuncGetParamInfo, CUfunction handle, size_t index, size_t *offset, size_t *bytes) {
  ENTER_FUNCTION(function, handle);
  if (index >= function->symbol->parameter_count) return CUDA_ERROR_INVALID_VALUE;
  *offset = function->symbol->parameters[index].offset;
  if (bytes) *bytes = function->symbol->parameters[index].bytes;
  return CUDA_SUCCESS;
}

/* The second version only adds members at the end. */
static CUDA_KERNEL_NODE_PARAMS_v1 first_version(const CUDA_KERNEL_NODE_PARAMS *parameters) {
  CUDA_KERNEL_NODE_PARAMS_v1 first;
  memcpy(&first, parameters, sizeof first);
  return first;
}

CALL(cuGraphAddKernelNode_v2, CUgraphNode *out, CUgraph graph, const CUgraphNode *after, size_t count,
     const CUDA_KERNEL_NODE_PARAMS *parameters) {
  ENTER(NEEDS_CONTEXT);
  CUDA_KERNEL_NODE_PARAMS_v1 first = first_version(parameters);
  return graph_add_kernel(out, graph, after, count, &first);
}

CALL(cuGraphExecKernelNodeSetParams_v2, CUgraphExec executable, CUgraphNode node,
     const CUDA_KERNEL_NODE_PARAMS *parameters) {
  ENTER(NEEDS_CONTEXT);
  CUDA_KERNEL_NODE_PARAMS_v1 first = first_version(parameters);
  return graph_set_kernel(executable, node, &first);
}

CALL(cuGraphAddDependencies_v2, CUgraph graph, const CUgraphNode *from, const CUgraphNode *to,
     const CUgraphEdgeData *edges, size_t count) {
  ENTER(NEEDS_HEALTH);
  for (size_t i = 0; i < count; i++)
    TRY(graph_add_edge(graph, from[i], to[i], edges && edges[i].type == CU_GRAPH_DEPENDENCY_TYPE_PROGRAMMATIC));
  return CUDA_SUCCESS;
}

/* These take other arguments than the plain names do. */
WRONG_VERSION(cuCtxCreate_v4)
WRONG_VERSION(cuCtxGetDevice_v2)
WRONG_VERSION(cuCtxSynchronize_v2)
WRONG_VERSION(cuStreamGetCtx_v2)
