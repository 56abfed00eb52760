#include "ui/steps/launch_fields.h"

#include "core/authoring/edits.h"
#include "core/authoring/propose.h"
#include "core/expr/expression.h"
#include "core/plan/unnamed_bytes.h"
#include "ui/forms/locators.h"
#include "ui/forms/value_fields.h"
#include "ui/model/strings.h"
#include "ui/style/widgets.h"

namespace clwb::ui {
namespace {

using Kind = Argument::Kind;

constexpr const char* nullOption = "(null pointer)";

/// The rows for the selected launch's arguments.
class ArgumentRows : public QObject {
public:
    ArgumentRows(Form& form, Locator<LaunchStep> step) : QObject(&form), m_form(form), m_step(std::move(step)) {
        form.onRefresh(this, [this] { follow(); });
    }

private:
    const LaunchStep& step() const { return located(m_step, m_form.workspace().experiment()); }

    void follow() {
        const KernelSignature* kernel = findKernel(m_form.workspace().checker().kernels(), step().kernel);
        const std::vector<KernelParameter> parameters = kernel ? kernel->parameters : std::vector<KernelParameter>();
        std::vector<std::string> leftovers;
        for (const auto& argument : step().args)
            if (kernel && std::ranges::count(parameters, argument.first, &KernelParameter::name) == 0)
                leftovers.push_back(argument.first);
        const std::vector<RecordType> known = m_form.workspace().checker().target().records;
        Named<RecordType> records;
        for (const KernelParameter& parameter : parameters) {
            const RecordType* record = findRecord(known, parameter.typeName);
            const Argument* given = findNamed(step().args, parameter.name);
            if (record && parameter.kind == ParameterKind::Value)
                records.emplace_back(parameter.name, withBytesGiven(*record, given ? *given : Argument{}));
        }
        // The rows stay while bytes are typed, since their number changes with each comma.
        for (auto& record : records)
            for (RecordField& field : record.second.fields)
                if (field.name.starts_with('@'))
                    field.type.lanes = 1;
        if (parameters == m_parameters && leftovers == m_leftovers && records == m_records)
            return;
        m_records = records;
        m_parameters = parameters;
        m_leftovers = leftovers;
        for (QWidget* row : std::exchange(m_rows, {}))
            m_form.rows().removeRow(row);
        if (!parameters.empty()) {
            m_rows.push_back(makeLabel(tr("Arguments"), LabelRole::Heading));
            m_form.rows().addRow(m_rows.back());
        }
        for (const KernelParameter& parameter : parameters)
            addParameter(parameter);
        for (const std::string& name : leftovers)
            addLeftover(name);
    }

    /// Binds one aspect of an argument. An omitted argument is the buffer or param with the kernel parameter's name.
    template <class T>
    Binding<T> bind(const std::string& name, std::function<T(const Argument&)> get,
                    std::function<void(Argument&, T)> set) const {
        const auto current = [this, name] {
            const Argument* given = findNamed(step().args, name);
            return given ? *given : Argument{};
        };
        return {[=](const Experiment&) { return get(current()); },
                [=, this](Experiment& experiment, T value) {
                    Argument argument = current();
                    set(argument, value);
                    setArgument(m_step(experiment), name, argument);
                }};
    }

