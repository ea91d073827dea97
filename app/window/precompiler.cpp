#include "app/window/precompiler.hpp"

#include <csignal>

#include <QCoreApplication>
#include <sched.h>
#include <sys/prctl.h>

#include "app/window/widgets/follow.hpp"

namespace voxwright {

Precompiler::Precompiler(Session& session) {
    process_.setProgram(QCoreApplication::applicationDirPath() + "/voxwright-cli");
    process_.setStandardOutputFile(QProcess::nullDevice());
    process_.setStandardErrorFile(QProcess::nullDevice());
    process_.setChildProcessModifier([] {
        const sched_param lowest{};
        sched_setscheduler(0, SCHED_IDLE, &lowest);
        prctl(PR_SET_PDEATHSIG, SIGKILL);
    });
    follow(this, {session.backend.connected, session.scan.changed}, [this, &session] {
        const Connection* connection = session.backend.connection();
        if (connection == nullptr) return;
        start(session.scan.is_open() ? session.scan.header().type : VoxelType::int16,
              QString::number(connection->device->info().index));
    });
}

void Precompiler::start(VoxelType type, const QString& device) {
    const QStringList arguments{"precompile", QString::fromStdString(std::string(name_of(type))), "--device", device};
    if (arguments == process_.arguments()) return;
    stop();
    process_.setArguments(arguments);
    process_.start();
}

void Precompiler::stop() {
    process_.kill();
    process_.waitForFinished();
}

}  // namespace voxwright
