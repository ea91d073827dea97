# shellcheck shell=bash
# What the scripts share. Source it.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
sample=$root/build/sample

# build FOLDER [TARGET...]; further options for CMake come from the array cmake_options.
cmake_options=()
build() {
  local folder=$root/$1
  shift
  [[ -f $folder/build.ninja ]] || cmake -S "$root" -B "$folder" -G Ninja "${cmake_options[@]}"
  cmake --build "$folder" --parallel "$(nproc)" --target "${@:-all}"
}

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
  cmake_options=(-DCMAKE_C_COMPILER=clang-16 -DCMAKE_CXX_COMPILER=clang++-16 -DVOXWRIGHT_WINDOW=OFF
    "-DVOXWRIGHT_SANITIZE=address,undefined,fuzzer-no-link")
  build build-asan "$1"
}

# run_with_asan TARGET [ARGUMENT...]
run_with_asan() {
  # Teem and DCMTK keep some memory after a failure. Older runtimes cannot cope with newer kernels' randomisation.
  LSAN_OPTIONS=suppressions=$root/tests/fuzz/leaks.txt:print_suppressions=0 \
    setarch --addr-no-randomize "$root/build-asan/bin/$1" "${@:2}"
}
