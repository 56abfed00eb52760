#include "ui/steps/step_fields.h"

#include "core/authoring/edits.h"
#include "core/plan/plan.h"
#include "ui/forms/locators.h"
#include "ui/forms/value_fields.h"
#include "ui/model/strings.h"
#include "ui/steps/launch_fields.h"
#include "ui/style/widgets.h"

#include <QCheckBox>
#include <QComboBox>
#include <QLineEdit>
#include <set>

namespace clwb::ui {
namespace {

/// The selected step, as the fields' conditions see it.
struct Subject {
    Form& form;
    Locator<StepSpec> step;

    const StepSpec& spec() const { return located(step, form.workspace().experiment()); }
    std::function<bool()> isQueued() const {
        return [it = *this] { return it.spec().isQueued(); };
    }
};

/// Launches and loops have rows made for them. Every other kind gets a row for each of its fields.
bool hasOwnRows(const StepSpec& step) {
    return step.as<LaunchStep>() || step.as<RepeatStep>();
}

/// The first field of every kind shares one row, whatever its key.
std::string rowKeyOf(const StepSpec& step, const StepField& field) {
    return field.key == step.key() ? "buffer" : field.key;
}

/// The field that a row shows of this step, if the step has one.
template <class Meaning>
std::optional<Meaning> fieldOfRow(const StepSpec& step, const std::string& rowKey) {
    for (const StepField& field : hasOwnRows(step) ? std::vector<StepField>() : step.fields())
        if (const auto* meaning = std::get_if<Meaning>(&field.member); meaning && rowKeyOf(step, field) == rowKey)
            return *meaning;
    return std::nullopt;
}

/// Adds the row of one key, which all kinds of step with that key share.
class FieldRow {
public:
    FieldRow(const Subject& it, std::string key, const char* label)
        : m_it(it), m_form(it.form), m_key(std::move(key)), m_label(Form::tr(label)) {}

    void operator()(step_field::BufferName) const {
        Binding<std::string> binding = bindText(&step_field::BufferName::name);
        binding.set = [step = m_it.step, name = locate(&step_field::BufferName::name)](Experiment& experiment,
                                                                                       const std::string& chosen) {
            const std::string old = std::exchange(name(experiment), chosen);
            if (auto* edit = step(experiment).as<HostEditStep>())
                edit->value =
                    replaceNames(edit->value, [&](const std::string& word) { return word == old ? chosen : word; });
        };
        const auto buffers = [&form = m_form] { return qt(bufferNames(form.workspace().experiment())); };
        add<step_field::BufferName>(m_form.choice(qt(m_key), m_label, buffers, binding));
    }

    void operator()(step_field::Formula) const {
        const bool isInterval = m_key == "every";
        QLineEdit* field = m_form.text(qt(m_key), m_label, bindText(&step_field::Formula::text),
                                       isInterval ? Form::tr("so many passes of the loop, such as 100")
                                                  : Form::tr("C, of i and the buffers"));
        // Outside a loop, an interval is shown only so that it can be removed.
        m_form.showWhen(m_form.addRow(m_label, {field}), [it = m_it, key = m_key, isInterval] {
            const auto formula = fieldOfRow<step_field::Formula>(it.spec(), key);
            return formula && (!isInterval || it.spec().depth > 0 || !formula->text->empty());
        });
    }

    void operator()(step_field::NewName) const {
        add<step_field::NewName>(m_form.name(qt(m_key), Form::tr("Name"), locate(&step_field::NewName::name)));
    }

    void operator()(step_field::BufferNames) const { addList(&step_field::BufferNames::names); }
    void operator()(step_field::Sizes) const { addList(&step_field::Sizes::texts); }

    void operator()(step_field::Way) const {
        const auto ways = [it = m_it, key = m_key] {
            QStringList names;
            const step_field::Way way = fieldOfRow<step_field::Way>(it.spec(), key).value_or(step_field::Way{});
            for (const Via via : way.allowed)
                names.append(qt(nameOf(via)));
            return names;
        };
        const Locator<Via> via = locate(&step_field::Way::via);
        const Binding<std::string> binding{[=](const Experiment& experiment) {
                                               const Via chosen = located(via, experiment);
                                               return chosen == Via::Default ? ways().value(0).toStdString()
                                                                             : nameOf(chosen);
                                           },
                                           [=](Experiment& experiment, const std::string& name) {
                                               via(experiment) = parseName<Via>(name).value_or(Via::Default);
                                           }};
        add<step_field::Way>(m_form.choice(qt(m_key), m_label, ways, binding));
    }

    void operator()(step_field::Expected) const {
        const Locator<StepResult> result = optionalPart(m_it.step, [](StepSpec& step) { return step.result(); });
        addExpectationRows(m_form, memberOf(result, &StepResult::expect), memberOf(result, &StepResult::tolerance),
                           applies<step_field::Expected>(),
                           [it = m_it] { return ExpectedSubject{it.spec().subject()}; });
    }

    void operator()(step_field::Allowance) const {} // its row comes with the expectation's

