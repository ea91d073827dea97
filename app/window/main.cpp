#include <csignal>
#include <iostream>

#include <QApplication>
#include <QCommandLineParser>
#include <QStandardPaths>

#include "app/window/main_window.hpp"
#include "app/window/precompiler.hpp"
#include "app/window/widgets/follow.hpp"
#include "app/window/widgets/theme.hpp"
#include "core/temporary_file.hpp"
#include "core/text.hpp"

int main(int argc, char** argv) {
    // Arguments are read before Qt needs a display, so that --help works anywhere.
    QStringList arguments;
    for (const char* argument : std::span(argv, argc)) arguments << QString::fromLocal8Bit(argument);
    QCommandLineParser parser;
    const QCommandLineOption device("device", "", "choice");
    const QCommandLineOption recipe("recipe", "", "file");
    const QCommandLineOption labels("labels", "", "file");
    const QCommandLineOption memory("memory", "", "size");
    const QCommandLineOption outside("allow-outside");
    const QCommandLineOption no_sharing("no-sharing");
    // For the Python package, which must know whether a saved scene needs the files that it has written.
    const QCommandLineOption list_scenes("list-scenes");
    const QCommandLineOption help(QStringList{"h", "help"});
    const QCommandLineOption version("version");
    parser.addOptions({device, recipe, labels, memory, outside, no_sharing, list_scenes, help, version});
    const bool understood = parser.parse(arguments);
    if (!understood || parser.positionalArguments().size() > 1) {
        std::cerr << "voxwright: " << (understood ? "Give one volume at most." : parser.errorText().toStdString())
                  << '\n';
        return 2;
    }
    if ((parser.isSet(recipe) || parser.isSet(labels)) && parser.positionalArguments().empty()) {
        std::cerr << "voxwright: A recipe or labels need a volume to go with.\n";
        return 2;
    }
    if (parser.isSet(help) || parser.isSet(version)) {
        std::cout << (parser.isSet(version)
                          ? "Voxwright " VOXWRIGHT_VERSION "\n"
                          : "Usage: voxwright [VOLUME | SCENE] [OPTION...]\n\n"
                            "  --labels FILE       Labels to show over the volume\n"
                            "  --recipe FILE       Steps to begin with\n"
                            "  --allow-outside     Follow a header to data outside its own folder\n"
                            "  --device N|gpu|cpu  The OpenCL device; 'voxwright-cli devices' lists them\n"
                            "  --memory SIZE       The most device memory to use, such as 2G\n"
                            "  --no-sharing        Copy results into the texture through the host\n");
        return 0;
    }
    voxwright::ConnectionOptions connection{.device = parser.value(device).toStdString(),
                                            .try_sharing = !parser.isSet(no_sharing)};
    try {
        if (parser.isSet(memory))
            connection.device_options.memory_budget = voxwright::parse_memory(parser.value(memory).toStdString());
    } catch (const voxwright::Error& failure) {
        std::cerr << "voxwright: " << failure.what() << '\n';
        return 2;
    }
    if (qEnvironmentVariableIsEmpty("DISPLAY") && qEnvironmentVariableIsEmpty("WAYLAND_DISPLAY")) {
        std::cerr << "voxwright: There is no display to open a window on; voxwright-cli needs none.\n";
        return 1;
    }

    // A file size limit then fails the save, and does not end the program.
    static_cast<void>(std::signal(SIGXFSZ, SIG_IGN));
    voxwright::remove_temporary_files_on_signals();
    voxwright::prepare_platform();
    const QApplication application(argc, argv);
    voxwright::apply_theme();
    voxwright::Session session;
    voxwright::MainWindow window(
        session, connection,
        {parser.positionalArguments().value(0).toStdString(), parser.value(recipe).toStdString(),
         parser.value(labels).toStdString(), parser.isSet(outside),
         QStandardPaths::writableLocation(QStandardPaths::AppLocalDataLocation).toStdString()});
    if (parser.isSet(list_scenes)) {
        voxwright::follow(&window, {session.scene.changed}, [&session] {
            if (!session.scene.path().empty()) std::cout << session.scene.path().string() << std::endl;
        });
    }
    voxwright::Precompiler precompiler(session);
    window.show();
    return QApplication::exec();
}
