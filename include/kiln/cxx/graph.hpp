// Graphs. A stream launches one.
#ifndef KILN_CXX_GRAPH_HPP
#define KILN_CXX_GRAPH_HPP

#include <kiln/cxx/stream.hpp>

namespace kiln {

class graph : public detail::owner<detail::reference<kiln_graph>, kiln_graph_destroy> {
public:
  using owner::owner;
  graph() noexcept = default;
  explicit graph(kiln_context context) { check(kiln_graph_create(context, &handle_)); }

  // Replaces the graph with what `queue_work(kiln::stream_ref)` queues. If that throws, the recording stays open, so
  // the graph won't launch until it is recorded again.
  template <class Function> void record(Function &&queue_work) const {
    queue_work(stream_ref(detail::result_of<kiln_stream>(kiln_graph_record, handle_)));
    check(kiln_graph_finish(handle_));
  }
};

} // namespace kiln

#endif
