#pragma once

#include "ui/forms/list_panel.h"

namespace clwb::ui {

/// The params and defines, and the experiment's other settings.
class ParamsPanel : public SetupPanel {
public:
    explicit ParamsPanel(Workspace& workspace);

    bool reveal(const std::string& pointer, const std::function<void()>& show) override;

private:
    void addList(const char* key, Named<Expr> Experiment::*list, const QString& title, const QString& hint,
                 const char* stem);
    QWidget* makeEntry(const char* key, Named<Expr> Experiment::*list, std::size_t index);

    Form* m_form;
};

} // namespace clwb::ui
