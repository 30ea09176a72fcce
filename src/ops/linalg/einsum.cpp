// Einstein summation, as matrix products of two operands at a time.

#include <algorithm>
#include <map>

#include "array/access.hpp"
#include "base/shape.hpp"
#include "base/text.hpp"
#include "expr/type_set.hpp"
#include "hetra/data_types.hpp"
#include "hetra/elementwise.hpp"
#include "hetra/manipulation.hpp"
#include "hetra/products.hpp"
#include "hetra/reductions.hpp"
#include "hetra/searching.hpp"
#include "ops/linalg/product_routes.hpp"

namespace hetra {
namespace {

/// One for each axis: its letter, or within an ellipsis its negative position from that one's end.
using Labels = Dims;
using Extents = std::map<std::int64_t, std::int64_t>;

/// An operand whose labels all differ.
struct Term {
  Array array;
  Labels labels;
};

constexpr std::string_view kEllipsis = "...";

bool has(const Labels& labels, std::int64_t label) {
  return std::ranges::count(labels, label) != 0;
}

std::int64_t position_of(const Labels& labels, std::int64_t label) {
  return std::ranges::find(labels, label) - labels.begin();
}

template <class Predicate>
Labels those(const Labels& labels, const Predicate& predicate) {
  Labels kept;
  for (const std::int64_t label : labels) {
    if (predicate(label) && !has(kept, label)) kept.push_back(label);
  }
  return kept;
}

Labels joined(Labels first, const Labels& second) {
  first.append(second);
  return first;
}

/// An ellipsis stands for `hidden` axes.
Labels parse(std::string_view text, std::int64_t hidden) {
  Labels labels;
  const std::size_t dots = text.find(kEllipsis);
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (i == dots) {
      for (std::int64_t label = -hidden; label < 0; ++label) labels.push_back(label);
      i += kEllipsis.size() - 1;
    } else if ((text[i] >= 'a' && text[i] <= 'z') || (text[i] >= 'A' && text[i] <= 'Z')) {
      labels.push_back(text[i]);
    } else {
      fail(Errc::value, "the subscripts '", text, "' must be letters, with at most one '...'");
    }
  }
  return labels;
}

std::vector<Labels> parse_inputs(std::string_view text, std::span<const Array> operands) {
  if (std::ranges::count(text, ',') + 1 != std::ssize(operands)) {
    fail(Errc::value, "the subscripts '", text, "' are not for ", operands.size(), " operands");
  }
  std::vector<Labels> inputs;
  for (const Array& x : operands) {
    const std::string_view own = text.substr(0, text.find(','));
    text.remove_prefix(std::min(own.size() + 1, text.size()));
    inputs.push_back(parse(own, std::ssize(x.shape()) - std::ssize(parse(own, 0))));
    if (inputs.back().size() != x.ndim()) {
      fail(Errc::value, "the subscripts '", own, "' do not suit shape ", x.shape());
    }
  }
  return inputs;
}

/// With no text it has the ellipsis, then the letters that come once, in order.
Labels parse_output(std::optional<std::string_view> text, Labels given) {
  std::ranges::sort(given);
  if (!text) {
    return those(given,
                 [&](auto label) { return label < 0 || std::ranges::count(given, label) == 1; });
  }
  const std::int64_t hidden = given.empty() ? 0 : std::max<std::int64_t>(-given[0], 0);
  const Labels output = parse(*text, hidden);
  if (those(output, [&](auto label) { return has(given, label); }) != output) {
    fail(Errc::value, "each letter of the output '", *text, "' must come once, and in an input");
  }
  if (hidden != 0 && !has(output, -1)) fail(Errc::value, "the output '", *text, "' needs a '...'");
  return output;
}

void note_extents(const Array& x, const Labels& labels, Extents& extents) {
  for (std::size_t axis = 0; axis < x.ndim(); ++axis) {
    const std::int64_t own = x.shape()[axis];
    std::int64_t& extent = extents.try_emplace(labels[axis], own).first->second;
    if (extent == 1) extent = own;
    if ((own != extent && own != 1) || own != x.shape()[position_of(labels, labels[axis])]) {
      fail(Errc::value, "axis ", axis, " of shape ", x.shape(),
           " does not match another with its subscript");
    }
  }
}

/// Takes the diagonal for a repeated label, and drops the axes that broadcast.
Term term_of(const Array& x, const Labels& labels, const Extents& extents) {
  const Labels kept = those(labels, [&](auto label) {
    return x.shape()[position_of(labels, label)] == extents.at(label);
  });
  Layout layout{{}, {}, x.layout().offset};
  for (const std::int64_t label : kept) {
    layout.shape.push_back(extents.at(label));
    layout.strides.push_back(0);
    for (std::size_t axis = 0; axis < x.ndim(); ++axis) {
      if (labels[axis] == label) layout.strides.back() += x.strides()[axis];
    }
  }
  return {view(x, std::move(layout)), kept};
}

Term summed(const Term& term, const Labels& wanted) {
  Dims axes;
  for (const std::int64_t label : term.labels) {
    if (!has(wanted, label)) axes.push_back(position_of(term.labels, label));
  }
  if (axes.empty()) return term;
  return {sum(term.array, {axes}, term.array.dtype()),
          those(term.labels, [&](auto label) { return has(wanted, label); })};
}

/// A view with an axis for each of `order`, which has all the term's labels. A new one has
/// length 1.
Array arranged(const Term& term, const Labels& order) {
  Layout layout{{}, {}, term.array.layout().offset};
  for (const std::int64_t label : order) {
    const bool is_own = has(term.labels, label);
    const std::int64_t axis = position_of(term.labels, label);
    layout.shape.push_back(is_own ? term.array.shape()[axis] : 1);
    layout.strides.push_back(is_own ? term.array.strides()[axis] : 0);
  }
  check_shape(layout.shape, 1);
  return view(term.array, std::move(layout));
}

Dims shape_of(const Labels& labels, const Extents& extents) {
  Dims shape;
  for (const std::int64_t label : labels) shape.push_back(extents.at(label));
  return shape;
}

/// The product of two terms, summed over the labels that are not `wanted`.
Term contract(const Term& first, const Term& second, const Labels& wanted, const Extents& extents) {
  const Term a = summed(first, joined(wanted, second.labels));
  const Term b = summed(second, joined(wanted, first.labels));
  const Labels shared = those(a.labels, [&](auto label) { return has(b.labels, label); });
  const Labels batch = those(shared, [&](auto label) { return has(wanted, label); });
  const Labels inner = those(shared, [&](auto label) { return !has(wanted, label); });
  const Labels rows = those(a.labels, [&](auto label) { return !has(shared, label); });
  const Labels columns = those(b.labels, [&](auto label) { return !has(shared, label); });
  const Labels result = joined(joined(batch, rows), columns);
  if (inner.empty() || (rows.empty() && columns.empty())) {
    const Labels all = joined(result, inner);
    const Array left = arranged(a, all);
    const Array right = arranged(b, all);
    if (!inner.empty() && left.is_c_contiguous() && right.is_c_contiguous()) {
      Dims shape = shape_of(result, extents);
      shape.push_back(element_count(shape_of(inner, extents)));
      const auto sums =
          linalg::try_dot_products(reshape(left, shape), reshape(right, shape), false);
      if (sums) return {*sums, result};
    }
    return summed({left * right, all}, result);
  }
  const auto matrices = [&](const Term& term, const Labels& down, const Labels& across) {
    const auto count = [&](const Labels& labels) {
      return element_count(shape_of(labels, extents));
    };
    return reshape(arranged(term, joined(joined(batch, down), across)),
                   {count(batch), count(down), count(across)});
  };
  const Array product =
      matmul(matrices(a, rows, inner), matrices(b, inner, columns), {.order = Order::c});
  return {reshape(product, shape_of(result, extents)), result};
}

/// Replaces the two terms whose product is the smallest with that.
void contract_best_pair(std::vector<Term>& terms, const Labels& output, const Extents& extents) {
  struct Choice {
    double size;
    std::size_t first;
    std::size_t second;
    Labels wanted;
  };
  std::vector<Choice> choices;
  for (std::size_t j = 1; j < terms.size(); ++j) {
    for (std::size_t i = 0; i < j; ++i) {
      Labels later = output;
      for (std::size_t k = 0; k < terms.size(); ++k) {
        if (k != i && k != j) later.append(terms[k].labels);
      }
      const Labels wanted = those(joined(terms[i].labels, terms[j].labels),
                                  [&](auto label) { return has(later, label); });
      double size = 1;
      for (const std::int64_t extent : shape_of(wanted, extents)) size *= extent;
      choices.push_back({size, i, j, wanted});
    }
  }
  const Choice& best = *std::ranges::min_element(choices, {}, &Choice::size);
  terms[best.first] = contract(terms[best.first], terms[best.second], best.wanted, extents);
  terms.erase(terms.begin() + best.second);
}

}  // namespace

