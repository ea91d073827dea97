#include "core/io/files/files.hpp"

#include <algorithm>
#include <cstdio>

#include "core/error.hpp"
#include "core/text.hpp"

namespace voxwright {

std::string name_of_source(const Path& path) {
    return (path.has_filename() ? path : path.parent_path()).filename();
}

Path beside(const Path& source, const std::string& ending) {
    return Path(source.has_filename() ? source : source.parent_path()).replace_extension() += ending;
}

std::string read_start(const Path& path, std::size_t most_bytes) {
    const File file(std::fopen(path.c_str(), "rb"));
    std::string start;
    while (file && start.size() < most_bytes && std::feof(file.get()) == 0 && std::ferror(file.get()) == 0) {
        const std::size_t had = start.size();
        start.resize(std::min(most_bytes, had + 65536));
        start.resize(had + std::fread(&start[had], 1, start.size() - had, file.get()));
    }
    if (!file || std::ferror(file.get()) != 0) throw file_error("read", path, last_cause());
    return start;
}

std::string read_text(const Path& path) {
    std::string text = read_start(path, most_text_bytes + 1);
    if (text.size() > most_text_bytes) {
        throw file_error("read", path, "it is larger than " + describe_bytes(most_text_bytes));
    }
    return text;
}

void write_text(const Path& path, std::string_view text) {
    AtomicFile file(path);
    file.write(text);
    file.commit();
}

}  // namespace voxwright
