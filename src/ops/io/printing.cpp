// Lays the elements of an array out in brackets, as NumPy does.

#include "hetra/printing.hpp"

#include <mutex>
#include <utility>

#include "array/access.hpp"
#include "base/text.hpp"
#include "ops/io/number_text.hpp"

namespace hetra {
namespace {

constinit std::mutex options_mutex;
constinit PrintOptions current_options;

void check(const PrintOptions& options) {
  for (const auto& [name, value] : {std::pair("linewidth", options.linewidth),
                                    {"edgeitems", options.edgeitems},
                                    {"threshold", options.threshold},
                                    {"precision", options.precision}}) {
    if (value < 0) fail(Errc::value, name, " must not be negative, and is ", value);
  }
}

/// The elements in C order.
std::vector<Scalar> elements_of(const Array& x) {
  std::vector<Element> room(x.size());
  transfer(Array::borrow_host(room.data(), x.dtype(), x.shape()), x);
  const auto* const first = reinterpret_cast<const std::byte*>(room.data());
  std::vector<Scalar> elements;
  elements.reserve(room.size());
  for (std::int64_t i = 0; i < x.size(); ++i) {
    elements.push_back(Scalar::load(x.dtype(), first + i * size_of(x.dtype())));
  }
  return elements;
}

/// Prints an array that has axes and elements.
class Printer {
 public:
  Printer(const Array& x, const PrintOptions& options) : x_(x), options_(options) {}

  std::string print() && {
    words_ = aligned_texts(elements_of(shown()), x_.dtype(), options_);
    print_block(0);
    return std::move(text_);
  }

 private:
  /// Whether only the two ends of an axis show.
  bool is_summarised(std::size_t axis) const {
    return x_.size() > options_.threshold &&
           x_.shape()[axis] - options_.edgeitems > options_.edgeitems;
  }

  /// A view of the elements that show, in the order in which they do.
  Array shown() const {
    Layout layout{.shape = {}, .strides = {}, .offset = x_.layout().offset};
    for (std::size_t axis = 0; axis < x_.ndim(); ++axis) {
      const std::int64_t extent = x_.shape()[axis];
      const std::int64_t stride = x_.strides()[axis];
      if (is_summarised(axis)) {
        layout.shape.append(Dims{2, options_.edgeitems});
        layout.strides.append(Dims{(extent - options_.edgeitems) * stride, stride});
      } else if (extent > 1) {
        layout.shape.push_back(extent);
        layout.strides.push_back(stride);
      }
    }
    return view(x_, std::move(layout));
  }

  void print_block(std::size_t axis) {
    const bool is_row = axis + 1 == x_.ndim();
    const bool has_gap = is_summarised(axis);
    const std::int64_t count = has_gap ? 2 * options_.edgeitems + 1 : x_.shape()[axis];
    text_ += '[';
    for (std::int64_t i = 0; i < count; ++i) {
      const bool is_gap = has_gap && i == options_.edgeitems;
      if (is_row) {
        print_word(is_gap ? "..." : words_[next_word_++], i == 0);
        continue;
      }
      if (i != 0) start_line(x_.ndim() - axis - 1, axis + 1);
      if (is_gap) {
        text_ += "...";
      } else {
        print_block(axis + 1);
      }
    }
    text_ += ']';
  }

  void print_word(const std::string& word, bool is_first) {
    if (!is_first) {
      text_ += ' ';
      // Room is kept for a closing bracket of each axis.
      const std::size_t width = text_.size() - line_start_ + word.size() + x_.ndim();
      if (std::cmp_greater(width, options_.linewidth)) {
        text_.erase(text_.find_last_not_of(' ') + 1);
        start_line(1, x_.ndim());
      }
    }
    text_ += word;
  }

  void start_line(std::size_t newlines, std::size_t indent) {
    line_start_ = text_.append(newlines, '\n').size();
    text_.append(indent, ' ');
  }

  const Array& x_;
  const PrintOptions& options_;
  std::vector<std::string> words_;
  std::size_t next_word_ = 0;
  std::string text_;
  std::size_t line_start_ = 0;
};

}  // namespace

PrintOptions get_print_options() {
  const std::scoped_lock lock(options_mutex);
  return current_options;
}

void set_print_options(const PrintOptions& options) {
  check(options);
  const std::scoped_lock lock(options_mutex);
  current_options = options;
}

std::string to_string(const Array& x, const PrintOptions& options) {
  check(options);
  if (x.size() == 0) return "[]";
  return x.ndim() == 0 ? detail::printed(x.item()) : Printer(x, options).print();
}

}  // namespace hetra
