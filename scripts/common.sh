# shellcheck shell=bash
# What the scripts share. Source it.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
sample=$root/build/sample
# So that the builds of different presets share what the compiler has cached.
export CCACHE_BASEDIR=$root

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

# needed_libraries FILE...: the paths of all shared libraries that they load.
needed_libraries() {
  ldd "$@" | awk '$2 == "=>" && $3 ~ /^\// { print $3 }' | sort -u
}

# copy_licences FOLDER FILE...: the terms of the Debian packages that hold those files.
copy_licences() {
  local folder=$1 package
  mkdir -p "$folder"
  # Debian 12 lists some libraries under /lib and others under /usr/lib.
  for package in $(realpath "${@:2}" | sed 's|^/usr/|*/|' | xargs dpkg-query --search | cut -d: -f1 | sort -u); do
    cp "/usr/share/doc/$package/copyright" "$folder/$package.txt"
  done
  cp -rL /usr/share/common-licenses "$folder/"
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
