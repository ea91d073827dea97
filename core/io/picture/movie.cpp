#include "core/io/picture/movie.hpp"

#include <algorithm>
#include <csignal>
#include <fstream>

#include <fcntl.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/error.hpp"
#include "core/io/picture/png.hpp"
#include "core/text.hpp"

namespace voxwright {

namespace {

class NumberedPictures : public MovieWriter {
public:
    explicit NumberedPictures(Path path) : path_(std::move(path)) {}

    void write(const Picture& frame) override { write_text(frame_path(path_, count_++), encode_png(frame)); }
    void finish() override {}

private:
    Path path_;
    int count_ = 0;
};

/// A child process that reads from standard input. The destructor kills it unless `wait` was called.
class Child {
public:
    struct Outcome {
        bool has_succeeded = false;
        std::string output;
    };

    explicit Child(std::vector<std::string> arguments) {
        // Unlike a pipe, a socket can be written without raising SIGPIPE after the child has exited.
        std::array<int, 2> ends{-1, -1};
        if (!messages_ || socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
            throw Error("too many files are open");
        input_.reset(fdopen(ends[0], "wb"));
        const File other_end(fdopen(ends[1], "rb"));
        posix_spawn_file_actions_t actions;
        posix_spawn_file_actions_init(&actions);
        posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
        for (const int output : {STDOUT_FILENO, STDERR_FILENO})
            posix_spawn_file_actions_adddup2(&actions, fileno(messages_.get()), output);
        std::vector<char*> words(arguments.size() + 1);
        for (std::size_t i = 0; i < arguments.size(); ++i) words[i] = arguments[i].data();
        const int failure = posix_spawnp(&process_, words[0], &actions, nullptr, words.data(), environ);
        posix_spawn_file_actions_destroy(&actions);
        if (failure != 0)
            throw Error("{} was not found; install it, or give a name that ends in .png for numbered pictures",
                        arguments[0]);
    }
    ~Child() {
        if (process_ == 0) return;
        kill(process_, SIGKILL);
        waitpid(process_, nullptr, 0);
    }
    Child(const Child&) = delete;
    Child& operator=(const Child&) = delete;

    [[nodiscard]] bool send_all(std::span<const std::byte> bytes) const {
        while (!bytes.empty()) {
            const ssize_t sent = send(fileno(input_.get()), bytes.data(), bytes.size(), MSG_NOSIGNAL);
            if (sent < 0 && errno != EINTR) return false;
            bytes = bytes.subspan(std::max<ssize_t>(sent, 0));
        }
        return true;
    }

    /// Closes the child's input and waits for it.
    Outcome wait() {
        input_.reset();
        int status = 0;
        while (waitpid(process_, &status, 0) < 0 && errno == EINTR) continue;
        process_ = 0;
        std::string output(1 << 16, ' ');
        std::rewind(messages_.get());
        output.resize(std::fread(output.data(), 1, output.size(), messages_.get()));
        return {status == 0, std::move(output)};
    }

private:
    File messages_{std::tmpfile()};
    File input_;
    pid_t process_ = 0;
};

/// The options for the best encoder that this ffmpeg has. Some are built without libx264, and all have MPEG-4 part 2.
std::string encoder_options(int width, int height) {
    const std::string encoders = Child({"ffmpeg", "-hide_banner", "-encoders"}).wait().output;
    // Most players want 4:2:0 chroma subsampling, for which H.264 needs even dimensions. The requested size takes
    // priority.
    const bool is_even = width % 2 == 0 && height % 2 == 0;
    if (encoders.find(" libx264 ") != std::string::npos)
        return fmt::format("libx264 -crf 17 -pix_fmt {}", is_even ? "yuv420p" : "yuv444p");
    return "mpeg4 -q:v 2 -pix_fmt yuv420p";
}

/// Whether the boxes of an MP4 file fill it exactly, with the index before the frames. ffmpeg moves it there last.
bool is_complete_mp4(const Path& path) {
    std::ifstream file(path, std::ios::binary);
    const auto number = [&](int bytes) {
        std::uint64_t value = 0;
        for (; bytes > 0; --bytes) value = value << 8 | static_cast<std::uint8_t>(file.get());
        return value;
    };
    bool has_index = false;
    for (std::uint64_t start = 0; file.seekg(static_cast<std::streamoff>(start));) {
        std::uint64_t size = number(4);
        std::string type(4, ' ');
        file.read(type.data(), 4);
        if (size == 1) size = number(8);
        if (!file || size < 8) return false;
        start += size;
        has_index |= type == "moov";
        if (type == "mdat") return has_index && start == std::filesystem::file_size(path);
    }
    return false;
}

std::vector<std::string> ffmpeg_command(const Path& target, int width, int height, int frames_per_second) {
    const std::string line = fmt::format(
        "ffmpeg -loglevel error -y -f rawvideo -pix_fmt rgba -s {}x{} -r {} -i - -vf scale=out_color_matrix=bt709 "
        "-colorspace bt709 -c:v {} -movflags +faststart -f mp4",
        width, height, frames_per_second, encoder_options(width, height));
    std::vector<std::string> words;
    for (const std::string_view word : split(line, ' ')) words.emplace_back(word);
    // The prefix keeps any name from being read as an option or a protocol.
    words.push_back("file:" + target.string());
    return words;
}

class Mp4 : public MovieWriter {
public:
    Mp4(const Path& path, int width, int height, int frames_per_second) : path_(path), file_(path) {
        try {
            ffmpeg_ = std::make_unique<Child>(ffmpeg_command(file_.working_path(), width, height, frames_per_second));
        } catch (const Error& cause) {
            throw file_error("write", path, cause.what());
        }
    }

    void write(const Picture& frame) override {
        if (!ffmpeg_->send_all(std::as_bytes(std::span(frame.pixels)))) fail(ffmpeg_->wait().output);
    }

    void finish() override {
        // ffmpeg may print warnings about a good movie, and may exit with 0 on a full disk. So the file decides.
        const Child::Outcome outcome = ffmpeg_->wait();
        if (!outcome.has_succeeded || !is_complete_mp4(file_.working_path())) fail(outcome.output);
        file_.commit();
    }

private:
    [[noreturn]] void fail(const std::string& output) const {
        std::string complaint = output.empty() ? "it ended early" : output.substr(0, output.find_last_not_of('\n') + 1);
        std::ranges::replace(complaint, '\n', ' ');
        throw file_error("write", path_, fmt::format("ffmpeg failed ({})", complaint.substr(0, 400)));
    }

    Path path_;
    AtomicFile file_;
    std::unique_ptr<Child> ffmpeg_;
};

}  // namespace

bool is_mp4_name(const Path& path) {
    return lower_case(path.extension().string()) == ".mp4";
}

Path frame_path(const Path& path, int frame) {
    return beside(path, fmt::format("_{:04}.png", frame));
}

std::unique_ptr<MovieWriter> create_movie(const Path& path, int width, int height, int frames_per_second) {
    if (is_mp4_name(path)) return std::make_unique<Mp4>(path, width, height, frames_per_second);
    return std::make_unique<NumberedPictures>(path);
}

}  // namespace voxwright