Array einsum(std::string_view subscripts, std::span<const Array> operands,
             std::optional<DType> dtype) {
  std::string spaceless(subscripts);
  std::erase(spaceless, ' ');
  const std::string_view text = spaceless;
  const std::size_t arrow = text.find("->");
  const std::vector<Labels> inputs = parse_inputs(text.substr(0, arrow), operands);
  Labels given;
  Extents extents;
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    given.append(inputs[i]);
    note_extents(operands[i], inputs[i], extents);
  }
  const Labels output = parse_output(
      arrow == std::string_view::npos ? std::nullopt : std::optional(text.substr(arrow + 2)),
      given);

  const std::vector<Operand> all(operands.begin(), operands.end());
  place(all);
  const DType type = dtype.value_or(result_type(all));
  // Products of float16 soon overflow. One operand has none, and may give a view.
  const DType working = operands.size() > 1 ? expr::computed_as(type) : type;
  std::vector<Term> terms;
  terms.reserve(inputs.size());
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    const Array operand = astype(operands[i], {type}, Casting::same_kind, Copy::if_needed);
    terms.push_back(term_of(asarray(operand, {.dtype = working}), inputs[i], extents));
  }
  while (terms.size() > 1) contract_best_pair(terms, output, extents);
  return asarray(arranged(summed(terms[0], output), output), {.dtype = type});
}

}  // namespace hetra
