#include "ui/model/open_source.h"

#include "core/base/wording.h"
#include "core/platform/files.h"
#include "ui/model/examples.h"

namespace clwb::ui {

FileReader readerOf(const QString& folder) {
    if (folder.isEmpty())
        return
            [](const std::filesystem::path& name) { return name.is_absolute() ? diskReader({})(name) : std::nullopt; };
    return isBundled(folder) ? bundledReader(folder) : diskReader(folder.toStdString());
}

OpenSource OpenSource::read(const std::string& name, Role role, const QString& folder) {
    static int lastId = 0;
    OpenSource source{++lastId, name, role};
    try {
        const auto bytes = name.empty() ? std::nullopt : readerOf(folder)(portablePath(name));
        source.exists = bytes.has_value();
        source.text = source.savedText = withoutBom(bytes.value_or(""));
        source.hasBom = bytes && bytes->size() != source.text.size();
    } catch (const std::runtime_error& error) {
        source.error = error.what();
    }
    return source;
}

void saveFile(const std::filesystem::path& path, std::string_view bytes) {
    try {
        writeFileAtomically(path, bytes);
    } catch (const std::runtime_error& error) {
        refuse(Code::FileError, {},
               "cannot save " + inQuotes(path.string()) + ": " + error.what() +
                   ". The file is as it was, and your work is still here: try Save As in another folder.");
    }
}

} // namespace clwb::ui
