#include "engine/kernels/contraction.h"

#include <Eigen/Core>
#include <algorithm>
#include <vector>

#include "spec/ceil_div.h"

namespace shardcheck::kernels {
namespace {

constexpr int64_t kBlockSize = 256;
// Below these, gathering the blocks costs more than Eigen saves.
constexpr int64_t kLeastSide = 4;
constexpr int64_t kLeastProducts = int64_t{1} << 15;

// A contraction seen as a batch of matrix products. Each holds offsets in out, lhs and rhs.
struct MatrixLoops {
  Loops<3> batch, rows, columns;

  explicit MatrixLoops(const Loops<3>& results) : batch(results.at(0)) {
    for (int loop = 0; loop < results.depth(); ++loop) {
      const Offsets<3> strides = results.strides(loop);
      Loops<3>& role = strides[2] == 0 ? rows : (strides[1] == 0 ? columns : batch);
      role.add(results.count(loop), strides);
    }
  }
};

int64_t block_count(int64_t size) { return ceil_div(size, kBlockSize); }

template <int N>
std::vector<Offsets<N>> block_offsets(const Loops<N>& loops, int64_t block) {
  const int64_t first = block * kBlockSize;
  std::vector<Offsets<N>> offsets(std::min(kBlockSize, loops.total() - first));
  for (size_t i = 0; i < offsets.size(); ++i) offsets[i] = loops.at(first + i);
  return offsets;
}

// Computes one block of one matrix product, in Scalar. For the host only.
template <class T, class Scalar>
struct BlockProduct {
  using Matrix = Eigen::Matrix<Scalar, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

  Contraction contraction;
  MatrixLoops loops;

  void operator()(int64_t index) const {
    const int64_t across = block_count(loops.columns.total());
    const int64_t down = block_count(loops.rows.total());
    const Offsets<3> first = loops.batch.at(index / across / down);
    const auto rows = block_offsets(loops.rows, index / across % down);
    const auto columns = block_offsets(loops.columns, index % across);

    Matrix product = Matrix::Zero(rows.size(), columns.size());
    for (int64_t block = 0; block < block_count(contraction.terms.total()); ++block) {
      const auto terms = block_offsets(contraction.terms, block);
      Matrix lhs(rows.size(), terms.size());
      Matrix rhs(terms.size(), columns.size());
      for_each_entry(lhs, [&](Scalar& entry, int64_t i, int64_t k) {
        entry = contraction.lhs.load<T>(first[1] + rows[i][1] + terms[k][0]);
      });
      for_each_entry(rhs, [&](Scalar& entry, int64_t k, int64_t j) {
        entry = contraction.rhs.load<T>(first[2] + terms[k][1] + columns[j][2]);
      });
      product.noalias() += lhs * rhs;
    }
    for_each_entry(product, [&](Scalar entry, int64_t i, int64_t j) {
      contraction.out.store(first[0] + rows[i][0] + columns[j][0], static_cast<T>(entry));
    });
  }

  template <class Visit>
  static void for_each_entry(Matrix& matrix, const Visit& visit) {
    for (int64_t i = 0; i < matrix.rows(); ++i) {
      for (int64_t j = 0; j < matrix.cols(); ++j) visit(matrix(i, j), i, j);
    }
  }
};

template <class T, class Scalar>
void multiply_blocks(Backend& backend, const Contraction& contraction, const MatrixLoops& loops) {
  const int64_t blocks =
      loops.batch.total() * block_count(loops.rows.total()) * block_count(loops.columns.total());
  const int64_t work = contraction.results.total() / blocks * contraction.terms.total();
  backend.run(kernel_call(BlockProduct<T, Scalar>{contraction, loops}, blocks, work));
}

bool try_eigen(Backend& backend, const Contraction& contraction) {
  const DType dtype = contraction.out.dtype;
  const int64_t depth = contraction.terms.total();
  if (!backend.is_host_memory() || is_complex(dtype) || depth < kLeastSide ||
      contraction.results.total() < kLeastProducts / depth) {
    return false;
  }
  const MatrixLoops loops(contraction.results);
  if (std::min(loops.rows.total(), loops.columns.total()) < kLeastSide) return false;
  if (dtype == DType::F64) {
    multiply_blocks<double, double>(backend, contraction, loops);
  } else if (is_float(dtype)) {
    multiply_blocks<double, float>(backend, contraction, loops);
  } else {
    multiply_blocks<int64_t, uint64_t>(backend, contraction, loops);
  }
  return true;
}

}  // namespace

void contract(Backend& backend, const Contraction& contraction) {
  const int64_t results = contraction.results.total();
  if (results == 0 || try_eigen(backend, contraction)) return;
  with_compute_type(contraction.out.dtype, [&]<class T>(T) {
    backend.run(kernel_call(ContractionKernel<T>{contraction}, results, contraction.terms.total()));
  });
}

}  // namespace shardcheck::kernels
