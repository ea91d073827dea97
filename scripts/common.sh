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
