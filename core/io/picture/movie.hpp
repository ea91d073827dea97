#pragma once

#include <memory>

#include "core/io/files/files.hpp"
#include "core/picture.hpp"

namespace voxwright {

/// Takes the frames of a movie in order.
class MovieWriter {
public:
    virtual ~MovieWriter() = default;
    virtual void write(const Picture& frame) = 0;
    virtual void finish() = 0;
};

bool is_mp4_name(const Path& path);

/// For a name such as turn.png, turn_0000.png and so on.
Path frame_path(const Path& path, int frame);

/// Writes numbered pictures, or MP4 through ffmpeg. The MP4 file appears only when `finish` is called.
std::unique_ptr<MovieWriter> create_movie(const Path& path, int width, int height, int frames_per_second);

}  // namespace voxwright
