// The engines sort unsigned keys along the last axis. This maps every type and axis to that.

#include "hetra/sorting.hpp"

#include "array/computation.hpp"
#include "base/text.hpp"
#include "engine/engine.hpp"
#include "hetra/hetra.hpp"

namespace hetra {
namespace {

using expr::Value;

/// Turns the elements of a real type into unsigned keys in the same order, and back.
class KeyCode {
 public:
  KeyCode(DType type, bool descending)
      : type_(type),
        // float16 is widened, and an integer of up to 32 bits too.
        wide_(size_of(type) == 8                      ? type
              : is_inexact(type)                      ? DType::float32
              : kind_of(type) == Kind::signed_integer ? DType::int32
                                                      : DType::uint32),
        key_(size_of(wide_) == 8 ? DType::uint64 : DType::uint32),
        sign_(std::uint64_t{1} << (8 * size_of(key_) - 1)),
        descending_(descending) {}

  /// Equal elements get equal keys: all NaNs one, and both zeros one.
  Array encode(const Array& x) const {
    const Array bits = reinterpreted(asarray(x, {.dtype = wide_}), key_);
    Computation computation(x.queue(), x.shape());
    expr::Graph& graph = computation.graph();
    Value key = computation.read(bits);
    if (is_inexact(wide_)) {
      const std::uint64_t infinity = wide_ == DType::float32 ? 0x7F800000 : 0x7FF0000000000000;
      const Value magnitude = graph.apply(Op::bitwise_and, key, sign_ - 1);
      const Value middle = graph.constant(sign_, key_);
      const Value above = graph.apply(Op::add, key_, {middle, magnitude});
      const Value below = graph.apply(Op::subtract, key_, {middle, magnitude});
      key = graph.select(graph.apply(Op::less, key, sign_), key_, above, below);
      const Value quiet_nan = graph.constant(sign_ + (infinity | infinity >> 1), key_);
      key = graph.select(graph.apply(Op::greater, magnitude, infinity), key_, quiet_nan, key);
    }
    return computation.collect(graph.apply(Op::bitwise_xor, key, flipped_bits()), x.usm_kind());
  }

  /// Uses up `keys`. A zero comes back positive.
  Array decode(const Array& keys) const {
    Computation computation(keys.queue(), keys.shape());
    expr::Graph& graph = computation.graph();
    Value bits = graph.apply(Op::bitwise_xor, computation.read(keys), flipped_bits());
    if (is_inexact(wide_)) {
      const Value positive = graph.apply(Op::subtract, bits, sign_);
      const Value negative = graph.apply(Op::negative, key_, {bits});
      bits = graph.select(graph.apply(Op::less, bits, sign_), key_, negative, positive);
    }
    computation.write(keys, bits);
    return asarray(reinterpreted(keys, wide_), {.dtype = type_});
  }

 private:
  std::uint64_t flipped_bits() const {
    return (kind_of(wide_) == Kind::signed_integer ? sign_ : 0) ^ (descending_ ? 2 * sign_ - 1 : 0);
  }

  DType type_;
  DType wide_;
  DType key_;
  std::uint64_t sign_;
  bool descending_;
};

void sort_keys(const Array& keys, const Array* positions) {
  if (keys.size() == 0) return;
  const Queue& queue = keys.queue();
  const std::int64_t length = keys.shape().back();
  const engine::SortPlan plan{
      keys.dtype(), address_of(keys),
      positions != nullptr ? reinterpret_cast<std::int64_t*>(address_of(*positions)) : nullptr,
      keys.size() / length, length};
  use_arrays(queue, {&keys}, [&] { engine::engine_for(queue).sort(queue, plan); });
}

Array order_of_rows(const Array& x, bool descending) {
  if (!is_complex(x.dtype())) {
    Array positions = empty(x.shape(), {DType::int64, x.queue(), x.usm_kind()});
    sort_keys(KeyCode(x.dtype(), descending).encode(x), &positions);
    return positions;
  }
  // Stable sorts by the least significant part first. The last one puts NaNs at the end.
  Array order = order_of_rows(imag_view(x), descending);
  for (const Array& part : {real_view(x), isnan(x)}) {
    order = take_along_axis(order, order_of_rows(take_along_axis(part, order), descending));
  }
  return order;
}

/// Keys do not tell -0.0 from 0.0.
bool has_negative_zero(const Array& x) {
  if (kind_of(x.dtype()) != Kind::real || x.size() == 0) return false;
  Computation computation(x.queue(), x.shape());
  expr::Graph& graph = computation.graph();
  const Value value = computation.read(x);
  graph.apply(Op::logical_and, DType::boolean,
              {graph.apply(Op::equal, value, 0), graph.apply(Op::signbit, x.dtype(), {value})});
  return computation.reduce(expr::Reducer::max, AxisSet().set(), x.usm_kind(), 0).item().real() !=
         0;
}

Array sorted_rows(const Array& x, bool descending) {
  if (is_complex(x.dtype()) || has_negative_zero(x)) {
    return take_along_axis(x, order_of_rows(x, descending));
  }
  const KeyCode code(x.dtype(), descending);
  const Array keys = code.encode(x);
  sort_keys(keys, nullptr);
  return code.decode(keys);
}

Array along_last_axis(const Array& x, std::int64_t axis, bool descending,
                      Array (*work)(const Array&, bool)) {
  if (x.ndim() == 0) return reshape(along_last_axis(flattened(x), axis, descending, work), {});
  return moveaxis(work(moveaxis(x, {axis}, {-1}), descending), {-1}, {axis});
}

}  // namespace

Array sort(const Array& x, std::int64_t axis, bool descending) {
  return along_last_axis(x, axis, descending, sorted_rows);
}

Array argsort(const Array& x, std::int64_t axis, bool descending) {
  return along_last_axis(x, axis, descending, order_of_rows);
}

TopK top_k(const Array& x, std::int64_t k, std::optional<std::int64_t> axis, bool largest) {
  if (!axis && x.ndim() == 0 && k == 1) {
    return {asarray(x, {}, Copy::always), zeros_like(x, {.dtype = DType::int64})};
  }
  if (!axis) return top_k(flattened(x), k, 0, largest);
  const std::size_t along = normalize_axis(*axis, x.ndim());
  if (k < 0 || k > x.shape()[along]) {
    fail(Errc::value, "k must be from 0 to ", x.shape()[along], ", not ", k);
  }
  const Array indices =
      asarray(slice_of(argsort(x, *axis, largest), along, 0, k), {.order = Order::c}, Copy::always);
  return {take_along_axis(x, indices, *axis), indices};
}

}  // namespace hetra
