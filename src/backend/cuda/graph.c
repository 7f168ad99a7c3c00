/* A command list as a native graph: nodes and edges, which are patched in place while their shape stays the same. */
#include <stdlib.h>
#include <string.h>

#include "backend/cuda/functions.h"
#include "backend/cuda/launch.h"
#include "base/error.h"

/* What a patch can't change. */
struct node_shape {
  CUfunction function; /* NULL for the driver's own copy or fill */
  bool sets, early, cooperative;
};

struct node {
  CUgraphNode handle;
  size_t command; /* a copy or a fill may take several nodes */
  struct node_shape shape;
  struct memory_operation *operation; /* as it was last set */
};

struct native_graph {
  CUgraph source; /* patches name its nodes */
  CUgraphExec executable;
  ARRAY(struct node) nodes;
  struct predecessors *order; /* of each command, as it was built */
  size_t command_count;
  struct arena arena; /* under the operations and the order */
};

/* Walks the nodes that a command list needs. */
struct walk {
  struct native_context *context;
  const struct command *first, *next, *end;
  struct operations operations; /* of `next`; {0} until they are begun */

  /* The node that it is at. */
  size_t command;
  bool starts_command;
  struct node_shape shape;
  CUDA_KERNEL_NODE_PARAMS_v1 kernel;
  struct memory_operation operation;
  struct driver_launch launch;
};

static void start_walk(struct walk *walk, struct native_context *context, const struct command *commands,
                       size_t count) {
  walk->context = context;
  walk->first = walk->next = commands;
  walk->end = commands + count;
  walk->operations = (struct operations){0};
}

static CUDA_KERNEL_NODE_PARAMS_v1 kernel_node(CUfunction function, const unsigned grid[3], const unsigned block[3],
                                              void **parameters) {
  return (CUDA_KERNEL_NODE_PARAMS_v1){.func = function,
                                      .gridDimX = grid[0],
                                      .gridDimY = grid[1],
                                      .gridDimZ = grid[2],
                                      .blockDimX = block[0],
                                      .blockDimY = block[1],
                                      .blockDimZ = block[2],
                                      .kernelParams = parameters};
}

/* A brief kernel that has let a long one in ends while that one's blocks are being dealt out. Some multiprocessors then
 * get two of them and others none, and it takes twice as long. That hasn't been seen on streams. */
static bool would_unbalance_next(const struct walk *walk, const struct launch *launch) {
  if (!is_brief(launch) || walk->next == walk->end || walk->next->kind != COMMAND_LAUNCH) return false;
  const struct launch *next = &walk->next->launch;
  return !is_brief(next) && launch_block_count(next) > walk->context->device->record.compute_units / 2;
}

/* `walk->next` is the command after it. */
static void visit_launch(struct walk *walk, const struct launch *launch) {
  walk->shape = (struct node_shape){launch->kernel->handle, .early = starts_early(walk->context, launch),
                                    .cooperative = launch->cooperative};
  describe_launch(walk->context, launch, walk->shape.early, &walk->launch);
  if (would_unbalance_next(walk, launch)) walk->launch.extent.flags &= ~(uint32_t)EXTENT_SIGNALS;
  walk->kernel = kernel_node(launch->kernel->handle, walk->launch.grid, walk->launch.block, walk->launch.addresses);
  walk->kernel.sharedMemBytes = walk->launch.shared_bytes;
}

static bool visit_operation(struct walk *walk) {
  if (walk->starts_command) walk->operations = operations_of(walk->context, walk->next);
  if (!operations_next(&walk->operations, &walk->operation)) return false;
  walk->shape = (struct node_shape){walk->operations.mover, .sets = walk->operation.kind == OPERATION_SET};
  if (walk->operation.kind != OPERATION_MOVER) return true;
  struct mover_launch *mover = &walk->operation.mover;
  walk->launch.addresses[0] = &mover->box;
  walk->kernel = kernel_node(walk->operations.mover, mover->grid, mover->block, walk->launch.addresses);
  return true;
}

