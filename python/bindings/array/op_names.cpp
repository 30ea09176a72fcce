#include "array/op_names.hpp"

#include <algorithm>
#include <array>

#include "convert.hpp"

namespace hetra::python {
namespace {

constexpr auto kOps = std::to_array<Named<Op>>({
#define HETRA_OP(name, arity, types, rule, description) {#name, Op::name},
#include "hetra/ops.def"
#undef HETRA_OP
});

}  // namespace

Op op_named(nb::handle name) {
  const std::string_view text = text_from(name, "an operation's name");
  const auto* const found =
      std::ranges::find_if(kOps, [&](const Named<Op>& op) { return text == op.name; });
  if (found == kOps.end()) throw Error(Errc::value, "no operation is named " + std::string(text));
  return found->value;
}

}  // namespace hetra::python
