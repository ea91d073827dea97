#include "tests/support/process.hpp"

#include <regex>

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/support/environment.hpp"

namespace voxwright::test {

namespace {

Path cli_path() {
    return std::filesystem::canonical("/proc/self/exe").replace_filename("voxwright-cli");
}

/// Ranks talk through shared memory, and their launcher over loopback.
std::vector<std::string> with_local_mpi(const std::vector<std::string>& command) {
    std::vector<std::string> words{"env", "-u", "DISPLAY", "OMPI_ALLOW_RUN_AS_ROOT=1",
                                   "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1",
                                   // Open MPI 5 has its own name for this setting.
                                   "PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe"};
    for (const char* setting :
         {"btl=self,vader", "pml=ob1", "oob_tcp_if_include=lo", "plm=isolated", "rmaps_base_oversubscribe=1"})
        words.push_back(std::string("OMPI_MCA_") + setting);
    words.insert(words.end(), command.begin(), command.end());
    return words;
}

}  // namespace

Finished run_cli(const std::vector<std::string>& arguments, const std::vector<std::string>& settings) {
    std::vector<std::string> words{"env", "-u", "DISPLAY"};
    words.insert(words.end(), settings.begin(), settings.end());
    words.push_back(cli_path());
    words.insert(words.end(), arguments.begin(), arguments.end());
    return run_program(words);
}

Finished run_cli_on_ranks(int count, const std::vector<std::string>& arguments, const std::string& prelude) {
    std::vector<std::string> words{
        "mpirun", "--timeout", "300", "-n", std::to_string(count), "sh", "-c", prelude + "\nexec \"$@\"",
        "sh",     cli_path()};
    words.insert(words.end(), arguments.begin(), arguments.end());
    Finished done = run_program(with_local_mpi(words));
    // The launcher reports a failed rank between two lines of dashes, and Open MPI 5 cannot be told not to.
    done.error = std::regex_replace(done.error, std::regex("-{70,}\n(.*\n)*?-{70,}\n"), "");
    return done;
}

Finished run_shell(const std::string& script, const std::string& folder) {
    return run_program(with_local_mpi(
        {"bash", "-ec", "cd \"$1\"; PATH=$2:$PATH\n" + script, "bash", folder, cli_path().parent_path()}));
}

Finished run_program(std::vector<std::string> words) {
    std::vector<char*> pointers(words.size() + 1);
    std::ranges::transform(words, pointers.begin(), [](std::string& word) { return word.data(); });

    const TemporaryFolder folder;
    posix_spawn_file_actions_t actions{};
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, (folder / "out").c_str(), O_WRONLY | O_CREAT, 0600);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, (folder / "error").c_str(), O_WRONLY | O_CREAT, 0600);
    pid_t child = 0;
    int status = posix_spawnp(&child, pointers[0], &actions, nullptr, pointers.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    if (status != 0 || waitpid(child, &status, 0) != child) return {127};
    return {WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status), read_text(folder / "out"),
            read_text(folder / "error")};
}

}  // namespace voxwright::test
