// Smooths and segments a scan, writes the labels, and tells how many there are.

#include <iostream>

#include <voxwright/voxwright.hpp>

int main(int argc, char** argv) {
    namespace vx = voxwright::api;
    if (argc != 3) {
        std::cerr << "Usage: count_particles SCAN LABELS\n";
        return 2;
    }
    try {
        vx::Engine engine;
        const vx::Volume scan = vx::Volume::read(argv[1]);
        const vx::Volume labels = engine.run(scan, vx::Recipe::of({"gaussian:sigma=1", "otsu", "label"}));
        labels.write(argv[2]);
        std::cout << engine.measure(labels, &scan).rows.size() << " particles\n";
    } catch (const vx::Error& failure) {
        std::cerr << failure.what() << '\n';
        return 1;
    }
}
