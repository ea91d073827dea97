#pragma once

#include <memory>
#include <string>

namespace voxwright::gl {

/// Loads the functions of the current context, and checks that it offers OpenGL 4.5.
void load_functions();

/// Waits until the current context has done all its work.
void finish();

/// Whether the current context draws on the CPU.
bool is_software();

/// The renderer name of the current context.
std::string renderer_name();

/// A current OpenGL context that needs no display, on a GPU if there is one.
class HeadlessContext {
public:
    HeadlessContext();
    ~HeadlessContext();
    HeadlessContext(const HeadlessContext&) = delete;
    HeadlessContext& operator=(const HeadlessContext&) = delete;

private:
    bool start_on(void* display);
    void stop();

    void* display_ = nullptr;
    void* context_ = nullptr;
};

}  // namespace voxwright::gl
