#include "hetra/detail/bounds.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <limits>
#include <memory>

#include "array/computation.hpp"
#include "base/text.hpp"
#include "hetra/creation.hpp"
#include "hetra/elementwise.hpp"
#include "hetra/reductions.hpp"
#include "ops/indexing/selection.hpp"
#include "ops/manipulation/views.hpp"

namespace hetra {
namespace {

constexpr std::uint64_t kHighest = std::numeric_limits<std::uint64_t>::max();

enum class Question : std::uint8_t { farthest_from, is_reused, are_distinct, never_falls };

/// An answer, which holds while the memory has the same version.
struct Finding {
  std::uint64_t version = 0;
  DType type = DType::int64;
  Layout layout;
  Question question = {};
  std::int64_t argument = 0;
  std::uint64_t answer = 0;
};

/// The thread's latest findings.
class Findings {
 public:
  /// What `find()` gives, or gave before for these elements.
  template <class Find>
  std::uint64_t recall(const Array& x, Question question, std::int64_t argument, const Find& find) {
    runtime::Block& block = x.memory().handle();
    if (Tracing::active != nullptr || block.proxy != nullptr) return find();
    if (const std::uint64_t version = block.version; version != 0) {
      for (const Finding& one : findings_) {
        if (one.version == version && one.question == question && one.argument == argument &&
            one.type == x.dtype() && one.layout == x.layout()) {
          return one.answer;
        }
      }
    }
    const std::uint64_t answer = find();
    if (block.real() == nullptr || !block.real()->is_exposed()) {
      static std::atomic<std::uint64_t> last_version = 0;
      if (block.version == 0) block.version = ++last_version;
      findings_[next_++ % findings_.size()] = {block.version, x.dtype(), x.layout(),
                                               question,      argument,  answer};
    }
    return answer;
  }

 private:
  std::array<Finding, 64> findings_;
  std::size_t next_ = 0;
};

Findings& findings() {
  thread_local const auto own = std::make_unique<Findings>();
  return *own;
}

DType unsigned_like(DType type) {
  constexpr std::array kTypes{DType::uint8, DType::uint16, DType::uint32, DType::uint64};
  return *std::ranges::find(kTypes, size_of(type), [](DType one) { return size_of(one); });
}

/// Without its sign a negative number is a large one, so one pass finds both ends.
std::uint64_t measure(const Array& indices, std::int64_t start) {
  const DType type = start == 0 ? unsigned_like(indices.dtype()) : DType::uint64;
  const Array bits = start == 0 && !is_unstored(indices) ? reinterpreted(indices, type) : indices;
  Computation computation(indices.queue(), indices.shape());
  const expr::Value index = computation.read(bits, type);
  if (start != 0) computation.graph().apply(Op::add, index, -start);
  const AxisSet axes = normalize_axes(natural_axes(indices.ndim()), indices.ndim());
  const Scalar found = computation.reduce(expr::Reducer::max, axes, UsmKind::device, 1).item();
  const bool has_negative = start == 0 && !found.fits(indices.dtype());
  return has_negative ? kHighest : static_cast<std::uint64_t>(found.real());
}

}  // namespace

std::uint64_t farthest_from(const Array& indices, std::int64_t start) {
  if (!is_integer(indices.dtype()) || indices.size() == 0) {
    fail(Errc::value, "there must be indices, and they must be integers");
  }
  return findings().recall(indices, Question::farthest_from, start,
                           [&] { return measure(indices, start); });
}

bool are_known_distinct(const Array& indices, std::int64_t extent) {
  constexpr std::int64_t kMostPerIndex = 256;
  constexpr std::int64_t kFewPlaces = 1 << 20;
  const std::int64_t count = indices.size();
  if (count > extent || extent > std::max(kMostPerIndex * count, kFewPlaces)) return false;
  bool is_new = false;
  findings().recall(indices, Question::is_reused, 0, [&] { return is_new = true; });
  return !is_new && 0 != findings().recall(indices, Question::are_distinct, extent, [&] {
    const Array is_picked = zeros({extent}, {DType::boolean, indices.queue()});
    Selection picked(is_picked, indices.shape(), Dims(indices.ndim(), 0));
    picked.add(indices, 0);
    picked.write(true);
    return count_nonzero(is_picked).item().real() == count;
  });
}

bool never_falls(const Array& x) {
  if (x.ndim() != 1) fail(Errc::value, "a vector is needed, not shape ", x.shape());
  const std::int64_t size = x.size();
  return size < 2 || 0 != findings().recall(
                              x, Question::never_falls, 0,
                              [&] {
                                return any(slice_of(x, 0, 1, size) < slice_of(x, 0, 0, size - 1))
                                           .item()
                                           .real() == 0;
                              });
}

bool are_within(const Array& indices, std::int64_t start, std::int64_t stop) {
  if (indices.size() == 0) return true;
  // Most indices are not negative, and that is the quicker pass.
  if (stop > 0 && farthest_from(indices, 0) < static_cast<std::uint64_t>(stop)) return true;
  return start < 0 && kind_of(indices.dtype()) == Kind::signed_integer &&
         farthest_from(indices, start) < static_cast<std::uint64_t>(stop - start);
}

}  // namespace hetra
