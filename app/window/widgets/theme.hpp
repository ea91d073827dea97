#pragma once

#include <QColor>
#include <QIcon>
#include <QLabel>

#include "render/colour.hpp"

namespace voxwright {

/// Call before the application object is made.
void prepare_platform();
/// Call after it.
void apply_theme();

namespace theme {

inline constexpr QColor panel(0x1f, 0x22, 0x28);
inline constexpr QColor well(0x15, 0x17, 0x1b);
inline constexpr QColor line(0x36, 0x3b, 0x45);
inline constexpr QColor text(0xdd, 0xe1, 0xe8);
inline constexpr QColor dim_text(0x92, 0x9b, 0xa8);
inline constexpr QColor accent(0x4c, 0x9e, 0xfa);

}  // namespace theme

enum class Symbol {
    file,
    folder,
    save,
    undo,
    redo,
    pointer,
    brush,
    eraser,
    ruler,
    plus,
    up,
    down,
    remove,
    warning,
    home,
    cube,
    particles,
    compare,
    out
};

QIcon icon(Symbol symbol);
QIcon swatch(const Colour& colour, bool is_locked = false);
QColor to_qt(const Colour& colour);

QLabel* heading(const QString& text);
/// Wraps, and never reads its text as markup, since that may come from a file.
QLabel* plain_label(const char* role);

}  // namespace voxwright
