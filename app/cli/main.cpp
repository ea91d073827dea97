#include <csignal>
#include <iostream>

#include "app/cli/command_line.hpp"
#include "app/cli/launcher.hpp"
#include "core/error.hpp"
#include "core/temporary_file.hpp"

int main(int argc, char** argv) {
    // A file size limit then fails the write, which gives a message and removes the partial file.
    static_cast<void>(std::signal(SIGXFSZ, SIG_IGN));
    voxwright::remove_temporary_files_on_signals();
    // It outlives the message, since MPI may end all ranks as soon as one has left it.
    std::unique_ptr<voxwright::cli::Cluster> cluster;
    try {
        cluster = voxwright::cli::Cluster::join();
        voxwright::cli::check_all_have_joined(cluster ? cluster->count() : 1);
        const auto work = [&] { voxwright::cli::parse_and_run(argc, argv, cluster.get()); };
        cluster ? cluster->work_together(work) : work();
        return 0;
    } catch (const std::exception& failure) {
        std::cerr << "voxwright-cli: " << voxwright::sentence_for(failure) << '\n';
        return dynamic_cast<const voxwright::UsageError*>(&failure) != nullptr ? 2 : 1;
    }
}
