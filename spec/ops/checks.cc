#include "spec/ops/checks.h"

#include <algorithm>
#include <utility>

#include "spec/limits.h"

namespace shardcheck::schema {

std::string shaped_text(const Shaped& shaped) {
  return std::string(short_name(shaped.dtype)) + to_text(shaped.shape);
}

void check_dtype(std::string_view what, DType dtype, Takes takes) {
  const auto require = [&](bool allowed, std::string_view wanted) {
    if (!allowed) bad_input("{} is {}, but must be {}", what, short_name(dtype), wanted);
  };
  switch (takes) {
    case Takes::Anything:
      return;
    case Takes::Numbers:
      return require(dtype != DType::Bool, "an integer, float or complex dtype");
    case Takes::Ordered:
      return require(!is_complex(dtype), "bool, an integer or a float");
    case Takes::RealNumbers:
      return require(is_integer(dtype) || is_float(dtype), "an integer or a float");
    case Takes::SignedNumbers:
      return require(is_signed(dtype) || is_float(dtype), "a signed integer or a float");
    case Takes::Integers:
      return require(is_integer(dtype), "an integer");
  }
}

void check_same_dtype(Operands operands) {
  for (const Shaped& operand : operands) {
    if (operand.dtype != operands[0].dtype) {
      bad_input("operands {} and {} differ in dtype; use convert_element_type on one",
                shaped_text(operands[0]), shaped_text(operand));
    }
  }
}

void check_same_shape(Operands operands) {
  for (const Shaped& operand : operands) {
    if (operand.shape != operands[0].shape) {
      bad_input("operands {} and {} must have the same shape", shaped_text(operands[0]),
                shaped_text(operand));
    }
  }
}

void check_scalar(std::string_view what, const Shaped& operand) {
  if (operand.rank() != 0) bad_input("{} is {}, but must be a scalar", what, shaped_text(operand));
}

void check_scalar_or_shape(std::string_view what, const Shaped& operand, const Dims& shape) {
  if (operand.rank() != 0 && operand.shape != shape) {
    bad_input("{} is {}, but must be a scalar or of shape {}", what, shaped_text(operand),
              to_text(shape));
  }
}

void check_length(std::string_view name, size_t length, size_t wanted) {
  if (length != wanted) bad_input("{} has {} entries, but needs {}", name, length, wanted);
}

void check_at_least(std::string_view name, int64_t value, int64_t least) {
  if (value < least) bad_input("{} has {}, but the least allowed is {}", name, value, least);
  if (value > kMaxElements) bad_input("{} has {}, past the limit of {}", name, value, kMaxElements);
}

void check_at_least(std::string_view name, const Dims& values, int64_t least) {
  for (const int64_t value : values) check_at_least(name, value, least);
}

void check_dimensions(std::string_view name, const Dims& dims, int rank) {
  for (auto dim = dims.begin(); dim != dims.end(); ++dim) {
    if (*dim < 0 || *dim >= rank) {
      bad_input("{} names dimension {}, which an array of rank {} lacks", name, *dim, rank);
    }
    if (std::find(dims.begin(), dim, *dim) != dim) {
      bad_input("dimension {} is named twice in {}", *dim, name);
    }
  }
}

void check_shape(std::string_view name, const Dims& shape) {
  if (shape.size() > kMaxRank) {
    bad_input("{} has rank {}, past the limit of {}", name, shape.size(), kMaxRank);
  }
  check_at_least(name, shape, 0);
  // Zeros do not excuse the other sizes, whose product is a stride.
  int64_t product = 1;
  for (const int64_t size : shape) {
    if (size > kMaxElements / product) {
      bad_input("{} {} is past the limit of {} elements", name, to_text(shape), kMaxElements);
    }
    product *= std::max<int64_t>(size, 1);
  }
}

void check_fits(std::string_view name, const Dims& window, const Dims& shape) {
  check_length(name, window.size(), shape.size());
  for (size_t dim = 0; dim < shape.size(); ++dim) {
    if (window[dim] > shape[dim]) {
      bad_input("{} {} does not fit in the operand's shape {}", name, to_text(window),
                to_text(shape));
    }
  }
}

void check_indexable(DType dtype, int64_t size) {
  const int64_t bits = 8 * byte_width(dtype) - (is_signed(dtype) ? 1 : 0);
  if (bits < 63 && size > (int64_t{1} << bits)) {
    bad_input("{} cannot hold the indices of a dimension of size {}", short_name(dtype), size);
  }
}

int64_t dimension_param(const Op& op, std::string_view name, int rank) {
  const int64_t dim = op.params.get<int64_t>(name);
  if (dim < 0 || dim >= rank) {
    bad_input("{} is {}, a dimension that an array of rank {} lacks", name, dim, rank);
  }
  return dim;
}

const Dims& dimensions_param(const Op& op, std::string_view name, int rank) {
  const Dims& dims = op.params.get<Dims>(name);
  check_dimensions(name, dims, rank);
  return dims;
}

const Dims& shape_param(const Op& op, std::string_view name) {
  const Dims& shape = op.params.get<Dims>(name);
  check_shape(name, shape);
  return shape;
}

const Dims& per_dimension_param(const Op& op, std::string_view name, int rank, int64_t least) {
  const Dims& values = op.params.get<Dims>(name);
  check_length(name, values.size(), rank);
  check_at_least(name, values, least);
  return values;
}

Dims steps_param(const Op& op, std::string_view name, int rank) {
  return op.params.find(name) == nullptr ? Dims(rank, 1) : per_dimension_param(op, name, rank, 1);
}

int64_t dilated_size(int64_t size, int64_t dilation) {
  if (size == 0) return 0;
  if (size - 1 > kMaxElements / dilation) {
    bad_input("{} elements {} apart span more than the limit of {}", size, dilation, kMaxElements);
  }
  return (size - 1) * dilation + 1;
}

int64_t multiplied_size(int64_t size, int64_t count) {
  if (size > kMaxElements / count) {
    bad_input("{} parts of {} elements are past the limit of {}", count, size, kMaxElements);
  }
  return size * count;
}

Results one_result(DType dtype, Dims shape) {
  check_shape("the result's shape", shape);
  Results results;
  results.push_back({dtype, std::move(shape)});
  return results;
}

}  // namespace shardcheck::schema
