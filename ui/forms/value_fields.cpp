#include "ui/forms/value_fields.h"

#include "core/data/data_formats.h"
#include "core/expr/expression.h"
#include "core/plan/plan.h"
#include "core/plan/rounding.h"
#include "ui/forms/data_files.h"
#include "ui/forms/locators.h"
#include "ui/model/strings.h"
#include "ui/style/widgets.h"

#include <QRegularExpressionValidator>

namespace clwb::ui {
namespace {

using Kind = Values::Kind;

Values startingValues(Kind kind, bool isFill) {
    switch (kind) {
    case Kind::Expression:
        return Values::of(isFill ? "i" : "0");
    case Kind::Random:
        return {.kind = kind, .low = "0", .high = "100"};
    default:
        return {.kind = kind};
    }
}

/// A number that may be left out, written with a point in every locale.
template <class Part, class T>
QLineEdit* optionalNumber(Form& form, const QString& key, const QString& label, const QString& placeholder,
                          const Locator<Part>& part, std::optional<T> Part::*member) {
    const auto get = [=](const Experiment& experiment) {
        const std::optional<T>& value = located(part, experiment).*member;
        return value ? Number(*value).text() : std::string();
    };
    const auto set = [=](Experiment& experiment, const std::string& text) {
        const auto number = Number::fromText(text);
        std::optional<T>& value = part(experiment).*member;
        value.reset();
        if (number)
            value = std::is_integral_v<T> ? static_cast<T>(number->integer()) : static_cast<T>(number->real());
    };
    QLineEdit* field = form.text(key, label, {get, set}, placeholder);
    const QRegularExpression pattern(std::is_integral_v<T> ? R"(\d{0,19})" : R"(\d*\.?\d*([eE]-?\d{0,2})?)");
    field->setValidator(new QRegularExpressionValidator(pattern, field));
    return field;
}

/// The keys that the format of a newly named file does not have are dropped, since their fields are then hidden.
Binding<std::string> bindFileName(const Locator<Values>& values) {
    return {[=](const Experiment& experiment) { return located(values, experiment).file; },
            [=](Experiment& experiment, const std::string& name) {
                Values& edited = values(experiment);
                edited.file = name;
                const auto format = dataFormatOf(name);
                if (!format)
                    return;
                const DataKeys keys = keysOf(*format);
                const FileReading old = edited.reading;
                edited.reading = {keys.array ? old.array : "", keys.column ? old.column : "",
                                  keys.column ? old.columnIndex : std::nullopt, keys.offset ? old.offsetBytes : 0,
                                  keys.convert && old.converts};
            }};
}

/// Digits alone are an index, and any other text is a heading.
Binding<std::string> bindColumn(const Locator<FileReading>& reading) {
    return {[=](const Experiment& experiment) {
                const FileReading& now = located(reading, experiment);
                return now.columnIndex ? std::to_string(*now.columnIndex) : now.column;
            },
            [=](Experiment& experiment, const std::string& text) {
                bool isIndex = false;
                const std::uint64_t index = qt(text).toULongLong(&isIndex);
                reading(experiment).columnIndex = isIndex ? std::optional(index) : std::nullopt;
                reading(experiment).column = isIndex ? "" : text;
            }};
}

/// A row with the keys that the file's format has, and any other that is set.
void addReadingRow(Form& form, const QString& key, const Locator<Values>& values, const std::function<bool()>& isFile) {
    const Locator<FileReading> reading = memberOf(values, &Values::reading);
    const auto shownKeys = [&form, values] {
        const Values& now = located(values, form.workspace().experiment());
        const auto format = dataFormatOf(now.file);
        const DataKeys keys = format ? keysOf(*format) : DataKeys{};
        return DataKeys{keys.array || !now.reading.array.empty(),
                        keys.column || !now.reading.column.empty() || now.reading.columnIndex.has_value(),
                        keys.offset || now.reading.offsetBytes != 0, keys.convert || now.reading.converts};
    };
    QLineEdit* array = form.text(key + "/array", Form::tr("Array"),
                                 bindMember<std::string>(reading, &FileReading::array), Form::tr("its name"));
    QLineEdit* column = form.text(key + "/column", Form::tr("Column"), bindColumn(reading),
                                  Form::tr("all; or a heading, or an index from 0"));
    QLineEdit* offset = form.text(key + "/offset", Form::tr("Offset"),
                                  {[=](const Experiment& experiment) {
                                       const std::uint64_t bytes = located(reading, experiment).offsetBytes;
                                       return bytes == 0 ? std::string() : std::to_string(bytes);
                                   },
                                   [=](Experiment& experiment, const std::string& text) {
                                       reading(experiment).offsetBytes = qt(text).toULongLong();
                                   }},
                                  Form::tr("bytes to skip"));
    offset->setValidator(new QRegularExpressionValidator(QRegularExpression(R"(\d{0,18})"), offset));
    QCheckBox* convert =
        form.check(key + "/convert", Form::tr("Convert"), bindMember<bool>(reading, &FileReading::converts));
    convert->setToolTip(Form::tr("Convert the file's values to the buffer's type. One that does not fit is refused."));
    QWidget* row = form.addRow({}, {});
    for (const auto& [field, flag] : {std::pair{array, &DataKeys::array}, std::pair{column, &DataKeys::column},
                                      std::pair{offset, &DataKeys::offset}}) {
        for (QWidget* widget : std::initializer_list<QWidget*>{makeLabel(field->accessibleName()), field}) {
            row->layout()->addWidget(widget);
            form.showWhen(widget, [shownKeys, member = flag] { return shownKeys().*member; });
        }
    }
    row->layout()->addWidget(convert);
    form.showWhen(convert, [=] { return shownKeys().convert; });
    form.showWhen(row, [=] {
        const DataKeys keys = shownKeys();
        return isFile() && (keys.array || keys.column || keys.offset || keys.convert);
    });
}

void addValuesRow(Form& form, bool isFill, const Locator<Values>& values, const std::function<bool()>& applies,
                  const std::function<bool()>& usesReference = {}) {
    const QString key = isFill ? "fill" : "expect", label = isFill ? Form::tr("Fill") : Form::tr("Expect");
    QStringList kinds{isFill ? Form::tr("Poison") : Form::tr("Nothing"), Form::tr("Expression"), Form::tr("List"),
                      Form::tr("File")};
    if (isFill)
        kinds.append(Form::tr("Random"));
    const auto kindNow = [&form, values] { return located(values, form.workspace().experiment()).kind; };
    const auto setKind = [=](Experiment& experiment, int index) {
        if (values(experiment).kind != static_cast<Kind>(index))
            values(experiment) = startingValues(static_cast<Kind>(index), isFill);
    };
    QComboBox* kind = form.choice(key + "Kind", label, kinds,
                                  {[kindNow](const Experiment&) { return static_cast<int>(kindNow()); }, setKind});
    kind->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    kind->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);

