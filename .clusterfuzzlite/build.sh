#!/usr/bin/env bash
# Builds a plain fuzzer for each CPU target, as OSS-Fuzz and ClusterFuzzLite ask: with their $CC, $CXX,
# flags and $LIB_FUZZING_ENGINE, from $SRC/sortfuzz, by way of $WORK, into $OUT.
# Usage: build.sh [FILE...], where each FILE is a .c or .cpp target to build in place of those.
set -euo pipefail
root=$SRC/sortfuzz tree=$WORK/sortfuzz
(($#)) || set -- "$root"/targets/{cpu/qsort.c,cpu/std.cpp,tensor/sort.c}
read -ra c_flags <<<"$CFLAGS"
read -ra cxx_flags <<<"$CXXFLAGS"
read -ra engine <<<"$LIB_FUZZING_ENGINE"

# With no build type, CMake adds no flags of its own. The harness keeps the sanitizer and gives no
# coverage: the checker's paths would crowd out the sort's.
CFLAGS="$CFLAGS -fno-sanitize=fuzzer-no-link -Wno-unknown-warning-option" \
    cmake -S "$root" -B "$tree" -G Ninja -DCMAKE_BUILD_TYPE=None -DSORTFUZZ_CUDA=OFF -DSORTFUZZ_TESTS=OFF
cmake --build "$tree" --target sortfuzz_engine sortfuzz_plain_host sortfuzz_libfuzzer
harness=("$tree"/harness/CMakeFiles/sortfuzz_{plain_host,libfuzzer}.dir/*/*.o
    "$tree"/harness/libsortfuzz_{engine,executor}.a "$tree/reference/libsortfuzz_reference.a"
    "$tree"/harness/libsortfuzz_{generate,case,base}.a)

for source; do
    stem=${source#"$root/targets/"}
    [ "$stem" != "$source" ] || stem=${source##*/}
    stem=${stem%.*}
    name=${stem//[^A-Za-z0-9_-]/_}_fuzzer
    compile=("$CXX" "${cxx_flags[@]}" -std=c++17)
    [[ $source != *.c ]] || compile=("$CC" "${c_flags[@]}" -D_GNU_SOURCE)
    "${compile[@]}" -I"$root/harness/include" -c "$source" -o "$WORK/$name.o"
    "$CXX" "${cxx_flags[@]}" "$WORK/$name.o" "${harness[@]}" "${engine[@]}" -l:libjson-c.a -pthread -ldl \
        -o "$OUT/$name"
    printf '[libfuzzer]\nmax_len = 65536\n' >"$OUT/$name.options"
done
