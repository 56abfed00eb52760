#pragma once

#include "core/export/export.h"
#include "ui/model/workspace.h"

#include <QComboBox>
#include <QDialog>
#include <QLabel>
#include <QPushButton>
#include <QTabWidget>

namespace clwb::ui {

/// Shows the host program that the experiment stands for, and writes it to a folder.
class ExportDialog : public QDialog {
public:
    ExportDialog(Workspace& workspace, QWidget* parent);
    ~ExportDialog() override;

private:
    void preview();
    void save();

    Workspace& m_workspace;
    std::unique_ptr<RunnerThread> m_runner;
    std::vector<SourceFile> m_files;
    QComboBox* m_language = new QComboBox;
    QLabel* m_state;
    QTabWidget* m_tabs = new QTabWidget;
    QPushButton* m_save;
};

} // namespace clwb::ui
