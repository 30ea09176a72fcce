# The part of ./dev that tests the host on other Pythons, and with the oldest and newest NumPy.

oldest_python=3.11.0
newest_python=3.15
free_threaded_python=3.14t

threaded_tests=(tests/python/fuse tests/python/runtime/test_{process,profile,threads}.py)

# Installs conda-forge's Python of a VERSION such as 3.12 or 3.14t in build/pythons/VERSION.
install_python() {
  local package=python=$1
  [[ $1 != *t ]] || package=python-freethreading=${1%t}
  conda_install "$root/build/pythons/$1" "$package" pip
}

# Builds for the Python of that VERSION, and passes the other arguments to pytest.
test_python() {
  install_python "$1"
  local PYTHON=$root/build/pythons/$1/bin/python venv=$root/build/pythons/$1/venv
  local python=$venv/bin/python site=$venv/site
  pip_install pytest
  pip_install references
  build_package
  local dependencies=newest
  [[ $1 != 3.11* ]] || dependencies=oldest
  say "Python $1, with the $dependencies NumPy"
  test_with "$dependencies" "${@:2}"
}

# Runs pytest with the packages of requirements/NAME.txt in place of the usual ones.
test_with() {
  "$python" -m pip install -q --disable-pip-version-check --no-deps --upgrade \
    --target "$venv/$1" -r "$root/requirements/$1.txt"
  PYTHONPATH=$venv/$1 "$python" -m pytest -n auto "${@:2}"
}

run_pythons() {
  cd "$root"
  if [[ ${1:-} == --quick ]]; then
    build_for_tests
    say "The oldest NumPy"
    test_with oldest --level=quick tests/python/numpy
    test_python "$free_threaded_python" --level=quick "${threaded_tests[@]}" tests/python/numpy
    return
  fi
  export HETRA_TEST_EFFORT=${HETRA_TEST_EFFORT:-0.25}
  (($#)) || set -- "$oldest_python" "$newest_python" "$free_threaded_python"
  for version in "$@"; do test_python "$version" --level=standard -k 'not opencl:'; done
}
