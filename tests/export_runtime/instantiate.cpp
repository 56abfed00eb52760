// Instantiates the templates of export's C++ runtime, since most warnings appear only then. This file is compiled and
// never run: tests/cli/test_export.py runs exported programs.
#include "core/export/runtime/helpers.hpp"

#include "core/export/runtime/checker.hpp"

template <class T>
void instantiateForAnyType(const cl::CommandQueue& queue, const Array<cl_uchar>& structs) {
    const Array<T> values = pinned_copy(queue, unpadded(padded(listed<T>({1, 2, 3}))));
    const Array<T> expected = load_npy<T>(align<T>(cl::Context()), "expected.npy");
    set_field(structs, 8, 0, 1, get_field<T>(structs, 8, 0, 1));

    const cl::Buffer buffer = Guards{queue}.buffer("values", CL_MEM_READ_WRITE, poisoned<T>(3));
    write_buffer(queue, buffer, values);
    write_mapped(queue, buffer, values);
    read_mapped(queue, buffer, values);
    write_image(queue, cl::Image2D(), values);
    read_image(queue, cl::Image2D(), values);

    Check check;
    check.compare("values", values, expected, {}, left_alone(expected, inverted(expected), check.sound));
    show("both are poison", both_poison(values, expected));
}

void instantiate(const cl::CommandQueue& queue, const Array<cl_uchar>& structs) {
    instantiateForAnyType<cl_char>(queue, structs);
    instantiateForAnyType<cl_float>(queue, structs);
    keep_unexpected(random_integers<cl_char>(3, 0, 9, 1), filled<cl_char>(3, 0));
    random_reals<cl_float>(3, 0, 1, 1);
}
