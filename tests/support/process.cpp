#include "tests/support/process.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/support/environment.hpp"

namespace voxwright::test {

Finished run_cli(const std::vector<std::string>& arguments, const std::vector<std::string>& settings) {
    std::vector<std::string> words{"env", "-u", "DISPLAY"};
    words.insert(words.end(), settings.begin(), settings.end());
    words.push_back(std::filesystem::canonical("/proc/self/exe").replace_filename("voxwright-cli"));
    words.insert(words.end(), arguments.begin(), arguments.end());
    return run_program(words);
}

Finished run_cli_on_ranks(int count, const std::vector<std::string>& arguments, const std::string& prelude) {
    std::vector<std::string> words{"mpirun", "--allow-run-as-root", "--oversubscribe", "--quiet", "--timeout", "300",
                                   "-n",     std::to_string(count)};
    for (const auto& [key, value] :
         {std::pair{"btl", "self,vader"}, {"pml", "ob1"}, {"oob_tcp_if_include", "lo"}, {"plm", "isolated"}})
        words.insert(words.end(), {"--mca", key, value});
    words.insert(words.end(), {"sh", "-c", prelude + "\nexec \"$@\"", "sh",
                               std::filesystem::canonical("/proc/self/exe").replace_filename("voxwright-cli")});
    words.insert(words.end(), arguments.begin(), arguments.end());
    return run_program(words);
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
