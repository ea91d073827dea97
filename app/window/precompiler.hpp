#pragma once

#include <QProcess>

#include "app/session/session.hpp"

namespace voxwright {

/// Has the command line compile kernels ahead of their first use: at once for a CT, and then for the type of each scan
/// that is opened. A process of its own shares no lock with the window's compiler, and can run at the lowest priority.
class Precompiler : public QObject {
public:
    /// Make it before the session is connected.
    explicit Precompiler(Session& session);
    ~Precompiler() override { stop(); }
    Precompiler(const Precompiler&) = delete;
    Precompiler& operator=(const Precompiler&) = delete;

private:
    void start(VoxelType type, const QString& device);
    void stop();

    QProcess process_;
};

}  // namespace voxwright
