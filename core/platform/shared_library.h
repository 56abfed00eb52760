#pragma once

#include <filesystem>
#include <memory>
#include <string>

namespace clwb {

/// A library loaded into this process. Loading runs its code. Failures throw std::runtime_error with the loader's text.
class SharedLibrary {
public:
    /// Binds all its symbols at once. It is unloaded when this object and every pointer from symbol() are gone.
    static SharedLibrary load(const std::filesystem::path& file);
    /// Loads as an ICD loader loads a driver: a bare name is searched for, symbols are bound when they are first
    /// called, and the library is never unloaded.
    static SharedLibrary loadForGood(const std::string& name);

    /// Null if the library has no such symbol.
    std::shared_ptr<void> symbol(const char* name) const;

private:
    explicit SharedLibrary(std::shared_ptr<void> handle) : m_handle(std::move(handle)) {}

    std::shared_ptr<void> m_handle;
};

/// From now on, the library that holds this address is not unloaded, whoever closes it.
void keepLoaded(const void* address);

/// The library or program that this code was linked into, by the path that it was loaded from, which may be relative.
std::filesystem::path ownLibrary();

} // namespace clwb
