# The part of ./dev that cross-compiles for 64-bit Arm on Debian, and tests under QEMU.

arm_python=3.11 # Debian 12's.

# The files of tests/python that check what the host's loops compute.
arm_tests=(
  array/test_{elementwise,fft,indexing,linalg,numerics,random,reductions,scans,sorting,vector_math}.py
  fuse/test_fused_results.py
  interop/test_pickling.py
  numpy/test_{special,ufunc_values}.py
)

install_arm_toolchain() {
  install_toolchain
  dpkg --print-foreign-architectures | grep -qx arm64 || as_root dpkg --add-architecture arm64
  apt_install g++-aarch64-linux-gnu qemu-user {libhwy,libsleef,libgtest,"libpython$arm_python"}-dev:arm64
}

# Makes a virtual environment at FOLDER whose Python is for Arm. Debian's own interpreter cannot be
# installed beside the machine's, but its library can.
make_arm_venv() {
  mkdir -p "$1/bin"
  echo 'int Py_BytesMain(int, char**); int main(int n, char** v) { return Py_BytesMain(n, v); }' |
    aarch64-linux-gnu-gcc -xc - -o "$1/bin/interpreter" "-lpython$arm_python"
  printf '#!/bin/sh\nexec qemu-aarch64 -0 "$0" "%s" "$@"\n' "$1/bin/interpreter" >"$1/bin/python"
  chmod +x "$1/bin/python"
  printf 'home = /usr/bin\ninclude-system-site-packages = false\n' >"$1/pyvenv.cfg"
  local packages
  packages=$(python=$1/bin/python site_packages)
  is_done "$1/.installed" && return
  say "Installing Python packages for Arm"
  rm -rf "$packages"
  "$python" -m pip install -q --disable-pip-version-check --target "$packages" --only-binary :all: \
    --python-version "$arm_python" --platform=manylinux{2014,_2_28}_aarch64 --ignore-requires-python \
    -r "$root/requirements/arm.txt"
  mark_done "$1/.installed"
}

run_arm() {
  install_arm_toolchain
  make_venv
  local build=$root/build/arm
  # A server's core with NEON and without SVE, and the pages that Grace's kernels have.
  export QEMU_CPU=neoverse-n1 QEMU_PAGESIZE=65536
  make_arm_venv "$build/venv"
  local python=$build/venv/bin/python
  say "Building for Arm"
  compile_package --toolchain "$root/cmake/aarch64.cmake" \
    -DPython_INCLUDE_DIR="/usr/include/python$arm_python" -- hetra_tests
  cd "$root"
  "$python" -m hetra
  say "C++ tests"
  LD_LIBRARY_PATH=$(site_packages)/nvidia/cu13/lib emulator=qemu-aarch64 \
    cpp_tests arm --gtest_filter='-*Kernels.*Compile*'
  say "Python tests"
  (($#)) || set -- "${arm_tests[@]/#/tests/python/}"
  "$python" -m pytest -n "$(nproc)" --level=quick "$@"
}
