# The part of ./dev that checks the extras for CUDA.

# Runs a command for which every CUDA toolkit's folder is empty.
without_toolkit() {
  unshare --map-root-user --mount bash -ec '
    for folder in $(readlink -e /usr/local/cuda* $CUDA_HOME $CUDA_PATH | sort -u); do
      mount -t tmpfs tmpfs "$folder"
    done
    exec "$@"' bash "$@"
}

run_cuda() {
  build_package
  local major=${1:-$(cuda_major)}
  [[ $major == 1[23] ]] || die "name the release, 13 or 12; no GPU of NVIDIA's says which it takes"
  local wheels=$root/build/cuda$major
  if ! is_done "$wheels/.installed"; then
    say "Installing the extra cuda$major"
    rm -rf "$wheels"
    "$python" -c 'import sys, tomllib
print(*tomllib.load(sys.stdin.buffer)["project"]["optional-dependencies"][sys.argv[1]], sep="\n")' \
      "cuda$major" <"$root/pyproject.toml" |
      "$python" -m pip install -q --disable-pip-version-check --target "$wheels" -r /dev/stdin
    mark_done "$wheels/.installed"
  fi
  say "CUDA $major from NVIDIA's wheels, with the toolkit hidden"
  PYTHONPATH=$wheels without_toolkit "$python" "$root/tests/installed/cuda_wheels.py"
}
