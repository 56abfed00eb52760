#include "ui/params/params_panel.h"

#include "core/authoring/edits.h"
#include "ui/forms/value_fields.h"
#include "ui/model/strings.h"

namespace clwb::ui {

ParamsPanel::ParamsPanel(Workspace& workspace)
    : m_form(new Form(workspace, [] { return std::optional<std::string>(""); })) {
    setObjectName("paramsPanel");
    makeColumn(this, false)->addWidget(makeScrolling(m_form));
    addList("params", &Experiment::params, tr("Params"), tr("Numbers for sizes, fills and arguments."), "P");
    addList("defines", &Experiment::defines, tr("Defines"), tr("They also reach the compiler, as -D."), "D");

    const Locator<Experiment> whole = [](Experiment& experiment) -> Experiment& { return experiment; };
    const auto addText = [&](const char* key, const QString& label, std::string Experiment::*member,
                             const QString& placeholder) {
        m_form->addRow(label, {m_form->text(key, label, bindMember<std::string>(whole, member), placeholder)});
    };
    m_form->rows().addRow(makeLabel(tr("Experiment"), LabelRole::Heading));
    addText("title", tr("Title"), &Experiment::title, {});
    addText("description", tr("Description"), &Experiment::description, {});
    m_form->addRow(tr("Sources"), {m_form->text("source", tr("Sources"), bindList([](Experiment& experiment) -> auto& {
                                                    return experiment.sources;
                                                }),
                                                tr("files, joined in order, with commas"))});
    m_form->addRow(tr("Include folders"),
                   {m_form->text("include_dirs", tr("Include folders"),
                                 bindList([](Experiment& experiment) -> auto& { return experiment.includeDirs; }),
                                 tr("besides the sources' own, with commas"))});
    addText("reference", tr("Reference"), &Experiment::reference, tr("a C or Python file"));
    addText("options", tr("Build options"), &Experiment::options, tr("such as -cl-fast-relaxed-math"));
    m_form->addRow({}, {m_form->check("guard", tr("Catch writes past the end of buffers"),
                                      bindMember<bool>(whole, &Experiment::guard))});
}

void ParamsPanel::addList(const char* key, Named<Expr> Experiment::*list, const QString& title, const QString& hint,
                          const char* stem) {
    QToolButton* add =
        makeButton((std::string("add:") + key).c_str(), "plus-lg", tr("Add"), tr("Add to %1").arg(title));
    connect(add, &QToolButton::clicked, this, [=, this] {
        m_form->workspace().document().edit(add->toolTip(), [&](Experiment& experiment) {
            (experiment.*list).emplace_back(unusedName(experiment, stem), "1");
        });
        const std::size_t last = (m_form->workspace().experiment().*list).size() - 1;
        if (auto* name = findChild<QLineEdit*>(QStringLiteral("%1Name%2").arg(key).arg(last)))
            name->setFocus(Qt::TabFocusReason); // which also selects its text
    });
    auto* group = new QWidget;
    QVBoxLayout* column = makeColumn(group, false);
    column->setSpacing(4);
    column->setContentsMargins(0, 0, 0, 6);
    QHBoxLayout* header = makeRow({makeLabel(title, LabelRole::Heading), makeLabel(hint, LabelRole::Hint), add});
    header->setStretch(1, 1);
    column->addLayout(header);
    m_form->rows().addRow(group);
    m_form->onRefresh(group, [=, this] {
        const auto entries = static_cast<int>((m_form->workspace().experiment().*list).size());
        while (column->count() - 1 > entries)
            delete column->itemAt(column->count() - 1)->widget();
        while (column->count() - 1 < entries) {
            QWidget* entry = makeEntry(key, list, static_cast<std::size_t>(column->count() - 1));
            column->addWidget(entry);
            entry->show();
        }
    });
}

QWidget* ParamsPanel::makeEntry(const char* key, Named<Expr> Experiment::*list, std::size_t index) {
    using Entry = Named<Expr>::value_type;
    const Locator<Entry> entry = [=](Experiment& experiment) -> Entry& { return (experiment.*list)[index]; };
    QLineEdit* name = m_form->name(QStringLiteral("%1Name%2").arg(key).arg(index), tr("Name"),
                                   [entry](Experiment& experiment) -> auto& { return entry(experiment).first; });
    name->setFixedWidth(120);

    QLineEdit* value = m_form->text({}, tr("Value"), bindMember<std::string>(entry, &Entry::second));
    m_form->onRefresh(value, [=, this] {
        value->setObjectName(qt(pointerTo(key, located(entry, m_form->workspace().experiment()).first)));
    });
    QToolButton* remove = makeButton("removeEntry", "trash", {}, tr("Remove"));
    // Queued, since the edit may delete the button.
    connect(
        remove, &QToolButton::clicked, this,
        [=, this] {
            m_form->workspace().document().edit(tr("Remove param"), [&](Experiment& experiment) {
                if (index < (experiment.*list).size())
                    (experiment.*list).erase((experiment.*list).begin() + static_cast<std::ptrdiff_t>(index));
            });
        },
        Qt::QueuedConnection);
    auto* row = new QWidget;
    row->setLayout(makeRow({name, makeLabel("="), value, remove}));
    return row;
}

bool ParamsPanel::reveal(const std::string& pointer, const std::function<void()>& show) {
    if (!pointer.starts_with("/params") && !pointer.starts_with("/defines") && pointer != "/options" &&
        pointer != "/source" && pointer != "/include_dirs" && pointer != "/reference")
        return false;
    show();
    m_form->reveal(pointer);
    return true;
}

} // namespace clwb::ui
