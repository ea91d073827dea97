#include "core/io/picture/shared_palette.hpp"

#include <algorithm>

#include "core/error.hpp"

namespace voxwright {

namespace {

using PaletteColour = Palette::value_type;

PaletteColour corner_colour(const Path& slice, const Palette& palette) {
    const auto index = std::to_integer<std::size_t>(open_picture(slice).read({}).front());
    return index < palette.size() ? palette[index] : PaletteColour{};
}

Palette renumbered_palette(const std::vector<Palette>& palettes, const PaletteColour& background) {
    Palette shared{background};
    for (const Palette& palette : palettes) {
        for (const PaletteColour& colour : palette) {
            if (std::ranges::count(shared, colour) == 0) shared.push_back(colour);
        }
        if (shared.size() > most_palette_labels)
            throw Error(
                "its pictures have different palettes, with too many colours for labels; save all with one "
                "palette, or as grey or RGB");
    }
    return shared;
}

}  // namespace

Palette shared_palette(const std::vector<Path>& slices, Warnings& warnings) {
    constexpr PaletteColour black{};
    std::vector<Palette> palettes(slices.size());
    std::ranges::transform(slices, palettes.begin(), palette_of);
    const auto coloured = std::ranges::find_if(palettes, has_colours);
    if (coloured == palettes.end()) return {};
    const PaletteColour corner = corner_colour(slices[coloured - palettes.begin()], *coloured);

    const Palette& longest = *std::ranges::max_element(palettes, {}, &Palette::size);
    const bool agree = std::ranges::all_of(
        palettes, [&](const Palette& own) { return std::equal(own.begin(), own.end(), longest.begin()); });
    // Slices of the same colours may have been given the same palette, with their black background anywhere in it.
    const bool labels_background = corner == black && longest.front() != black && longest.size() <= most_palette_labels;
    if (agree && !labels_background) return longest;

    const bool has_black =
        std::ranges::any_of(palettes, [&](const Palette& own) { return std::ranges::count(own, black) > 0; });
    warnings.emplace_back(
        "The palettes of the pictures do not number the labels alike or from the background, so the "
        "labels were numbered by their colours.");
    return renumbered_palette(palettes, has_black ? black : corner);
}

}  // namespace voxwright
