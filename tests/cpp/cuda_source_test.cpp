// Users' source through NVRTC, which needs no GPU, and what is read from the PTX.

#include "base/files.hpp"
#include "base/text.hpp"
#include "driver/cuda/nvrtc.hpp"
#include "driver/cuda/ptx.hpp"
#include "support.hpp"

namespace hetra::testing {
namespace {

using ArgumentKind = KernelArgument::Kind;
using driver::cuda::PtxEntry;

class CudaSource : public ::testing::Test {
 protected:
  void SetUp() override {
    try {
      nvrtc_ = std::make_unique<driver::cuda::Nvrtc>(13, 90);
    } catch (const Error& error) {
      GTEST_SKIP() << error.what();
    }
  }

  std::map<std::string, PtxEntry> kernels_of(const KernelSource& source) const {
    std::map<std::string, PtxEntry> kernels;
    for (PtxEntry& entry :
         driver::cuda::read_entries(nvrtc_->compile(source, BundleState::executable).ptx)) {
      kernels[entry.name] = entry;
    }
    return kernels;
  }

  using Parameters = std::vector<std::pair<std::optional<ArgumentKind>, std::size_t>>;
  static Parameters parameters_of(const PtxEntry& entry) {
    Parameters found;
    for (const auto& parameter : entry.signature.parameters) {
      found.emplace_back(parameter.kind, parameter.size);
    }
    return found;
  }

 private:
  std::unique_ptr<driver::cuda::Nvrtc> nvrtc_;
};

TEST(Ptx, AKernelThatIsCutBeforeItsBodyIsNotListed) {
  const std::string_view whole =
      ".entry scale(.param .u64 .ptr p, .param .b8 q[8]) .reqntid 4, 2 {}";
  for (std::size_t length = 0; length <= whole.size(); ++length) {
    EXPECT_EQ(driver::cuda::read_entries(whole.substr(0, length)).size(),
              length > whole.find('{') ? 1U : 0U);
  }
}

TEST(Ptx, ABracketForANameDoesNotEndTheParameters) {
  const auto entries = driver::cuda::read_entries(".entry ) (.param .u32 n) {}");
  ASSERT_EQ(entries.size(), 1U);
  EXPECT_EQ(entries[0].signature.parameters.size(), 1U);
}

TEST(Source, ItsLanguageIsToldHoweverItWasSaved) {
  EXPECT_EQ(plain_text("\xEF\xBB\xBFx\r\r\ny\n\r"), "x\n\ny\n\n");
  EXPECT_EQ(guess_language("\xEF\xBB\xBF.version 8.0\r\n"), Language::ptx);
  EXPECT_EQ(guess_language("// Made by hand.\r.version 8.0\r"), Language::ptx);
  EXPECT_EQ(guess_language("// Does nothing.\r__global__ void f() {}"), Language::cuda);
}

TEST_F(CudaSource, OpenClCKeepsItsSignatures) {
  using enum KernelArgument::Kind;
  const std::string source = read_file("tests/data/builtins.cl").value_or("not found");
  auto kernels = kernels_of({Language::opencl, source, "-cl-std=CL1.2 -D \"UNUSED=a b\""});
  EXPECT_EQ(kernels.size(), 7U);
  EXPECT_EQ(parameters_of(kernels["mirror"]), (Parameters{{pointer, 8}, {local, 0}, {local, 0}}));
  EXPECT_EQ(parameters_of(kernels["norm"]), (Parameters{{pointer, 8}, {bytes, 8}}));
  EXPECT_EQ(kernels["smooth"].required_group, (driver::Extents{16, 1, 1}));
  EXPECT_EQ(kernels["tally"].required_group, std::nullopt);
}

TEST_F(CudaSource, MacrosCanMakeKernels) {
  auto kernels = kernels_of({Language::opencl, R"(
      #define COPY(T) kernel void copy_##T(global T* x, local T* y, T z) { \
        local T w[2]; w[*x != 0] = *y = z; *x = w[0]; }
      COPY(long) COPY(double)
      kernel void new(void) {})"});
  EXPECT_EQ(parameters_of(kernels["copy_long"]).at(2).first, ArgumentKind::integer);
  EXPECT_EQ(parameters_of(kernels["copy_double"]).at(1).first, ArgumentKind::local);
  EXPECT_TRUE(kernels.contains("new"));
}

TEST_F(CudaSource, OpenClsCharIsSignedOnEveryHost) {
  auto kernels = kernels_of({Language::opencl, R"(
      typedef unsigned char byte;
      static_assert((char)-1 < 0 && (signed char)-1 < 0 && (byte)-1 > 0 && (char unsigned)-1 > 0);
      #define SHIFT(T) kernel void shift_##T(global T* x) { *x = add_sat(*x, convert_##T##_sat(-1)); }
      SHIFT(char))"});
  EXPECT_TRUE(kernels.contains("shift_char"));
}

TEST_F(CudaSource, AnyLineEndWillDo) {
  for (const char* end : {"\n", "\r\n", "\r", " \n"}) {
    const std::string source =
        plain_text(cat("// One kernel.", end, "#define F kernel void f(local int* y) \\", end,
                       "{ *y = 1; }", end, "F"));
    EXPECT_EQ(parameters_of(kernels_of({Language::opencl, source})["f"]),
              (Parameters{{ArgumentKind::local, 0}}));
  }
}

TEST_F(CudaSource, WhatWouldBeMisreadDoesNotCompile) {
  for (const char* source : {"kernel void f(global float3* x) {}",
                             "#define L local\nkernel void f(global int* x) { L int* p; }",
                             "kernel void f(local", "kernel void f(local int*) { /*"}) {
    EXPECT_EQ(error_of([&] { kernels_of({Language::opencl, source}); }), Errc::compilation)
        << source;
  }
}

TEST_F(CudaSource, KernelsAreKnownByTheirNamesInTheSource) {
  using enum KernelArgument::Kind;
  auto kernels = kernels_of({Language::cuda, R"(
      extern "C" __global__ void plain(int* x, float y, short z) {}
      namespace a { template <class T, int N> __global__ void pair(T* x, long y) {} }
      template __global__ void a::pair<float, 2>(float*, long);
      __global__ void twin(int) {}
      __global__ void twin(float) {})"});
  EXPECT_EQ(parameters_of(kernels["plain"]),
            (Parameters{{std::nullopt, 8}, {real, 4}, {integer, 2}}));
  EXPECT_EQ(parameters_of(kernels["a::pair<float, 2>"]), (Parameters{{pointer, 8}, {integer, 8}}));
  EXPECT_TRUE(kernels.contains("_Z4twini") && kernels.contains("_Z4twinf"));
}

}  // namespace
}  // namespace hetra::testing
