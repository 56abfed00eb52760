#include "core/platform/symbol_origin.h"

#include <dlfcn.h>

namespace clwb {

std::filesystem::path libraryDefining(const char* symbol) {
    Dl_info library{};
    return ::dladdr(::dlsym(RTLD_DEFAULT, symbol), &library) != 0 ? library.dli_fname : "";
}

} // namespace clwb