    // Only a launch has these: see addLaunchFields().
    void operator()(step_field::KernelName) const {}
    void operator()(step_field::Arguments) const {}

private:
    template <class Meaning, class T>
    Locator<T> locate(T* Meaning::*member) const {
        return optionalPart(m_it.step, [key = m_key, member](StepSpec& step) -> T* {
            const auto field = fieldOfRow<Meaning>(step, key);
            return field ? (*field).*member : nullptr;
        });
    }

    template <class Meaning>
    Binding<std::string> bindText(std::string* Meaning::*member) const {
        const Locator<std::string> text = locate(member);
        return {[=](const Experiment& experiment) { return located(text, experiment); },
                [=](Experiment& experiment, const std::string& value) { text(experiment) = value; }};
    }

    template <class Meaning>
    std::function<bool()> applies() const {
        return [it = m_it, key = m_key] { return fieldOfRow<Meaning>(it.spec(), key).has_value(); };
    }

    template <class Meaning>
    void add(QWidget* field) const {
        m_form.showWhen(m_form.addRow(m_label, {field}), applies<Meaning>());
    }

    template <class Meaning>
    void addList(std::vector<std::string>* Meaning::*member) const {
        add<Meaning>(m_form.text(qt(m_key), m_label, bindList(locate(member)), Form::tr("with commas")));
    }

    Subject m_it;
    Form& m_form;
    std::string m_key;
    QString m_label;
};

void addFieldRows(const Subject& it) {
    std::set<std::string> added;
    for (const StepAction& kind : oneOfEachKind<StepAction>()) {
        const StepSpec step{kind};
        for (const StepField& field : step.fields())
            if (const std::string key = rowKeyOf(step, field); !hasOwnRows(step) && added.insert(key).second)
                std::visit(FieldRow(it, key, field.label), field.member);
    }
}

void addLoopRows(const Subject& it) {
    Form& form = it.form;
    const Locator<RepeatStep> loop = asKind<RepeatStep>(it.step);
    const auto isLoop = [it] { return it.spec().as<RepeatStep>() != nullptr; };
    form.showWhen(
        form.addRow(Form::tr("Passes"),
                    {form.text("repeat", Form::tr("Passes"), bindMember<std::string>(loop, &RepeatStep::passes)),
                     makeLabel(Form::tr("Counter")),
                     form.text("counter", Form::tr("Counter"), bindMember<std::string>(loop, &RepeatStep::counter),
                               Form::tr("a name; counts from 0"))}),
        isLoop);
    form.showWhen(
        form.addRow(Form::tr("Swap"), {form.text("swap", Form::tr("Swap"), bindList(memberOf(loop, &RepeatStep::swap)),
                                                 Form::tr("two buffers, exchanged after each pass"))}),
        isLoop);
}

void addOrderRows(const Subject& it) {
    Form& form = it.form;
    const auto queues = [&form] {
        QStringList numbers;
        for (std::size_t i = 0; i < form.workspace().experiment().queues.size(); ++i)
            numbers.append(QString::number(i));
        return numbers;
    };
    const Binding<std::string> queue{
        [it](const Experiment&) { return std::to_string(it.spec().queue); },
        [it](Experiment& experiment, const std::string& number) { it.step(experiment).queue = std::stoul(number); }};
    form.showWhen(form.addRow(Form::tr("Queue"),
                              {form.choice("queue", Form::tr("Queue"), queues, queue), makeLabel(Form::tr("Id")),
                               form.text("id", Form::tr("Id"), bindMember<std::string>(it.step, &StepSpec::id),
                                         Form::tr("for others to wait on"))}),
                  it.isQueued());

    QCheckBox* manual = form.check("manualWaits", Form::tr("Only for"),
                                   {[it](const Experiment&) { return it.spec().after.has_value(); },
                                    [it](Experiment& experiment, bool on) {
                                        it.step(experiment).after =
                                            on ? std::optional(std::vector<std::string>()) : std::nullopt;
                                    }});
    QLineEdit* after =
        form.text("after", Form::tr("Steps to wait for"),
                  {[it](const Experiment&) { return joined(it.spec().after.value_or(std::vector<std::string>())); },
                   [it](Experiment& experiment, std::string text) {
                       std::ranges::replace(text, ',', ' ');
                       it.step(experiment).after = splitWords(text);
                   }});
    manual->setToolTip(Form::tr(
        "Replaces the waits that follow from the memory that the steps touch. Leave one out to provoke a race."));
    form.onRefresh(after, [it, after] {
        after->setEnabled(it.spec().after.has_value());
        after->setPlaceholderText(it.spec().after ? Form::tr("nothing; or list ids or step numbers")
                                                  : Form::tr("earlier steps that touch its memory"));
    });
    form.showWhen(form.addRow(Form::tr("Waits"), {manual, after}), it.isQueued());
}

} // namespace

void addStepFields(Form& form, const Locator<StepSpec>& step) {
    const Subject it{form, step};
    QLabel* meaning = makeLabel({}, LabelRole::Hint);
    form.rows().addRow(meaning);
    form.onRefresh(meaning, [it, meaning] { meaning->setText(Form::tr(it.spec().meaning())); });
    form.showWhen(meaning, [it] { return !it.spec().as<LaunchStep>(); });
    addFieldRows(it);
    addLoopRows(it);
    addLaunchFields(form, step);
    addOrderRows(it);
}

} // namespace clwb::ui
