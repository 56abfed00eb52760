#include "core/platform/shared_library.h"

#include <dlfcn.h>
#include <stdexcept>

namespace clwb {
namespace {

void* openLibrary(const char* name, int binding) {
    void* handle = ::dlopen(name, binding | RTLD_LOCAL);
    if (!handle)
        throw std::runtime_error(::dlerror());
    return handle;
}

} // namespace

SharedLibrary SharedLibrary::load(const std::filesystem::path& file) {
    return SharedLibrary({openLibrary(file.c_str(), RTLD_NOW), ::dlclose});
}

SharedLibrary SharedLibrary::loadForGood(const std::string& name) {
    return SharedLibrary({openLibrary(name.c_str(), RTLD_LAZY), [](void*) {}});
}

std::shared_ptr<void> SharedLibrary::symbol(const char* name) const {
    void* address = ::dlsym(m_handle.get(), name);
    return address ? std::shared_ptr<void>(m_handle, address) : nullptr;
}

void keepLoaded(const void* address) {
    if (Dl_info library{}; ::dladdr(address, &library) != 0)
        ::dlopen(library.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
}

std::filesystem::path ownLibrary() {
    Dl_info library{};
    ::dladdr(reinterpret_cast<const void*>(&openLibrary), &library);
    return library.dli_fname;
}

} // namespace clwb