    QLabel* none =
        makeLabel(isFill ? Form::tr("shows what is never written") : Form::tr("so it is not checked"), LabelRole::Hint);
    none->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
    if (!isFill)
        form.onRefresh(none, [&form, kind, none, usesReference] {
            const bool isPython =
                languageOfReference(form.workspace().experiment().reference) == ReferenceLanguage::Python;
            kind->setItemText(0, !usesReference() ? Form::tr("Nothing")
                                 : isPython       ? Form::tr("Python reference")
                                                  : Form::tr("C reference"));
            none->setText(usesReference() ? Form::tr("if that gives it values") : Form::tr("so it is not checked"));
        });
    QLineEdit* expression =
        form.text(key, label, bindMember<std::string>(values, &Values::expression), Form::tr("a number, or C"));
    expression->setToolTip(isFill ? Form::tr("A number, or a C expression of the index i and the params.")
                                  : Form::tr("A number, or a C expression of the index i, the params and the buffers' "
                                             "initial values, such as a[i] + b[i]."));
    QLineEdit* list =
        form.text(key, label, bindList([=](Experiment& experiment) -> auto& { return values(experiment).list; }),
                  Form::tr("every value, with commas"));
    QLineEdit* file = form.text(key, label, bindFileName(values), Form::tr("NumPy, PNG, CSV or raw"));
    QToolButton* browse =
        makeButton(qPrintable(key + "Browse"), "folder2-open", {}, Form::tr("Choose a data file, or drop one here"));
    QObject::connect(browse, &QToolButton::clicked, &form,
                     [&form, values] { chooseDataFile(form.workspace(), values, &form); });
    QWidget* row = form.addRow(label, {kind, none, expression, list, file, browse});
    for (QWidget* widget : std::initializer_list<QWidget*>{file, browse})
        form.showWhen(widget, [=] { return kindNow() == Kind::File; });
    form.showWhen(row, applies);
    form.showWhen(none, [=] { return kindNow() == Kind::None; });
    form.showWhen(expression, [=] { return kindNow() == Kind::Expression; });
    form.showWhen(list, [=] { return kindNow() == Kind::List; });
    onDataFileDropped(
        row, [&form, values](const QString& path, QPoint) { useDataFile(form.workspace(), values, path, &form); });
    addReadingRow(form, key, values, [=] { return applies() && kindNow() == Kind::File; });
    if (!isFill)
        return;
    auto* random = new QWidget;
    random->setLayout(makeRow(
        {form.text(key, Form::tr("Lowest random value"), bindMember<std::string>(values, &Values::low)),
         makeLabel(Form::tr("to")),
         form.text(key + "High", Form::tr("Highest random value"), bindMember<std::string>(values, &Values::high)),
         optionalNumber(form, key + "Seed", Form::tr("Seed"), Form::tr("seed"), values, &Values::seed)}));
    row->layout()->addWidget(random);
    form.showWhen(random, [=] { return kindNow() == Kind::Random; });
}

/// Float while the experiment does not tell.
ScalarKind scalarKindOf(const Form& form, const std::string& buffer) {
    try {
        const Plan plan = planLayout(form.workspace().experiment(), form.workspace().checker().target());
        const auto index = plan.findBuffer(buffer);
        return index ? plan.buffers[*index].type.scalar : ScalarKind::Float;
    } catch (const Failure&) {
        return ScalarKind::Float;
    }
}

} // namespace

