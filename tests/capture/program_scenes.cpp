// Scenes about where a kernel comes from.
#include "tests/capture/host.h"

#include <array>
#include <filesystem>
#include <fstream>

namespace {

namespace fs = std::filesystem;

/// The headers lie in a new folder of this absolute path, and are gone before the launch.
void headers(const Host& host, const std::string& folder) {
    fs::create_directories(folder + "/inner");
    std::ofstream(folder + "/common.h") << "#include \"inner/common.h\"\n#define OUTER (INNER + 1)\n";
    std::ofstream(folder + "/inner/common.h") << "// Generated in " << folder << "/inner\n#define INNER 20\n";
    std::ofstream(folder + "/by_macro.h") << "#define NAMED 300\n";
    const cl_kernel kernel =
        host.kernel("#line 1 \"" + folder + R"(/k.cl"
        #include <common.h>
        #define TEXT(x) #x
        #define PATH(x) TEXT(x)
        #include PATH(HEADERS/by_macro.h)
        kernel void k(global T* a) { a[I] += OUTER + NAMED + TILE; })",
                    "-I " + folder + " -DHEADERS=" + folder + " -D TILE=4000 -DT=int -cl-mad-enable");
    fs::remove_all(folder);
    const cl_mem buffer = host.ints();
    host.launch(kernel, buffer);
    host.printSum(buffer);
}

/// The word is an option for the part that has the kernel.
void compileAndLink(const Host& host, const std::string& option) {
    const cl_program header = host.unbuilt("int scaled(int x);\n");
    const char* name = "lib/scaled.h";
    const std::array parts{host.unbuilt("#include \"lib/scaled.h\"\nint scaled(int x) { return x * FACTOR; }"),
                           host.unbuilt("#include \"lib/scaled.h\"\nkernel void k(global int* a) { a[get_global_id(0)] "
                                        "= scaled(a[get_global_id(0)]); }")};
    for (const cl_program part : parts)
        check(clCompileProgram(part, 0, nullptr, ("-DFACTOR=3 " + (part == parts.back() ? option : "")).c_str(), 1,
                               &header, &name, nullptr, nullptr));
    const cl_program linked =
        clLinkProgram(host.context, 0, nullptr, "", parts.size(), parts.data(), nullptr, nullptr, Checked());
    host.launch(clCreateKernel(linked, "k", Checked()), host.ints());
}

/// Builds one source three times, with a header in this folder that changes once.
void changingHeader(const Host& host, const std::string& folder) {
    for (const int step : {1, 2, 2}) {
        std::ofstream(folder + "/step.h") << "#define STEP " << step << "\n";
        host.launch(host.kernel("#include \"step.h\"\nkernel void k(global int* a) { a[I] += STEP; }", "-I " + folder),
                    host.ints());
    }
}

/// Builds from the binary in this file, and first makes that file if there is none.
void cachedBinary(const Host& host, const std::string& file) {
    if (!fs::exists(file)) {
        const cl_program program =
            host.program("kernel void k(global int* a) { a[get_global_id(0)] += STEP; }", "-DSTEP=9");
        std::size_t size = 0;
        check(clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof(size), &size, nullptr));
        std::string bytes(size, '\0');
        char* to = bytes.data();
        check(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof(to), &to, nullptr));
        std::ofstream(file, std::ios::binary) << bytes;
    }
    std::ifstream stream(file, std::ios::binary);
    const std::vector<unsigned char> bytes(std::istreambuf_iterator<char>(stream), {});
    const unsigned char* binary = bytes.data();
    const std::size_t size = bytes.size();
    const cl_program program =
        clCreateProgramWithBinary(host.context, 1, &host.device, &size, &binary, nullptr, Checked());
    check(clBuildProgram(program, 0, nullptr, nullptr, nullptr, nullptr));
    host.launch(clCreateKernel(program, "k", Checked()), host.ints());
}

/// Launches first, second, first, second, first as tasks.
void tasks(const Host& host, const std::string&) {
    const cl_program program = host.program("kernel void first(global int* a) { a[0] += 10; }\n"
                                            "kernel void second(global int* a) { a[0] *= 2; }");
    std::array<cl_kernel, 2> kernels{};
    check(clCreateKernelsInProgram(program, kernels.size(), kernels.data(), nullptr));
    const cl_mem buffer = host.ints();
    for (std::size_t i = 0; i < 5; ++i) {
        Host::setArgument(kernels[i % 2], 0, buffer);
        check(clEnqueueTask(host.queue, kernels[i % 2], 0, nullptr, nullptr));
    }
    host.printSum(buffer);
}

/// Prints the codes of three calls that fail, and then launches.
void failedCalls(const Host& host, const std::string&) {
    cl_int error = CL_SUCCESS;
    clCreateBuffer(host.context, 0, 0, nullptr, &error);
    std::printf("%d %d\n", error,
                clBuildProgram(host.unbuilt("kernel void k() { missing = 1; }"), 0, nullptr, "", nullptr, nullptr));
    const cl_kernel kernel = host.kernel(increment);
    Host::setArgument(kernel, 0, host.ints());
    const std::size_t tooLarge = 1 << 30;
    std::printf("%d\n",
                clEnqueueNDRangeKernel(host.queue, kernel, 1, nullptr, &tooLarge, &tooLarge, 0, nullptr, nullptr));
    const std::size_t none = 0;
    clEnqueueNDRangeKernel(host.queue, kernel, 1, nullptr, &none, nullptr, 0, nullptr, nullptr);
    host.launch(kernel);
}

} // namespace

Scenes programScenes() {
    return {{"headers", headers},
            {"compile-and-link", compileAndLink},
            {"cached-binary", cachedBinary},
            {"changing-header", changingHeader},
            {"tasks", tasks},
            {"failed-calls", failedCalls}};
}
