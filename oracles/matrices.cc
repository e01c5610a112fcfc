#include "oracles/matrices.h"

#include <algorithm>
#include <vector>

namespace shardcheck::oracle {
namespace {

// A block of rhs this large stays in the cache while every row of lhs meets it.
constexpr int64_t kBlockDepth = 64;
constexpr int64_t kBlockColumns = 256;

template <class T, class Multiply>
void add_product(const MatrixProducts& size, const T* lhs, const T* rhs, T* __restrict result,
                 const Multiply& times) {
  for (int64_t first_k = 0; first_k < size.depth; first_k += kBlockDepth) {
    const int64_t end_k = std::min(first_k + kBlockDepth, size.depth);
    for (int64_t first_j = 0; first_j < size.columns; first_j += kBlockColumns) {
      const int64_t end_j = std::min(first_j + kBlockColumns, size.columns);
      for (int64_t i = 0; i < size.rows; ++i) {
        for (int64_t k = first_k; k < end_k; ++k) {
          const T factor = lhs[i * size.depth + k];
          for (int64_t j = first_j; j < end_j; ++j) {
            result[i * size.columns + j] += times(factor, rhs[k * size.columns + j]);
          }
        }
      }
    }
  }
}

template <class T, class Multiply = std::multiplies<>>
std::vector<T> contract(const MatrixProducts& p, const std::vector<T>& lhs,
                        const std::vector<T>& rhs, int64_t result_size,
                        const Multiply& times = {}) {
  std::vector<T> result(result_size);
  p.for_each([&](int64_t r, int64_t a, int64_t b) {
    add_product(p, lhs.data() + a * p.rows * p.depth, rhs.data() + b * p.depth * p.columns,
                result.data() + r * p.rows * p.columns, times);
  });
  return result;
}

// The definition, for any operands.
void sum_numbers(const MatrixProducts& products, const Value& lhs, const Value& rhs,
                 Value& result) {
  const auto numbers = [](const Value& x) {
    std::vector<Number> list(x.size());
    for (int64_t i = 0; i < x.size(); ++i) list[i] = x.at(i);
    return list;
  };
  const auto times = [&](const Number& x, const Number& y) { return multiply(x, y, lhs.dtype()); };
  const std::vector<Number> sums =
      contract(products, numbers(lhs), numbers(rhs), result.size(), times);
  for (int64_t i = 0; i < result.size(); ++i) result.set(i, sums[i]);
}

// For exact integers whose mass does not matter.
void sum_integers(const MatrixProducts& products, const Value& lhs, const Value& rhs,
                  Value& result) {
  const auto integers = [](const Value& x) {
    std::vector<uint64_t> list(x.size());
    for (int64_t i = 0; i < x.size(); ++i) list[i] = x.array.integer(i);
    return list;
  };
  const std::vector<uint64_t> sums =
      contract(products, integers(lhs), integers(rhs), result.size());
  for (int64_t i = 0; i < result.size(); ++i) result.array.set_integer(i, sums[i]);
}

// The fields of a float array's Numbers, each in a list that the processor can stream through.
struct Fields {
  std::vector<double> real, mass, error;
  bool whole = true;
  bool exact = true;
  bool finite = true;

  explicit Fields(const Value& x) : real(x.size()), mass(x.size()), error(x.size()) {
    for (int64_t i = 0; i < x.size(); ++i) {
      const Number number = x.at(i);
      real[i] = number.real;
      mass[i] = number.mass;
      error[i] = number.error;
      whole = whole && number.whole;
      exact = exact && number.error == 0;
      finite = finite && number.is_finite();
    }
  }
};

// For finite floats: multiply() and +=, one field at a time.
void sum_fields(const MatrixProducts& products, const Fields& x, Fields y, Value& result) {
  const auto sums = [&](const std::vector<double>& a, const std::vector<double>& b) {
    return contract(products, a, b, result.size());
  };
  const std::vector<double> real = sums(x.real, y.real);
  const std::vector<double> mass = sums(x.mass, y.mass);
  std::vector<double> from_x, from_y;
  if (!y.exact) from_y = sums(x.mass, y.error);
  if (!x.exact) {
    for (size_t i = 0; i < y.mass.size(); ++i) y.mass[i] += y.error[i];
    from_x = sums(x.error, y.mass);
  }
  for (int64_t i = 0; i < result.size(); ++i) {
    result.set(i, {.real = real[i],
                   .error = (x.exact ? 0 : from_x[i]) + (y.exact ? 0 : from_y[i]),
                   .mass = mass[i],
                   .roundings = products.most_terms,
                   .whole = x.whole && y.whole});
  }
}

}  // namespace

void sum_products(const MatrixProducts& products, const Value& lhs, const Value& rhs,
                  Value& result) {
  if (lhs.size() == 0 || rhs.size() == 0) return;
  if (!is_inexact(lhs.dtype()) && lhs.bound.empty() && rhs.bound.empty() && result.parts == 1) {
    return sum_integers(products, lhs, rhs, result);
  }
  if (is_float(lhs.dtype())) {
    const Fields x(lhs);
    Fields y(rhs);
    if (x.finite && y.finite) return sum_fields(products, x, std::move(y), result);
  }
  sum_numbers(products, lhs, rhs, result);
}

}  // namespace shardcheck::oracle