void addFillRow(Form& form, const Locator<Values>& fill, const std::function<bool()>& applies) {
    addValuesRow(form, true, fill, applies);
}

void addExpectationRows(Form& form, const Locator<Values>& expect, const Locator<Tolerance>& tolerance,
                        const std::function<bool()>& applies, const std::function<ExpectedSubject()>& subject) {
    const auto usesReference = [&form, subject] {
        return !form.workspace().experiment().reference.empty() && subject().mayHaveReference;
    };
    addValuesRow(form, false, expect, applies, usesReference);
    QLineEdit* abs =
        optionalNumber(form, "tolerance/abs", Form::tr("Absolute tolerance"), {}, tolerance, &Tolerance::abs);
    QLineEdit* rel =
        optionalNumber(form, "tolerance/rel", Form::tr("Relative tolerance"), {}, tolerance, &Tolerance::rel);
    QLineEdit* ulp = optionalNumber(form, "tolerance/ulp", Form::tr("Tolerance in ULP"), Form::tr("none"), tolerance,
                                    &Tolerance::ulp);
    QLabel *relLabel = makeLabel("rel"), *ulpLabel = makeLabel("ULP");
    QWidget* row = form.addRow(Form::tr("Tolerance"), {makeLabel("abs"), abs, relLabel, rel, ulpLabel, ulp});
    form.showWhen(row, [=, &form] {
        const Experiment& experiment = form.workspace().experiment();
        return applies() && (located(expect, experiment).kind != Kind::None || usesReference());
    });
    form.onRefresh(row, [=, &form] {
        const ScalarKind kind = scalarKindOf(form, subject().buffer);
        const Tolerance inForce = withDefaults(located(tolerance, form.workspace().experiment()), kind);
        const bool followsRounding = isFloating(kind) && !inForce.ulp;
        abs->setPlaceholderText(followsRounding ? Form::tr("rounding") : "0");
        abs->setToolTip(followsRounding
                            ? Form::tr("Left empty, each value is allowed the error that rounding can explain for it.")
                            : QString());
        rel->setPlaceholderText(qt(Number(inForce.rel.value_or(0)).text()));
        for (QWidget* widget : std::initializer_list<QWidget*>{relLabel, rel, ulpLabel, ulp})
            widget->setVisible(isFloating(kind));
    });
}

Binding<std::string> bindList(const Locator<std::vector<Expr>>& list) {
    return {[=](const Experiment& experiment) { return joined(located(list, experiment)); },
            [=](Experiment& experiment, const std::string& text) { list(experiment) = splitAtCommas(text); }};
}

QString valuesText(const Values& values) {
    constexpr std::size_t shown = 8;
    switch (values.kind) {
    case Kind::Expression:
        return qt(values.expression);
    case Kind::List:
        return qt(joined({values.list.begin(),
                          values.list.begin() + static_cast<std::ptrdiff_t>(std::min(shown, values.list.size()))})) +
               (values.list.size() > shown ? ", …" : "");
    case Kind::Random:
        return Form::tr("random %1 to %2").arg(qt(values.low), qt(values.high));
    case Kind::File:
        return qt(values.file);
    case Kind::None:
        break;
    }
    return {};
}

} // namespace clwb::ui
