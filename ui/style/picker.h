#pragma once

#include <QString>

#include <optional>
#include <vector>

class QWidget;

namespace clwb::ui {

struct PickerItem {
    QString label;
    QString detail; ///< at the right, such as a shortcut
    bool isEnabled = true;
};

/// Shows a list that typing narrows down to the labels that have every typed word. Returns the chosen item's index, or
/// nothing if the user cancels.
std::optional<std::size_t> pickFromList(QWidget* parent, const QString& title, const std::vector<PickerItem>& items,
                                        std::size_t current = 0);

} // namespace clwb::ui
