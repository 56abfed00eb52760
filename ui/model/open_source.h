#pragma once

#include "core/model/sources.h"

#include <QString>

namespace clwb::ui {

/// A text file as it is being edited. Its text is raw bytes, so that what is not UTF-8 survives.
struct OpenSource {
    enum class Role { Kernel, Reference, Header };

    int id = 0;       ///< outlasts a change of name
    std::string name; ///< as the experiment has it
    Role role = Role::Kernel;
    std::string text;
    std::string savedText;
    bool hasBom = false;
    bool exists = true;
    bool isInConflict = false; ///< the file changed on the disk while it had unsaved text here
    std::string error;         ///< why it could not be read; it then cannot be edited or saved

    static OpenSource read(const std::string& name, Role role, const QString& folder);

    bool isModified() const { return text != savedText; }
    std::string bytes() const { return (hasBom ? "\xEF\xBB\xBF" : "") + text; }
};

/// Reads relative to a folder on the disk or among the examples. With no folder, only absolute paths are found.
FileReader readerOf(const QString& folder);

/// Atomically. Throws a Failure that says that nothing is lost.
void saveFile(const std::filesystem::path& path, std::string_view bytes);

} // namespace clwb::ui
