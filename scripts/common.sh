# shellcheck shell=bash
# What the scripts share. Source it.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
sample=$root/build/sample

# build PRESET [TARGET...]
build() (
  cd "$root" || exit
  # A build that exists will do for users, whatever preset made it.
  [[ $1 == default && -f build/build.ninja ]] || cmake --preset "$1" --log-level=WARNING
  local targets=("${@:2}")
  cmake --build --preset "$1" --parallel "$(nproc)" --target "${targets[@]:-all}"
)

make_sample() {
  [[ ! -f $sample/sample.nrrd ]] || return 0
  local archive=/usr/share/doc/invesalius-examples/examples/Cranium.inv3 unpacked=$root/build/sample-package
  # Slim container images install packages without their documentation, which is where the scan lies.
  if [[ ! -f $archive ]] && command -v apt-get >/dev/null; then
    mkdir -p "$unpacked"
    if (cd "$unpacked" && apt-get download -qq invesalius-examples && dpkg-deb -x ./*.deb .); then
      archive=$unpacked$archive
    fi
  fi
  python3 "$root/scripts/make_sample.py" "$sample" "$archive"
  rm -rf "$unpacked"
}

# build_with_asan TARGET: with AddressSanitizer, UBSan and libFuzzer's counters, which need Clang.
build_with_asan() {
  "$root/scripts/setup" --fuzz
  build asan "$1"
}

# run_with_asan TARGET [ARGUMENT...]
run_with_asan() {
  # Teem and DCMTK keep some memory after a failure. Older runtimes cannot cope with newer kernels' randomisation.
  LSAN_OPTIONS=suppressions=$root/tests/fuzz/leaks.txt:print_suppressions=0 \
    setarch --addr-no-randomize "$root/build-asan/bin/$1" "${@:2}"
}
