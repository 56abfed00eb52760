#include "ui/plots/picture_chart.h"

#include "core/report/value_names.h"
#include "ui/model/strings.h"
#include "ui/style/theme.h"
#include "ui/style/widgets.h"

#include <QLineEdit>
#include <QToolButton>
#include <cmath>

namespace clwb::ui {
namespace {

QString titleOf(Series series) {
    return series == Series::Device ? QObject::tr("Output")
           : series == Series::Host ? QObject::tr("Expected")
                                    : QObject::tr("Difference");
}

} // namespace

PictureChart::PictureChart(const OverviewSource& source) : PictureView(source), m_charted(source) {
    connect(&Theme::instance(), &Theme::changed, this, [this] { refresh(); });
}

std::vector<PictureView::Subject> PictureChart::inputs() const {
    const Result& shown = m_charted.model.result();
    if (shown.shape.empty() || m_charted.model.showsInput())
        return {};
    const std::vector<Result> arrays = m_charted.runs.report()->arrays();
    std::vector<Subject> found;
    for (std::size_t i = m_charted.runs.report()->results.size(); i < arrays.size(); ++i)
        if (!arrays[i].shape.empty())
            found.push_back({tr("Input"), i, arrays[i]});
    std::ranges::stable_sort(found, {}, [&](const Subject& input) {
        return std::tuple(Nesting(input.result).elementsInSlice() != Nesting(shown).elementsInSlice(),
                          std::ranges::count(shown.inputs, input.result.name, &ResultInput::name) == 0,
                          input.result.name == shown.name);
    });
    return found;
}

/// After another run of the same picture, the user wants to see the same place again.
void PictureChart::reset() {
    const bool isOtherPicture = m_shape != m_charted.model.result().shape;
    m_shape = m_charted.model.result().shape;
    refresh();
    if (isOtherPicture)
        zoomOut();
}

void PictureChart::refresh() {
    const Result& shown = m_charted.model.result();
    std::vector<Subject> subjects = inputs();
    const auto chosen =
        std::ranges::find(subjects, m_input.value_or(""), [](const Subject& input) { return input.result.name; });
    if (chosen != subjects.end())
        std::iter_swap(subjects.begin(), chosen);
    subjects.resize(subjects.empty() || m_input == "" ? 0 : 1);
    for (const Series series : {Series::Device, Series::Host, Series::Difference})
        if (!shown.shape.empty() && !m_hiddenSeries.contains(series) &&
            (series == Series::Device || shown.compared > 0))
            subjects.push_back({m_charted.model.showsInput() ? tr("Input") : titleOf(series),
                                m_charted.model.resultIndex(), shown, series});
    display(subjects, m_chosen);
}

void PictureChart::fillMenu(QMenu& menu) {
    menu.clear();
    const auto add = [&](const QString& text, bool isChecked, bool isEnabled, const std::function<void(bool)>& change) {
        QAction* action = menu.addAction(text, this, [this, change](bool checked) {
            change(checked);
            refresh();
        });
        action->setCheckable(true);
        action->setChecked(isChecked && isEnabled);
        action->setEnabled(isEnabled);
    };
    const std::vector<Subject> candidates = inputs();
    for (const Subject& input : candidates)
        add(tr("Input %1").arg(withoutMnemonics(qt(input.result.name))),
            input.result.name == m_input.value_or(candidates.front().result.name), true,
            [this, name = input.result.name](bool checked) { m_input = checked ? name : ""; });
    menu.addSeparator();
    const Result& shown = m_charted.model.result();
    for (const Series series : {Series::Device, Series::Host, Series::Difference})
        add(titleOf(series), !m_hiddenSeries.contains(series), series == Series::Device || shown.compared > 0,
            [this, series](bool checked) {
                if (checked)
                    m_hiddenSeries.erase(series);
                else
                    m_hiddenSeries.insert(series);
            });
    menu.addSeparator();
    add(shown.groupShape.empty() ? tr("Work-groups (the launch needs a local size in 2-D)")
                                 : tr("Work-groups of %1 × %2 values, if x runs along the rows")
                                       .arg(shown.groupShape[1])
                                       .arg(shown.groupShape[0]),
        m_chosen.showsGroups, !shown.groupShape.empty(), [this](bool checked) { m_chosen.showsGroups = checked; });
}

QWidget* PictureChart::makeControls() {
    QToolButton* panes =
        makeButton("picturePanes", "eye", tr("Show"),
                   tr("Choose the pictures, and lay the work-groups over them. The wheel zooms, a drag "
                      "pans, a click selects a value, and a double-click shows all."));
    panes->setMenu(new QMenu(panes));
    panes->setPopupMode(QToolButton::InstantPopup);
    connect(panes->menu(), &QMenu::aboutToShow, this, [this, panes] { fillMenu(*panes->menu()); });
    const auto makeLimit = [this](const char* name, const QString& label, std::optional<double> Options::*limit) {
        auto* field = new QLineEdit;
        field->setObjectName(name);
        field->setAccessibleName(label);
        field->setToolTip(label);
        field->setPlaceholderText(tr("auto"));
        field->setFixedWidth(fontMetrics().horizontalAdvance("-0.0001") + 12);
        connect(field, &QLineEdit::textEdited, this, [this, limit](QString text) {
            bool isNumber = false;
            const double value = text.replace(',', '.').toDouble(&isNumber);
            m_chosen.*limit = isNumber && std::isfinite(value) ? std::optional(value) : std::nullopt;
            refresh();
        });
        return field;
    };
    m_place->setObjectName("picturePlace");
    m_place->setTextFormat(Qt::PlainText);
    m_place->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    m_place->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    auto* controls = new QWidget;
    controls->setLayout(makeRow(
        {panes, makeLabel(tr("Range")), makeLimit("pictureLow", tr("The value of the darkest colour"), &Options::low),
         makeLimit("pictureHigh", tr("The value of the lightest colour"), &Options::high), m_place}));
    static_cast<QHBoxLayout*>(controls->layout())->setStretchFactor(m_place, 1);
    return controls;
}

} // namespace clwb::ui
