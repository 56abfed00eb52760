// Instantiates the templates of export's C++ runtime, since most warnings appear only then. This file is compiled and
// never run: tests/cli/test_export.py runs exported programs.
#include "core/export/runtime/helpers.hpp"

#include "core/export/runtime/checker.hpp"

template <class T>
void instantiateForAnyType(const cl::CommandQueue& queue, const Array<cl_uchar>& structs) {
    const Array<T> values = pinned_copy(queue, unpadded(padded(listed<T>({1, 2, 3}))));
    const Array<T> expected = load_npy<T>(align<T>(cl::Context()), "expected.npy");
    set_field(structs, 8, 0, 1, get_field<T>(structs, 8, 0, 1));

    const cl::Buffer buffer = Guards{queue}.buffer("values", CL_MEM_READ_WRITE, poisoned<T>(3), 64);
    write_buffer(queue, buffer, values);
    write_mapped(queue, buffer, values);
    write_mapped_in_place(queue, buffer, values);
    read_mapped(queue, buffer, values);
    write_image(queue, cl::Image2D(), values);
    read_image(queue, cl::Image2D(), values);

    Guards guards{queue};
    cl_uchar* svm = guarded_svm(guards, "values", allocate_svm(queue, CL_MEM_READ_WRITE, 64).get(), values, 16);
    write_svm_mapped(queue, svm, values);
    write_svm_directly(queue, svm, values);
    read_svm_mapped(queue, svm, values);
    read_svm_directly(queue, svm, values);

    Check check;
    check.compare("values", values, expected, {}, left_alone(expected, inverted(expected)));
    check.reference_ignores_poison &= ignores_poison(expected, inverted(expected));
    show(check, "unwritten", both_unwritten(values, expected, refill(Trial(), poisoned<T>(1), 1, -1, 0)));
}

void instantiate(const cl::CommandQueue& queue, const Array<cl_uchar>& structs) {
    instantiateForAnyType<cl_char>(queue, structs);
    instantiateForAnyType<cl_float>(queue, structs);
    until_unchanged([] { return keep_unexpected(random_integers<cl_char>(3, 0, 9, 1), filled<cl_char>(3, 0)); });

    const Array<cl_float> floats = random_reals<cl_float>(c_mod(7, 4), 0, 1, 1);
    Doubts doubts;
    const auto run_steps = [&](const Trial& trial) {
        nudge(trial, floats, 1);
        doubts.add("floats", floats, floats, Rounding{.rel = typical_size(floats)});
        doubts.probe("floats", floats);
        return Check();
    };
    Check check = run_steps(Trial());
    check.require(has_no_nan(floats), "a value is NaN");
    explain_by_nudging(doubts, check, 0.5, run_steps);
    try_other_starts(check, "floats", run_steps);
}
