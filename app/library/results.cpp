#include <algorithm>

#include "app/engine/result_file.hpp"
#include "app/library/inside.hpp"
#include "classify/model/model_file.hpp"
#include "classify/train_step.hpp"
#include "core/io/picture/png.hpp"
#include "core/io/transform_file.hpp"
#include "core/mesh.hpp"
#include "filters/measure/summary.hpp"

namespace voxwright::api {

namespace {

std::vector<Column> columns_of(const voxwright::Table& table, const TableUnit& unit) {
    std::vector<Column> columns;
    for (const voxwright::Column& own : table.columns) {
        Column& column = columns.emplace_back(Column{own.name, unit.heading(own), own.values});
        for (std::size_t row = 0; row < table.rows(); ++row) column.values[row] = unit.value(own, row);
    }
    return columns;
}

Measurements measurements_of(const voxwright::Table& table, const std::string& wanted_unit) {
    const TableUnit unit = TableUnit::of(table.physical, wanted_unit);
    Measurements all{columns_of(table, unit), std::string(unit.name)};
    if (const auto summary = summarise(table, unit)) all.summary = summary_fields(*summary, unit);
    for (const auto& [name, detail] : table.details) all.details[name] = columns_of(*detail, unit);
    return all;
}

Surface surface_of(const Mesh& mesh) {
    Surface surface{{mesh.name.label, mesh.name.name, mesh.name.colour}, {}, mesh.triangles};
    std::ranges::transform(mesh.vertices, std::back_inserter(surface.vertices), as_array);
    return surface;
}

Mesh mesh_of(const Surface& surface) {
    const auto is_astray = [&](const auto& corners) { return std::ranges::max(corners) >= surface.vertices.size(); };
    if (std::ranges::any_of(surface.triangles, is_astray)) throw UsageError("A triangle names a missing vertex.");
    Mesh mesh{{surface.segment.label, surface.segment.name, surface.segment.colour}, {}, surface.triangles};
    for (const Vector& vertex : surface.vertices) mesh.vertices.emplace_back(vertex[0], vertex[1], vertex[2]);
    return mesh;
}

}  // namespace

Result result_from(const Object& object, const std::string& unit) {
    if (const auto table = object.as<voxwright::Table>()) return {measurements_of(*table, unit)};
    if (const auto trained = object.as<TrainedModel>()) return {Model{model_to_text(trained->model)}};
    std::vector<Surface> surfaces;
    std::ranges::transform(*object.as<std::vector<Mesh>>(), std::back_inserter(surfaces), surface_of);
    return {std::move(surfaces)};
}

void write_csv(const std::vector<Column>& columns, const std::filesystem::path& path) {
    guarded([&] {
        check_result_name(DataType::table, path);
        voxwright::Table table;
        for (const Column& column : columns) {
            if (column.heading.empty() || column.values.size() != columns.front().values.size())
                throw UsageError("The columns of a table must have headings, and be equally long.");
            table.columns.push_back({.name = column.heading, .values = column.values});
        }
        write_object(Object::of(std::move(table)), {path});
    });
}

void write_surfaces(const std::vector<Surface>& surfaces, const std::filesystem::path& path) {
    guarded([&] {
        check_result_name(DataType::surfaces, path);
        std::vector<Mesh> meshes;
        std::ranges::transform(surfaces, std::back_inserter(meshes), mesh_of);
        write_object(Object::of(std::move(meshes)), {path});
    });
}

void write_transform(const Transform& transform, const std::filesystem::path& path) {
    glm::dmat4 matrix{};
    for (std::size_t n = 0; n < 16; ++n) matrix[n % 4][n / 4] = transform.at(n / 4).at(n % 4);
    guarded([&] {
        check_transform_name(path);
        write_itk_transform(path, matrix);
    });
}

Model Model::read(const std::filesystem::path& path) {
    return guarded([&] {
        Model model{read_text(path)};
        naming_failure("read", path, [&] { return model_from_text(model.text, path.string()); });
        return model;
    });
}

void Model::write(const std::filesystem::path& path) const {
    guarded([&] {
        check_result_name(DataType::model, path);
        write_text(path, text);
    });
}

std::string Picture::png() const {
    if (width < 1 || height < 1 || std::ssize(pixels) != std::int64_t{width} * height)
        throw UsageError("A picture needs a pixel for each of its rows and columns.");
    return guarded([&] { return encode_png({width, height, pixels}); });
}

}  // namespace voxwright::api
