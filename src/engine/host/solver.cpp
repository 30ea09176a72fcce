#include "engine/solver.hpp"

#include "base/text.hpp"
#include "engine/host/openblas.hpp"
#include "runtime/pool.hpp"

namespace hetra::engine::host {
namespace {

constexpr int kColumnMajor = 102;

constexpr int kOutOfMemory = -1010;  // LAPACK_WORK_MEMORY_ERROR

template <class... Arguments>
int call_lapack(std::string_view name, DType type, Arguments... arguments) {
  const auto call = [&] { return OpenBlas::lapack().call(name, type, kColumnMajor, arguments...); };
  int status = call();
  // Nothing has been written yet.
  if (status == kOutOfMemory && runtime::release_host_caches()) status = call();
  if (status == kOutOfMemory) {
    fail(Errc::allocation, "there is no room for LAPACK's workspace; delete arrays");
  }
  return status;
}

class Lapack final : public Solver {
 public:
  explicit Lapack(DType type) : type_(type) {}

  void getrf(Matrix a, int* pivots, int* status) override {
    *status = call("LAPACKE_?getrf", a.rows, a.columns, a.data, a.rows, pivots);
  }
  void getrs(Matrix lu, int* pivots, Matrix b, int* status) override {
    *status =
        call("LAPACKE_?getrs", 'N', lu.rows, b.columns, lu.data, lu.rows, pivots, b.data, b.rows);
  }
  void potrf(Matrix a, int* status) override {
    *status = call("LAPACKE_?potrf", 'L', a.rows, a.data, a.rows);
  }
  void geqrf(Matrix a, std::byte* tau, int* status) override {
    *status = call("LAPACKE_?geqrf", a.rows, a.columns, a.data, a.rows, tau);
  }
  void orgqr(Matrix a, int reflectors, std::byte* tau, int* status) override {
    *status = call(is_complex(type_) ? "LAPACKE_?ungqr" : "LAPACKE_?orgqr", a.rows, a.columns,
                   reflectors, a.data, a.rows, tau);
  }
  void syevd(Matrix a, std::byte* values, bool with_vectors, int* status) override {
    *status = call(is_complex(type_) ? "LAPACKE_?heevd" : "LAPACKE_?syevd",
                   with_vectors ? 'V' : 'N', 'L', a.rows, a.data, a.rows, values);
  }
  void gesvd(Matrix a, std::byte* values, Matrix u, Matrix vh, int* status) override {
    const char job = u.data == nullptr ? 'N' : u.columns == u.rows ? 'A' : 'S';
    *status = call("LAPACKE_?gesdd", job, a.rows, a.columns, a.data, a.rows, values, u.data, a.rows,
                   vh.data, a.columns);
  }

 private:
  template <class... Arguments>
  int call(std::string_view name, Arguments... arguments) const {
    return call_lapack(name, type_, arguments...);
  }

  const DType type_;
};

}  // namespace

std::unique_ptr<Solver> make_solver(DType type) { return std::make_unique<Lapack>(type); }

// With vectors, ?syevd and ?heevd need 2n² + 6n + 1 numbers. ?gesdd needs 3n² + 7n, and for complex
// types 5n² + 7n real ones.
SolverLimits solver_limits(DType type) {
  return {.library = "LAPACK", .eigh = 32'766, .svd = is_complex(type) ? 20'723 : 26'753};
}

void geev(DType type, Matrix a, std::byte* values, std::byte* vectors, int* status) {
  *status = call_lapack("LAPACKE_?geev", type, 'N', vectors != nullptr ? 'V' : 'N', a.rows, a.data,
                        a.rows, values, static_cast<void*>(nullptr), a.rows, vectors, a.rows);
}

}  // namespace hetra::engine::host
