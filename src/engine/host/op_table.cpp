#include "engine/host/op_table.hpp"

namespace hetra::engine::host {

const OpLoops& op_loops() {
  static const OpLoops table = [] {
    OpLoops loops = general_loops();
    use_math_loops(loops);
    use_integer_loops(loops);
    return loops;
  }();
  return table;
}

}  // namespace hetra::engine::host
