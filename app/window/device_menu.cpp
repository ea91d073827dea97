#include "app/window/device_menu.hpp"

#include "app/window/widgets/theme.hpp"
#include "core/compute/missing_driver.hpp"

namespace voxwright {

namespace {

constexpr const char* device_setting = "device";

/// Numbers change when a driver is installed, so this is what the settings hold.
QString device_title(const DeviceInfo& device) {
    return QString::fromStdString(
        fmt::format("{} ({}, {})", device.name, device.is_gpu ? "GPU" : "CPU", device.platform));
}

void list_devices_in(QMenu& menu, Session& session, QSettings& settings) {
    menu.clear();
    const Connection* connection = session.backend.connection();
    const QString used = connection != nullptr ? device_title(connection->device->info()) : QString();
    const auto add = [&](const QString& text, const QString& setting) {
        QAction* action = menu.addAction(QString(text).replace('&', "&&"), &menu, [&session, &settings, setting] {
            settings.setValue(device_setting, setting);
            session.notices.inform("This choice of the device holds from the next start of Voxwright.");
        });
        action->setCheckable(true);
        action->setChecked(settings.value(device_setting).toString() == setting);
    };
    add("The best device", "");
    try {
        for (const DeviceInfo& device : choose_devices("")) {
            const QString title = device_title(device);
            add(title == used ? title + ", in use" : title, title);
        }
    } catch (const Error& failure) {
        session.notices.report_error(failure.what());
    }
}

}  // namespace

std::string remembered_device(const QSettings& settings) {
    const QString title = settings.value(device_setting).toString();
    if (title.isEmpty()) return "";
    try {
        for (const DeviceInfo& device : list_devices()) {
            if (device_title(device) == title) return std::to_string(device.index);
        }
    } catch (const Error&) {
        // Connecting reports that there is none.
    }
    return "";
}

void add_device_menu(QMenu& parent, Session& session, QSettings& settings) {
    QMenu* menu = parent.addMenu("Compute &on");
    menu->setObjectName("devices");
    QObject::connect(menu, &QMenu::aboutToShow, menu,
                     [menu, &session, &settings] { list_devices_in(*menu, session, settings); });
}

QLabel* make_device_warning() {
    QLabel* label = plain_label("note");
    label->setObjectName("device_warning");
    label->setWordWrap(false);
    label->setContentsMargins(8, 0, 8, 0);
    return label;
}

void update_device_warning(QLabel& label, Session& session) {
    const Connection& connection = *session.backend.connection();
    const DeviceInfo& used = connection.device->info();
    Warnings warnings = connection.warnings;
    if (const auto advice = missing_driver(used, list_devices())) warnings.emplace_back(*advice);
    label.setVisible(!warnings.empty());
    if (warnings.empty()) return;
    label.setText(used.is_gpu ? "A GPU lies idle" : "Computing on the CPU");
    label.setToolTip("<p>" + QString::fromStdString(paragraph_of(warnings)).toHtmlEscaped());
    session.notices.add_warnings(warnings);
}

}  // namespace voxwright