static bool next_node(struct walk *walk) {
  for (; walk->next < walk->end; walk->next++, walk->operations.command = NULL) {
    walk->command = (size_t)(walk->next - walk->first);
    walk->starts_command = !walk->operations.command;
    switch (walk->next->kind) {
    case COMMAND_NATIVE: break;
    case COMMAND_LAUNCH: visit_launch(walk, &walk->next++->launch); return true;
    case COMMAND_COPY:
    case COMMAND_FILL:
      if (visit_operation(walk)) return true;
      break;
    }
  }
  return false;
}

/* ---- Patching ---- */

static bool patch_node(CUgraphExec executable, struct node *node, struct walk *walk) {
  struct node_shape was = node->shape, is = walk->shape;
  if (node->command != walk->command) return false;
  if (was.function != is.function || was.sets != is.sets || was.cooperative != is.cooperative) return false;
  if (was.early) walk->launch.extent.flags |= EXTENT_WAITS; /* its edge stays as it was built */
  if (is.function) return cuGraphExecKernelNodeSetParams_v1(executable, node->handle, &walk->kernel) == CUDA_SUCCESS;

  const struct memory_operation *operation = &walk->operation;
  if (memcmp((const char *)node->operation, (const char *)operation, sizeof *operation) == 0) return true;
  memcpy(node->operation, operation, sizeof *operation);
  CUcontext context = walk->context->handle;
  return (is.sets
              ? cuGraphExecMemsetNodeSetParams(executable, node->handle, &operation->set, context)
              : cuGraphExecMemcpyNodeSetParams(executable, node->handle, &operation->copy, context)) == CUDA_SUCCESS;
}

/* The driver refuses some changes, such as a copy's kind of memory. The graph is then of no further use. */
static bool patch(struct native_graph *graph, struct walk *walk, const struct predecessors *order, size_t count) {
  if (count != graph->command_count || memcmp(order, graph->order, count * sizeof *order) != 0) return false;
  for (size_t i = 0; i < graph->nodes.count; i++)
    if (!next_node(walk) || !patch_node(graph->executable, &graph->nodes.items[i], walk)) return false;
  return !next_node(walk);
}

/* ---- Building ---- */

/* The nodes that one waits for. */
struct edges {
  CUgraphNode from[GRAPH_BRANCHES];
  size_t count;
  bool from_one_kernel; /* and that isn't cooperative, so the next may start early */
};

/* `last_nodes` has the index of each earlier command's last node. */
static struct edges edges_of(const struct native_graph *graph, const struct walk *walk, const size_t *last_nodes) {
  struct edges edges = {.count = walk->starts_command ? graph->order[walk->command].count : 1};
  for (size_t i = 0; i < edges.count; i++) {
    size_t command = walk->starts_command ? graph->order[walk->command].indices[i] : walk->command;
    const struct node *node = &graph->nodes.items[last_nodes[command]];
    edges.from[i] = node->handle;
    edges.from_one_kernel = edges.count == 1 && node->shape.function && !node->shape.cooperative;
  }
  return edges;
}

static CUresult add_kernel(CUgraph graph, const struct edges *edges, const struct walk *walk, CUgraphNode *out) {
  bool early = walk->shape.early && edges->from_one_kernel;
  CUresult result = cuGraphAddKernelNode_v1(out, graph, edges->from, early ? 0 : edges->count, &walk->kernel);
  if (result == CUDA_SUCCESS && early) {
    CUgraphEdgeData edge = {.from_port = CU_GRAPH_KERNEL_NODE_PORT_PROGRAMMATIC,
                            .type = CU_GRAPH_DEPENDENCY_TYPE_PROGRAMMATIC};
    result = cuGraphAddDependencies_v2(graph, edges->from, out, &edge, 1);
  }
  if (result == CUDA_SUCCESS && walk->shape.cooperative)
    result = cuGraphKernelNodeSetAttribute(*out, CU_LAUNCH_ATTRIBUTE_COOPERATIVE,
                                           &(CUkernelNodeAttrValue){.cooperative = 1});
  return result;
}

