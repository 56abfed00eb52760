#pragma once

#include "ui/devices/info_view.h"

#include <QCheckBox>
#include <QGridLayout>
#include <QLineEdit>

namespace clwb::ui {

/// One device's summary card and properties, or several devices side by side.
class DeviceView : public QWidget {
public:
    DeviceView();

    /// To show a platform, pass a device that has only `info` set.
    void setDevices(const QStringList& titles, const std::vector<ListedDevice>& devices);
    void focusSearch();
    /// The rows that match the search, as a Markdown table.
    std::string markdown() const;

private:
    void showCard(const std::vector<InfoRow>& facts);
    void filter();

    QStringList m_titles;
    std::vector<InfoRow> m_rows;
    QLabel* m_title = makeLabel({}, LabelRole::Heading);
    QWidget* m_card = new QWidget;
    QGridLayout* m_facts = new QGridLayout(m_card);
    QLineEdit* m_search = new QLineEdit;
    QCheckBox* m_differences = new QCheckBox(tr("Differences only"));
    InfoView* m_info = new InfoView("deviceInfo", true);
};

} // namespace clwb::ui
