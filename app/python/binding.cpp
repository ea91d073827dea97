// The public C++ header as the module `_core`, name for name. The package in voxwright/ gives it a Python face.

#include <algorithm>
#include <cstring>

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/array.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/function.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/variant.h>
#include <nanobind/stl/vector.h>

#include "app/library/include/voxwright/voxwright.hpp"

namespace {

namespace nb = nanobind;
using namespace nb::literals;
using namespace voxwright::api;

using WithoutGil = nb::call_guard<nb::gil_scoped_release>;

template <typename... Traits>
using Contiguous = nb::ndarray<Traits..., nb::c_contig, nb::device::cpu>;

/// A NumPy array with a copy of the items, each of which holds `Number`s.
template <typename Number, typename Item>
nb::ndarray<nb::numpy, Number> array_of(const std::vector<Item>& items, std::initializer_list<std::size_t> shape) {
    auto copy = std::make_unique<std::vector<Item>>(items);
    void* numbers = copy->data();
    const nb::capsule owner(copy.release(), [](void* own) noexcept { delete static_cast<std::vector<Item>*>(own); });
    return {numbers, shape, owner};
}

template <typename Item, typename Array>
std::vector<Item> items_of(const Array& array) {
    std::vector<Item> items(array.nbytes() / sizeof(Item));
    if (!items.empty()) std::memcpy(items.data(), array.data(), array.nbytes());
    return items;
}

void bind_errors(nb::module_& module) {
    static const nb::handle raise_error = nb::exception<Error>(module, "Error").release();
    // A message may quote a file that is not UTF-8. The last translator is asked first.
    nb::register_exception_translator([](const std::exception_ptr& thrown, void* /*payload*/) {
        const auto raise = [](const char* kind, const Error& failure) {
            PyErr_SetObject(raise_error.ptr(), nb::make_tuple(kind, nb::bytes(failure.what())).ptr());
        };
        try {
            std::rethrow_exception(thrown);
        } catch (const UsageError& failure) {
            raise("usage", failure);
        } catch (const OutOfMemory& failure) {
            raise("memory", failure);
        } catch (const FileError& failure) {
            raise("file", failure);
        } catch (const Error& failure) {
            raise("other", failure);
        }
    });
}

void bind_volumes(nb::module_& module) {
    nb::enum_<VoxelType>(module, "VoxelType")
        .value("uint8", VoxelType::uint8)
        .value("int8", VoxelType::int8)
        .value("uint16", VoxelType::uint16)
        .value("int16", VoxelType::int16)
        .value("uint32", VoxelType::uint32)
        .value("int32", VoxelType::int32)
        .value("float32", VoxelType::float32);
    nb::enum_<Kind>(module, "Kind")
        .value("intensity", Kind::intensity)
        .value("mask", Kind::mask)
        .value("labels", Kind::labels);
    nb::class_<Geometry>(module, "Geometry")
        .def(nb::init<>())
        .def_rw("size", &Geometry::size)
        .def_rw("spacing", &Geometry::spacing)
        .def_rw("origin", &Geometry::origin)
        .def_rw("axes", &Geometry::axes)
        .def_rw("is_oriented", &Geometry::is_oriented)
        .def_rw("is_physical", &Geometry::is_physical);
    nb::class_<Segment>(module, "Segment")
        .def(nb::init<std::uint32_t, std::string, std::array<float, 3>>())
        .def_ro("label", &Segment::label)
        .def_ro("name", &Segment::name)
        .def_ro("colour", &Segment::colour);
    module.def("label_colour", label_colour);
    nb::class_<DeviceVolume>(module, "DeviceVolume")
        .def("type", &DeviceVolume::type)
        .def("kind", &DeviceVolume::kind)
        .def("geometry", &DeviceVolume::geometry)
        .def("has_limited_sample", &DeviceVolume::has_limited_sample)
        .def("segments", &DeviceVolume::segments);
}

void bind_results(nb::module_& module) {
    nb::class_<Model>(module, "Model")
        .def(nb::init<std::string>())
        .def_ro("text", &Model::text)
        .def_static("read", &Model::read)
        .def("write", &Model::write);
    nb::class_<Column>(module, "Column")
        .def("__init__",
             [](Column* own, const std::string& heading, const Contiguous<const double, nb::ndim<1>>& values) {
                 new (own) Column{heading, heading, items_of<double>(values)};
             })
        .def_ro("name", &Column::name)
        .def_ro("heading", &Column::heading)
        .def("values", [](const Column& own) { return array_of<double>(own.values, {own.values.size()}); });
    nb::class_<Measurements>(module, "Measurements")
        .def_ro("columns", &Measurements::columns)
        .def_ro("unit", &Measurements::unit)
        .def_ro("summary", &Measurements::summary)
        .def_ro("details", &Measurements::details);
    module.def("write_csv", write_csv, WithoutGil());
    nb::class_<Surface>(module, "Surface")
        .def("__init__",
             [](Surface* own, const Segment& segment, const Contiguous<const double, nb::shape<-1, 3>>& vertices,
                const Contiguous<const std::uint32_t, nb::shape<-1, 3>>& triangles) {
                 new (own)
                     Surface{segment, items_of<Vector>(vertices), items_of<std::array<std::uint32_t, 3>>(triangles)};
             })
        .def_ro("segment", &Surface::segment)
        .def("vertices",
             [](const Surface& own) {
                 return array_of<double>(own.vertices, {own.vertices.size(), 3});
             })
        .def("triangles", [](const Surface& own) {
            return array_of<std::uint32_t>(own.triangles, {own.triangles.size(), 3});
        });
    module.def("write_surfaces", write_surfaces, WithoutGil());
    nb::class_<Result>(module, "Result")
        .def("value", [](const Result& own) { return own.value; })
        .def_ro("warnings", &Result::warnings)
        .def_ro("chosen", &Result::chosen);
    nb::class_<Registration>(module, "Registration")
        .def_ro("aligned", &Registration::aligned)
        .def_ro("transform", &Registration::transform);
    module.def("write_transform", write_transform);
}

void bind_recipes(nb::module_& module) {
    nb::enum_<ResultType>(module, "ResultType")
        .value("volume", ResultType::volume)
        .value("table", ResultType::table)
        .value("surfaces", ResultType::surfaces)
        .value("model", ResultType::model);
    nb::class_<ParameterInfo>(module, "ParameterInfo")
        .def_ro("name", &ParameterInfo::name)
        .def_ro("type", &ParameterInfo::type)
        .def_ro("initial", &ParameterInfo::initial)
        .def_ro("help", &ParameterInfo::help)
        .def_ro("accepts", &ParameterInfo::accepts)
        .def_ro("choices", &ParameterInfo::choices)
        .def_ro("takes_volume", &ParameterInfo::takes_volume);
    nb::class_<StepInfo>(module, "StepInfo")
        .def_ro("name", &StepInfo::name)
        .def_ro("summary", &StepInfo::summary)
        .def_ro("on_masks", &StepInfo::on_masks)
        .def_ro("on_labels", &StepInfo::on_labels)
        .def_ro("gives", &StepInfo::gives)
        .def_ro("parameters", &StepInfo::parameters);
    module.def("steps", steps);
    nb::class_<Recipe>(module, "Recipe")
        .def(nb::init<>())
        .def_static("of", &Recipe::of)
        .def_static("read", &Recipe::read)
        .def("then", nb::overload_cast<const Recipe&>(&Recipe::then, nb::const_))
        .def("then",
             nb::overload_cast<const std::string&, const std::map<std::string, Setting>&>(&Recipe::then, nb::const_))
        .def("with_volume", &Recipe::with);
}

void bind_pictures(nb::module_& module) {
    nb::class_<PictureOptions>(module, "PictureOptions")
        .def(nb::init<>())
        .def_rw("width", &PictureOptions::width)
        .def_rw("height", &PictureOptions::height)
        .def_rw("view", &PictureOptions::view)
        .def_rw("mode", &PictureOptions::mode)
        .def_rw("preset", &PictureOptions::preset)
        .def_rw("slice", &PictureOptions::slice)
        .def_rw("colour_map", &PictureOptions::colour_map)
        .def_rw("background", &PictureOptions::background)
        .def_rw("range", &PictureOptions::range)
        .def_rw("orbit", &PictureOptions::orbit)
        .def_rw("iso", &PictureOptions::iso)
        .def_rw("zoom", &PictureOptions::zoom)
        .def_rw("scan_opacity", &PictureOptions::scan_opacity)
        .def_rw("hide", &PictureOptions::hide)
        .def_rw("transparent", &PictureOptions::transparent)
        .def_rw("parallel", &PictureOptions::parallel)
        .def_rw("shadows", &PictureOptions::shadows)
        .def_rw("occlusion", &PictureOptions::occlusion)
        .def_rw("outline", &PictureOptions::outline)
        .def_rw("scale_bar", &PictureOptions::scale_bar)
        .def_rw("colour_bar", &PictureOptions::colour_bar)
        .def_rw("legend", &PictureOptions::legend);
    nb::class_<Picture>(module, "Picture").def_ro("warnings", &Picture::warnings).def("pixels", [](const Picture& own) {
        return array_of<std::uint8_t>(own.pixels,
                                      {static_cast<std::size_t>(own.height), static_cast<std::size_t>(own.width), 4});
    });
    module.def("encode_png", [](const Contiguous<const std::uint8_t, nb::shape<-1, -1, 4>>& pixels) {
        const std::string png = Picture{static_cast<int>(pixels.shape(1)), static_cast<int>(pixels.shape(0)),
                                        items_of<std::array<std::uint8_t, 4>>(pixels)}
                                    .png();
        return nb::bytes(png.data(), png.size());
    });
}

void bind_engine(nb::module_& module) {
    nb::class_<DeviceDescription>(module, "DeviceDescription")
        .def_ro("number", &DeviceDescription::number)
        .def_ro("name", &DeviceDescription::name)
        .def_ro("platform", &DeviceDescription::platform)
        .def_ro("is_gpu", &DeviceDescription::is_gpu)
        .def_ro("memory_bytes", &DeviceDescription::memory_bytes);
    module.def("devices", devices, WithoutGil());
    nb::class_<ReadOptions>(module, "ReadOptions")
        .def(nb::init<std::optional<Kind>, std::string, std::optional<std::int64_t>, std::optional<std::int64_t>,
                      std::string, bool, bool>(),
             "kind"_a.none(), "series"_a, "channel"_a.none(), "time"_a.none(), "raw"_a, "regrid"_a, "allow_outside"_a);
    nb::class_<TrainingOptions>(module, "TrainingOptions")
        .def(nb::init<bool, std::optional<int>, int, std::optional<std::uint32_t>>(), "follows_paper"_a,
             "rounds"_a.none(), "depth"_a, "background"_a.none());
    nb::class_<PaintedVolume>(module, "PaintedVolume").def(nb::init<DeviceVolume, DeviceVolume, NamedVolumes>());

    using Bytes = Contiguous<std::uint8_t, nb::ndim<1>>;
    using FixedBytes = Contiguous<const std::uint8_t, nb::ndim<1>>;
    nb::class_<Engine>(module, "Engine")
        .def(nb::init<const std::string&, std::int64_t>(), WithoutGil())
        .def("device", &Engine::device)
        .def("warnings", &Engine::warnings)
        .def("on_progress", &Engine::on_progress)
        .def("read", &Engine::read, WithoutGil())
        .def(
            "upload",
            [](Engine& engine, VoxelType type, const Geometry& geometry, const FixedBytes& voxels,
               std::optional<Kind> kind, const std::map<std::uint32_t, std::string>& names) {
                return engine.upload(type, geometry, std::as_bytes(std::span(voxels.data(), voxels.size())), kind,
                                     names);
            },
            "type"_a, "geometry"_a, "voxels"_a, "kind"_a.none(), "names"_a, WithoutGil())
        .def(
            "download",
            [](Engine& engine, const DeviceVolume& volume, const Bytes& voxels) {
                engine.download(volume, std::as_writable_bytes(std::span(voxels.data(), voxels.size())));
            },
            "volume"_a, "voxels"_a.noconvert(), WithoutGil())
        .def("write", &Engine::write, WithoutGil())
        .def("run", nb::overload_cast<const DeviceVolume&, const Recipe&, const std::string&>(&Engine::run),
             WithoutGil())
        .def("segment", &Engine::segment, WithoutGil())
        .def(
            "train",
            nb::overload_cast<const std::vector<PaintedVolume>&, const TrainingOptions&, const Recipe&>(&Engine::train),
            WithoutGil())
        .def("align", &Engine::align, WithoutGil())
        .def("render", &Engine::render, WithoutGil());
}

}  // namespace

NB_MODULE(_core, module) {  // NOLINT: the macro's own names
    // Notebooks hold on to objects until the process ends.
    nb::set_leak_warnings(false);
    module.attr("version") = VOXWRIGHT_VERSION;
    bind_errors(module);
    bind_volumes(module);
    bind_results(module);
    bind_recipes(module);
    bind_pictures(module);
    bind_engine(module);
}