    QWidget* bufferField(const QString& key, const KernelParameter& parameter) {
        const auto names = [this] { return bufferNames(m_form.workspace().experiment()); };
        const auto options = [names, isImage = parameter.kind == ParameterKind::Image] {
            return qt(names()) + (isImage ? QStringList() : QStringList(nullOption));
        };
        const auto get = [names, own = parameter.name](const Argument& argument) -> std::string {
            if (argument.kind == Kind::Null)
                return nullOption;
            return argument.text.empty() && std::ranges::count(names(), own) > 0 ? own : argument.text;
        };
        const auto set = [](Argument& argument, const std::string& text) {
            argument = text == nullOption ? Argument{.kind = Kind::Null} : Argument{.text = text};
        };
        QComboBox* field = m_form.choice(key, qt(parameter.name), options, bind<std::string>(parameter.name, get, set));
        field->setPlaceholderText(tr("choose one"));
        QToolButton* add = makeButton(qPrintable("new:" + qt(parameter.name)), "plus-lg", tr("New"),
                                      tr("Add a buffer that suits %1, and use it").arg(qt(parameter.name)));
        connect(add, &QToolButton::clicked, this, [this, parameter] {
            attempt(&m_form, tr("Cannot add a buffer"), [&] {
                m_form.workspace().document().edit(tr("Add buffer"), [&](Experiment& experiment) {
                    bindNewBuffer(experiment, m_step(experiment), parameter,
                                  m_form.workspace().checker().target().records);
                });
            });
        });
        auto* cell = new QWidget;
        cell->setLayout(makeRow({field, add}));
        m_form.showWhen(add, [field, options] { return !options().contains(field->currentText()); });
        return cell;
    }

    QWidget* valueField(const QString& key, const KernelParameter& parameter) {
        const bool isLocal = parameter.kind == ParameterKind::Local;
        const auto get = [](const Argument& argument) {
            return argument.kind == Kind::Vector ? joined(argument.lanes) : argument.text;
        };
        const auto set = [isLocal](Argument& argument, const std::string& text) {
            const std::vector<Expr> lanes = splitAtCommas(text);
            argument = isLocal            ? Argument{.kind = Kind::LocalBytes, .text = text}
                       : lanes.size() > 1 ? Argument{.kind = Kind::Vector, .lanes = lanes}
                                          : Argument{.text = text};
        };
        QLineEdit* field = m_form.text(key, qt(parameter.name), bind<std::string>(parameter.name, get, set));
        m_form.onRefresh(field, [this, field, parameter, isLocal] {
            const Experiment& experiment = m_form.workspace().experiment();
            const unsigned lanes = parameter.type ? parameter.type->lanes : 1;
            if (isLocal)
                field->setPlaceholderText(
                    tr("bytes, as in 64 * sizeof(%1)").arg(qt(parameter.type.value_or(ElementType{}).name())));
            else if (findNamed(experiment.params, parameter.name) || findNamed(experiment.defines, parameter.name))
                field->setPlaceholderText(tr("the param %1").arg(qt(parameter.name)));
            else
                field->setPlaceholderText(lanes == 1 ? tr("a number or an expression")
                                                     : tr("%1 values, with commas").arg(lanes));
        });
        return field;
    }

    template <class Bound, class T>
    Binding<Bound> bindSampler(const std::string& name, T SamplerSpec::*member, Bound unset) const {
        return bind<Bound>(
            name,
            [=](const Argument& argument) {
                return argument.kind == Kind::Sampler ? static_cast<Bound>(argument.sampler.*member) : unset;
            },
            [=](Argument& argument, Bound value) {
                argument = {.kind = Kind::Sampler, .sampler = argument.sampler};
                argument.sampler.*member = static_cast<T>(value);
            });
    }

    void addField(const std::string& parameter, const RecordField& field) {
        const auto get = [name = field.name](const Argument& argument) {
            return findNamed(argument.fields, name) ? joined(*findNamed(argument.fields, name)) : "";
        };
        const auto set = [name = field.name](Argument& argument, const std::string& text) {
            argument = {.kind = Kind::Fields, .fields = argument.fields};
            std::vector<Expr>* lanes = findNamed(argument.fields, name);
            (lanes ? *lanes : argument.fields.emplace_back(name, std::vector<Expr>()).second) = splitAtCommas(text);
        };
        const QString label = qt(parameter + "." + field.name);
        m_rows.push_back(
            m_form.addRow(label, {m_form.text("args/" + label, label, bind<std::string>(parameter, get, set)),
                                  makeLabel(qt(field.type.name()))}));
    }

