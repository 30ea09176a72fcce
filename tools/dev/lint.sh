# The part of ./dev that runs the linters.

c_sources() {
  find include src python tests examples -name '*.[ch]pp' -o -name '*.[ch]' -o -name '*.cuh' \
    -o -name '*.inc' -o -name '*.def'
}

run_lint() {
  pip_install lint
  cd "$root"
  if [[ ${1:-} == --fix ]]; then
    c_sources | xargs "$venv/bin/clang-format" -i
    "$venv/bin/ruff" check --fix-only --quiet
    "$venv/bin/ruff" format
    return
  fi
  say "clang-format"
  c_sources | xargs "$venv/bin/clang-format" --dry-run --Werror
  say "ruff"
  "$venv/bin/ruff" check
  "$venv/bin/ruff" format --check
  build_package
  say "Layers"
  "$python" tools/check_layers.py "$build"
  say "mypy"
  # The built package has the extension's stubs beside the sources.
  (cd "$build/site" && "$venv/bin/mypy" --config-file "$root/pyproject.toml" \
    --cache-dir "$root/.mypy_cache" -p hetra)
  pip_install docs
  MYPYPATH=tools "$venv/bin/mypy" --cache-dir .mypy_cache/site --follow-imports=silent docs/site
  # clang-tidy cannot read GCC's precompiled headers, and without them it sees a missing include.
  mkdir -p "$build/tidy"
  sed -E 's/ -Winvalid-pch -include [^ ]+//' "$build/compile_commands.json" >"$build/tidy/compile_commands.json"
  [[ ${1:-} == --no-tidy ]] || run_tidy
}

# After the first time it builds nothing, and so can run beside the tests.
run_tidy() {
  [[ -d $build/tidy ]] || run_lint --no-tidy
  cd "$root"
  local tidy=("$venv/bin/clang-tidy" --quiet)
  # Every check runs on every file, but the analyser takes a ninth of its usual steps in a function.
  [[ ${1:-} != --quick ]] || tidy+=(--extra-arg={-Xclang,-analyzer-config,-Xclang,max-nodes=25000})
  say "clang-tidy"
  c_sources | grep '\.cpp$' | grep -Ev '^(examples|tests/sycl)/' |
    xargs -P "$(nproc)" -n 1 "${tidy[@]}" -p "$build/tidy"
  "${tidy[@]}" examples/*.cpp -- -std=c++20 -Iinclude
  "${tidy[@]}" --checks=-modernize-* examples/*.c tests/mocks/*.c -- -std=c11 -Iinclude
}
