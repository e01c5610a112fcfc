# shellcheck shell=bash disable=SC2034
# Sourced by the scripts that run Clang: the version that ci/setup installed, and the flag that gives
# it the standard library of the build's GCC.
clang_version=22
command -v clang-tidy-$clang_version >/dev/null || clang_version=19
gcc_library_flag=--gcc-install-dir=$(dirname "$(c++ -print-libgcc-file-name)")
