#!/usr/bin/env bash
# Fuzzes the parsers one after another, and stops at the first fault. Its input is left in build/fuzz; repeat it with
#   CLWB_FUZZ=PARSER build/fuzz/fuzz FILE
set -euo pipefail
cd "$(dirname "$0")/../.."

parsers=(build_log sanitizer_log npy npz png table message c_text wrapped_source listing captured_text)
needs="It needs Debian's clang-19 and libclang-rt-19-dev."
if [[ ! ${1:-} =~ ^[1-9][0-9]*$ ]]; then
    printf '%s\n' "usage: $0 SECONDS_FOR_EACH [PARSER...]" "The parsers: ${parsers[*]}." "$needs" >&2
    exit 2
fi
seconds=$1
shift
(($# == 0)) || parsers=("$@")
if ! command -v clang++-19 >/dev/null || ! compgen -G "$(clang++-19 -print-resource-dir)/lib/*/libclang_rt.fuzzer*" >/dev/null; then
    echo "$needs" >&2
    exit 2
fi

out=build/fuzz
flags=(-std=c++20 -O1 -gline-tables-only -I. -DFMT_HEADER_ONLY=1 -D_GLIBCXX_ASSERTIONS -DCL_TARGET_OPENCL_VERSION=300
    "-fsanitize=fuzzer,address,undefined" -fno-sanitize-recover=all)

build() {
    local source object objects=()
    mkdir -p "$out"
    for source in tests/fuzz/fuzz.cpp core/base/{element_type,format,json,number,text,wording}.cpp \
        core/data/{data_formats,npy,npz,pixels,png_file,python_literal,stored_array,table,table_rows,zip}.cpp \
        core/capture/{build_options,listing,listing_file,machine_paths}.cpp core/platform/*.cpp core/report/diagnostic.cpp \
        core/diagnostics/{build_log,opencl_errors,sanitizer_log}.cpp core/protocol/framing.cpp core/source/{c_piece,c_text,declarations,wrapped_source}.cpp; do
        object=$out/$(basename "$source" .cpp).o
        objects+=("$object")
        if [[ ! $object -nt $source || -n $(find core -name '*.h' -newer "$object") ]]; then
            echo "compiling $source"
            clang++-19 "${flags[@]}" -c "$source" -o "$object"
        fi
    done
    clang++-19 "${flags[@]}" "${objects[@]}" -lcsv -lpng -lz -o "$out/fuzz"
}

# seed PARSER FOLDER
seed() {
    local file descr
    case $1 in
    build_log)
        for file in tests/data/build-logs/*/*.txt; do
            cp "$file" "$2/${file//\//-}"
        done
        ;;
    sanitizer_log)
        local site='\tAt line 4 (column 9) of input.cl:\n\t  c[i] = a[i];\n\t\n'
        local item='Global(2,0,0) Local(2,0,0) Group(0,0,0)'
        printf '%b' 'Invalid write of size 4 at global memory address 0x3000000000fa0\n\tKernel: add\n' \
            "\tEntity: $item\n$site" 'Oclgrind: 1000 errors generated - suppressing further errors\n' >"$2/write"
        printf '%b' 'Read-write data race at local memory address 0x1000000000004\n\tKernel: sum\n' \
            "\tFirst entity:  $item\n$site\tSecond entity: $item\n$site" >"$2/race"
        printf '%b' 'Work-group divergence detected (barrier)\n\tKernel: sum\n\tWork-group: (0,0,0)\n' \
            "\tOnly 2 out of 4 work-items executed barrier\n$site" 'OCLGRIND FATAL ERROR (a.cpp:1)\nWhy\n' >"$2/barrier"
        ;;
    npy)
        for descr in '<f4' '>i2' '|u1' '>c8' '|b1'; do
            printf '\x93NUMPY\x01\x00\x46\x00%-70s%096d' \
                "{'descr': '$descr', 'fortran_order': True, 'shape': (2, 3, 2), }" 0 >"$2/${descr:1}"
        done
        /usr/bin/python3 -c 'import numpy, sys; numpy.save(sys.argv[1], numpy.ones(2, [("n", "S2"), ("x", ">f4")]))' "$2/records"
        ;;
    npz)
        /usr/bin/python3 -c 'import numpy, sys
numpy.savez(sys.argv[1] + "/stored", numpy.arange(4))
numpy.savez_compressed(sys.argv[1] + "/deflated", numpy.ones(2, [("x", "f4")]))' "$2"
        ;;
    png)
        cp tests/cases/data/png-in-and-out/in.png "$2"
        ;;
    table)
        printf 'Title\r\n\r\nx;"y ""z"""\r\n1,5;-2e3\r\n3;nan\r\n' >"$2/semicolons"
        printf '# x y\n1.0e+00  2\n3 4\n' >"$2/spaces"
        printf '\xff\xfex\0\t\0y\0\n\0001\0\t\0002\0' >"$2/utf-16"
        ;;
    message)
        printf 'CLWB\x0b\x00\x00\x00\xa1\x68protocol\x01' >"$2/greeting"
        printf '\xa3\x61k\x84\x20\xf5\xf6\xf9\x3c\x00\x61m\xa1\x61n\x42xy\x61s\x7f\x61x\x61y\xff' >"$2/values"
        ;;
    c_text)
        cp tests/data/build-logs/*.cl "$2"
        echo 'typedef struct T { const float *a, m[4][4]; } __attribute__((packed)) U; typedef U T;' >"$2/struct"
        ;;
    wrapped_source)
        printf '#ifdef A\n#include "a.cl"\n#endif\nauto s = R"x(\nint a;\n)x" "b;\\n" R"(\n)";\n' >"$2/raw"
        printf '#define S(...) #__VA_ARGS__\nchar *s = S(\n\\n#define A\n1\\n\nf(")"); // c\n);\n' >"$2/macro"
        ;;
    listing)
        cp tests/data/stored/capture-1/capture.json "$2"
        ;;
    captured_text)
        printf '%s\n' '-D A=1 -DB="x y" -U A -I "/usr/my files" -cl-std=CL2.0' >"$2/options"
        printf '#line 1 "/usr/src/k.cl"\r\nx = a /usr/b; /* /usr/a.h */ // /tmp/gen.py\n' >"$2/source"
        ;;
    esac
}

build
# With a small stack, even a short input shows a recursion that has no bound.
ulimit -s 512
for parser in "${parsers[@]}"; do
    corpus=$out/corpus/$parser
    mkdir -p "$corpus"
    seed "$parser" "$corpus"
    echo "fuzzing $parser for $seconds s"
    CLWB_FUZZ=$parser "$out/fuzz" -max_total_time="$seconds" -max_len=8192 -len_control=20 -timeout=5 -verbosity=0 \
        -print_final_stats=1 -artifact_prefix="$out/$parser-" "$corpus"
done
