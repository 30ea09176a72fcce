# The part of ./dev that builds the packages for release, and installs them as a user would.

# The wheel's compiler with glibc 2.28, and GCC 7's libstdc++, the newest that manylinux_2_28 allows.
manylinux=$root/build/manylinux
sysroot=$manylinux/compiler/x86_64-conda-linux-gnu/sysroot

install_manylinux_toolchain() {
  [[ $(uname -m) == x86_64 ]] || die "this builds wheels for x86-64; elsewhere use 'pip wheel .'"
  install_toolchain
  conda_install "$manylinux/compiler" --file "$root/requirements/wheel.conda"
  conda_install "$manylinux/runtime" --no-deps --file "$root/requirements/wheel-runtime.conda"
  # Debian 12's Highway and SLEEF are the ones that the tests run on, and ask little of glibc.
  # conda-forge's Highway needs GCC 12's runtime. The links keep the system's own glibc out of sight.
  mkdir -p "$manylinux"/{include,lib}
  ln -sf /usr/include/{CL,hwy,level_zero,xbyak} "$manylinux/include"
  ln -sf /usr/lib/x86_64-linux-gnu/lib{hwy,hwy_contrib,sleef}.so* "$manylinux/lib"
  # Only what the old runtime lacks is linked in. A whole private libstdc++ would not share its
  # streams or its exceptions' state with a C++ program that uses hetra.
  echo "INPUT($manylinux/runtime/lib/libstdc++.so.6 -l:libstdc++.a)" >"$manylinux/lib/libstdc++.so"
  echo "GROUP($manylinux/runtime/lib/libgcc_s.so.1 -lgcc)" >"$manylinux/lib/libgcc_s.so"
}

make_sdist() {
  pip_install wheel
  say "Building the source distribution"
  rm -f "$root"/dist/hetra-*.tar.gz
  "$python" -m build --quiet --sdist --outdir "$root/dist" "$root"
}

# Makes the folder $trial, outside the checkout.
make_trial_folder() {
  trial=$(mktemp -d)
  trap 'rm -rf "$trial"' EXIT
}

# Installs SOURCE in a fresh environment of PYTHON, $trial/venv, and runs the README's example there.
try_install() {
  rm -rf "$trial/venv"
  "$1" -m venv "$trial/venv"
  "$trial/venv/bin/pip" install -q --disable-pip-version-check --no-cache-dir "$2"
  "$trial/venv/bin/python" -I "$root/tests/installed/first_example.py"
}

# Runs that example again with the loader and C library of RHEL 8, and nothing of the system's.
try_on_old_glibc() {
  LC_ALL=C "$sysroot/lib64/ld-linux-x86-64.so.2" --inhibit-cache --inhibit-rpath '' \
    --library-path "$sysroot/lib64:$manylinux/runtime/lib" \
    "$trial/venv/bin/python" -I "$root/tests/installed/first_example.py" --glibc 2.28
}

try_system_compiler() {
  cmake -S "$root/examples" -B "$trial/examples" -G Ninja --fresh --log-level=WARNING \
    -Dhetra_DIR="$("$trial/venv/bin/python" -m hetra --cmakedir)" >/dev/null
  cmake --build "$trial/examples" >/dev/null
  for program in vector_add integrate spectrum; do "$trial/examples/$program"; done
}

# Builds the wheel for the Python of that VERSION from the source distribution, and tries it.
make_wheel() {
  local base=$root/build/pythons/$1/bin/python compiler=$manylinux/compiler/bin/x86_64-conda-linux-gnu
  install_python "$1"
  say "Building the wheel for Python $1"
  rm -rf "$trial"/{built,repaired}
  CXX=$compiler-g++ CMAKE_PREFIX_PATH=$manylinux \
    LDFLAGS="-L$manylinux/lib -Wl,--exclude-libs,libstdc++.a" \
    "$base" -m pip wheel -q --no-deps -C build-dir=build -w "$trial/built" "$manylinux/source"
  PATH=$venv/bin:$PATH auditwheel repair --plat manylinux_2_28_x86_64 --only-plat \
    --wheel-dir "$trial/repaired" "$trial"/built/*.whl
  local wheel=("$trial"/repaired/*.whl)
  (($(stat -c %s "$wheel") < 15000000)) || die "the wheel has grown to 15 MB"
  say "Trying it in a fresh environment, on glibc 2.28, and with the system's compiler"
  try_install "$base" "$wheel"
  try_on_old_glibc
  try_system_compiler
  cp "$wheel" "$root/dist"
}

run_wheel() {
  install_manylinux_toolchain
  apt_install ocl-icd-libopencl1 pocl-opencl-icd
  make_sdist
  make_trial_folder
  # The Pythons share one build of the library.
  rm -rf "$manylinux/source" && mkdir "$manylinux/source"
  tar -xf "$root"/dist/hetra-*.tar.gz --strip-components 1 -C "$manylinux/source"
  (($#)) || set -- "$("$python" -c 'import sys; print("%d.%d" % sys.version_info[:2] + sys.abiflags)')"
  for version in "$@"; do make_wheel "$version"; done
  ls -lh "$root"/dist
}

run_installs() {
  install_toolchain
  make_sdist
  make_trial_folder
  export CMAKE_ARGS=-DHETRA_WARNINGS_AS_ERRORS=${CI:-OFF}
  # With these, the two builds' paths look alike to ccache.
  export TMPDIR=$trial CCACHE_BASEDIR=$trial SKBUILD_BUILD_DIR=build/pip
  for source in "$root"/dist/hetra-*.tar.gz "git+file://$root"; do
    say "pip install $source"
    try_install "$python" "$source"
  done
}
