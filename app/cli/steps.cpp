#include <iostream>

#include <nlohmann/json.hpp>

#include "app/cli/commands.hpp"
#include "app/engine/catalogue.hpp"
#include "core/io/own_format.hpp"

namespace voxwright::cli {

namespace {

Json as_json(const Parameter& parameter) {
    const std::string initial = text_of(parameter.initial());
    Json entry{{"name", parameter.name},
               {"type", parameter.type_name()},
               {"default", initial.empty() ? Json() : Json(initial)},
               {"help", parameter.help}};
    if (const auto* length = std::get_if<LengthType>(&parameter.type)) entry["max"] = json_number(length->largest);
    if (const auto* number = std::get_if<NumberType>(&parameter.type)) {
        entry["min"] = json_number(number->least);
        entry["max"] = json_number(number->most);
    }
    if (const auto* count = std::get_if<CountType>(&parameter.type)) {
        entry["min"] = json_number(count->least);
        entry["max"] = json_number(count->most);
    }
    if (const auto* choice = std::get_if<ChoiceType>(&parameter.type)) entry["choices"] = choice->words;
    return entry;
}

Json as_json(const Step& step) {
    Json parameters = Json::array();
    for (const Parameter& parameter : step.parameters) parameters.push_back(as_json(parameter));
    return {{"name", step.name},
            {"group", step.group},
            {"summary", step.summary},
            {"on_masks", step.on_masks.text()},
            {"on_labels", step.on_labels.text()},
            {"parameters", parameters}};
}

void print_step(const Step& step) {
    std::cout << fmt::format("{}: {}.\nOn a mask: {}.\nOn labels: {}.\n", step.name, step.summary, step.on_masks.text(),
                             step.on_labels.text());
    for (const Parameter& parameter : step.parameters) {
        const std::string initial = text_of(parameter.initial());
        std::cout << fmt::format("  {:<18} {}; {}.\n",
                                 initial.empty() ? parameter.name : parameter.name + "=" + initial, parameter.help,
                                 parameter.accepts());
    }
}

void print_list() {
    std::string group;
    for (const Step* step : all_steps()) {
        if (std::exchange(group, step->group) != step->group) std::cout << group << '\n';
        std::cout << fmt::format("  {:<15} {}\n", step->name, step->summary);
    }
    std::cout << "\nWrite a step as name:key=value,key=value. 'steps NAME' shows its keys.\n";
}

void print_reference(const StepList& steps) {
    std::cout
        << "# Steps\n\n`voxwright-cli steps --markdown` writes this page. [Commands](commands.md#steps) tells how "
           "to spell a step, and the rules that all steps share.\n";
    std::string group;
    for (const Step* step : steps) {
        if (std::exchange(group, step->group) != step->group) std::cout << "\n## " << group << '\n';
        std::cout << fmt::format("\n### `{}`\n\n{}.\n\n- On a mask: {}.\n- On labels: {}.\n", step->name, step->summary,
                                 step->on_masks.text(), step->on_labels.text());
        if (!step->parameters.empty())
            std::cout << "\n| Key | Default | Takes | Meaning |\n| --- | --- | --- | --- |\n";
        for (const Parameter& parameter : step->parameters) {
            const std::string initial = text_of(parameter.initial());
            std::cout << fmt::format("| `{}` | {} | {} | {} |\n", parameter.name,
                                     initial.empty() ? "none" : "`" + initial + "`", parameter.accepts(),
                                     parameter.help);
        }
    }
}

}  // namespace

void steps_command(const Options& options) {
    const Step* named = options.step_name.empty() ? nullptr : &find_step(all_steps(), options.step_name);
    if (options.markdown) {
        print_reference(named != nullptr ? StepList{named} : all_steps());
    } else if (options.json) {
        Json list = Json::array();
        for (const Step* step : all_steps()) list.push_back(as_json(*step));
        std::cout << json_text(named != nullptr ? as_json(*named) : list);
    } else if (named != nullptr) {
        print_step(*named);
    } else {
        print_list();
    }
}

}  // namespace voxwright::cli
