# The part of ./dev that tests the host on other Pythons, and with the oldest dependencies.

oldest_python=3.11.0
newest_python=3.15
free_threaded_python=3.14t

thread_tests=(tests/python -k 'thread or test_pending or random_programs')

# Installs conda-forge's Python of a VERSION such as 3.12 or 3.14t in build/pythons/VERSION.
install_python() {
  local package=python=$1
  [[ $1 != *t ]] || package=python-freethreading=${1%t}
  conda_install "$root/build/pythons/$1" "$package" pip
}

# Builds for the Python of that VERSION, and passes the other arguments to pytest.
test_python() {
  install_python "$1"
  local PYTHON=$root/build/pythons/$1/bin/python build=$root/build/python$1
  local venv=$build/venv python=$build/venv/bin/python
  pip_install pytest
  pip_install references
  build_package
  say "Python $1"
  if [[ $1 == "$oldest_python" ]]; then
    with_oldest_dependencies host_tests "${@:2}"
  else
    host_tests "${@:2}"
  fi
}

host_tests() { ONEAPI_DEVICE_SELECTOR='!*:*' "$python" -m pytest -n auto "$@"; }

with_oldest_dependencies() {
  "$python" -m pip install -q --disable-pip-version-check --no-deps --upgrade \
    --target "$build/oldest" -r "$root/requirements/oldest.txt"
  PYTHONPATH=$build/oldest "$@"
}

run_pythons() {
  cd "$root"
  if [[ ${1:-} == --quick ]]; then
    build_package
    pip_install test
    say "The oldest NumPy"
    with_oldest_dependencies host_tests --level=quick tests/python/numpy
    test_python "$free_threaded_python" --level=full "${thread_tests[@]}"
    return
  fi
  (($#)) || set -- "$oldest_python" "$newest_python" "$free_threaded_python"
  for version in "$@"; do test_python "$version" --level=standard; done
}