static CUresult add_operation(CUgraph graph, const struct edges *edges, const struct walk *walk, CUgraphNode *out) {
  CUcontext context = walk->context->handle;
  if (walk->shape.sets)
    return cuGraphAddMemsetNode(out, graph, edges->from, edges->count, &walk->operation.set, context);
  return cuGraphAddMemcpyNode(out, graph, edges->from, edges->count, &walk->operation.copy, context);
}

static kiln_status build(struct native_graph *graph, struct walk *walk, const struct predecessors *order,
                         size_t count) {
  graph->command_count = count;
  graph->order = arena_copy(&graph->arena, order, count * sizeof *order);
  size_t *last_nodes = arena_alloc(&graph->arena, count, sizeof *last_nodes);
  if (!graph->order || !last_nodes) return FAIL_NO_MEMORY();

  KILN_TRY(cuda_check(cuGraphCreate(&graph->source, 0), "creating a graph"));
  while (next_node(walk)) {
    struct node node = {.command = walk->command, .shape = walk->shape};
    if (!node.shape.function) {
      node.operation = arena_copy(&graph->arena, &walk->operation, sizeof walk->operation);
      if (!node.operation) return FAIL_NO_MEMORY();
    }
    struct edges edges = edges_of(graph, walk, last_nodes);
    KILN_TRY(cuda_check((node.shape.function ? add_kernel : add_operation)(graph->source, &edges, walk, &node.handle),
                        "adding a command to a graph"));
    last_nodes[walk->command] = graph->nodes.count;
    KILN_TRY(ARRAY_PUSH(graph->nodes, node));
  }
  return cuda_check(cuGraphInstantiateWithFlags(&graph->executable, graph->source, 0), "building a graph");
}

static void destroy(struct native_context *context, const struct native_graph *graph) {
  CUDA_ENTER_TO_RELEASE(context);
  if (graph->executable) cuGraphExecDestroy(graph->executable);
  if (graph->source) cuGraphDestroy(graph->source);
}

void cuda_graph_close(struct native_context *context, void *handle) {
  struct native_graph *graph = handle;
  destroy(context, graph);
  free(graph->nodes.items);
  arena_free(&graph->arena);
  free(graph);
}

/* A grid that can't all run at once would wait for itself for ever. */
static kiln_status check_cooperative_grid(const struct native_context *context, const struct launch *launch) {
  int threads = (int)(launch->block[0] * launch->block[1] * launch->block[2]), blocks_per_unit;
  KILN_TRY(cuda_check(cuOccupancyMaxActiveBlocksPerMultiprocessor(&blocks_per_unit, launch->kernel->handle, threads,
                                                                  launch->shared_bytes),
                      "checking a cooperative launch"));
  bool fits = launch_block_count(launch) <= (uint64_t)blocks_per_unit * context->device->record.compute_units;
  return fits ? KILN_OK : refuse_cooperative_grid(launch);
}

kiln_status cuda_graph_update(struct native_context *context, void **graph, const struct command *commands,
                              const struct predecessors *order, size_t count) {
  CUDA_ENTER(context);
  for (const struct command *command = commands; command < commands + count; command++)
    if (command->kind == COMMAND_LAUNCH && command->launch.cooperative)
      KILN_TRY(check_cooperative_grid(context, &command->launch));
  struct walk walk;
  if (*graph) {
    start_walk(&walk, context, commands, count);
    if (patch(*graph, &walk, order, count)) return KILN_OK;
    cuda_graph_close(context, *graph);
  }
  *graph = calloc(1, sizeof(struct native_graph));
  if (!*graph) return FAIL_NO_MEMORY();
  start_walk(&walk, context, commands, count);
  return build(*graph, &walk, order, count);
}

kiln_status cuda_graph_launch(struct native_stream *stream, void *graph) {
  CUDA_ENTER(stream->context);
  return cuda_check(cuGraphLaunch(((struct native_graph *)graph)->executable, stream->handle), "launching a graph");
}
