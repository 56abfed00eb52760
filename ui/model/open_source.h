#pragma once

#include "ui/model/tracked_file.h"

namespace clwb::ui {

/// A file that has a tab in the editor.
struct OpenSource : TrackedFile {
    enum class Role { Kernel, Reference, Header };

    std::string name; ///< as the experiment or a diagnostic spells `path`
    Role role = Role::Kernel;

    static OpenSource read(const std::string& name, Role role, const QString& folder) {
        return {TrackedFile::read(portablePath(name), folder), name, role};
    }

    void rename(const std::string& newName) {
        name = newName;
        path = portablePath(newName);
    }
};

} // namespace clwb::ui