    void addParameter(const KernelParameter& parameter) {
        const std::string& name = parameter.name;
        const QString key = "args/" + qt(name);
        if (const RecordType* record = findNamed(m_records, name)) {
            for (const RecordField& field : record->fields)
                addField(name, field);
            return;
        }
        if (parameter.kind == ParameterKind::Sampler) {
            QComboBox* addressing = m_form.choice(key, tr("Addressing"), qt(allNames<Addressing>()),
                                                  bindSampler(name, &SamplerSpec::addressing, -1));
            QComboBox* filter = m_form.choice(key + "/filter", tr("Filter"), qt(allNames<Filter>()),
                                              bindSampler(name, &SamplerSpec::filter, -1));
            addressing->setPlaceholderText(tr("addressing"));
            addressing->setMinimumContentsLength(11);
            filter->setPlaceholderText(tr("filter"));
            m_rows.push_back(
                m_form.addRow(qt(name), {addressing, filter,
                                         m_form.check(key + "/normalized", tr("Normalized"),
                                                      bindSampler(name, &SamplerSpec::normalized, false))}));
            return;
        }
        QLabel* declaration = makeLabel(qt(parameter.declaration()), LabelRole::Hint);
        declaration->setFixedWidth(m_form.fontMetrics().horizontalAdvance("global const float16*"));
        m_rows.push_back(
            m_form.addRow(qt(name), {parameter.takesMemory() ? bufferField(key, parameter) : valueField(key, parameter),
                                     declaration}));
    }

    void addLeftover(const std::string& name) {
        QToolButton* remove = makeButton("removeArgument", "trash", tr("Remove"));
        // Queued, since the edit deletes the button.
        connect(
            remove, &QToolButton::clicked, this,
            [this, name] {
                m_form.workspace().document().edit(
                    tr("Remove argument"), [&](Experiment& experiment) { setArgument(m_step(experiment), name, {}); });
            },
            Qt::QueuedConnection);
        m_rows.push_back(
            m_form.addRow(qt(name), {makeLabel(tr("The kernel has no such parameter.")), nullptr, remove}));
    }

    Form& m_form;
    Locator<LaunchStep> m_step;
    std::vector<KernelParameter> m_parameters;
    std::vector<std::string> m_leftovers;
    Named<RecordType> m_records; ///< by the parameters that take them by value
    std::vector<QWidget*> m_rows;
};

} // namespace

void addLaunchFields(Form& form, const Locator<StepSpec>& step) {
    const Locator<LaunchStep> launch = asKind<LaunchStep>(step);
    const auto addRow = [&](const QString& label, std::initializer_list<QWidget*> widgets) {
        form.showWhen(form.addRow(label, widgets), [&form, step] {
            return located(step, form.workspace().experiment()).as<LaunchStep>() != nullptr;
        });
    };
    const auto sizes = [&](const char* key, const QString& label, std::vector<Expr> LaunchStep::*member,
                           const QString& placeholder) {
        return form.text(key, label, bindList(memberOf(launch, member)), placeholder);
    };
    const auto kernels = [&form] {
        QStringList names;
        for (const KernelSignature& kernel : form.workspace().checker().kernels())
            names.append(qt(kernel.name));
        return names;
    };
    addRow(Form::tr("Kernel"),
           {form.choice("launch", Form::tr("Kernel"), kernels, bindMember<std::string>(launch, &LaunchStep::kernel))});
    addRow(Form::tr("Global size"),
           {sizes("global", Form::tr("Global size"), &LaunchStep::global, Form::tr("one to three, with commas"))});
    addRow(Form::tr("Local size"),
           {sizes("local", Form::tr("Local size"), &LaunchStep::local, Form::tr("the driver chooses")),
            makeLabel(Form::tr("Offset")), sizes("offset", Form::tr("Offset"), &LaunchStep::offset, Form::tr("none"))});
    addRow(Form::tr("Bytes moved"),
           {form.text("bytes", Form::tr("Bytes moved"), bindMember<std::string>(launch, &LaunchStep::bytes),
                      Form::tr("to get GB/s")),
            makeLabel(Form::tr("Flops")),
            form.text("flops", Form::tr("Flops"), bindMember<std::string>(launch, &LaunchStep::flops),
                      Form::tr("to get GFLOP/s"))});
    new ArgumentRows(form, launch);
}

} // namespace clwb::ui
