#include "engine/solver.hpp"

#include "base/text.hpp"
#include "engine/device/cuda_libraries.hpp"
#include "hetra/memory.hpp"

namespace hetra::engine::device {
namespace {

// From cuSOLVER's and cuBLAS's headers.
constexpr int kAsItIs = 0;
constexpr int kLower = 0;

class CuSolver final : public Solver {
 public:
  CuSolver(const Queue& queue, DType type)
      : queue_(queue),
        type_(type),
        session_(queue.impl().attachment<HandleSession<CudaLibrary::Name::cusolver>>()),
        use_(session_) {}

  void getrf(Matrix a, int* pivots, int* status) override {
    const Work work = work_for("getrf", a.rows, a.columns, a.data, a.rows);
    call("getrf", a.rows, a.columns, a.data, a.rows, work.data, pivots, status);
  }
  void getrs(Matrix lu, int* pivots, Matrix b, int* status) override {
    call("getrs", kAsItIs, lu.rows, b.columns, lu.data, lu.rows, pivots, b.data, b.rows, status);
  }
  void potrf(Matrix a, int* status) override {
    call_with_work("potrf", status, kLower, a.rows, a.data, a.rows);
  }
  void geqrf(Matrix a, std::byte* tau, int* status) override {
    const Work work = work_for("geqrf", a.rows, a.columns, a.data, a.rows);
    call("geqrf", a.rows, a.columns, a.data, a.rows, tau, work.data, work.length, status);
  }
  void orgqr(Matrix a, int reflectors, std::byte* tau, int* status) override {
    call_with_work(is_complex(type_) ? "ungqr" : "orgqr", status, a.rows, a.columns, reflectors,
                   a.data, a.rows, tau);
  }
  void syevd(Matrix a, std::byte* values, bool with_vectors, int* status) override {
    call_with_work(is_complex(type_) ? "heevd" : "syevd", status, with_vectors ? 1 : 0, kLower,
                   a.rows, a.data, a.rows, values);
  }
  void gesvd(Matrix a, std::byte* values, Matrix u, Matrix vh, int* status) override {
    const char job = u.data == nullptr ? 'N' : u.columns == u.rows ? 'A' : 'S';
    const Work work = work_for("gesvd", a.rows, a.columns);
    call("gesvd", job, job, a.rows, a.columns, a.data, a.rows, values, u.data, a.rows, vh.data,
         a.columns, work.data, work.length, static_cast<void*>(nullptr), status);
  }

 private:
  /// The queue is in order, so this can go back to the pool as soon as its user is launched.
  struct Work {
    Memory memory;
    std::byte* data;
    int length;
  };

  template <class... Arguments>
  void call(std::string_view name, Arguments... arguments) const {
    session_.library.call(with_blas_letter(cat("cusolverDn?", name), type_, "SDCZ"),
                          session_.handle, arguments...);
  }

  template <class... Arguments>
  Work work_for(std::string_view name, Arguments... arguments) const {
    int length = 0;
    call(cat(name, "_bufferSize"), arguments..., &length);
    if (length < 0) {
      fail(Errc::value, "this matrix is too large for the 32-bit workspace of cuSOLVER's ", name,
           "; move it to the host device");
    }
    const Memory memory(queue_, UsmKind::device, length * size_of(type_));
    return {memory, memory.impl().data, length};
  }

  /// For a routine whose arguments are those of its query, then the workspace and the status.
  template <class... Arguments>
  void call_with_work(std::string_view name, int* status, Arguments... arguments) const {
    const Work work = work_for(name, arguments...);
    call(name, arguments..., work.data, work.length, status);
  }

  const Queue& queue_;
  const DType type_;
  HandleSession<CudaLibrary::Name::cusolver>& session_;
  const CudaSession::Use use_;
};

}  // namespace

// As the queries of CUDA 13.0 answer. ?orgqr needs a little more than a copy of a tall matrix.
SolverLimits solver_limits() {
  return {.library = "cuSOLVER",
          .eigh = 23'154,
          .eigvalsh = 23'154,
          .svd = 26'711,
          .svdvals = 26'711,
          .qr = (std::int64_t{1} << 31) - (1 << 24)};
}

std::unique_ptr<Solver> make_solver(const Queue& queue, DType type) {
  return std::make_unique<CuSolver>(queue, type);
}

}  // namespace hetra::engine::device
